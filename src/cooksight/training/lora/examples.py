"""Each recipe's text and pictures, encoded once and kept on disk, so that only the transformer is needed to train."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor

from cooksight import outputs
from cooksight.errors import CooksightError
from cooksight.illustrate import pictures
from cooksight.illustrate.drawing import Studio
from cooksight.illustrate.machine import gigabytes
from cooksight.illustrate.photographed import Photographed
from cooksight.illustrate.sampling import Prompts
from cooksight.progress import Report, unreported
from cooksight.recipes.oven_steps.version1 import read_version_1_instructions
from cooksight.recipes.plans import Plan

_VERSION_1_OVEN_FIELDS = {"dish", "celsius", "minutes", "look", "timer"}


@dataclass(frozen=True)
class Example:
    file: Path

    def window(self, most: int, place: float) -> tuple[Prompts, Tensor]:
        """The prompts and latents of at most so many steps. `place` runs from 0, the first, to just under 1."""
        saved = torch.load(self.file, weights_only=True, mmap=True)
        prompts, latents = Prompts(**saved["prompts"]), saved["latents"]
        first = int(place * (max(0, len(latents) - most) + 1))
        return replace(prompts, steps=prompts.steps[first : first + most]), latents[first : first + most]


def digest(recipe: Photographed) -> str:
    """It stays the same when the folder is moved or renamed."""
    assert recipe.plan
    sizes = [path.stat().st_size for path in recipe.pictures]
    return hashlib.sha256(f"{_format_as_version_1(recipe.plan)}{sizes}".encode()).hexdigest()[:24]


def _format_as_version_1(plan: Plan) -> str:
    """Serialize `plan` as plan version 1 did. Checkpoints store digests of this text, so it must never change."""
    instructions = read_version_1_instructions(plan.title, [step.text for step in plan.steps])
    steps = [
        step.model_dump(include={"text", "caption", "section"}, exclude_none=True)
        | ({"oven": instruction.model_dump(include=_VERSION_1_OVEN_FIELDS, exclude_none=True)} if instruction else {})
        for step, instruction in zip(plan.steps, instructions, strict=True)
    ]
    ingredients = [ingredient.model_dump(exclude_none=True) for ingredient in plan.ingredients]
    document = {"version": 1, "title": plan.title, "ingredients": ingredients, "steps": steps}
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def example(recipe: Photographed, folder: Path, studio: Studio) -> Example:
    settings = studio.settings
    how = (settings.model, settings.size, settings.context_weight, settings.text_tokens)
    return Example(folder / f"{digest(recipe)}-{hashlib.sha256(repr(how).encode()).hexdigest()[:8]}.pt")


def encode(recipes: Sequence[Photographed], folder: Path, studio: Studio, report: Report) -> None:
    """Those that an earlier run has not."""
    outputs.prepare_folder(folder)
    waiting = [(recipe, file) for recipe in recipes if not (file := example(recipe, folder, studio).file).exists()]
    left = sum(len(recipe.pictures) + 1 for recipe, _ in waiting)
    for done, (recipe, file) in enumerate(waiting, 1):
        assert recipe.plan
        latents = torch.stack([studio.encode(pictures.read(path, studio.settings.size)) for path in recipe.pictures])
        prompts = replace(studio.read(recipe.plan, range(len(latents)), unreported), empty=None)
        needed = left * (prompts.steps[0].nbytes + latents[0].nbytes)
        if needed > (free := shutil.disk_usage(folder).free):
            raise CooksightError(
                f"the encoded recipes need {gigabytes(needed)}, and {folder} has {gigabytes(free)} free:"
                " give --text-tokens 128, or fewer recipes"
            )
        with outputs.replacing(file) as draft, draft.open("wb") as opened:
            torch.save({"prompts": vars(prompts), "latents": latents}, opened)
        left -= len(latents) + 1
        report("encoding recipes", done, len(waiting))
