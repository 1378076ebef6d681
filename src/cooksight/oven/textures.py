"""Random fields that look like crust. The simulator bakes with them and the generator draws with them."""

import cv2
import numpy as np
from numpy.random import Generator

from cooksight.images import Array

Shape = tuple[int, int]
Cells = tuple[float, float]
"""How many features fit down and across."""


def mottle(rng: Generator, shape: Shape, cells: Cells) -> Array:
    """Smooth noise, float32, of mean 0 and a spread near 1."""
    coarse = rng.standard_normal([min(round(n) + 2, side) for n, side in zip(cells, shape, strict=True)], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def rough(rng: Generator, shape: Shape, cells: Cells) -> Array:
    """Three octaves of mottle, which hides the grid that one octave shows."""
    octaves = (weight * mottle(rng, shape, (cells[0] * k, cells[1] * k)) for k, weight in _OCTAVES)
    return np.asarray(sum(octaves), np.float32)


def blisters(rng: Generator, shape: Shape, cells: Cells) -> Array:
    """Soft spots, from 0 to 1, on about a fifth of the surface."""
    return ramp(rough(rng, shape, cells), 0.35, 1.5)


def cracks(rng: Generator, shape: Shape, cells: Cells) -> Array:
    """Thin wandering lines, from 0 to 1, that open and close."""
    lines = 1 - ramp(np.abs(rough(rng, shape, cells)), 0.02, 0.22)
    return np.asarray(lines * ramp(mottle(rng, shape, cells), -0.5, 0.6))


def ramp(values: Array, low: float, high: float) -> Array:
    """0 up to `low`, 1 from `high`, straight between."""
    return np.asarray(np.clip((values - low) / (high - low), 0, 1), np.float32)


def blur(values: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(values, (0, 0), sigma)


_OCTAVES = ((1, 0.9), (2.3, 0.55), (4.7, 0.3))
