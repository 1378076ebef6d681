"""The encoder's coarse food map, brought to the photo's size and onto its edges."""

import cv2
import numpy as np

from cooksight import images
from cooksight.images import Array
from cooksight.oven.manifest import MASK_SLOPE
from cooksight.oven.textures import blur, ramp

COARSE_ENOUGH = 256
"""Up to this size of photo, the map's own outline is as fine as the eye sees."""


def food_mask(logits: Array, photo: Array) -> Array:
    """float32 of the photo's height and width: 1 on food, 0 elsewhere."""
    size = photo.shape[1::-1]
    coarse = logits * MASK_SLOPE + 0.5
    mask = np.asarray(cv2.resize(coarse, size).clip(0, 1))
    if max(size) <= COARSE_ENOUGH:
        return mask

    # On a darker tray, food just outside the outline would stay as a pale raw fringe, so take in pixels that are
    # nearer the food's colour than the tray's. Nothing is taken away: food in shadow has the tray's colour too.
    colours = images.resize(photo, *logits.shape[::-1]).astype(np.float32)
    near = blur(coarse.clip(0, 1), 1)
    food, tray = (_nearby(colours, sure) for sure in (ramp(near, 0.7, 0.95), ramp(near, 0.15, 0.02)))
    contrast = ((food - tray) ** 2).sum(axis=2)
    direction = (food - tray) / (contrast + 1)[..., None]
    share = -cv2.resize((direction * tray).sum(axis=2), size)
    for channel, plane in enumerate(cv2.split(photo)):
        share += cv2.resize(direction[..., channel], size) * plane
    trust = cv2.resize(ramp(near, 0.08, 0.3) * ramp((food - tray).mean(axis=2), 10, 40), size)
    return np.asarray(np.maximum(mask, trust * ramp(share, 0.2, 0.7)))


def _nearby(colours: Array, where: Array) -> Array:
    return np.asarray(blur(colours * where[..., None], 1.5) / (blur(where, 1.5)[..., None] + 1e-6))
