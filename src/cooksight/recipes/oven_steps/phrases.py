"""Match the phrase tables of a language."""

import re
from collections.abc import Iterator
from functools import cached_property


class Phrases:
    """Regular-expression alternatives that match only at word boundaries.

    Line breaks in `source` and the indentation after them are removed. All other spaces are literal. The expression is
    compiled on first use, since most commands and most recipes need few of the tables.
    """

    def __init__(self, source: str) -> None:
        alternatives = "".join(line.lstrip() for line in source.splitlines())
        self.pattern = rf"(?<!\w)(?:{alternatives})(?!\w)"

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def search(self, text: str) -> re.Match[str] | None:
        return self._regex.search(text)

    def match(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self._regex.match(text, start)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self._regex.fullmatch(text)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self._regex.finditer(text)

    def findall(self, text: str) -> list[str]:
        return self._regex.findall(text)

    def split(self, text: str) -> list[str]:
        return self._regex.split(text)

    def sub(self, replacement: str, text: str) -> str:
        return self._regex.sub(replacement, text)
