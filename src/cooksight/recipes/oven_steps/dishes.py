"""Name the known dish that an oven step bakes."""

import re
from collections.abc import Sequence

from cooksight.recipes.oven_steps.activities import Activity
from cooksight.recipes.oven_steps.english import foods, meats
from cooksight.recipes.oven_steps.subjects import OvenStep, is_blind_bake

# The name of a dish ends a noun phrase: "croissant pudding" is not a croissant.
_DISH_PATTERNS = {dish: re.compile(rf"\b(?:{names})s?$") for dish, names in foods.DISH_NAMES.items()}


def find_dishes(title: str, steps: Sequence[OvenStep]) -> list[str | None]:
    """Return the dish of each oven step.

    A step that does not say what it bakes has the title's dish unless a later bake has it and the recipe has
    named a component so far.
    """
    title_dish = _find_title_dish(title)
    dishes: list[str | None] = []
    has_later_bake = False
    for step in reversed(steps):
        is_same_bake = step.continues and dishes[0] == title_dish
        dish = _find_step_dish(step, title, title_dish, is_title_implied=is_same_bake or not has_later_bake)
        has_later_bake = has_later_bake or dish == title_dish
        dishes.insert(0, dish)
    for index, step in enumerate(steps[:-1]):
        next_step = steps[index + 1]
        adds_food = any(tracked.activity is Activity.ADD for tracked in next_step.reading.clauses)
        if step.continues and not next_step.subject and not adds_food:
            dishes[index + 1] = dishes[index]
    return dishes


def _find_title_dish(title: str) -> str | None:
    """Return the dish that the normalized `title` names before any "with", or the dish whose name it is."""
    if title in _DISH_PATTERNS:
        return title
    return _match_dish(re.split(foods.TITLE_SUFFIX, title)[0].strip(), title)


def _find_step_dish(step: OvenStep, title: str, title_dish: str | None, is_title_implied: bool) -> str | None:
    if title_dish and _is_own_component(title_dish, step.subject):
        return title_dish
    text = " ".join(tracked.clause.text for tracked in step.reading.clauses)
    if subject_dish := _match_dish(foods.CUT_SUFFIX.sub("", step.subject).strip(), title):
        is_cut_up = subject_dish != title_dish and subject_dish in foods.WHOLE_ONLY_DISHES and foods.CUT_UP.search(text)
        return None if is_cut_up else subject_dish
    is_component = foods.COMPONENT.search(step.subject) or meats.MEAT.search(step.subject)
    if title_dish is None or is_component or is_blind_bake(step.reading):
        return None
    is_named = re.search(rf"\b(?:{foods.DISH_NAMES[title_dish]})s?\b", text) or foods.WHOLE_DISH.search(text)
    return title_dish if is_title_implied or is_named or not step.follows_component else None


def _match_dish(noun_phrase: str, title: str) -> str | None:
    dish = next((dish for dish, pattern in _DISH_PATTERNS.items() if pattern.search(noun_phrase)), None)
    return None if dish == "bread" and foods.OTHER_BREAD.search(title) else dish


def _is_own_component(dish: str, subject: str) -> bool:
    names = foods.DISH_COMPONENTS.get(dish)
    return bool(names and re.search(rf"\b(?:{names})(?:e?s)?\b", subject))
