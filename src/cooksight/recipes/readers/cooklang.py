"""Cooklang. Its own parser has no wheel for Windows or a 32-bit Pi, so that one checks this one in the tests."""

import re
from collections.abc import Iterator, Sequence

from cooksight.recipes.readers.markdown import front_matter, stated_title
from cooksight.recipes.readers.outline import joined, tidy
from cooksight.recipes.recipe import Line, Recipe

MARK = re.compile(r"[@#~][^@#~{}\n]{0,80}\{[^{}\n]*\}")
_COMMENT = re.compile(r"(\\.)|--[^\n]*|\[-.*?(?:-\]|\Z)", re.DOTALL)
_PIECE = re.compile(
    r"""\\(?P<escaped>.)
    |(?P<kind>[@#~])(?P<flags>[&?+=-]*(?:(?<=&)\([^()]{0,9}\))?)
     (?:(?P<name>(?:(?!\s)[^@#~{}]{1,120})?)\{(?P<amount>[^{}]{0,120})\}|(?P<word>[\w\U0001f300-\U0001faff]+))
     (?:\((?P<note>[^()]{0,300})\))?""",
    re.VERBOSE,
)


def read(lines: Sequence[str], untitled: str) -> Recipe:
    front, body = front_matter(lines)
    title = stated_title([*front, *(line[2:].strip() for line in body if line.startswith(">>"))])
    steps, ingredients = [], list[Line]()
    for section, paragraph in _paragraphs(body):
        foods: list[str] = []
        if text := tidy(_PIECE.sub(lambda piece: _words(piece, foods), paragraph)):  # noqa: B023
            steps.append(Line(text, section))
        ingredients += (Line(food, section) for food in foods if food)
    return Recipe(tidy(title) or untitled, tuple(steps), tuple(ingredients))


def _paragraphs(lines: Sequence[str]) -> Iterator[tuple[str | None, str]]:
    """Each step's section and text."""
    section, gathered = None, list[str]()
    uncommented = "\n".join(line for line in lines if not line.lstrip().startswith("--"))
    for line in [*map(str.strip, _COMMENT.sub(r"\1", uncommented).split("\n")), ""]:
        if line and not line.startswith(("=", ">>")):
            gathered.append(line.removesuffix("\\") if not line.endswith("\\\\") else line)
            continue
        if gathered and not gathered[0].startswith(">"):
            yield section, joined(gathered)
        gathered = []
        if line.startswith("="):
            section = tidy(re.sub(r"\\(.)", r"\1", line.strip("= "))) or None


def _words(piece: re.Match[str], foods: list[str]) -> str:
    """What a cook reads in a mark's place. An ingredient also joins `foods`."""
    if piece["escaped"]:
        return piece["escaped"]
    name, _, alias = (piece["name"] or piece["word"] or "").partition("|")
    name = name.rpartition("/")[2] if name.startswith(".") else name
    amount = tidy((piece["amount"] or "").replace("%", " ").strip("= ").replace("*", ""))
    note = f" ({piece['note']})" if piece["note"] else ""
    if piece["kind"] == "~":
        return (amount or name) + note
    if piece["kind"] == "#":
        return (alias or name) + note
    if "&" not in piece["flags"] or amount:
        foods.append(tidy(f"{amount} {name}{note}"))
    return alias or name
