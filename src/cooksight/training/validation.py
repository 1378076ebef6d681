"""The FID by which a generator's checkpoint is chosen."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from cooksight.images import Array
from cooksight.training.data import Pair
from cooksight.training.fid import Inception, frechet_distance
from cooksight.training.lessons.base import Lesson
from cooksight.training.nets.base import Nets

FEWEST_PAIRS, MOST_PAIRS = 12, 500


class Validation:
    def __init__(self, pairs: Sequence[Pair], device: torch.device, weights: Path | None) -> None:
        self._pairs = [pairs[index] for index in np.random.default_rng(0).permutation(len(pairs))[:MOST_PAIRS]]
        self._inception = Inception(device, weights)

    def __call__(self, lesson: Lesson[Nets]) -> float:
        """Over the pairs of the lesson's state, if it has one and they are enough."""
        places = [place for place, pair in enumerate(self._pairs) if pair.state == lesson.state]
        places = places if len(places) >= 2 else list(range(len(self._pairs)))
        pairs = (self._pairs[place] for place in places)
        looks = (lesson.nets.look(pair.raw, pair.cook.dish, pair.doneness) for pair in pairs)
        return frechet_distance(self._inception.features(looks), self._real[places])

    @cached_property
    def _real(self) -> Array:
        return self._inception.features(pair.real for pair in self._pairs)
