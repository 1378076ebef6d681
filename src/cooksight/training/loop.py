"""The training loop of every preset: lessons in turn, with progress, checkpoints, resume and sample sheets."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate.utils import broadcast, broadcast_object_list
from torch import Tensor, nn

from cooksight import images, outputs
from cooksight.errors import CooksightError
from cooksight.progress import Report
from cooksight.training import checkpoints
from cooksight.training.lessons.base import Lesson
from cooksight.training.settings import Settings
from cooksight.training.stepping import Batches, take_step
from cooksight.training.team import team

EPOCHS = 100
VALIDATIONS = 5
"""Of each lesson that teaches a generator, evenly spaced."""


@dataclass
class Standing:
    """How far a lesson has got, and its best checkpoint so far."""

    step: int = 0
    seconds: float = 0
    validations: int = 0
    best_score: float = math.inf
    best: dict[str, Tensor] | None = None


@dataclass(frozen=True)
class Course:
    folder: Path
    """For the checkpoint, the log and the sample sheets."""
    settings: Settings
    purpose: dict[str, str]
    """What else a checkpoint must share with this run."""
    validate: Callable[[Lesson[Any]], float] | None = None
    """Gives the FID of a lesson's generator."""

    def teach(self, lessons: Sequence[Lesson[Any]], report: Report) -> None:
        """Run the lessons, going on from the folder's checkpoint if it has one."""
        outputs.prepare_folder(self.folder)
        saved, shares = self._store.load(), sum(lesson.share for lesson in lessons)
        if saved:
            lessons[0].nets.load_state_dict(saved["nets"], strict=False)  # an older model has fewer branches
        for place, lesson in enumerate(lessons):
            if lesson.cooks and place >= saved.get("lesson", 0):
                self._learn(lesson, place, lesson.share / shares, saved if saved.get("lesson") == place else {}, report)

    def _learn(self, lesson: Lesson[Any], place: int, share: float, saved: dict[str, Any], report: Report) -> None:
        settings, optimiser = self.settings, lesson.begin()
        scaler = torch.GradScaler(lesson.device.type, enabled=settings.precision == "fp16")
        parts: dict[str, Any] = {"nets": lesson.nets, "helpers": lesson.helpers, "optimiser": optimiser}
        if saved:
            lesson.helpers.load_state_dict(saved["helpers"], strict=False)
        if saved.get("version") == checkpoints.VERSION:  # an older one's optimiser knew fewer weights
            optimiser.load_state_dict(saved["optimiser"])
        if saved.get("scaler"):
            scaler.load_state_dict(saved["scaler"])
        now, pupils = Standing(**saved.get("standing", {})), nn.ModuleList([pupil for pupil, _ in lesson.pupils()])
        length = 60 * settings.minutes * share if settings.minutes else self._steps(lesson, share)
        batches, history, last_saved = Batches(lesson, place).starting_at(now.step), defaultdict(list), time.monotonic()

        def done() -> float:
            return min(now.seconds if settings.minutes else now.step, length)

        while done() < length:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * lesson.pace(now.step, done() / length)
            began = settings.clock()
            for name, loss in take_step(lesson, batches, optimiser, scaler).items():
                history[name].append(loss)
            seconds = broadcast_object_list([settings.clock() - began])[0]  # all must agree on when to end
            now.step, now.seconds, scores = now.step + 1, now.seconds + seconds, {}
            if not team().is_main_process:
                continue
            if self.validate and lesson.draws and (due := int(VALIDATIONS * done() / length)) > now.validations:
                with _resting(pupils):
                    now.validations, scores["fid"] = due, self.validate(lesson)
                if scores["fid"] < now.best_score:
                    now.best_score, now.best = scores["fid"], {k: w.clone() for k, w in pupils.state_dict().items()}
            if done() == length and now.best:
                pupils.load_state_dict(now.best, strict=False)
            if scores or done() == length or time.monotonic() - last_saved > checkpoints.SECONDS_BETWEEN:
                scores |= {name: float(torch.stack(losses).mean()) for name, losses in history.items()}
                if not all(map(math.isfinite, scores.values())):
                    raise CooksightError(f"the {lesson.name} lesson broke down: try --precision fp32 or another --seed")
                states = {name: part.state_dict() for name, part in (parts | {"scaler": scaler}).items()}
                self._store.save(states | {"lesson": place, "standing": vars(now)})
                with _resting(pupils):
                    self._show(lesson, now, scores)
                history, last_saved = defaultdict(list), time.monotonic()
            report(lesson.name, math.ceil(done()), math.ceil(length))
        _follow_main(pupils)

    def _steps(self, lesson: Lesson[Any], share: float) -> int:
        if self.settings.steps:
            return max(1, round(self.settings.steps * share))
        assert lesson.epoch
        return math.ceil(EPOCHS * lesson.epoch / (self.settings.batch * self._batches_a_step))

    @property
    def _batches_a_step(self) -> int:
        return int(self.settings.accumulate * team().num_processes)

    @property
    def _store(self) -> checkpoints.Checkpoints:
        settings = self.settings
        identity = {
            "length": f"--minutes {settings.minutes:g}" if settings.minutes else f"--steps {settings.steps or 'unset'}",
            "seed": f"--seed {settings.seed}",
            "batch": f"--batch {settings.batch}",
            "batches": f"{self._batches_a_step} for --accumulate times the processes",
        }
        return checkpoints.Checkpoints(self.folder, self.purpose | identity)

    def _show(self, lesson: Lesson[Any], now: Standing, scores: dict[str, float]) -> None:
        self._store.log(lesson=lesson.name, step=now.step, seconds=now.seconds, **scores)
        if rows := lesson.samples(np.random.default_rng(self.settings.seed)):
            sheet = torch.cat([torch.cat(list(row), dim=2) for row in rows], dim=1).clamp(0, 1).permute(1, 2, 0)
            images.write((sheet * 255).byte().cpu().numpy(), self.folder / f"{lesson.name}-{now.step:06}.jpg")


def _follow_main(pupils: nn.Module) -> None:
    """Only the main process has chosen a checkpoint."""
    if team().num_processes > 1:
        for tensor in pupils.state_dict().values():
            tensor.copy_(broadcast(tensor.contiguous()))


@contextmanager
def _resting(pupils: nn.Module) -> Iterator[None]:
    pupils.eval()
    with torch.no_grad():
        yield
    pupils.train()
