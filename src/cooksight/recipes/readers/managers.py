"""Recipes as Mealie, Tandoor and Paprika store them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from cooksight.recipes.readers import fields
from cooksight.recipes.readers.outline import joined, plain
from cooksight.recipes.recipe import LONGEST_TEXT, MOST_LINES, Line, Recipe

_JINJA = re.compile(r"\{\{(.{0,200}?)\}\}|\{%.{0,200}?%\}|\{#.{0,200}?#\}", re.DOTALL)


@dataclass(frozen=True)
class Stored:
    recipe: Recipe
    counts: list[int]
    """How many of our steps each of the manager's holds."""


class _Named(BaseModel):
    name: str | None = None


class _Ingredient(BaseModel):
    amount: float | None = Field(None, validation_alias=AliasChoices("amount", "quantity"))
    no_amount: bool | None = Field(None, validation_alias=AliasChoices("no_amount", "disable_amount", "disableAmount"))
    unit: _Named | None = None
    food: _Named | None = None
    note: str | None = None
    display: str | None = None
    title: str | None = None
    is_header: bool = False

    def words(self) -> dict[str, str]:
        counted = bool(self.amount and not self.no_amount and self.food)
        unit, food = ((part and part.name) or "" for part in (self.unit, self.food))
        return {"amount": f"{self.amount:.4g}" * counted if self.amount else "", "unit": unit * counted, "food": food}

    def text(self) -> str:
        said = joined(list(self.words().values()))
        return fields.text(self.display or (f"{said} ({self.note})" if said and self.note else said or self.note))


class _Step(BaseModel):
    title: str | None = Field(None, validation_alias=AliasChoices("title", "name"))
    text: str | None = Field(None, validation_alias=AliasChoices("text", "instruction"))
    ingredients: list[_Ingredient] = Field([], max_length=MOST_LINES)
    step_recipe_data: _Named | None = None


class _Recipe(BaseModel):
    name: str | None = None
    steps: list[_Step] | None = Field(
        validation_alias=AliasChoices("steps", "recipe_instructions", "recipeInstructions"), max_length=MOST_LINES
    )
    ingredients: list[_Ingredient | str] | None = Field(
        None, validation_alias=AliasChoices("recipe_ingredient", "recipeIngredient"), max_length=MOST_LINES
    )


def holds_one(data: dict[str, Any]) -> bool:
    """Mealie's API has the keys of schema.org, but a slug and no type."""
    steps = data.get("steps")
    tandoor = isinstance(steps, list) and any(isinstance(step, dict) and "instruction" in step for step in steps)
    mealie = "recipe_instructions" in data or ({"slug", "recipeInstructions"} <= data.keys() and "@type" not in data)
    return tandoor or mealie or isinstance(data.get("directions"), str)


def read(data: dict[str, Any], untitled: str) -> Stored:
    if isinstance(data.get("directions"), str):  # Paprika
        lines = fields.lines(str(data.get("ingredients") or ""))
        data = {"name": data.get("name"), "steps": [{"text": data["directions"]}], "recipeIngredient": lines}
    stored = _Recipe.model_validate(data)
    given, section = [], None
    for step in stored.steps or ():
        section = step.title or section
        linked = step.step_recipe_data and step.step_recipe_data.name
        given.append(Line(_filled(step) or (f"Make the {linked}." if linked else ""), section))
    steps = fields.steps(given, by_line=False)
    if sum(bool(field.text) for field in given) > 1:  # a lone field has been read as Markdown already
        steps = [[Line(text, step.section) for step in own if (text := plain(step.text))] for own in steps]
    foods = (stored.ingredients or []) + [food for step in stored.steps or () for food in step.ingredients]
    title, method = fields.text(stored.name) or untitled, tuple(step for own in steps for step in own)
    return Stored(Recipe(title, method, fields.ingredients(_ingredients(foods[:MOST_LINES]))), list(map(len, steps)))


def _ingredients(foods: list[_Ingredient | str]) -> Iterator[Line]:
    section = None
    for food in (_Ingredient.model_validate({"note": each}) if isinstance(each, str) else each for each in foods):
        section = fields.text(food.note if food.is_header else food.title) or section
        if not food.is_header:
            yield Line(food.text(), section)


def _filled(step: _Step) -> str:
    """Tandoor's templates are never run. An ingredient or a number that one names is looked up, and the rest goes."""

    def words(template: re.Match[str]) -> str:
        named = re.fullmatch(r"\s*(?:ingredients\[([0-9]{1,3})\](?:\.(\w+))?|scale\(([0-9.]+)\))\s*", template[1] or "")
        if not (named and named[1] and int(named[1]) < len(step.ingredients)):
            return (named and named[3]) or ""
        known = step.ingredients[int(named[1])].words()
        return (known.get(named[2], "") if named[2] else joined(list(known.values())))[: LONGEST_TEXT // 25]

    return _JINJA.sub(words, step.text or "").strip()
