"""The recipes that the server keeps: a folder for each, as `illustrate` writes them."""

import hashlib
import re
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from cooksight import outputs
from cooksight.errors import CooksightError
from cooksight.illustrate.storage import remove_own_files
from cooksight.recipes import names
from cooksight.recipes.plans import Plan, StoredPlan


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder, self._editing = folder, threading.Lock()

    def titles(self) -> dict[str, str]:
        """By name."""
        found = {}
        for file in sorted(self._folder.glob(f"*/{Plan.FILE}")):
            with suppress(CooksightError, OSError):
                found[file.parent.name] = _title(file.parent, file.stat().st_mtime_ns)
        return found

    def find(self, name: str) -> Path:
        if not (re.fullmatch(r"[^./\\\0:]{1,60}", name) and (self._folder / name / Plan.FILE).exists()):
            raise CooksightError(f"there is no recipe named {name[:80]!r}")
        return self._folder / name

    def add(self, plan: Plan) -> str:
        """A recipe that is there already keeps its edits and its pictures."""
        digest = hashlib.sha256(repr((plan.title, plan.ingredients, [step.text for step in plan.steps])).encode())
        folder = self._folder / f"{next(names.of_titles([plan.title]))}-{digest.hexdigest()[:8]}"
        with self._editing:
            if not (folder / Plan.FILE).exists():
                outputs.prepare([folder / Plan.FILE])
                plan.write(folder)
        return folder.name

    def set_caption(self, name: str, number: int, caption: str) -> None:
        with self._editing:
            plan = Plan.read(folder := self.find(name))
            if not 1 <= number <= len(steps := list(plan.steps)):
                raise CooksightError(f"that recipe has no step {number}")
            outputs.validate_output_paths([folder / Plan.FILE], is_owned=Plan.is_valid_file)
            steps[number - 1] = steps[number - 1].model_copy(update={"caption": caption})
            plan.model_copy(update={"steps": tuple(steps)}).write(folder)

    def remove_recipe(self, name: str) -> None:
        """Delete the files that cooksight wrote for the recipe. The user's files stay in its directory."""
        with self._editing:
            remove_own_files(self.find(name))


@lru_cache(maxsize=20_000)
def _title(folder: Path, changed: int) -> str:
    return StoredPlan.read(folder).title
