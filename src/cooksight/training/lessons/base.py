"""What the training loop needs of a lesson."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeAlias, TypeVar

import torch
from numpy.random import Generator
from torch import Tensor, nn

from cooksight.training.data import Cook
from cooksight.training.nets.layers import kept_weights
from cooksight.training.settings import Settings

Batch: TypeAlias = dict[str, Any]
Learner = TypeVar("Learner", bound=nn.Module)


class Lesson(ABC, Generic[Learner]):
    name: str
    share: float
    """Of all training steps."""
    size: int
    """Of a batch."""
    epoch: int | None = None
    """The batches in one pass over the data, for a lesson whose length goes by that."""
    draws = False
    """Whether it teaches a generator, whose best checkpoint is then kept."""
    state: str | None = None
    """The only state that this generator draws."""
    steepest = 2.0
    """The norm to which gradients are clipped."""

    def __init__(self, nets: Learner, cooks: Sequence[Cook], settings: Settings) -> None:
        self.nets, self.settings = nets, settings
        self.device = next(nets.parameters()).device
        self.cooks = [cook for cook in cooks if self.can_use(cook)]
        self.helpers = nn.ModuleDict()
        """Networks that only this lesson trains."""

    def can_use(self, cook: Cook) -> bool:
        return True

    @abstractmethod
    def pupils(self) -> list[tuple[nn.Module, float]]:
        """The modules that learn, each with its peak learning rate. A module's parts may come before it."""

    @abstractmethod
    def batch(self, rng: Generator, count: int, number: int) -> Batch:
        """The `number`th batch, of `count` examples. It may be made in another process, so it uses no network."""

    @abstractmethod
    def losses(self, batch: Batch, rng: Generator) -> dict[str, Tensor]:
        """Weighted, so that their sum is what falls."""

    def samples(self, rng: Generator) -> list[Tensor]:
        """Rows of pictures that show how the lesson is going."""
        return []

    def optimiser(self, groups: list[dict[str, Any]]) -> torch.optim.Optimizer:
        return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.02, fused=True)

    def pace(self, step: int, progress: float) -> float:
        """The share of the peak learning rate, with `progress` from 0 to 1."""
        return min(1, (step + 1) / 50) * (1 + math.cos(math.pi * progress)) / 2

    def begin(self) -> torch.optim.Optimizer:
        """Freeze all that is not a pupil."""
        self.nets.eval().requires_grad_(False)
        groups, taken = [], set[nn.Parameter]()
        kept = kept_weights(self.nets) if self.device.type == "cpu" else set()
        for pupil, rate in self.pupils():
            weights = [weight for weight in pupil.train().parameters() if weight not in taken]
            taken.update(weights)
            for weight in weights:
                weight.requires_grad_(weight not in kept)
            groups.append({"params": weights, "peak": rate})
        return self.optimiser(groups)

    def pick(self, rng: Generator, count: int) -> list[Cook]:
        return [self.cooks[index] for index in rng.integers(len(self.cooks), size=count)]

    def fast(self) -> torch.autocast:
        """Mixed precision. By default that is bfloat16, where the processor has it."""
        cuda, precision = self.device.type == "cuda", self.settings.precision
        native = torch.cuda.is_bf16_supported(False) if cuda else torch.cpu._is_avx512_bf16_supported()
        dtype = torch.float16 if precision == "fp16" else torch.bfloat16
        return torch.autocast(self.device.type, dtype, enabled=native if precision == "auto" else precision != "fp32")
