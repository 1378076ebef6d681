"""Write a recipe, with the pictures that were drawn for it, to a file or to its server."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from cooksight import images, outputs
from cooksight.errors import CooksightError
from cooksight.markers import has_marker
from cooksight.progress import Tell, to_log
from cooksight.recipes import names, readers
from cooksight.recipes.plans import Plan
from cooksight.recipes.recipe import Recipe
from cooksight.recipes.writers.cooklang import cooklang
from cooksight.recipes.writers.markdown import markdown
from cooksight.recipes.writers.paths import assign_paths
from cooksight.recipes.writers.pdf import pdf

Format: TypeAlias = Literal["cook", "md", "pdf"]
LONGEST_SIDE = 1024


def write_recipe(
    source: str | os.PathLike[str],
    to: str | os.PathLike[str],
    *,
    format: Format | None = None,
    pick: str | None = None,
    dry_run: bool = False,
    tell: Tell = to_log,
) -> list[str]:
    """Returns a line for each file or picture. With a `format`, `to` is a folder for all of the source's recipes."""
    return list(writing(source, to, format, pick, dry_run, tell))


def writing(
    source: str | os.PathLike[str], to: str | os.PathLike[str], format: Format | None, pick: str | None, dry_run: bool,
    tell: Tell,
) -> Iterator[str]:  # fmt: skip
    if format and (readers.is_address(to) or format not in get_args(Format)):
        raise CooksightError("--format is cook, md or pdf, and goes with a folder to write to")
    albums = readers.albums_in(Path(source))
    plans = [Plan.read(directory) for directory in albums]
    directories = dict(zip(map(id, plans), albums, strict=True))
    all_entries = list(plans) if albums else readers.read_recipes(source)
    entries = readers.picked(all_entries, pick)
    recipes = readers.readable(entries, tell) if format else [readers.only(entries)]
    jobs = [(_as_plan(recipe), directories.get(id(recipe))) for recipe in recipes]
    if readers.is_address(to):
        ((plan, directory),) = jobs
        yield from _attach(plan, jpegs_in(directory, plan) if directory else [], str(to), dry_run)
        return
    paths = assign_paths(Path(to), format, all_entries, recipes) if format else [Path(to)]
    for (plan, directory), path in zip(jobs, paths, strict=True):
        _validate_path(plan, directory, path)
    for (plan, directory), path in zip(jobs, paths, strict=True):
        yield from _write_plan(plan, directory, path, dry_run)
    readers.refuse_unread(len(entries) - len(recipes), len(entries))


def jpegs_in(folder: Path, plan: Plan) -> list[bytes]:
    return [images.jpeg(image) for image in _read_step_images(folder, plan)]


def _read_step_images(directory: Path, plan: Plan) -> list[images.Array]:
    return [images.read(directory / names.picture(step), LONGEST_SIDE) for step in range(len(plan.steps))]


def _as_plan(recipe: Recipe | Plan) -> Plan:
    return recipe if isinstance(recipe, Plan) else Plan.of(recipe, [step.text for step in recipe.steps])


def _attach(plan: Plan, jpegs: Sequence[bytes], address: str, dry_run: bool) -> Iterator[str]:
    from cooksight.recipes import servers

    if not (hosted := servers.find(address)):
        raise CooksightError("that is no recipe's page under MEALIE_URL or TANDOOR_URL: set one, and its _TOKEN")
    if not jpegs:
        raise CooksightError("there are no pictures to attach: name the folder that `cooksight illustrate` wrote")
    return hosted.attach(plan, jpegs, dry_run)


def _validate_path(plan: Plan, directory: Path | None, path: Path) -> None:
    """Raise a CooksightError if writing `plan`, with the pictures in `directory`, would lose the file at `path`."""
    if path.suffix.lower()[1:] not in get_args(Format):
        raise CooksightError("--to is a .cook, .md or .pdf file, a recipe on your server, or a folder with --format")

    def is_replaceable(path: Path) -> bool:
        if path.suffix.lower() == ".pdf":
            return has_marker(path)
        return path.read_bytes() == _render_text(plan, directory, path)  # text may be edited, so it must be identical

    if not (_is_cooklang_source(path, plan) or outputs.is_replaceable(path, is_replaceable)):
        raise CooksightError(
            f"{path} is there already and is not this recipe as cooksight writes it: move it, or choose another name"
        )


def _write_plan(plan: Plan, directory: Path | None, path: Path, dry_run: bool) -> Iterator[str]:
    suffix = " would be written" if dry_run else ""
    if path.suffix.lower() == ".pdf":
        step_images = {}
        data = pdf(plan, jpegs_in(directory, plan) if directory else [])
    else:
        pixels = _read_step_images(directory, plan) if directory else []
        step_images = dict(zip(_get_image_paths(plan, directory, path), pixels, strict=True))
        data = _render_text(plan, directory, path)
    if not dry_run:
        outputs.prepare_folder(path.parent)
    for image_path, image in step_images.items():
        if not outputs.is_replaceable(image_path):
            yield f"{image_path} is a picture of your own, and is kept"
            continue
        if not dry_run:
            images.write(image, image_path)
        yield f"{image_path}{suffix}"
    if not _is_cooklang_source(path, plan):
        if not dry_run:
            outputs.write_safely(path, data)
        yield f"{path}{suffix}"


def _get_image_paths(plan: Plan, directory: Path | None, path: Path) -> list[Path]:
    step_count = len(plan.steps) if directory else 0
    return [path.with_name(f"{path.stem}.{number}.jpg") for number in range(1, step_count + 1)]


def _render_text(plan: Plan, directory: Path | None, path: Path) -> bytes:
    if path.suffix.lower() == ".cook":
        return cooklang(plan).encode()
    return markdown(plan, [image_path.name for image_path in _get_image_paths(plan, directory, path)]).encode()


def _is_cooklang_source(path: Path, plan: Plan) -> bool:
    """Return whether `path` is a Cooklang file with the steps of `plan`. It stays as it is, and only gains pictures."""
    if path.suffix.lower() != ".cook" or not path.is_file():
        return False
    stored = readers.read_recipe(path)
    return isinstance(stored, Recipe) and [step.text for step in stored.steps] == [step.text for step in plan.steps]
