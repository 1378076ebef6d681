"""How well each measure tells the stages of a cook apart: the paper's table 3, and its figures 6 and 7."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cooksight.evaluate.oven.measures import Measure, square
from cooksight.oven.models import Model
from cooksight.progress import Report
from cooksight.training.data import Cook

CURVES, MOST_POINTS = 4, 40


def raw_against_states(cooks: Sequence[Cook], measures: Mapping[str, Measure], report: Report) -> list[dict[str, Any]]:
    found = defaultdict(list)
    for count, cook in enumerate(cooks, 1):
        frames = [square(cook.frame(index)) for index in (0, *cook.marks.values())]
        scores = np.array([measure(frames[:1], frames)[0] for measure in measures.values()]).T
        for state, row in zip(("raw", *cook.marks), scores, strict=True):
            found[state].append([cook.dish.states.get(state, 0), *row])
        report("similarity", count, len(cooks))
    means = sorted((np.mean(rows, axis=0).tolist(), state) for state, rows in found.items())
    return [
        {"state": state, "pairs": len(found[state]), **dict(zip(measures, row[1:], strict=True))}
        for row, state in means
    ]


def curves(cooks: Sequence[Cook], model: Model, measures: Mapping[str, Measure]) -> list[dict[str, Any]]:
    """For a few dishes: every frame against the raw one, and against the look of the middle state."""
    found = []
    for cook in of_several_dishes(cooks, CURVES):
        state = list(cook.marks)[(len(cook.marks) - 1) // 2]
        indices = np.unique(np.linspace(0, len(cook.files) - 1, MOST_POINTS).round().astype(int))
        frames = [square(cook.frame(index)) for index in indices]
        look = square(next(model.looks(cook.frame(0), cook.dish, [cook.dish.states[state]])))
        scores = {name: measure([frames[0], look], frames) for name, measure in measures.items()}
        facts = {"recording": cook.name, "state": state, "mark": cook.times[cook.marks[state]]}
        sides = {
            side: {name: s[row].tolist() for name, s in scores.items()} for row, side in enumerate(("raw", "look"))
        }
        found.append(facts | {"times": cook.times[indices].tolist()} | sides)
    return found


def of_several_dishes(cooks: Sequence[Cook], count: int) -> list[Cook]:
    """Spread evenly over the dishes, or over the cooks if the dishes are too few."""
    firsts = list({cook.dish.name: cook for cook in reversed(cooks)}.values())[::-1]
    among = firsts if len(firsts) >= count else cooks
    return [among[index] for index in np.unique(((np.arange(count) + 0.5) * len(among) / count).astype(int))]
