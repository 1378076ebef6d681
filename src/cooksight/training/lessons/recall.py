"""The details learn to find the same spot of the same frame again, through another camera."""

import numpy as np
import torch
import torch.nn.functional as F
from numpy.random import Generator
from torch import Tensor, nn

from cooksight.training.framing import Framing, graded, noisy, pack, random_light, unpack
from cooksight.training.lessons.base import Batch, Lesson
from cooksight.training.nets.edge import EdgeNets
from cooksight.training.nets.layers import standardise

TEMPERATURE = 0.07


class Recall(Lesson[EdgeNets]):
    """A frame is seen twice. Each spot must pick itself out, also against the same place a little earlier or later."""

    name, share, size = "details", 0.1, 12

    def pupils(self) -> list[tuple[nn.Module, float]]:
        return [(self.nets.similarity.details, 5e-3)]

    def batch(self, rng: Generator, count: int, number: int) -> Batch:
        views, maps, size = [], [], self.nets.manifest.similarity_size
        for cook in self.pick(rng, count):
            first = int(rng.random() ** 2 * (len(cook.files) - 1))  # shapes change most at first
            frame, other = graded(rng, [cook.with_food(index) for index in rng.permutation([first, first + 1])])
            one = Framing.random(rng, size, random_light(rng, 0.2, 0.06), 0.7, 8)
            two = one.reframed(rng, random_light(rng, 0.25, 0.03))
            views += [noisy(rng, each)[..., :3] for each in (one.show(frame), two.show(frame), two.show(other))]
            maps.append(np.linalg.solve(*(np.vstack([each.matrix, [0, 0, 1]]) for each in (two, one)))[:2])
        return {"views": pack(views), "maps": np.array(maps, np.float32)}

    def losses(self, batch: Batch, rng: Generator) -> dict[str, Tensor]:
        with self.fast():
            found = self.nets.similarity.details(standardise(unpack(batch["views"], self.device)))
        side = found.shape[2]
        spots = F.normalize(found.float()).flatten(2).unflatten(0, (-1, 3))
        likeness = torch.einsum("ncp,nvcq->npvq", spots[:, 0], spots[:, 1:]) / TEMPERATURE
        places = F.affine_grid(spots.new_tensor(batch["maps"]), [len(spots), 1, side, side], align_corners=False)
        column, row = ((places.flatten(1, 2) + 1) * side / 2).floor().long().unbind(2)
        there = torch.where((places.abs() < 1).all(3).flatten(1), row * side + column, -100)
        frames = likeness.amax(3).mean(1)
        return {
            "spots": F.cross_entropy(likeness.flatten(2).flatten(0, 1), there.flatten()),
            "frames": F.cross_entropy(4 * frames, torch.zeros_like(there[:, 0])),
        }
