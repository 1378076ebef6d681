"""What the similarity network makes of one picture, and what two of those say about each other."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import cv2
import numpy as np

from cooksight import images
from cooksight.images import Array

# The CIS vector is the picture's stage, drawn as an arc, joined to its appearance. The arc's cosine falls from
# 1 to about 0 between raw and burnt, as the paper's temporal labels do.
ARC_FREQUENCIES = np.array([1.3, 4.2], np.float32)
ARC_SHARES = np.array([0.62, 0.13], np.float32)
APPEARANCE_SHARE = 1 - float(ARC_SHARES.sum())
DETAILS_SHARE, SHARPNESS = 1 / 3, 3
"""The most of CIS that unlike details take away. The power makes them count between near frames above all."""
READING_SHARE, RAW_TO_BURNT = 0.6, 1.1
"""Of a picture's stage; and how far the logarithm of green falls in the median simulated cook."""

SPOT = 16
"""Pixels a side of the spots that the network reads."""
TRAITS = 32
EVIDENCE = 3 * TRAITS + 11
BLACK = 0.04
"""Added to a colour before its logarithm is taken, so that noise in shadows counts for little."""


class Spots(Protocol):
    """(pictures, channels, rows, columns) maps: arrays here, and tensors in training."""

    @property
    def food(self) -> Any: ...
    @property
    def traits(self) -> Any: ...
    @property
    def colours(self) -> Any: ...


@dataclass(frozen=True)
class Embedding:
    readings: Array
    food: Array
    traits: Array
    appearance: Array
    dishes: Array
    """A logit for each of the model's dishes, which means something only for raw food."""
    square: Array
    details: Array | None = None
    """What each small spot looks like. A model of version 1 has none."""

    @cached_property
    def reading(self) -> float:
        """The doneness that the picture seems to have on its own."""
        return float(over_food(self.readings, self.food)[0])

    @cached_property
    def stage(self) -> float:
        """The reading, mixed with plain darkness: the network underrates a crust of an unusual hue."""
        darkness = -float(over_food(self.colours[:, 1:2], self.food**2)[0])
        return READING_SHARE * self.reading + (1 - READING_SHARE) * darkness / RAW_TO_BURNT

    @cached_property
    def colours(self) -> Array:
        means = cv2.resize(self.square.astype(np.float32), self.food.shape[2:], interpolation=cv2.INTER_AREA)
        return np.log(means.transpose(2, 0, 1)[None] / 255 + BLACK)

    @cached_property
    def redness(self) -> float:
        """Of the browner half of the food, which is what a cook goes by. Shadows and glare count for little."""
        pixels = images.resize(self.square, 48, 48).reshape(-1, 3) / np.float32(255)
        food, red = cv2.resize(self.food[0, 0], (48, 48)).ravel(), pixels[:, 0]
        redness = np.log(pixels + BLACK) @ [1.25, -1, -0.25]
        order = redness.argsort()
        weights = ((food * red) ** 2 * (10 * (1 - red)).clip(0.1, 1) + 1e-6)[order].cumsum()
        return float(np.interp(np.linspace(0.5, 0.95, 10) * weights[-1], weights, redness[order]).mean())

    @cached_property
    def spots(self) -> Array:
        """The details as unit vectors, (channels, rows, columns)."""
        assert self.details is not None
        return np.asarray(self.details[0] / np.sqrt(np.einsum("ncyx,ncyx->yx", self.details, self.details) + 1e-9))

    def similarity(self, other: "Embedding") -> float:
        """CIS, from 0 to 1: the cosine of the two vectors, lessened unless the very same spots are in both."""
        a, b = self.appearance, other.appearance
        arc = ARC_SHARES @ np.cos(ARC_FREQUENCIES * (self.stage - other.stage))
        alike = a @ b / max(np.sqrt((a @ a) * (b @ b)), 1e-9)
        score = arc + APPEARANCE_SHARE * alike
        if self.details is not None and other.details is not None:
            # Row by row: one large product would wake BLAS's threads, which then spin on the other cores.
            likeness = self.spots.transpose(1, 2, 0) @ other.spots.reshape(len(other.spots), -1)
            recalled = (likeness.max(axis=(0, 1)).mean() + likeness.max(axis=2).mean()) / 2
            score *= 1 - DETAILS_SHARE * (1 - recalled**SHARPNESS)
        return min(1.0, max(0.0, float(score)))


def over_food(spots: Any, food: Any) -> Any:
    """Each picture's mean, with every spot counting as much as it is food."""
    weights = food + 0.01
    return (spots * weights).sum((1, 2, 3)) / weights.sum((1, 2, 3))


def legible_food(anchor: Spots, frame: Spots) -> Any:
    """The frame's food, counting for less where the lamp blew out its red: browning does not show there."""
    return frame.food * (-4 * anchor.colours[:, :1]).clip(0.15, 1)


def evidence(anchor: Spots, frame: Spots) -> list[Any]:
    """The gauge's input, to be joined by channels. A lamp changes every spot alike, and browning does not."""
    colours, traits = frame.colours - anchor.colours, frame.traits - anchor.traits
    local = colours - colours.mean((2, 3))[:, :, None, None]
    changes = [(3 * colours).clip(-4, 4), (5 * local).clip(-4, 4), traits, abs(traits)]
    return [*changes, anchor.traits, anchor.colours + 1, 2 * anchor.food, 2 * frame.food]
