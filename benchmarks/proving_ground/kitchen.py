"""Toy recipes, and what the picture of each step must show."""

import random
from dataclasses import dataclass

from cooksight.recipes.planner import plan_recipe
from cooksight.recipes.plans import Plan
from cooksight.recipes.recipe import Line, Recipe

FOODS = ("carrot", "beet", "leek", "tomato", "potato", "eggplant")
CUTS = {"diced": "Dice", "sliced": "Slice", "grated": "Grate", "quartered": "Quarter"}
FILLERS = ("Toss gently.", "Season to taste.", "Stir well.")
MOST_FOODS = 4
UNSTATED = 0.3
"""The share of ingredients whose cut a recipe leaves open. Only a method that links the pictures can keep those."""


@dataclass(frozen=True)
class Scene:
    vessel: str
    foods: dict[str, str | None]
    """The cut of each, where the recipe gives one."""


@dataclass(frozen=True)
class Dish:
    plan: Plan
    scenes: list[Scene]


def dish(rng: random.Random, steps: int) -> Dish:
    """Ingredients go one by one into a bowl or a pan, some by way of the board. The captions are the planner's."""
    foods, vessel = rng.sample(FOODS, rng.randint(2, MOST_FOODS)), rng.choice(("bowl", "pan"))
    waiting, inside, told = list(foods), {}, []
    while (left := steps - 1 - len(told)) > 0:
        if not waiting or (inside and rng.random() < 1 - 1.5 * len(waiting) / left):
            told.append((rng.choice(FILLERS), Scene(vessel, inside)))
            continue
        food, cut = waiting.pop(0), None if rng.random() < UNSTATED else rng.choice(list(CUTS))
        text = f"Add the {food} to the {vessel}."
        if cut and left > 1 and rng.random() < 0.6:
            told.append((f"{CUTS[cut]} the {food}.", Scene("board", {food: cut})))
        elif cut:
            text = f"{CUTS[cut]} the {food} and add it to the {vessel}."
        inside = inside | {food: cut}
        told.append((text, Scene(vessel, inside)))
    told.append(("Transfer everything to a plate.", Scene("plate", inside)))
    recipe = Recipe(f"Warm {foods[0]}", tuple(Line(text) for text, _ in told), tuple(map(Line, inside)))
    return Dish(plan_recipe(recipe), [scene for _, scene in told])


def lessons(count: int = 6000) -> list[Dish]:
    rng = random.Random(1)
    return [dish(rng, rng.randint(3, 10)) for _ in range(count)]


def unseen(steps: int, count: int, seen: list[Dish]) -> list[Dish]:
    rng, known = random.Random(1000 + steps), {each.plan.steps for each in seen}
    found = []
    while len(found) < count:
        if (made := dish(rng, steps)).plan.steps not in known:
            found.append(made)
            known.add(made.plan.steps)
    return found
