"""The generator's painter learns what cooking does, on adversarial, perceptual and CIS losses."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch.nn.functional as F
from numpy.random import Generator
from torch import Tensor, nn

from cooksight.images import Array
from cooksight.oven import change
from cooksight.oven.dishes import GENERIC
from cooksight.training import losses
from cooksight.training.data import Cook
from cooksight.training.framing import Framing, glared, pack, random_light, split, unpack
from cooksight.training.lessons.base import Batch, Lesson
from cooksight.training.nets.change import Looks, warp
from cooksight.training.nets.discriminator import Discriminator
from cooksight.training.nets.edge import EdgeNets
from cooksight.training.settings import Settings

CROP, CIS_BATCH = 64, 3


class Paint(Lesson[EdgeNets]):
    name, share, size, draws = "generator", 0.24, 16, True

    def __init__(self, nets: EdgeNets, cooks: Sequence[Cook], settings: Settings) -> None:
        super().__init__(nets, cooks, settings)
        self.helpers["discriminator"] = self._judge = Discriminator().to(self.device)

    def can_use(self, cook: Cook) -> bool:
        return len(cook.labelled) > 0

    def pupils(self) -> list[tuple[nn.Module, float]]:
        return [(self.nets.painter, 2e-3), (self._judge, 8e-4), (self.nets.encoder.colour, 5e-3)]

    def batch(self, rng: Generator, count: int, number: int) -> Batch:
        raws, reals, gaps, dishes, doneness = [], [], [], [], []
        for cook in self.pick(rng, count):
            framing = Framing.random(rng, self.nets.manifest.generator_size, random_light(rng, 0.1, 0.04), 0.75, 0)
            index = rng.choice(cook.labelled)
            before, after = glared(rng, [framing.show(cook.with_food(each)) for each in (0, index)])
            raws.append(before[..., :3])
            reals.append(after)
            gaps.append(_gaps(before[..., 3]))
            dishes.append(GENERIC if rng.random() < 0.12 else cook.dish)
            doneness.append(cook.doneness[index])
        pictures = {"raw": pack(raws), "real": pack(reals), "gaps": pack(gaps)}
        return pictures | {"dishes": dishes, "doneness": np.array(doneness)}

    def losses(self, batch: Batch, rng: Generator) -> dict[str, Tensor]:
        raw, real, food, looks = self._draw(batch, rng)
        top, left = rng.integers(raw.shape[2] - CROP + 1, size=2)
        crops = (p[:, :, top : top + CROP, left : left + CROP] for p in (raw, real, looks.picture))
        with self.fast():
            adversarial, discriminator = losses.adversarial_losses(self._judge, *crops)
            vectors = map(self._vectors, (looks.picture, real))
            cis = {"cis": 0.3 * losses.cis_loss(*vectors)} if self.settings.cis_loss else {}
        flow, tint = looks.fields[:, change.FLOW], looks.fields[:, change.TINT].abs().mean()
        return cis | {
            "colour": 6 * losses.colour_loss(looks.picture, real) + 8 * losses.palette_loss(looks.picture, real, food),
            "outline": 3 * losses.outline_loss(looks.food, food),
            "reach": 50 * losses.reach_loss(warp(batch["gaps"].to(self.device), flow), food),
            "perceptual": 14 * losses.texture_loss(looks.picture, real),
            "adversarial": 0.1 * adversarial,
            "restraint": 50 * losses.bending(flow) + 0.3 * tint,
            "discriminator": 0.1 * discriminator,
        }

    def samples(self, rng: Generator) -> list[Tensor]:
        """Raw frames, cooked frames, and looks."""
        raw, real, _, looks = self._draw(self.batch(rng, 8, 0), rng)
        return [raw, real, looks.picture]

    def _vectors(self, pictures: Tensor) -> Tensor:
        few = pictures[: CIS_BATCH * self.settings.batch]
        return self.nets.similarity.see(F.interpolate(few, self.nets.manifest.similarity_size, mode="bilinear")).vector

    def _draw(self, batch: Batch, rng: Generator) -> tuple[Tensor, Tensor, Tensor, Looks]:
        """Raw frames, cooked frames, the cooked food's masks, and looks at the same doneness."""
        raw, (real, food) = unpack(batch["raw"], self.device), split(unpack(batch["real"], self.device))
        with self.fast():
            looks = self.nets.looks(raw, batch["dishes"], batch["doneness"], rng)
        return raw.contiguous(), real.contiguous(), food, looks


def _gaps(mask: Array) -> Array:
    """(1, rows, columns) at the fields' size: how far outside the food each spot lies, as a share of the picture."""
    food = (mask > 127).view(np.uint8)
    outside, inside = (cv2.distanceTransform(side, cv2.DIST_L2, 3).clip(0, len(mask)) for side in (1 - food, food))
    gaps = cv2.resize((outside - inside) / len(mask), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    return np.expand_dims(gaps, 0)
