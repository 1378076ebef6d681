"""What a run of `train oven` is asked to do."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from cooksight.oven.manifest import Preset

Precision: TypeAlias = Literal["auto", "bf16", "fp16", "fp32"]


@dataclass(frozen=True)
class Settings:
    preset: Preset = "edge"
    start: Path | None = None
    """The model to train on from."""
    steps: int | None = None
    minutes: float | None = None
    """Either is shared among the lessons. With neither, each takes its usual number of steps."""
    clock: Callable[[], float] = time.monotonic
    """What counts the minutes."""
    only: tuple[str, ...] = ()
    """The names of the lessons to run, if not all."""
    seed: int = 0
    batch: int = 1
    """Times the lesson's own size."""
    accumulate: int = 1
    """Batches that each process adds up for a step."""
    precision: Precision = "auto"
    guidance: bool = True
    cis_loss: bool = True
    hold_out: bool = True
    vgg: Path | None = None
    inception: Path | None = None
