"""A recipe, however it was written."""

from dataclasses import dataclass

from cooksight.errors import CooksightError, SizeLimitError

MOST_STEPS = 100
MOST_INGREDIENTS = 300
MOST_LINES = 5000
LONGEST_TEXT = 5000
"""Characters in a step, a caption, an ingredient or a title."""


class RecipeLimitError(SizeLimitError):
    """A recipe exceeds a limit. The message is `source_name` followed by `detail`, so a caller can replace the name."""

    def __init__(self, source_name: object, detail: str) -> None:
        super().__init__(source_name, detail)
        self.source_name = source_name
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.source_name}{self.detail}"


@dataclass(frozen=True)
class Line:
    """A step or an ingredient, as plain text."""

    text: str
    section: str | None = None
    """The heading above it, such as "For the icing"."""


@dataclass(frozen=True)
class Recipe:
    title: str
    steps: tuple[Line, ...]
    ingredients: tuple[Line, ...] = ()

    def checked(self, name: object) -> "Recipe":
        """Itself, if it has steps and is within the limits."""
        if not self.steps:
            raise CooksightError(f"{name} has no steps")
        for kind, found, most in (
            ("steps", self.steps, MOST_STEPS),
            ("ingredients", self.ingredients, MOST_INGREDIENTS),
        ):
            check_count(name, kind, len(found), most)
            check_lengths(name, [self.title, *(text for line in found for text in (line.text, line.section or ""))])
        return self


def check_count(name: object, kind: str, count: int, most: int) -> None:
    if count > most:
        raise RecipeLimitError(name, f" has {count} {kind}: the limit is {most}")


def check_lengths(name: object, texts: list[str]) -> None:
    for text in texts:
        if len(text) > LONGEST_TEXT:
            raise RecipeLimitError(name, f": {text[:30]!r} runs on for more than {LONGEST_TEXT} characters: split it")
