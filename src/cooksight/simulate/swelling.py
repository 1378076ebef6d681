"""Pieces of food spread or shrink about their own middles."""

import cv2
import numpy as np

from cooksight.images import Array


class Swelling:
    def __init__(self, pieces: Array) -> None:
        """`pieces` numbers the piece at each pixel from 1, with 0 for none."""
        self._grid = np.indices(pieces.shape, np.float32)[::-1].transpose(1, 2, 0).copy()
        counts = np.maximum(np.bincount(pieces.ravel()), 1)
        middles = np.stack([np.bincount(pieces.ravel(), self._grid[..., axis].ravel()) / counts for axis in (0, 1)], 1)
        self._outward = self._grid - middles[nearest(pieces)].astype(np.float32)

    def apply(self, scale: float, *maps: Array, lift: float = 0) -> list[Array]:
        """The maps with every piece `scale` times as wide, and raised by `lift` pixels."""
        source = self._grid + self._outward * (1 / scale - 1) + np.array([0, lift], np.float32)
        return [cv2.remap(each, source, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE) for each in maps]


def nearest(values: Array) -> Array:
    """Every zero replaced by the nearest value that is not zero."""
    if not values.any():
        return values
    empty = (values == 0).astype(np.uint8)
    _, sources = cv2.distanceTransformWithLabels(empty, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
    return np.asarray(values[values != 0][sources - 1])
