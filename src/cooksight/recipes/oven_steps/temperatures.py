"""Parse oven temperatures in normalized text, as degrees Celsius for an oven without a fan."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from cooksight.recipes.oven_steps.english import quantities as words

FAN_OFFSET_CELSIUS = 20
MIN_CELSIUS = 40
MAX_CELSIUS = 550
MAX_BARE_CELSIUS = 250  # a higher number without a scale is Fahrenheit
MIN_BARE_DEGREES = 100  # a lower number without a degree sign or a scale is not a temperature
MAX_ROUNDING_CELSIUS = 12  # equivalent figures in two scales differ by up to this
MAX_EQUIVALENT_DIFFERENCE_CELSIUS = 40
_CONTEXT_LENGTH = 40

_FIGURE = re.compile(
    rf"\b(?:{words.GAS_MARK}) ?(?P<gas>\d\d?(?:\.\d\d?)?)(?:-\d\b(?! min))?(?!\d)"
    rf"|(?<![\d.])(?P<degrees>\d{{2,3}})(?:\.\d)?(?!\d)(?:(?: ?- ?| to |/(?=[3-5]\d\d ?°?c))\d{{3}}(?!\d| ?min))?"
    rf"(?P<sign> ?(?:{words.DEGREE}|o(?=[cf]\b)))?"
    rf"(?: ?(?:(?P<celsius>{words.CELSIUS})|(?P<fahrenheit>{words.FAHRENHEIT}))(?![a-z])(?:°| degrees)?)?"
)
_NON_TEMPERATURE_SUFFIX = re.compile(words.NON_TEMPERATURE_SUFFIX)
_CONNECTOR = re.compile(words.SETTING_CONNECTOR)
_SUFFIX = re.compile(words.SETTING_SUFFIX)


class _Scale(IntEnum):
    """In order of preference."""

    CELSIUS = 0
    FAHRENHEIT = 1
    GAS_MARK = 2


@dataclass(frozen=True)
class _Figure:
    start: int
    end: int
    celsius: int
    scale: _Scale


def find_temperatures(text: str) -> Iterator[tuple[int, int, int]]:
    """Yield (start index, end index, Celsius) for each setting. "200C/180C fan/gas 6" is one setting."""
    previous_end = 0
    for figures in _group_figures(text):
        start = figures[0].start
        end = figures[-1].end
        if prefix := re.search(words.SETTING_PREFIX, text[max(previous_end, start - _CONTEXT_LENGTH) : start]):
            is_fan_prefix = not words.NO_FAN.search(text[max(0, start - _CONTEXT_LENGTH) : start])
        if suffix := _SUFFIX.match(text, end):
            end = suffix.end()
        if text.count("(", start, end) > text.count(")", start, end) and text[end : end + 1] == ")":
            end += 1
        has_fan = bool(words.FAN.search(text[start:end]) or (prefix and is_fan_prefix))
        previous_end = end
        yield start, end, _select_celsius(figures, has_fan)


def get_named_temperature(text: str) -> int | None:
    """Return the Celsius value of a phrase such as "a moderate oven"."""
    return next((celsius for phrase, celsius in words.NAMED_OVEN_CELSIUS.items() if phrase in text), None)


def _group_figures(text: str) -> list[list[_Figure]]:
    groups: list[list[_Figure]] = []
    for match in _FIGURE.finditer(text):
        is_adjacent = bool(groups and _CONNECTOR.fullmatch(text, groups[-1][-1].end, match.start()))
        if not (figure := _parse_figure(match, is_adjacent)):
            continue
        if is_adjacent:
            groups[-1].append(figure)
        else:
            groups.append([figure])
    return groups


def _parse_figure(match: re.Match[str], follows_figure: bool) -> _Figure | None:
    if match["gas"]:
        gas_mark = float(match["gas"])
        fahrenheit = 250 + 25 * gas_mark if gas_mark >= 1 else 200 + 100 * gas_mark
        celsius = 10 * round((fahrenheit - 32) / 18)
        return _Figure(match.start(), match.end(), celsius, _Scale.GAS_MARK) if 0 < gas_mark <= 10 else None
    degrees = int(match["degrees"])
    if not (match["celsius"] or match["fahrenheit"] or _is_temperature_without_scale(match, follows_figure)):
        return None
    is_fahrenheit = match["fahrenheit"] or (not match["celsius"] and degrees > MAX_BARE_CELSIUS)
    celsius = 5 * round((degrees - 32) / 9) if is_fahrenheit else degrees
    if not MIN_CELSIUS <= celsius <= MAX_CELSIUS:
        return None
    return _Figure(match.start(), match.end(), celsius, _Scale.FAHRENHEIT if is_fahrenheit else _Scale.CELSIUS)


def _is_temperature_without_scale(match: re.Match[str], follows_figure: bool) -> bool:
    degrees = int(match["degrees"])
    prefix = match.string[max(0, match.start() - _CONTEXT_LENGTH) : match.start()]
    if degrees in (45, 90, 180) and re.search(words.ROTATION_PREFIX, prefix):
        return False
    if match["sign"]:
        return True
    if degrees < MIN_BARE_DEGREES or _NON_TEMPERATURE_SUFFIX.match(match.string, match.end()):
        return False
    return follows_figure or bool(re.search(words.BARE_TEMPERATURE_PREFIX, prefix))


def _select_celsius(figures: list[_Figure], has_fan: bool) -> int:
    """Prefer the recipe's own Celsius figure to a converted one. A figure far from the first is a misprint."""
    values = [
        figure.celsius
        for figure in sorted(figures, key=lambda figure: figure.scale)
        if abs(figure.celsius - figures[0].celsius) <= MAX_EQUIVALENT_DIFFERENCE_CELSIUS
    ]
    if not has_fan:
        return values[0]
    conventional_values = [value for value in values if value - min(values) > MAX_ROUNDING_CELSIUS]
    if conventional_values:
        return conventional_values[0]
    same_scale_values = {figure.celsius for figure in figures if figure.scale is figures[0].scale}
    return max(same_scale_values) if len(same_scale_values) > 1 else values[0] + FAN_OFFSET_CELSIUS
