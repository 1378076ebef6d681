"""The ways to say how alike two pictures are, from 1 down: the paper's CIS, SSIM and 1 - LPIPS."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from cooksight import images
from cooksight.evaluate.oven.ssim import ssim
from cooksight.images import Array
from cooksight.oven.models import Model

if TYPE_CHECKING:
    from cooksight.training.lpips import Lpips

SIZE = 224
"""Pictures are compared at the paper's size."""

Measure: TypeAlias = Callable[[Sequence[Array], Sequence[Array]], Array]
"""Compares each of some squares with each of some others."""


def square(picture: Array) -> Array:
    return images.resize(picture, SIZE, SIZE)


def by_ssim(some: Sequence[Array], others: Sequence[Array]) -> Array:
    return np.array([[ssim(one, other) for other in others] for one in some])


def by_cis(model: Model) -> Measure:
    def measure(some: Sequence[Array], others: Sequence[Array]) -> Array:
        embedded = [model.embed(other) for other in others]
        return np.array([[one.similarity(other) for other in embedded] for one in map(model.embed, some)])

    return measure


def by_lpips(lpips: "Lpips") -> Measure:
    return lambda some, others: 1 - lpips.distances(some, others)
