"""Illustrate many recipes, each into its own folder, and go on from where an earlier run ended."""

import os
import shutil
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from cooksight import outputs
from cooksight.errors import CooksightError, needs_extra
from cooksight.illustrate import pictures
from cooksight.illustrate.album import Album, paths_in, store
from cooksight.illustrate.settings import Preset, Settings, chosen
from cooksight.illustrate.storage import PAGE, assign_directories, validate_directory
from cooksight.progress import Report, Tell, to_log, unreported
from cooksight.recipes import readers
from cooksight.recipes.planner import plan_recipe
from cooksight.recipes.plans import Plan
from cooksight.recipes.readers.formats import Entry
from cooksight.recipes.recipe import Recipe
from cooksight.recipes.writers.page import contents

SPOOL_BYTES = 20 * 10**9
"""Of encoded captions, on disk at a time. They wait there so that the two large models need not share the memory."""


@dataclass
class Collection:
    page: Path
    albums: list[Album] = field(default_factory=list)
    """All that are whole, whichever run or process drew them."""
    failures: list[str] = field(default_factory=list)


def illustrate_collection(
    source: str | os.PathLike[str] | list[Entry],
    out: str | os.PathLike[str],
    *,
    pick: str | None = None,
    preset: Preset | None = None,
    llm: str | None = None,
    llm_model: str | None = None,
    llm_timeout: float | None = None,
    report: Report = unreported,
    tell: Tell = to_log,
    **choices: Any,
) -> Collection:
    """Illustrate every recipe of `source`, or those with `pick` in their title, each in its own directory of `out`.

    Processes that Accelerate has launched take the recipes in turn, each on its own GPU.
    """
    settings, root = chosen(preset, choices), Path(out)
    entries = source if isinstance(source, list) else readers.read_recipes(source)
    picked_entries = readers.picked(entries, pick)
    pictures.as_recorded(settings)  # refuses a missing LoRA before anything is written
    if any(root.glob("[!.]*")) and not (root / readers.COLLECTION_MARK).exists():
        raise CooksightError(f"{root} holds other files: draw a collection into a folder of its own")
    # Recipes that are not picked are matched too, so that a similar picked one cannot get their directories.
    recipes = [entry for entry in entries if not isinstance(entry, CooksightError)]
    folders = dict(zip(assign_directories(root, recipes), recipes, strict=True))
    picked_ids = set(map(id, picked_entries))
    pending = [
        (folder, recipe)
        for folder, recipe in folders.items()
        if id(recipe) in picked_ids and not _drawn(folder, recipe, settings)
    ]
    for folder, recipe in pending:
        validate_directory(folder, recipe, range(len(recipe.steps)))
    outputs.validate_output_paths([root / PAGE])
    outputs.prepare_folder(root)
    (root / readers.COLLECTION_MARK).touch()
    with needs_extra("illustrate"):
        from accelerate import PartialState
        from torch.cuda import is_available
    team, result = PartialState(cpu=not is_available()), Collection(root / PAGE)
    team.wait_for_everyone()  # every process must list the directories before any process writes to them
    if team.num_processes > 1 and settings.device == "auto":
        settings = settings.but(device=str(team.device) if is_available() else "cpu")
    readers.readable(picked_entries, tell if team.is_main_process else lambda _: None)
    result.failures = [str(entry) for entry in picked_entries if isinstance(entry, CooksightError)]
    planner = partial(plan_recipe, llm=llm, llm_model=llm_model, llm_timeout=llm_timeout)
    try:
        if waiting := pending[team.process_index :: team.num_processes]:
            _Run(settings, result.failures, report, tell).draw(deque(waiting), planner, root)
    finally:
        result.albums = [album for folder in folders if (album := _album(folder))]
        listed = [(album.page.parent.name, album.plan, album.pictures[-1].name) for album in result.albums]
        outputs.write_safely(result.page, contents(listed).encode())
    return result


@dataclass(frozen=True)
class _Run:
    settings: Settings
    failures: list[str]
    report: Report
    tell: Tell

    def draw(self, waiting: deque[tuple[Path, Recipe | Plan]], planner: Callable[..., Plan], root: Path) -> None:
        with needs_extra("illustrate"):
            import torch

            from cooksight.illustrate.drawing import Studio
            from cooksight.illustrate.sampling import Prompts
        studio, total = Studio(self.settings, (len(recipe.steps) for _, recipe in waiting), self.tell), len(waiting)
        while waiting:
            with tempfile.TemporaryDirectory(dir=root, prefix=".captions-") as spool:
                room, ready = min(SPOOL_BYTES, shutil.disk_usage(root).free // 4), list[tuple[Path, Plan]]()
                studio.hold("encoder")  # a model that does not load is no one recipe's fault
                while waiting and (room > 0 or not ready):
                    folder, recipe = waiting.popleft()
                    with self._failing_alone(recipe.title):
                        plan = planner(recipe, tell=lambda line: self.tell(f"{recipe.title}: {line}"))  # noqa: B023
                        prompts = studio.read(plan, range(len(plan.steps)), unreported)
                        torch.save(vars(prompts), file := Path(spool, folder.name))
                        room, ready = room - file.stat().st_size, [*ready, (folder, plan)]
                    self.report("reading recipes", total - len(waiting), total)
                if ready:
                    studio.hold("transformer")
                for done, (folder, plan) in enumerate(ready, total - len(waiting) - len(ready)):
                    self.report("drawing recipes", done, total)
                    with self._failing_alone(plan.title):
                        outputs.prepare_folder(folder)
                        prompts = Prompts(**torch.load(Path(spool, folder.name), weights_only=True))
                        latents = studio.denoise(prompts, range(len(plan.steps)), {}, unreported)
                        store(plan, studio.decode(latents, unreported), folder, self.settings, self.tell, False)
        self.report("drawing recipes", total, total)

    @contextmanager
    def _failing_alone(self, title: str) -> Iterator[None]:
        from cooksight.illustrate.machine import enough_memory

        try:
            with enough_memory():
                yield
        except CooksightError as error:
            self.failures.append(f"{title}: {error}")
            self.tell(f"Left out: {self.failures[-1]}")


def _album(folder: Path) -> Album | None:
    try:
        plan = Plan.read(folder)
    except CooksightError:
        return None
    paths = paths_in(folder, plan)
    return Album(plan, paths, folder / PAGE) if all(path.exists() for path in (*paths, folder / PAGE)) else None


def _drawn(folder: Path, recipe: Recipe | Plan, settings: Settings) -> bool:
    """With these settings. Redone steps, edited captions and the user's own pictures stand."""
    if not (album := _album(folder)):
        return False
    own_paths = [path for path in album.pictures if outputs.is_own_file(path, pictures.has_settings)]
    used = [found for path in own_paths if (found := pictures.settings_of(path)) and not found.redrawn]
    same = album.plan == recipe if isinstance(recipe, Plan) else album.plan.is_of(recipe)
    return same and all(found == pictures.as_recorded(settings) for found in used)
