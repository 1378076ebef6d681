"""Whether a frame is fit to judge: lit, and of the same view as the frames before it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cooksight import images
from cooksight.images import Array

SIDE = 16
DARK = 40
"""The level of 255 that the brightest parts of a lit oven pass."""
LIGHT_STEP, LAYOUT_STEP = np.array([0.22, 0.28, 0.5]), 0.6
"""More than cooking changes between two frames: in log red, green and blue, and in spreads of the picture."""
VEIL = 0.88
"""Steam leaves less than this of the contrast."""


@dataclass(frozen=True)
class Glance:
    """A frame, small enough that noise and a slight shake do not show."""

    thumbnail: Array

    @classmethod
    def at(cls, pixels: Array) -> "Glance":
        return cls(images.resize(pixels, SIDE, SIDE).astype(np.float32))

    @property
    def lit(self) -> bool:
        return bool(self.thumbnail.max() > DARK)

    def follows(self, earlier: "Glance") -> bool:
        """False when a door, a lamp or a hand has changed the view."""
        return bool((np.abs(np.log(self._gains(earlier))) < LIGHT_STEP).all()) and not self.moved_from(earlier)

    def moved_from(self, earlier: "Glance") -> bool:
        return float(self._shifts(earlier).mean()) >= LAYOUT_STEP

    def covered(self, earlier: "Glance") -> float:
        """The share of the view that shows something else."""
        return float((self._shifts(earlier) > 0.8).mean())

    def veiled(self, earlier: "Glance") -> bool:
        """Steam flattens the view and lifts all its shadows. Pale dough that rises lifts only those that it covers."""
        if self._contrast >= VEIL * earlier._contrast:
            return False
        now, before = self.thumbnail.mean(axis=2), earlier.thumbnail.mean(axis=2)
        return bool(np.percentile((now - before)[before <= np.percentile(before, 30)], 10) > 5)

    def _gains(self, earlier: "Glance") -> Array:
        return np.asarray((self.thumbnail.mean(axis=(0, 1)) + 10) / (earlier.thumbnail.mean(axis=(0, 1)) + 10))

    def _shifts(self, earlier: "Glance") -> Array:
        now, before = self.thumbnail + 10, earlier.thumbnail + 10
        spread = before.std(axis=(0, 1)).mean() + 4
        return np.asarray(np.abs(now / self._gains(earlier) - before).mean(axis=2) / spread)

    @cached_property
    def _contrast(self) -> float:
        return float(np.log(self.thumbnail.mean(axis=2) + 10).std())
