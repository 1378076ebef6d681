"""Show frames in the anchor's light, once a lamp, a door or daylight has been seen to change it."""

import cv2
import numpy as np

from cooksight import images
from cooksight.images import Array
from cooksight.oven.models import Model
from cooksight.oven.sight import SIDE, Glance

LEAST_STEP = 0.04
"""In the logarithm of a colour."""
BLACK, WHITE, FEWEST_CELLS = 15, 235, 24


class Lighting:
    """Until then frames stay as they are: browning itself can tint a whole oven, and that is worth seeing."""

    def __init__(self, model: Model, anchor: Array) -> None:
        self._model, self._anchor = model, Glance.at(anchor)
        self._food = self._food_in(anchor)
        self.food_share = float(self._food.mean())
        self._gains, self._changed = np.ones(3), False

    def undone(self, pixels: Array, glance: Glance, last: Glance, new_view: bool) -> Array:
        ratios = _ratios(glance, last)
        step = np.median(ratios, axis=(0, 1))
        # A lamp changes every part of the view alike, and cooking does not.
        even = bool(np.abs(step).max() > max(LEAST_STEP, 5 * np.median(np.abs(ratios - step))))
        stepped = even or (new_view and not glance.moved_from(last))
        self._changed = self._changed or stepped
        if not self._changed:
            return pixels
        levels = np.stack([glance.thumbnail.max(axis=2), self._anchor.thumbnail.max(axis=2)])
        around = (np.maximum(self._food, self._food_in(pixels)) < 0.1) & ((levels > BLACK) & (levels < WHITE)).all(0)
        if around.sum() >= FEWEST_CELLS:
            self._gains = np.exp(np.median(_ratios(glance, self._anchor)[around], axis=0))
        elif stepped:  # food fills the view, so only a sudden change is the light's
            self._gains = self._gains * np.exp(step)
        return cv2.transform(pixels, np.diag(1 / self._gains))

    def _food_in(self, pixels: Array) -> Array:
        return images.resize(self._model.food_mask(images.shrink(pixels, 160)), SIDE, SIDE)


def _ratios(glance: Glance, earlier: Glance) -> Array:
    return np.asarray(np.log((glance.thumbnail + 4) / (earlier.thumbnail + 4)))
