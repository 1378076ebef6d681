"""The paper's Cooking Agent: rewrite each step as what there is to see."""

import os

from cooksight.progress import Tell, to_log
from cooksight.recipes import readers
from cooksight.recipes.english import is_english
from cooksight.recipes.planner.tracker import track
from cooksight.recipes.plans import Plan
from cooksight.recipes.recipe import Recipe

Source = str | os.PathLike[str] | Recipe | Plan


def plan_recipe(
    source: Source,
    *,
    llm: str | None = None,
    llm_model: str | None = None,
    llm_timeout: float | None = None,
    tell: Tell = to_log,
) -> Plan:
    """The plan for a recipe or its file. A plan comes back as it is."""
    recipe = readers.as_recipe(source)
    if isinstance(recipe, Plan):
        if llm:
            tell("This is a plan already, so its captions are kept and the language model is not asked.")
        return recipe
    if llm:
        from cooksight.chat import ChatServer
        from cooksight.recipes.planner.llm import captions

        return Plan.of(recipe, captions(ChatServer(llm, llm_model, llm_timeout), recipe))
    texts = [step.text for step in recipe.steps]
    if is_english(texts):
        return Plan.of(recipe, list(track(recipe)))
    tell("The offline planner reads only English, so each step is its own caption. --llm URL reads other languages.")
    return Plan.of(recipe, texts)
