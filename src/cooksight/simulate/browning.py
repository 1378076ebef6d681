"""The colour of a surface as it cooks."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cooksight.images import Array
from cooksight.oven.crust import STEPS, TABLE


def depth_at(doneness: float) -> float:
    """How deep the browning is on average. Food sets before it takes colour."""
    return float(np.interp(doneness, [0, 0.16, 0.32, 0.5, 0.7, 1], [0, 0.04, 0.24, 0.44, 0.65, 1.05]))


def setting_at(doneness: float, until: float = 0.26) -> float:
    """How far the food has risen, spread, melted or whitened, from 0 to 1."""
    share = min(1.0, doneness / until)
    return 0.5 * share + 0.5 * share * share * (3 - 2 * share)


def crust_table(rng: Generator) -> Array:
    """The colours of browning, a little redder, yellower or duller than usual."""
    return np.asarray(TABLE ** rng.normal(1, [0.08, 0.05, 0.12]), np.float32)


def crust(table: Array, depth: Array) -> Array:
    """(height, width, 3) multipliers for a map of depths."""
    return np.asarray(table.take((depth * STEPS).astype(np.intp), axis=0, mode="clip"))


def mix(start: Array, end: Array | float, share: Array | float) -> Array:
    if isinstance(share, np.ndarray) and share.ndim < start.ndim:
        share = share[..., None]
    return np.asarray(start + (end - start) * share, np.float32)


@dataclass(frozen=True)
class Surface:
    """Maps over a picture of food. Colours are float32 (height, width, 3), with white at 1."""

    raw: Array
    cooked: Array
    """The colour that it would have if it cooked without browning: meat whitens, cheese melts."""
    exposure: Array
    """How fast each spot browns against the average: above 1 on edges and peaks, below 1 where wet."""
    table: Array
    cooked_by: float = 0.26

    def colour(self, doneness: float) -> Array:
        depth = depth_at(doneness)
        dried = max(0.0, depth - 0.6) * 1.4  # in the end, sheltered and wet spots catch up
        base = mix(self.raw, self.cooked, setting_at(doneness, self.cooked_by))
        return np.asarray(base * crust(self.table, mix(self.exposure, 1.0, dried) * depth))
