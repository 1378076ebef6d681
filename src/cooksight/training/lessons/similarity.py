"""The similarity network learns from the paper's temporal labels, and its gauge from known doneness."""

import numpy as np
import torch
import torch.nn.functional as F
from numpy.random import Generator
from torch import Tensor, nn

from cooksight.images import Array
from cooksight.oven.dishes import GENERIC
from cooksight.oven.embedding import SPOT
from cooksight.training import losses
from cooksight.training.framing import Framing, glared, noisy, pack, random_light, split, unpack
from cooksight.training.lessons.base import Batch, Lesson
from cooksight.training.nets.edge import EdgeNets

FRAMES, REFRAMED = 4, 3
VIEWS = FRAMES + REFRAMED


class Compare(Lesson[EdgeNets]):
    """A cook gives its anchor and three frames through one camera, then those three through any camera."""

    name, share, size = "similarity", 0.4, 7

    def pupils(self) -> list[tuple[nn.Module, float]]:
        network = self.nets.similarity
        parts = nn.ModuleList(part for part in network.children() if part is not network.details)
        return [(network.backbone, 3e-4), (parts, 2e-3), (self.nets.gauge, 2e-3)]

    def batch(self, rng: Generator, count: int, number: int) -> Batch:
        cooks, views, labels = self.pick(rng, count), [], []
        for cook in cooks:
            indices = _choose_frames(rng, len(cook.files))
            views += self._views(rng, glared(rng, [cook.with_food(index) for index in indices]))
            shown = np.concatenate([indices, indices[1:]])
            labels.append(
                [cook.times[shown] / cook.times[-1], cook.doneness[shown], np.isin(shown, cook.masked), shown]
            )
        return {"views": pack(views), "labels": np.array(labels), "dishes": [cook.dish for cook in cooks]}

    def losses(self, batch: Batch, rng: Generator) -> dict[str, Tensor]:
        pictures, food = split(self.pictures(batch, rng))
        with self.fast():
            seen = self.nets.similarity.see(pictures)

        times, doneness, masked, indices = pictures.new_tensor(batch["labels"]).unbind(1)
        rows = torch.arange(len(pictures), device=self.device).view(-1, VIEWS)
        later = rows[:, 1 : FRAMES + 1]  # and one reframed, as after a turn of the tray
        told = self.nets.codes([GENERIC if rng.random() < 0.2 else d for d in batch["dishes"] for _ in range(FRAMES)])
        anchors = seen.take(rows[:, :1].expand_as(later).flatten())
        gauged = self.nets.gauge.read(anchors, seen.take(later.flatten()), told)
        found = F.binary_cross_entropy(seen.food, F.avg_pool2d(food, SPOT), reduction="none").mean((1, 2, 3))
        appearance = seen.appearance[rows[:, 1:]].view(len(rows), 2, REFRAMED, -1)
        dishes = self.nets.codes(batch["dishes"]).flatten(1).repeat_interleave(VIEWS, dim=0)
        return {
            "temporal": 3 * losses.temporal_loss(seen.vector[rows], times),
            "reading": 4 * losses.reading_loss(seen.reading[rows], doneness),
            "gauge": 14 * losses.doneness_loss(gauged.view(-1, FRAMES), doneness[:, 1 : FRAMES + 1]),
            "recognition": 0.3 * losses.recognition_loss(appearance, indices[:, 1:FRAMES].long()),
            "food": 0.7 * (found * masked.flatten()).mean(),
            "dish": 0.1 * F.cross_entropy(seen.dishes, dishes, label_smoothing=0.02),
        }

    def samples(self, rng: Generator) -> list[Tensor]:
        """Frames in the order of their readings, and the spots that count."""
        pictures, _ = split(self.pictures(self.batch(rng, 8, 0), rng)[1::VIEWS])
        seen = self.nets.similarity.see(pictures)
        order = seen.reading.argsort()
        return [pictures[order], (pictures * F.interpolate(seen.food, pictures.shape[2:], mode="bilinear"))[order]]

    def pictures(self, batch: Batch, rng: Generator) -> Tensor:
        return unpack(batch["views"], self.device)

    def _views(self, rng: Generator, frames: list[Array]) -> list[Array]:
        anchor, *frames = frames
        size, lamp = self.nets.manifest.similarity_size, random_light(rng, 0.1, 0.06)
        camera = Framing.random(rng, size, lamp, 0.7, 10)
        views = [camera.show(anchor)]
        for frame in frames:
            drift = random_light(rng, 0.32, 0.11) if rng.random() < 0.4 else random_light(rng, 0.06, 0.02)
            views.append(noisy(rng, camera.later(rng, drift, rng.choice([0.003, 0.02])).show(frame)))
        return views + [Framing.random(rng, size, lamp * random_light(rng, 0.2, 0.04), 0.7, 10).show(f) for f in frames]


class CompareLooks(Compare):
    """The same again, with generated looks among the frames, so that a look reads as the food that it stands for."""

    name, share = "looks", 0.06

    def pupils(self) -> list[tuple[nn.Module, float]]:
        return [(pupil, rate / 6) for pupil, rate in super().pupils()]

    def pictures(self, batch: Batch, rng: Generator) -> Tensor:
        """In every other cook, a look of the anchor takes the place of the frame after it."""
        pictures, doneness = super().pictures(batch, rng), batch["labels"][:, 1, 1]
        if chosen := np.flatnonzero((doneness > 0) & (rng.random(len(doneness)) < 0.5)).tolist():
            rows, size = VIEWS * torch.tensor(chosen), self.nets.manifest.generator_size
            photos = F.interpolate(pictures[rows, :3], size, mode="bilinear")
            looks = self.nets.looks(photos, [batch["dishes"][index] for index in chosen], doneness[chosen], rng)
            both = torch.cat([looks.picture, looks.food], dim=1)
            pictures[rows + 1] = F.interpolate(both, pictures.shape[2:], mode="bilinear").clamp(0, 1)
        return pictures


def _choose_frames(rng: Generator, count: int) -> Array:
    """The anchor, two frames close together where a stop is decided, and one from anywhere."""
    gap = max(1, round(count * rng.uniform(0.04, 0.2)))
    first = int(rng.random() ** 1.2 * (count - gap) * 0.85)
    return np.array([0, *rng.permutation([first, first + gap, 0 if rng.random() < 0.25 else int(rng.integers(count))])])
