"""Normalize a text to lowercase, with plain punctuation and with every number in decimal digits."""

import re
import unicodedata

from cooksight.recipes.oven_steps.english import quantities as words

NUMBER = r"(?<![\d.])(?:\d{1,5}(?:\.\d{1,3})?|\.\d{1,2})(?!\d)"

_PUNCTUATION = str.maketrans(
    dict.fromkeys("–‐‑−", "-")
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys("’‘", "'")
    | dict.fromkeys("“”″", '"')
    | dict.fromkeys("*_", " ")
    | {"—": " - ", "⁄": "/", "℃": "°c", "℉": "°f", "é": "e", "ñ": "n", "[": "(", "]": ")", "×": "x"}
)
_VULGAR_FRACTION = re.compile(r"[¼-¾⅐-⅞]")
_CARDINALS = words.UNITS | words.TEENS | words.TENS
_CARDINAL = re.compile(rf"\b(?:({'|'.join(words.TENS)})[- ]?({'|'.join(words.UNITS)})|({'|'.join(_CARDINALS)}))\b")
_HUNDRED = re.compile(rf"\b{words.HUNDRED}\b")
_REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in words.NUMBER_REWRITES]
_FRACTION = re.compile(rf"(?<![\d./])(?:(\d\d?)(?:{words.FRACTION_CONNECTOR}))?([1-7])/([2348])(?![\d/])")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\b\d),(?=\d{3}(?!\d))")
_DECIMAL_COMMA = re.compile(r"(?<=\b\d),(?=\d\d?(?!\d))")


def normalize_numbers(text: str) -> str:
    """Return `text` normalized: "Twenty-two" becomes "22", and "an hour and a half" becomes "1.5 hour"."""
    text = _VULGAR_FRACTION.sub(_expand_vulgar_fraction, text.lower())
    text = " ".join(text.translate(_PUNCTUATION).split())
    text = _HUNDRED.sub(_convert_hundred, _CARDINAL.sub(_convert_cardinal, text))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = _DECIMAL_COMMA.sub(".", _THOUSANDS_SEPARATOR.sub("", text))
    return _FRACTION.sub(_convert_fraction, text)


def _expand_vulgar_fraction(match: re.Match[str]) -> str:
    separator = " " if match.string[: match.start()][-1:].isdigit() else ""
    return separator + unicodedata.normalize("NFKC", match[0])


def _convert_cardinal(match: re.Match[str]) -> str:
    return str(sum(_CARDINALS[word] for word in match.groups() if word))


def _convert_hundred(match: re.Match[str]) -> str:
    return str(100 * int(match["hundreds"] or 1) + int(match["remainder"] or 0))


def _convert_fraction(match: re.Match[str]) -> str:
    whole, numerator, denominator = (int(group or 0) for group in match.groups())
    if numerator >= denominator:
        return match[0]
    return f"{whole + numerator / denominator:.4g}"
