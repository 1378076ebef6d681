"""How far a model's stops on recordings are from their marks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cooksight.oven.climb import Goal
from cooksight.oven.footage import open_footage
from cooksight.oven.judge import Judge
from cooksight.oven.models import Model
from cooksight.training.data import Cook, pairs_in


@dataclass(frozen=True)
class Trial:
    recordings: int
    before: float
    after: float
    """The mean seconds between a stop and its mark."""


def stop_error(model: Model, cooks: Sequence[Cook]) -> float:
    """If a recording ends first, the model's own time left counts, up to half the recording again."""
    misses = []
    for pair in pairs_in(cooks):
        cook, judge = pair.cook, Judge(model, Goal(pair.cook.dish, pair.doneness))
        for frame in open_footage(cook.folder).frames:
            last = judge.see(frame)
            if judge.arrived:
                break
        left = 0 if judge.arrived else min(last.time / 2, np.inf if last.eta is None else last.eta)
        misses.append(abs(last.time + left - cook.start - pair.seconds))
    return float(np.mean(misses))
