"""Train an oven model on recordings or paired pictures, and export it."""

import hashlib
import math
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import torch

from cooksight.errors import CooksightError
from cooksight.oven.manifest import Manifest
from cooksight.oven.models import load
from cooksight.progress import Report
from cooksight.simulate.cooks import Simulation
from cooksight.training.data import Cook, SideBySide, pairs_in
from cooksight.training.export import Export, export
from cooksight.training.loop import Course
from cooksight.training.model_files import TRAINING_DIRECTORY, validate_training_outputs
from cooksight.training.presets import lessons_for, nets_for
from cooksight.training.reading import read_cooks
from cooksight.training.settings import Settings
from cooksight.training.splits import Split, SplitFile, split_cooks
from cooksight.training.team import team
from cooksight.training.trial import Trial, stop_error
from cooksight.training.validation import FEWEST_PAIRS, Validation

STEPS, ADAPTING_STEPS = 3000, 900
FEW = 200
"""Up to so many recordings adapt an edge model to one oven. More are taken for a data set."""
REHEARSED, MOST_TRIED = 96, 20


@dataclass(frozen=True)
class Trained:
    split: Split
    chosen: bool
    """Whether validation FID chose the generator's checkpoint. Otherwise it is the last."""
    export: Export | None
    """None for Pix2Pix, which is only ever evaluated."""
    trial: Trial | None


def train(folders: Sequence[Path], out: Path, settings: Settings, report: Report) -> Trained | None:
    """Of several processes, only the main one writes, and the others return None."""
    start, edge = settings.start, settings.preset == "edge"
    validate_training_outputs(out, settings.preset)
    if start and start.resolve() == out.resolve():
        raise CooksightError(f"{out} is the model to start from: train into a new folder")
    cooks = read_cooks(*folders, known=Manifest.read(start).own_dishes if start else (), report=report)
    if not any(len(cook.labelled) for cook in cooks):
        raise CooksightError(f"no recording in {folders[0]} marks a state or a doneness: see `cooksight mark`")
    adapting = edge and start is not None and len(cooks) <= FEW
    split = split_cooks(cooks, settings.seed) if settings.hold_out else Split(cooks)
    choosing = not adapting and len(pairs_in(split.validation)) >= FEWEST_PAIRS
    if not (choosing or isinstance(cooks[0], SideBySide)):  # a published set's own parts stay apart
        split = Split(split.train + split.validation, [], split.test)
    if edge and not settings.minutes:
        settings = replace(settings, steps=settings.steps or (ADAPTING_STEPS if adapting else STEPS))
    torch.manual_seed(settings.seed)
    cv2.setNumThreads(1)
    nets = nets_for(split.train, settings, adapting)
    nets.to(team().device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    with tempfile.TemporaryDirectory() as scratch:
        taught = _with_rehearsal(split.train, Path(scratch), settings.seed) if adapting else split.train
        lessons = lessons_for(nets, taught, settings, any(len(cook.masked) for cook in cooks))
        choosing = choosing and any(lesson.draws for lesson in lessons)
        validation = Validation(pairs_in(split.validation), nets.device, settings.inception) if choosing else None
        Course(out / TRAINING_DIRECTORY, settings, _purpose(split, settings), validation).teach(lessons, report)
        if not team().is_main_process:
            return None
        validate_training_outputs(out, settings.preset)  # a file may have been added during training
        split.write(out, SplitFile.of(start))
        nets.save(out)
        exported = None if settings.preset == "pix2pix" else export(out, taught)
    if not (edge and start and (tried := split.test[:: math.ceil(len(split.test) / MOST_TRIED) or 1])):
        return Trained(split, choosing, exported, None)
    return Trained(
        split, choosing, exported, Trial(len(tried), stop_error(load(start), tried), stop_error(load(out), tried))
    )


def _with_rehearsal(cooks: Sequence[Cook], folder: Path, seed: int) -> list[Cook]:
    """A third of each batch rehearses the other dishes, which a few recordings would wipe out."""
    list(Simulation(seed, size=160, frames=8).write(folder, REHEARSED))
    own = [cook for cook in cooks if len(cook.labelled)]
    return own * math.ceil(2 * REHEARSED / len(own)) + read_cooks(folder)


def _purpose(split: Split, settings: Settings) -> dict[str, str]:
    digest = hashlib.sha256(repr([(cook.digest, cook.marks) for cook in split.train]).encode()).hexdigest()[:6]
    return {
        "data": f"{len(split.train)} recordings to train on (set {digest})",
        "preset": f"--preset {settings.preset}",
        "lessons": f"--only {' '.join(settings.only)}" if settings.only else "every lesson",
        "guidance": "dish guidance" if settings.guidance else "--no-guidance",
        "cis": "the CIS loss" if settings.cis_loss else "--no-cis-loss",
    }
