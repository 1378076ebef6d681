"""Convert a time per weight to minutes, with the weight that the recipe gives."""

import re
from collections.abc import Sequence
from functools import lru_cache

from cooksight.recipes.english import stem, words
from cooksight.recipes.oven_steps.durations import Duration, MinuteRange, find_durations
from cooksight.recipes.oven_steps.english import foods, meats
from cooksight.recipes.oven_steps.meat import find_meat_names
from cooksight.recipes.oven_steps.weights import Weight, find_weights


def resolve_duration(
    duration: Duration, step_text: str, title: str, ingredients: tuple[str, ...]
) -> MinuteRange | None:
    """Return the minutes of `duration`, or None for a time per weight without exactly one candidate weight.

    All texts are normalized.
    """
    if duration.minutes is None or duration.per_weight is None:
        return duration.minutes
    weights = _find_food_weights(step_text, title, ingredients)
    if not weights:
        return None
    same_system = [weight for weight in weights if weight.is_metric == duration.per_weight.is_metric]
    weight = (same_system or weights)[0]
    return MinuteRange(
        duration.minutes.shortest * weight.min_grams / duration.per_weight.max_grams,
        duration.minutes.longest * weight.max_grams / duration.per_weight.max_grams,
    )


@lru_cache(maxsize=1)  # the durations of a step share one result
def _find_food_weights(step_text: str, title: str, ingredients: tuple[str, ...]) -> list[Weight]:
    """Return the equivalent figures of one weight: the step's own, else an ingredient's, else the step's example."""
    step_weights = _find_step_weights(step_text)
    stated_weights = [weight for weight in step_weights if not weight.is_example]
    if stated_weights:
        return _filter_consistent(stated_weights)
    lines = _find_candidate_lines(step_text, title, ingredients)
    if len(lines) > 1:
        return []
    return _filter_consistent(find_weights(lines[0]) if lines and find_weights(lines[0]) else step_weights)


def _find_step_weights(text: str) -> list[Weight]:
    """Return the weights of the food that is roasted, without those inside a rate or of other ingredients."""
    for start, end, _ in reversed(list(find_durations(text))):
        text = text[:start] + text[end:]
    return [weight for weight in find_weights(text) if re.match(meats.WEIGHED_FOOD_SUFFIX, text[weight.end :])]


def _find_candidate_lines(step_text: str, title: str, ingredients: Sequence[str]) -> list[str]:
    meat_lines = [line for line in ingredients if find_meat_names(line) or meats.HAM.search(line)]
    lines = [line for line in meat_lines if not meats.MEAT_TRIMMING.search(line)] or meat_lines
    for context in (step_text, title):
        context_names = _get_food_names(context) if lines else _get_stems(context)
        if named_lines := [line for line in lines or ingredients if _get_stems(line) & context_names]:
            return named_lines
    return lines


def _get_food_names(text: str) -> set[str]:
    return find_meat_names(text) | set(meats.HAM.findall(text))


def _get_stems(text: str) -> set[str]:
    names = {stem(word) for word in words(text) if foods.COMPONENT.fullmatch(word)}
    return names | _get_food_names(text)


def _filter_consistent(weights: list[Weight]) -> list[Weight]:
    """Return `weights` if they are one weight in different units, else nothing."""
    is_consistent = all(
        0.8 * weights[0].min_grams <= weight.max_grams <= 1.25 * weights[0].max_grams for weight in weights
    )
    return weights if is_consistent else []
