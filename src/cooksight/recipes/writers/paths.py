"""The file that each recipe of a collection is written to."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from cooksight import outputs
from cooksight.errors import CooksightError
from cooksight.recipes import matching, names, readers
from cooksight.recipes.plans import Plan
from cooksight.recipes.readers.formats import Entry
from cooksight.recipes.recipe import Recipe
from cooksight.recipes.writers.pdf import read_embedded_plan


def assign_paths(
    directory: Path, extension: str, entries: Sequence[Entry], picked_recipes: Sequence[Recipe | Plan]
) -> list[Path]:
    """Return the file in `directory` for each of `picked_recipes`: the one that it had before, or else a new one.

    `entries` is the whole collection, so that a picked recipe cannot get the file of one that is not picked.
    """
    recipes = [entry for entry in entries if not isinstance(entry, CooksightError)]
    slug_counts = Counter(names.slugify_title(recipe.title) for recipe in recipes)
    existing_paths = [
        path
        for path in directory.glob(f"*.{extension}")
        if path.stem in slug_counts or re.sub(r"-[0-9]+$", "", path.stem) in slug_counts
    ]
    stored_recipes = {path.stem: recipe for path in existing_paths if (recipe := _read_stored_recipe(path))}
    stems = dict(zip(map(id, recipes), matching.assign_names(recipes, stored_recipes), strict=True))
    paths = [directory / f"{stems[id(recipe)]}.{extension}" for recipe in picked_recipes]
    existing_stems = {path.stem for path in existing_paths}
    for path, recipe in zip(paths, picked_recipes, strict=True):
        slug = names.slugify_title(recipe.title)
        is_title_shared = slug_counts[slug] > 1 or (f"{slug}-2" in existing_stems and f"{slug}-2" not in slug_counts)
        if is_title_shared and path.stem not in stored_recipes and outputs.is_own_file(path):
            raise CooksightError(
                f"{path} is from an earlier cooksight and could be any recipe titled {recipe.title!r}:"
                " move or delete it, then run this again"
            )
    return paths


def _read_stored_recipe(path: Path) -> Recipe | Plan | None:
    if not path.is_file():
        return None
    try:
        return read_embedded_plan(path) if path.suffix == ".pdf" else readers.read_recipe(path)
    except CooksightError:
        return None
