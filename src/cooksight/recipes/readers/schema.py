"""schema.org recipes, in all the shapes that sites give them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from cooksight.recipes.readers import fields
from cooksight.recipes.readers.outline import unlabelled
from cooksight.recipes.recipe import MOST_LINES, Line, Recipe


@dataclass(frozen=True)
class Reading:
    recipe: Recipe
    divided: bool
    """Whether the source told its steps apart itself."""


def recipes_in(data: Any) -> Iterator[dict[str, Any]]:
    """Wherever they are: in a list, a `@graph` or a page's `mainEntity`."""
    if isinstance(data, dict) and (_is(data, "recipe") or "recipeInstructions" in data):
        yield data
    elif isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from recipes_in(part)


def read(data: dict[str, Any], untitled: str) -> Reading:
    data = {key.lower(): value for key, value in data.items()}
    given = list(_steps(data.get("recipeinstructions") or data.get("step"), None))
    foods = data.get("recipeingredient") or data.get("ingredients")
    names = fields.lines(foods) if isinstance(foods, str) else (fields.text(food.text) for food in _steps(foods, None))
    steps = tuple(step for own in fields.steps(given, by_line=True) for step in own)
    title = fields.text(_text(data.get("name") or data.get("headline"))) or untitled
    return Reading(Recipe(title, steps, fields.ingredients(map(Line, islice(names, MOST_LINES)))), len(given) > 1)


def _is(data: dict[str, Any], kind: str) -> bool:
    kinds = data.get("@type") or data.get("type")
    return any(str(each).lower().replace(":", "/").rpartition("/")[2] == kind for each in _listed(kinds))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(value: Any) -> str:
    texts = (each.get("@value") if isinstance(each, dict) else each for each in _listed(value))
    return "\n".join(text for text in texts if isinstance(text, str)).strip()


def _steps(value: Any, section: str | None) -> Iterator[Line]:
    for item in _listed(value):
        if isinstance(item, list):
            yield from _steps(item, section)
        elif isinstance(item, str):
            yield Line(item, section)
        elif isinstance(item, dict) and not _is(item, "howtotip"):
            yield from _part(item, section)


def _part(item: dict[str, Any], section: str | None) -> Iterator[Line]:
    item = {key.lower(): value for key, value in item.items()}
    name, text = _text(item.get("name")), _text(item.get("text")) or _text(item.get("description"))
    inner = item.get("itemlistelement") or item.get("item") or item.get("steps") or item.get("step")
    if _is(item, "howtostep") and not text and any(_is(i, "howtodirection") for i in _listed(inner) if type(i) is dict):
        text = "\n".join(direction.text for direction in _steps(inner, None))
    elif inner and not isinstance(inner, str) and not (text and _is(item, "howtostep")):
        yield from _steps(inner, section if _is(item, "listitem") else name or section)
        return
    if text or not _is(item, "howtosection"):
        named = bool(text and name and _is(item, "howtosection"))
        yield Line(text if unlabelled(text) else name or _text(inner), name if named else section)
