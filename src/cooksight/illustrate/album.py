"""From a recipe to a folder of pictures, its plan and its page."""

import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from PIL import Image

from cooksight import outputs
from cooksight.errors import CooksightError, needs_extra
from cooksight.illustrate import pictures
from cooksight.illustrate.settings import LIMITS, PRESETS, Preset, Settings, chosen
from cooksight.illustrate.storage import PAGE, validate_directory
from cooksight.progress import Report, Tell, to_log, unreported
from cooksight.recipes import names
from cooksight.recipes.planner import Source, plan_recipe
from cooksight.recipes.plans import Plan
from cooksight.recipes.readers import COLLECTION_MARK, as_recipe, is_address
from cooksight.recipes.recipe import Recipe
from cooksight.recipes.writers.page import page


@dataclass(frozen=True)
class Album:
    plan: Plan
    pictures: tuple[Path, ...]
    page: Path


def illustrate_recipe(
    source: Source,
    out: str | os.PathLike[str],
    *,
    preset: Preset | None = None,
    redo: int | None = None,
    origin: str | os.PathLike[str] | None = None,
    llm: str | None = None,
    llm_model: str | None = None,
    llm_timeout: float | None = None,
    report: Report = unreported,
    tell: Tell = to_log,
    **choices: Any,
) -> Album:
    """Draw every step, or only step `redo`, counted from 1. `choices` are fields of `Settings`.

    `origin` is the file that a `Recipe` or a `Plan` was read from, which is then never written over.
    """
    folder = Path(out)
    settings = chosen(preset, choices)
    given = as_recipe(source)
    origin = origin if isinstance(source, Recipe | Plan) else source
    inputs = [] if origin is None or is_address(origin) else [Path(origin)]
    paths = paths_in(folder, given)
    in_place = isinstance(given, Plan) and any(
        p.resolve() in (folder.resolve(), (folder / Plan.FILE).resolve()) for p in inputs
    )
    if (folder / COLLECTION_MARK).exists():
        raise CooksightError(f"{folder} holds a collection: name this recipe's own folder in it")
    validate_directory(
        folder, given, (step for step in range(len(paths)) if redo in (None, step + 1)), inputs, in_place
    )
    outputs.prepare_folder(folder)

    steps, kept = range(len(paths)), {}
    if redo is not None:
        settings = _redo_settings(paths, redo, preset, choices)
        steps = _context(redo - 1, paths, settings)
        kept = {step: pictures.read(paths[step], settings.size) for step in steps if step != redo - 1}
        given = _with_saved_captions(given, folder) if not llm else given
    with needs_extra("illustrate"):
        from cooksight.illustrate.drawing import draw
    plan = plan_recipe(given, llm=llm, llm_model=llm_model, llm_timeout=llm_timeout, tell=tell)
    return store(plan, draw(plan, steps, kept, settings, report, tell), folder, settings, tell, in_place)


def paths_in(folder: Path, recipe: Recipe | Plan) -> tuple[Path, ...]:
    return tuple(folder / names.picture(step) for step in range(len(recipe.steps)))


def store(
    plan: Plan, drawn: Iterable[tuple[int, Image.Image]], folder: Path, settings: Settings, tell: Tell, in_place: bool
) -> Album:
    """Every file is drafted before any takes its place, so a run that is cut short changes nothing."""
    paths = paths_in(folder, plan)
    drawn_steps = []
    with ExitStack() as drafts:
        for step, picture in drawn:
            drawn_steps.append(step)
            pictures.write(picture, settings, drafts.enter_context(outputs.replacing(paths[step])))
        validate_directory(folder, plan, drawn_steps, in_place=in_place)  # a file may have been added meanwhile
        texts = {PAGE: page(plan, [path.name for path in paths])}
        if not in_place:
            _keep_earlier_plan(folder, plan, tell)
            texts[Plan.FILE] = plan.as_json()
        for name, text in texts.items():
            drafts.enter_context(outputs.replacing(folder / name)).write_bytes(text.encode())
    for stale in pictures.beyond(folder, len(paths)):
        stale.unlink()
    return Album(plan, paths, folder / PAGE)


def _redo_settings(paths: tuple[Path, ...], redo: int, preset: Preset | None, choices: dict[str, Any]) -> Settings:
    """Those of the picture that is replaced, with the next seed, but for what the caller chose."""
    folder = paths[0].parent
    if not 1 <= redo <= len(paths):
        raise CooksightError(f"there is no step {redo} to redo: the recipe has {len(paths)}")
    if missing := [path for path in paths if not path.exists() and path != paths[redo - 1]]:
        raise CooksightError(f"{missing[0]} does not exist: draw the whole recipe before you redo a step")
    if pictures.beyond(folder, len(paths)):
        raise CooksightError(f"{folder} holds the pictures of a longer recipe: draw the whole of this one first")
    recorded = (pictures.settings_of(path) for path in (paths[redo - 1], *paths) if path.exists())
    before = next(filter(None, recorded), PRESETS["default"])
    seed = (before.seed + 1) % LIMITS["seed"][1]
    given = {name: value for name, value in choices.items() if value is not None}
    settings = chosen(preset, {"seed": seed, "redrawn": True} | given, before)
    if settings.lora and "lora" not in given:
        raise CooksightError(f"the pictures in {folder} were drawn with a LoRA: name it again with --lora")
    if not settings.model:
        raise CooksightError(f"the pictures in {folder} were drawn by a model in a folder: name it again with --model")
    return settings


def _context(step: int, paths: tuple[Path, ...], settings: Settings) -> range:
    """The window of steps around one."""
    size = min(settings.window if settings.blend else 1, len(paths))
    start = min(max(0, step - size // 2), len(paths) - size)
    return range(start, start + size)


def _with_saved_captions(given: Recipe | Plan, folder: Path) -> Recipe | Plan:
    """The folder's plan, if it is of this very recipe: its captions may be edited, and drew the other pictures."""
    if isinstance(given, Plan) or not (folder / Plan.FILE).exists():
        return given
    return saved if (saved := Plan.read(folder)).is_of(given) else given


def _keep_earlier_plan(folder: Path, plan: Plan, tell: Tell) -> None:
    """It may hold a user's edits."""
    path = folder / Plan.FILE
    try:
        if not path.exists() or Plan.read(folder) == plan:
            return
    except CooksightError:
        pass  # an edit that is not finished yet is worth keeping too
    copy = next(each for number in count(1) if not os.path.lexists(each := folder / f"plan.{number}.json"))
    shutil.copyfile(path, copy)
    tell(f"The plan that was in {folder} differs from this one, and is kept as {copy.name}.")
