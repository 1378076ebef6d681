"""The files of an illustration directory: which recipe they belong to, and which cooksight may replace or delete."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from cooksight import outputs
from cooksight.documents import MAX_MEGABYTES, read_text
from cooksight.errors import CooksightError
from cooksight.illustrate import pictures
from cooksight.recipes import matching, names
from cooksight.recipes.plans import Plan
from cooksight.recipes.readers import schema
from cooksight.recipes.recipe import Recipe

PAGE = "index.html"
_PLAN_BACKUP = re.compile(r"plan\.[0-9]+\.json")
_LINKED_DATA = re.compile(r'<script type="application/ld\+json">(.*?)</script>')


def validate_directory(
    directory: Path, recipe: Recipe | Plan, steps: Iterable[int], inputs: Sequence[Path] = (), in_place: bool = False
) -> None:
    """Raise a CooksightError if storing `steps` (counted from 0) of `recipe` would replace a file of the user's.

    If `in_place` is true, the directory's plan is the input and is not written.
    """

    def is_replaceable_plan(path: Path) -> bool:
        if outputs.is_own_file(directory / PAGE) or pictures.beyond(directory, 0):
            return _is_plan_file(path)
        return Plan.is_valid_file(path) and matching.has_same_text(Plan.read(directory), recipe)

    outputs.validate_output_paths([directory / PAGE], inputs)
    outputs.validate_output_paths([directory / names.picture(step) for step in steps], inputs, pictures.has_settings)
    if not in_place:
        outputs.validate_output_paths([directory / Plan.FILE], inputs, is_replaceable_plan)


def assign_directories(root: Path, recipes: Sequence[Recipe | Plan]) -> list[Path]:
    """Return each recipe's directory in the collection at `root`: the one that it had before, or else an unused one."""
    entries = list(root.iterdir()) if root.is_dir() else []
    used_entries = [entry for entry in entries if entry.is_symlink() or not entry.is_dir() or any(entry.iterdir())]
    stored_recipes = {entry.name: recipe for entry in used_entries if (recipe := _read_stored_recipe(entry))}
    return [root / name for name in matching.assign_names(recipes, stored_recipes, (e.name for e in used_entries))]


def remove_own_files(directory: Path) -> None:
    """Delete the plans, page and pictures that cooksight wrote in `directory`, and the directory if that empties it."""
    if directory.is_symlink():
        raise CooksightError(f"{directory} is a symbolic link: delete the link to remove the recipe")
    outputs.validate_output_paths([directory / Plan.FILE], is_owned=_is_plan_file)
    backups = [path for path in directory.iterdir() if _PLAN_BACKUP.fullmatch(path.name)]
    own_paths = [path for path in backups if outputs.is_own_file(path, _is_plan_file)]
    if outputs.is_own_file(directory / PAGE):
        own_paths.append(directory / PAGE)
    for path in (*pictures.beyond(directory, 0), *own_paths, directory / Plan.FILE):
        path.unlink()
    if not any(directory.iterdir()):
        directory.rmdir()


def _is_plan_file(path: Path) -> bool:
    """Users edit plans, so this also accepts one that an unfinished edit has made invalid."""
    data = path.read_bytes()
    return b'"steps"' in data and b'"caption"' in data


def _read_stored_recipe(directory: Path) -> Recipe | Plan | None:
    """Read the directory's plan, or the recipe in its page if the plan is missing or invalid."""
    with suppress(CooksightError):
        return Plan.read(directory)
    with suppress(CooksightError, ValueError):
        if outputs.is_own_file(directory / PAGE) and (
            match := _LINKED_DATA.search(read_text(directory / PAGE, MAX_MEGABYTES))
        ):
            return schema.read(json.loads(match[1]), directory.name).recipe
    return None
