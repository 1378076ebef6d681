"""Detect a camera's night mode, in which browning cannot be judged."""

import numpy as np

from cooksight.images import Array
from cooksight.oven import screen
from cooksight.oven.sight import Glance

# Levels are out of 255, on the thumbnail.
MAX_GRAY_CHROMA = 2.0
MAX_TINT_RESIDUAL = 3.0
MAX_PINK_RESIDUAL = 6.0
MIN_CONTRAST = 2.0  # a blank view shows no food, whatever its color
CLIPPED_LEVEL = 245.0
MIN_UNCLIPPED_CELLS = 32
MIN_BLUE_TO_GREEN_RATIO = 0.92  # a warmer cast is the oven's lamp, not infrared light
MIN_PINK_RATIO = 1.1  # of red and of blue to green, which is how a color sensor renders infrared light


def is_monochrome(pixels: Array, glance: Glance | None = None) -> bool:
    """Return whether a lit RGB uint8 image is gray, or shows food in a single cool or pink tint.

    `glance` is the thumbnail of `pixels`, if the caller has it.
    """
    colors = (glance or Glance.at(pixels)).thumbnail.reshape(-1, 3)
    red, green, blue = colors.mean(axis=0)
    if blue < MIN_BLUE_TO_GREEN_RATIO * green or colors[:, 1].std() < MIN_CONTRAST:
        return False
    if np.percentile(np.ptp(colors, axis=1), 99) <= MAX_GRAY_CHROMA:
        return True
    if min(red, blue) >= MIN_PINK_RATIO * green:
        return _has_single_tint(colors, MAX_PINK_RESIDUAL)
    # A color camera also gives a single tint for pale food on a black tray, which is warm, and for an empty steel oven.
    is_cool = bool(blue >= red)
    return is_cool and _has_single_tint(colors, MAX_TINT_RESIDUAL) and screen.food_logit(pixels) >= screen.POSSIBLE


def is_judgeable(pixels: Array) -> bool:
    """Return whether an RGB uint8 image is lit and in color."""
    glance = Glance.at(pixels)
    return glance.lit and not is_monochrome(pixels, glance)


def _has_single_tint(colors: Array, max_residual: float) -> bool:
    """Return whether each channel of `colors`, shape (cells, 3), is a function of brightness alone."""
    colors = colors[colors.max(axis=1) < CLIPPED_LEVEL]
    if len(colors) < MIN_UNCLIPPED_CELLS:
        return False
    brightness_terms = np.vander(colors.mean(axis=1) / 255, 3)
    residuals = colors - brightness_terms @ np.linalg.lstsq(brightness_terms, colors)[0]
    return bool(np.percentile(np.abs(residuals).max(axis=1), 99) <= max_residual)
