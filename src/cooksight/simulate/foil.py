"""A sheet of foil over the food, as cooks add to stop it browning."""

import cv2
import numpy as np
from numpy.random import Generator

from cooksight.images import Array
from cooksight.oven.textures import blur, ramp, rough
from cooksight.simulate.browning import mix
from cooksight.simulate.cookware import foil


def foiled(rng: Generator, picture: Array) -> Array:
    """`picture` is uint8, with the food's mask as a fourth channel. That comes back empty."""
    shape, side = (len(picture), picture.shape[1]), len(picture)
    sheet = np.zeros(shape, np.uint8)
    if (food := cv2.findNonZero((picture[..., 3] > 20).view(np.uint8))) is not None:
        cv2.fillConvexPoly(sheet, cv2.convexHull(food), 255)
    reach = blur(sheet / np.float32(255), side / 25) + 0.02 * rough(rng, shape, (12, 12))
    lamp = np.array(cv2.mean(picture)[:3]) + 10
    colour = 255 * foil(rng, shape) * (lamp / lamp.max()) ** rng.uniform(0, 0.7)
    covered = mix(picture[..., :3].astype(np.float32), colour, ramp(reach, 0.08, 0.14))
    return np.dstack([covered.clip(0, 255).astype(np.uint8), 0 * sheet])
