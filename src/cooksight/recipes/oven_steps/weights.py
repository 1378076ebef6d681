"""Parse weights in normalized text."""

import re
from dataclasses import dataclass

from cooksight.recipes.oven_steps.english import quantities as words
from cooksight.recipes.oven_steps.numbers import NUMBER

_GRAMS_PER_UNIT = words.METRIC_GRAMS | words.IMPERIAL_GRAMS
_UNIT = rf"(?:{'|'.join(_GRAMS_PER_UNIT)})\b"
_OUNCE = r"ounces?|oz"
_WEIGHT = re.compile(
    rf"(?:(?P<low>{NUMBER})(?:[- ]?(?P<low_unit>{_UNIT}))?{words.WEIGHT_RANGE_CONNECTOR})?"
    rf"(?P<high>{NUMBER})[- ]?(?P<unit>{_UNIT})(?:(?<=[bds])\.? (?P<ounces>\d\d?) ?(?:{_OUNCE})\b)?"
)
_RATE_WEIGHT = re.compile(rf"(?P<amount>{NUMBER})?[- ]?(?P<unit>{_UNIT})")
_EQUIVALENT = re.compile(rf" ?(?:/ ?|or |(\())(?:{NUMBER})?[- ]?{_UNIT}(?: \d\d? ?(?:{_OUNCE}))?(?(1)\))")
_EXAMPLE_PREFIX = re.compile(words.EXAMPLE_WEIGHT_PREFIX)


@dataclass(frozen=True)
class Weight:
    min_grams: float
    max_grams: float
    is_metric: bool
    end: int
    """The index after it in its text."""
    is_example: bool = False
    """It illustrates a time per weight, as in "3 hours for a 12-pound turkey"."""


def find_weights(text: str) -> list[Weight]:
    """Return every weight in `text`, in order."""
    weights = []
    for match in _WEIGHT.finditer(text):
        unit = match["unit"]
        max_grams = float(match["high"]) * _get_grams(unit) + float(match["ounces"] or 0) * _get_grams("oz")
        min_grams = float(match["low"]) * _get_grams(match["low_unit"] or unit) if match["low"] else max_grams
        if min_grams < max_grams / 2 or min_grams > max_grams:
            min_grams = max_grams  # the first number is a count, as in "1 - 4 lb chicken"
        is_example = bool(_EXAMPLE_PREFIX.search(text[max(0, match.start() - 20) : match.start()]))
        weights.append(Weight(min_grams, max_grams, _is_metric(unit), match.end(), is_example))
    return weights


def match_rate_weight(text: str, start: int) -> Weight | None:
    """Parse the denominator of a time per weight at index `start`, such as "kg" or "450g/1lb"."""
    match = _RATE_WEIGHT.match(text, start)
    if not match or not (grams := float(match["amount"] or 1) * _get_grams(match["unit"])):
        return None
    equivalent = _EQUIVALENT.match(text, match.end())
    return Weight(grams, grams, _is_metric(match["unit"]), (equivalent or match).end())


def _get_grams(unit: str) -> float:
    return next(grams for pattern, grams in _GRAMS_PER_UNIT.items() if re.fullmatch(pattern, unit))


def _is_metric(unit: str) -> bool:
    return any(re.fullmatch(pattern, unit) for pattern in words.METRIC_GRAMS)
