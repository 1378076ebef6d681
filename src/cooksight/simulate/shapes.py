"""Outlines and surface patterns of one piece of food, over coordinates in which it spans -1 to 1.

An outline is 0 in the middle and 1 on the edge. A pattern is high on ridges, which also brown first.
A filling is 1 where sauce, cheese or fruit lies.
"""

from collections.abc import Callable

import numpy as np

from cooksight.images import Array
from cooksight.oven.textures import ramp

Field = Callable[[Array, Array], Array]


def oval(u: Array, v: Array) -> Array:
    return np.asarray(np.hypot(u, v))


def slab(u: Array, v: Array) -> Array:
    return np.asarray(np.sqrt(np.hypot(u * u, v * v)))


def stick(u: Array, v: Array) -> Array:
    return np.asarray(np.maximum(np.abs(u) * 4 - 3, np.abs(v)))


def crescent(u: Array, v: Array) -> Array:
    return oval(u, (v + 0.6 * u * u - 0.1) / np.maximum(1 - 0.6 * np.abs(u), 0.2))


def half_moon(u: Array, v: Array) -> Array:
    return np.asarray(np.maximum(oval(u, (v + 0.8) / 1.8) * 1.7 - 0.7, -v / 0.8).clip(0))


def triangle(u: Array, v: Array) -> Array:
    return np.asarray(np.maximum(oval(u + 1, v * 0.7) * 2 - 3, np.abs(v) * 2 - u).clip(0))


def drumstick(u: Array, v: Array) -> Array:
    return np.asarray(np.minimum(oval((u - 0.35) / 0.65, v), 0.8 + 0.2 * slab((u + 0.4) / 0.6, v / 0.33) ** 2))


def floret(u: Array, v: Array) -> Array:
    return np.asarray(oval(u, v) * (1.05 + 0.1 * np.sin(5 * np.arctan2(v, u))))


def plain(u: Array, v: Array) -> Array:
    return np.zeros_like(u)


def layers(u: Array, v: Array) -> Array:
    """Rolled pastry: each turn steps up towards the middle, with fine leaves along it."""
    along = np.abs(u) + 0.12 * v * np.abs(u)
    return np.asarray(1.6 * ramp((along * 3.6 + 0.45) % 1, 0, 0.45) - 1.2 + 0.3 * np.sin(along * 60))


def scores(u: Array, v: Array) -> Array:
    cuts = ramp(np.cos((u * 2.6 + v * 0.5) * np.pi), 0.55, 0.95) * ramp(oval(u, v), 0.85, 0.6)
    return np.asarray(0.2 - 1.8 * cuts)


def ribs(u: Array, v: Array) -> Array:
    return np.asarray(0.7 * np.cos(v * 13))


def crinkles(u: Array, v: Array) -> Array:
    return np.asarray(np.cos(u * 20))


def flakes(u: Array, v: Array) -> Array:
    return np.asarray(0.3 - 1.2 * ramp(np.cos((u + 0.3 * np.abs(v)) * 24), 0.5, 1))


def spiral(u: Array, v: Array) -> Array:
    return np.asarray(np.cos(oval(u, v) * 19 - np.arctan2(v, u)))


def rim(u: Array, v: Array) -> Array:
    return ramp(oval(u, v), 0.74, 0.88)


def crimp(u: Array, v: Array) -> Array:
    return np.asarray(rim(u, v) * (0.6 + 0.6 * np.cos(22 * np.arctan2(v, u))))


def inside_rim(u: Array, v: Array) -> Array:
    return ramp(oval(u, v), 0.86, 0.8)


def inside_slab(u: Array, v: Array) -> Array:
    return ramp(slab(u, v), 0.9, 0.8)


def outside_slab(u: Array, v: Array) -> Array:
    return ramp(slab(u, v), 0.88, 0.95)


def before_crust(u: Array, v: Array) -> Array:
    return ramp(oval(u + 1, v * 0.7), 1.75, 1.68)


def swirl(u: Array, v: Array) -> Array:
    return ramp(spiral(u, v), -0.55, -0.9)


def lattice_gaps(u: Array, v: Array) -> Array:
    return np.asarray(ramp(np.minimum(np.cos(u * 15), np.cos(v * 15)), -0.1, 0.2) * inside_rim(u, v))


def skin_side(u: Array, v: Array) -> Array:
    return ramp(v, 0.55, 0.75)
