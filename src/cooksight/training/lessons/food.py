"""The generator's encoder learns where the food is."""

import numpy as np
import torch.nn.functional as F
from numpy.random import Generator
from torch import Tensor, nn

from cooksight.simulate.foil import foiled
from cooksight.training import framing
from cooksight.training.data import Cook
from cooksight.training.framing import Framing, pack, random_light, split, unpack
from cooksight.training.lessons.base import Batch, Lesson
from cooksight.training.nets.change import full_mask
from cooksight.training.nets.edge import EdgeNets
from cooksight.training.nets.layers import standardise

HARDSHIPS = ((foiled, 0.03), (framing.camouflaged, 0.45), (framing.defocused, 0.2), (framing.lamplit, 0.1))
"""What makes real food hard to find, each with its chance."""


class FindFood(Lesson[EdgeNets]):
    name, share, size = "food", 0.3, 24

    def can_use(self, cook: Cook) -> bool:
        return len(cook.masked) > 0

    def pupils(self) -> list[tuple[nn.Module, float]]:
        return [(self.nets.encoder.backbone, 4e-4), (self.nets.encoder, 3e-3)]

    def batch(self, rng: Generator, count: int, number: int) -> Batch:
        photos, size = [], self.nets.manifest.generator_size
        for cook in self.pick(rng, count):
            if cook.empty_oven and rng.random() < 0.1:
                photo = np.pad(cook.picture(cook.empty_oven), [(0, 0), (0, 0), (0, 1)])
            else:  # mostly raw, as users' photos are
                photo = cook.with_food(cook.masked[int(rng.random() ** 4 * 0.75 * len(cook.masked))])
            for hardship, chance in HARDSHIPS:
                photo = hardship(rng, photo) if rng.random() < chance else photo
            (photo,) = framing.graded(rng, [photo])
            stray = 0.7 * (rng.random() < 0.4)  # or it learns that whatever lies in the middle is food
            photos.append(Framing.random(rng, size, random_light(rng, 0.25, 0.12), 0.55, 25, stray).show(photo))
        return {"photos": pack(photos)}

    def losses(self, batch: Batch, rng: Generator) -> dict[str, Tensor]:
        photos, food = split(unpack(batch["photos"], self.device))
        with self.fast():
            logits = self.nets.encoder(standardise(photos))[0]
        return {"food": F.binary_cross_entropy_with_logits(logits.float(), F.avg_pool2d(food, 2))}

    def samples(self, rng: Generator) -> list[Tensor]:
        """Photos, their true food, and the food found."""
        photos, food = split(unpack(self.batch(rng, 8, 0)["photos"], self.device))
        return [photos, photos * food, photos * full_mask(self.nets.encoder(standardise(photos))[0], photos)]
