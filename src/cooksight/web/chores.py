"""What the server does with recipes in the background. This is all that such a process imports at its start."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from cooksight.errors import CooksightError
from cooksight.recipes import readers
from cooksight.recipes.plans import Plan
from cooksight.recipes.readers import formats

MOST_ADDED = 2000


def plan(_: object, data: bytes, name: str, charset: str | None, is_html: bool) -> tuple[list[Plan], list[str]]:
    """The plans for the recipes in a file, and what there is to say of them."""
    from cooksight.recipes.planner import plan_recipe

    entries, said = readers.gathered(formats.in_bytes(data, name, charset, is_html), name), list[str]()
    if len(entries) > MOST_ADDED:
        raise CooksightError(f"{name} holds {len(entries)} recipes: the limit here is {MOST_ADDED}")
    plans = [plan_recipe(recipe, tell=said.append) for recipe in readers.readable(entries, said.append)]
    return plans, list(dict.fromkeys(said))


def draw(post: Callable[[Any], None], folder: Path, redo: int | None, choices: dict[str, Any]) -> None:
    from cooksight.illustrate.album import illustrate_recipe

    def report(task: str, done: int, total: int) -> None:
        post({"task": task, "progress": done / total})

    illustrate_recipe(
        folder / Plan.FILE, folder, redo=redo, report=report, tell=lambda line: post({"note": line}), **choices
    )


def print_out(_: object, folder: Path) -> bytes:
    from cooksight.recipes.writers.pdf import pdf
    from cooksight.recipes.writing import jpegs_in

    saved = Plan.read(folder)
    return pdf(saved, jpegs_in(folder, saved) if readers.albums_in(folder) else [])
