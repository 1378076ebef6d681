"""A recipe as Markdown."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from cooksight.recipes.plans import Plan
from cooksight.recipes.writers.page import NOTE, runs

_MARKUP = re.compile(r"[\\`*_\[\]<>|~$#{]|&(?=#?\w+;)|^[-+=]|(?:(?<=^\d)|(?<=^\d\d)|(?<=^\d\d\d))[.)](?= |$)")


def markdown(plan: Plan, pictures: Sequence[str]) -> str:
    """`pictures` holds each step's file, or nothing."""
    blocks = [f"# {_text(plan.title)}", *[f"> {NOTE}"] * bool(pictures), *["## Ingredients"] * bool(plan.ingredients)]
    for section, foods in runs(plan.ingredients):
        blocks += [f"### {_text(section)}"] if section else []
        blocks.append("\n".join(f"- {_text(food.text)}" for _, food in foods))
    blocks.append("## Method")
    for nth, (section, steps) in enumerate(runs(plan.steps)):
        blocks += [f"### {_text(section)}"] if section else ["## Method"] * bool(nth)
        for place, step in steps:
            number = f"{place + 1}. "
            picture = [f"{' ' * len(number)}![Step {place + 1}]({quote(name)})" for name in pictures[place : place + 1]]
            blocks += [number + _text(step.text), *picture]
    return "\n\n".join(blocks) + "\n"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
