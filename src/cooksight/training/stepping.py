"""One step of an oven lesson, shared among the processes."""

import os
import sys
from collections.abc import Iterator
from itertools import count

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from cooksight.training.lessons.base import Batch, Lesson
from cooksight.training.team import mean_of_all, team


class Batches(Dataset[Batch]):
    """A batch depends on its number alone, so a run is the same however it is shared out or interrupted."""

    def __init__(self, lesson: Lesson[nn.Module], place: int) -> None:
        self._lesson, self._seed = lesson, (lesson.settings.seed, place)

    def __getitem__(self, number: int) -> Batch:
        lesson, rng = self._lesson, np.random.default_rng([*self._seed, number])
        return lesson.batch(rng, lesson.size * lesson.settings.batch, number) | {"seed": int(rng.integers(2**62))}

    def starting_at(self, step: int) -> Iterator[Batch]:
        """This process's share. Spare cores make them ahead of a GPU."""
        processes, gpu = team().num_processes, self._lesson.device.type == "cuda"
        first = step * processes * self._lesson.settings.accumulate + team().process_index
        cores = len(os.sched_getaffinity(0)) if gpu and sys.platform == "linux" else 0
        workers = min(cores // min(processes, torch.cuda.device_count() or 1) - 1, 4 * self._lesson.settings.batch)
        options = {"num_workers": workers, "multiprocessing_context": "fork"} if workers > 0 else {}
        return iter(DataLoader(self, None, sampler=count(first, processes), collate_fn=dict, pin_memory=gpu, **options))  # type: ignore[arg-type]


def take_step(
    lesson: Lesson[nn.Module], batches: Iterator[Batch], optimiser: torch.optim.Optimizer, scaler: torch.GradScaler
) -> dict[str, Tensor]:
    """Returns the losses of the last batch.

    Every batch starts from the same running statistics, and their mean is kept. So it makes no difference whether
    batches are taken side by side or one after another.
    """
    accumulate, pupils = lesson.settings.accumulate, nn.ModuleList([pupil for pupil, _ in lesson.pupils()])
    statistics = [buffer for buffer in pupils.buffers() if buffer.is_floating_point()]
    before = [buffer.clone() for buffer in statistics] if accumulate > 1 else []
    changes = [torch.zeros_like(buffer) for buffer in before]
    optimiser.zero_grad()
    for _ in range(accumulate):
        batch = next(batches)
        torch.manual_seed(batch["seed"])
        losses = lesson.losses(batch, np.random.default_rng(batch["seed"]))
        scaler.scale(torch.stack(list(losses.values())).sum() / accumulate).backward()
        for buffer, first, change in zip(statistics, before, changes, strict=False):
            change += (buffer - first) / accumulate
            buffer.copy_(first)
    for buffer, change in zip(statistics, changes, strict=False):
        buffer += change
    groups = [group["params"] for group in optimiser.param_groups]
    mean_of_all([*statistics, *(weight.grad for weights in groups for weight in weights if weight.grad is not None)])
    scaler.unscale_(optimiser)
    for weights in groups if lesson.steepest < np.inf else ():
        nn.utils.clip_grad_norm_(weights, lesson.steepest)
    scaler.step(optimiser)
    scaler.update()
    return {name: loss.detach() for name, loss in losses.items()}
