"""Lengths of time as cooks type and read them."""

import math
import re

from cooksight.errors import CooksightError

_NUMBER = r"([0-9]{1,9}(?:\.[0-9]+)?)\s*"
_DURATION = re.compile(
    rf"(?:{_NUMBER}h(?:ours?|rs?)?\s*)?(?:{_NUMBER}m(?:inutes?|ins?)?\s*)?(?:{_NUMBER}s(?:econds?|ecs?)?)?"
)
_UNITLESS_ZERO = re.compile(r"[+-]?(?:0+\.?0*|\.0+)")


def seconds(duration: str | float, zero: bool = False) -> float:
    """Parse a number of seconds, or text with units such as `25m` or `1h 30min`.

    Text without a unit is ambiguous and rejected, unless its value is 0. A value of 0 is valid only if `zero` is true.
    """
    if isinstance(duration, str) and _UNITLESS_ZERO.fullmatch(duration.strip()):
        duration = 0
    if isinstance(duration, str):
        match = _DURATION.fullmatch(duration.strip().lower())
        if not match or not any(match.groups()):
            raise CooksightError(f"cannot read {duration!r} as a time: write it with units, like 25m, 90s or 1h30m")
        duration = sum(float(part or 0) * unit for part, unit in zip(match.groups(), (3600, 60, 1), strict=True))
    if zero and not 0 <= duration < math.inf:
        raise CooksightError(f"a duration must be finite and at least zero, not {duration:g} s")
    if not zero and not 0 < duration < math.inf:
        raise CooksightError(f"a time limit must be above zero and finite, not {duration:g} s")
    return duration


def clock(duration: float) -> str:
    """4:05, or 1:04:05."""
    minutes, second = divmod(round(duration), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
