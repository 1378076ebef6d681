"""Parse durations in normalized text: ranges, times per side and times per weight."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from cooksight.recipes.oven_steps.english import quantities as words
from cooksight.recipes.oven_steps.numbers import NUMBER
from cooksight.recipes.oven_steps.weights import Weight, match_rate_weight

TOLERANCE_MINUTES = 0.5
_CONTEXT_LENGTH = 20

_HOUR, _MINUTE, _SECOND = (rf"[- ]?(?:{unit})(?![a-z])" for unit in (words.HOUR, words.MINUTE, words.SECOND))
_SUBUNIT = r"[0-5]?\d(?![\d°]|\.\d)"
_AMOUNT = re.compile(
    rf"(?<![A-Za-z])(?P<number>{NUMBER})(?:"
    rf"(?P<hour>{_HOUR})(?:(?:\.?{words.SUBUNIT_CONNECTOR}|, (?={_SUBUNIT}{_MINUTE}{words.SUBUNIT_AFTER_COMMA}))"
    rf"(?P<minutes>{_SUBUNIT})(?:(?: ?- ?| to )(?P<max_minutes>{_SUBUNIT})(?={_MINUTE}))?"
    rf"(?:{_MINUTE}|(?={words.UNITLESS_SUFFIX}| ?-| (?:to|in)\b)))?"
    rf"|(?P<minute>{_MINUTE})(?:{words.SUBUNIT_CONNECTOR}(?P<seconds>{_SUBUNIT}){_SECOND})?"
    rf"|(?P<second>{_SECOND}))?"
)
_RANGE_CONNECTOR = re.compile(words.RANGE_CONNECTOR)
_UNITLESS_SUFFIX = re.compile(words.UNITLESS_SUFFIX)
_ELLIPSIS_SUFFIX = re.compile(words.ELLIPSIS_SUFFIX)
_PER_SIDE = re.compile(words.PER_SIDE)
_PER_WEIGHT = re.compile(words.PER_WEIGHT)
_PER_OTHER_UNIT = re.compile(words.PER_OTHER_UNIT)


class MinuteRange(NamedTuple):
    shortest: float
    longest: float

    def add(self, other: Self) -> "MinuteRange":
        return MinuteRange(self.shortest + other.shortest, self.longest + other.longest)

    def overlaps(self, other: Self) -> bool:
        return max(self.shortest, other.shortest) <= min(self.longest, other.longest) + TOLERANCE_MINUTES


@dataclass(frozen=True)
class Duration:
    minutes: MinuteRange | None
    """None if the text gives a number that cannot be converted to minutes."""
    per_weight: Weight | None = None
    """For a time per weight, the weight that `minutes` applies to."""
    is_per_side: bool = False
    """`minutes` is already doubled."""
    has_unit: bool = True


@dataclass(frozen=True)
class _Amount:
    """A number with an optional unit of time, or a range of two."""

    start: int
    end: int
    low: float
    high: float
    unit_minutes: float | None
    """The length of the leading unit. With a unit, `low` and `high` are in minutes."""


def find_durations(text: str) -> Iterator[tuple[int, int, Duration]]:
    """Yield (start index, end index, duration) for each duration in `text`.

    A number without a unit, as in "then another 10", is in minutes if the duration before it was.
    """
    previous_unit_minutes = None
    previous_end = 0
    for amount in _merge_ranges(text):
        if amount.start < previous_end:
            continue
        minutes = MinuteRange(amount.low, amount.high) if 0 < amount.low <= amount.high else None
        if amount.unit_minutes:
            previous_unit_minutes = amount.unit_minutes
            previous_end, duration = _apply_rate(text, amount.end, minutes)
            yield amount.start, previous_end, duration
        elif _is_unitless_duration(text, amount, follows_minutes=previous_unit_minutes == 1):
            yield amount.start, amount.end, Duration(minutes if previous_unit_minutes == 1 else None, has_unit=False)


def _is_unitless_duration(text: str, amount: _Amount, follows_minutes: bool) -> bool:
    if _has_prefix(words.UNITLESS_PREFIX, text, amount.start) and _UNITLESS_SUFFIX.match(text, amount.end):
        return True
    has_prefix = follows_minutes and _has_prefix(words.ELLIPSIS_PREFIX, text, amount.start)
    return has_prefix and bool(_ELLIPSIS_SUFFIX.match(text, amount.end))


def _apply_rate(text: str, end: int, minutes: MinuteRange | None) -> tuple[int, Duration]:
    if per_side := _PER_SIDE.match(text, end):
        return per_side.end(), Duration(minutes and minutes.add(minutes), is_per_side=True)
    if (per := _PER_WEIGHT.match(text, end)) and (weight := match_rate_weight(text, per.end())):
        return weight.end, Duration(minutes, weight)
    return end, Duration(None if _PER_OTHER_UNIT.match(text, end) else minutes)


def _merge_ranges(text: str) -> list[_Amount]:
    amounts: list[_Amount] = []
    for match in _AMOUNT.finditer(text):
        amount = _parse_amount(match)
        if amounts and (merged := _merge_pair(text, amounts[-1], amount)):
            amounts[-1] = merged
        else:
            amounts.append(amount)
    return amounts


def _parse_amount(match: re.Match[str]) -> _Amount:
    unit_minutes = next((size for name, size in (("hour", 60), ("minute", 1), ("second", 1 / 60)) if match[name]), None)
    base = float(match["number"]) * (unit_minutes or 1) + float(match["seconds"] or 0) / 60
    low = base + float(match["minutes"] or 0)
    high = base + float(match["max_minutes"] or match["minutes"] or 0)
    return _Amount(match.start(), match.end(), low, high, unit_minutes)


def _merge_pair(text: str, first: _Amount, second: _Amount) -> _Amount | None:
    """Return the range from `first` to `second`, or None if they are separate quantities."""
    connector = text[first.end : second.start]
    is_between = re.fullmatch(words.BETWEEN_CONNECTOR, connector) and _has_prefix(words.BETWEEN, text, first.start)
    if not (is_between or _RANGE_CONNECTOR.fullmatch(connector)):
        return None
    if first.unit_minutes:
        is_qualified = re.search(words.OR_CONNECTOR, connector) and re.match(
            words.QUALIFIER_AFTER_DURATION, text[second.end : second.end + _CONTEXT_LENGTH]
        )
        if is_qualified or not second.unit_minutes or first.low > second.high:
            return None
        return _Amount(first.start, second.end, first.low, second.high, second.unit_minutes)
    low = first.low * (second.unit_minutes or 1)
    if low > second.high and second.unit_minutes == 60:
        low = first.low  # "45 to 1 hour"
    return _Amount(first.start, second.end, low, second.high, second.unit_minutes)


def _has_prefix(pattern: str, text: str, index: int) -> bool:
    return bool(re.search(pattern, text[max(0, index - _CONTEXT_LENGTH) : index]))
