"""The oven paper's training (its appendices B and C), and that of Pix2Pix, on which it builds."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
import torch
import torch.nn.functional as F
from numpy.random import Generator
from torch import Tensor, nn

from cooksight.images import Array
from cooksight.training import losses
from cooksight.training.data import Cook, pairs_in
from cooksight.training.framing import Framing, pack, unpack
from cooksight.training.lessons.base import Batch, Lesson
from cooksight.training.lpips import Lpips
from cooksight.training.nets.base import Nets
from cooksight.training.nets.paper import PaperNets
from cooksight.training.nets.pix2pix import PatchGan, Pix2PixNets
from cooksight.training.settings import Settings

FRAMES = 32
Drawer = TypeVar("Drawer", bound=Nets)


class LearnTime(Lesson[PaperNets]):
    """CIS, on batches of frames from one recording, in order."""

    name, share, size, steepest = "similarity", 0.25, 1, math.inf

    def __init__(self, nets: PaperNets, cooks: Sequence[Cook], settings: Settings) -> None:
        super().__init__(nets, cooks, settings)
        assert nets.similarity
        self._network, self.epoch = nets.similarity, len(self.cooks)

    def pupils(self) -> list[tuple[nn.Module, float]]:
        return [(self._network, 1e-4)]

    def optimiser(self, groups: list[dict[str, Any]]) -> torch.optim.Optimizer:
        return torch.optim.Adam(groups, weight_decay=1e-5, fused=True)

    def pace(self, step: int, progress: float) -> float:
        return 0.6 ** int(10 * progress)

    def batch(self, rng: Generator, count: int, number: int) -> Batch:
        frames, times, size = [], [], self.nets.manifest.similarity_size
        for place in _in_turn(self.settings.seed, len(self.cooks), count, number):
            cook = self.cooks[place]
            indices = np.sort(rng.permutation(len(cook.files))[:FRAMES])
            frames += [Framing.turned(rng, size, 60).show(cook.frame(index)) for index in indices]
            times.append(cook.times[indices] / cook.times[-1])
        return {"frames": pack(frames), "times": times}

    def losses(self, batch: Batch, rng: Generator) -> dict[str, Tensor]:
        with self.fast():
            vectors = self._network(unpack(batch["frames"], self.device))
        cooks = zip(vectors.split([len(times) for times in batch["times"]]), batch["times"], strict=True)
        return {
            "temporal": torch.stack([losses.temporal_loss(v[None], v.new_tensor(t)[None]) for v, t in cooks]).mean()
        }


class Translate(Lesson[Drawer]):
    """A generator against the PatchGAN, one pair of raw and cooked pictures at a time."""

    name, size, draws, steepest = "generator", 1, True, math.inf

    def __init__(self, nets: Drawer, cooks: Sequence[Cook], settings: Settings, state: str | None = None) -> None:
        super().__init__(nets, cooks, settings)
        self.helpers["discriminator"] = self._judge = PatchGan().to(self.device)
        self._pairs = [pair for pair in pairs_in(cooks) if state in (None, pair.state)]
        self.epoch, self.state = len(self._pairs), state

    def optimiser(self, groups: list[dict[str, Any]]) -> torch.optim.Optimizer:
        return torch.optim.Adam(groups, betas=(0.5, 0.999), fused=True)

    def pace(self, step: int, progress: float) -> float:
        return min(1, 2 * (1 - progress))

    def batch(self, rng: Generator, count: int, number: int) -> Batch:
        pairs = [self._pairs[place] for place in _in_turn(self.settings.seed, len(self._pairs), count, number)]
        framings = [Framing.turned(rng, self.nets.manifest.generator_size, 10) for _ in pairs]
        return {
            "raw": pack([framing.show(pair.raw) for framing, pair in zip(framings, pairs, strict=True)]),
            "real": pack([framing.show(pair.real) for framing, pair in zip(framings, pairs, strict=True)]),
            "dishes": [pair.cook.dish for pair in pairs],
            "doneness": np.array([pair.doneness for pair in pairs]),
        }

    def losses(self, batch: Batch, rng: Generator) -> dict[str, Tensor]:
        raw, real, looks = self._draw(batch)
        with self.fast():
            adversarial, discriminator = losses.adversarial_losses(self._judge, raw, real, looks)
            return {"adversarial": adversarial, "discriminator": discriminator / 2} | self.likeness(looks, real)

    def likeness(self, looks: Tensor, real: Tensor) -> dict[str, Tensor]:
        """Pix2Pix's, on pictures that run from -1 to 1."""
        return {"pixels": 100 * F.l1_loss(2 * looks, 2 * real)}

    def samples(self, rng: Generator) -> list[Tensor]:
        """Raw frames, cooked frames, and looks."""
        return list(self._draw(self.batch(rng, 4, 0)))

    def _draw(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        raw, real = unpack(batch["raw"], self.device), unpack(batch["real"], self.device)
        with self.fast():
            return raw, real, self.nets.draw(raw, batch["dishes"], batch["doneness"]).float()


class TranslateGuided(Translate[PaperNets]):
    share = 0.75

    def pupils(self) -> list[tuple[nn.Module, float]]:
        return [(self.nets.generator, 2e-4), (self._judge, 2e-4)]

    def begin(self) -> torch.optim.Optimizer:
        self._lpips = Lpips.open(self.settings.vgg).to(self.device)
        return super().begin()

    def likeness(self, looks: Tensor, real: Tensor) -> dict[str, Tensor]:
        """The paper's equation 6."""
        found, network = {"lpips": 50 * self._lpips(looks, real).mean()}, self.nets.similarity
        if network and self.settings.cis_loss:
            found["cis"] = 50 * losses.cis_loss(network(looks), network(real))
        return found


class TranslateState(Translate[Pix2PixNets]):
    share = 1

    def __init__(self, nets: Pix2PixNets, cooks: Sequence[Cook], settings: Settings, place: int) -> None:
        super().__init__(nets, cooks, settings, state := nets.manifest.choices[place][1])
        self.name, self._generator = f"generator {state}", nets.generators[place]

    def pupils(self) -> list[tuple[nn.Module, float]]:
        return [(self._generator, 2e-4), (self._judge, 2e-4)]


def _in_turn(seed: int, examples: int, count: int, number: int) -> list[int]:
    """The examples of a batch, when each comes once in an epoch."""
    places = (divmod(place, examples) for place in range(number * count, (number + 1) * count))
    return [int(_shuffled(seed, epoch, examples)[place]) for epoch, place in places]


@lru_cache(maxsize=2)
def _shuffled(seed: int, epoch: int, examples: int) -> Array:
    return np.random.default_rng([seed, epoch]).permutation(examples)
