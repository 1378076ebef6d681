"""The colours that a surface passes through as it browns."""

from typing import Any

import numpy as np

# White dough at each depth of browning, in sRGB: cream, first gold, golden, deep brown, burnt, char.
DEPTHS = np.array([0, 0.15, 0.3, 0.5, 0.7, 0.85, 1.0, 1.275])
COLOURS = np.array(
    [
        (238, 222, 188),
        (238, 210, 158),
        (231, 185, 112),
        (205, 137, 62),
        (152, 85, 37),
        (98, 53, 28),
        (54, 34, 25),
        (27, 23, 21),
    ]
)
STEPS = 200
"""Rows of TABLE per unit of depth."""

TABLE = np.stack([np.interp(np.arange(256) / STEPS, DEPTHS, c / c[0]) for c in COLOURS.T], axis=1).astype(np.float32)
"""(256, 3): what each depth multiplies a colour by. A multiplier holds under any lamp."""


def shade(light: Any) -> Any:
    """How much deeper browning looks, for an array or tensor of brightnesses as shares of the food's mean.

    Light reaches a shadow by way of other crust, glare never enters the crust at all, and a camera
    squeezes what is bright.
    """
    return (3 - 2 * light).clip(0.35, 1.6)
