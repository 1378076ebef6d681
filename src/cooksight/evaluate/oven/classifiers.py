"""The three doneness classifiers of the paper's appendix E.3. It gives no layers, so these are small and plain."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from numpy.random import Generator
from torch import Tensor, nn

from cooksight import images
from cooksight.errors import CooksightError
from cooksight.evaluate.oven.stopping import Stops
from cooksight.images import Array
from cooksight.progress import Report
from cooksight.training.data import Cook, Pair
from cooksight.training.framing import Framing, pack, random_light, unpack
from cooksight.training.lessons.base import Batch, Lesson
from cooksight.training.loop import Course
from cooksight.training.settings import Settings
from cooksight.training.team import team

SIZE, CLIP, STEPS = 64, 4, 600
WIDTHS = (24, 48, 96, 128)


class Classifiers(nn.Module):
    """Each says how many of its dish's states a frame has reached. Two see a clip from the raw frame up to it."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.frame, self.stacked = _tower(3, classes), _tower(3 * CLIP, classes)
        self.spacetime = _tower(3, classes, nn.Conv3d, nn.BatchNorm3d)

    def forward(self, frames: Tensor) -> dict[str, Tensor]:
        """(n * CLIP, 3, s, s) to logits."""
        clips = frames.unflatten(0, (-1, CLIP))
        maps = self.frame(clips[:, -1]), self.stacked(clips.flatten(1, 2)), self.spacetime(clips.transpose(1, 2))
        names = ("frame_cnn", "stacked_cnn", "3d_cnn")
        return {name: logits.flatten(2).mean(2).float() for name, logits in zip(names, maps, strict=True)}


class Classify(Lesson[Classifiers]):
    name, share, size = "classifiers", 1, 24

    def pupils(self) -> list[tuple[nn.Module, float]]:
        return [(self.nets, 3e-3)]

    def batch(self, rng: Generator, count: int, number: int) -> Batch:
        frames, labels = [], []
        for cook in self.pick(rng, count):
            classes = _classes(cook)
            labels.append(label := rng.choice(np.unique(classes[classes >= 0])))
            framing = Framing.random(rng, SIZE, random_light(rng, 0.1, 0.04), 0.8, 10)
            clip = _clip(rng.choice(np.flatnonzero(classes == label)))
            frames += [framing.show(images.shrink(cook.frame(index), 2 * SIZE)) for index in clip]
        return {"frames": pack(frames), "labels": torch.tensor(labels)}

    def losses(self, batch: Batch, rng: Generator) -> dict[str, Tensor]:
        with self.fast():
            logits = self.nets(unpack(batch["frames"], self.device))
        return {name: F.cross_entropy(each, batch["labels"].to(self.device)) for name, each in logits.items()}


def classified(
    cooks: Sequence[Cook], others: Sequence[Cook], seed: int, report: Report
) -> tuple[dict[str, Stops], dict[str, float]]:
    """Their stops, and their mean accuracy over the classes. With no `others` to learn from, each half teaches."""
    by_dish = sorted(cooks, key=lambda cook: cook.dish.name)
    if not others and len(cooks) < 2:
        raise CooksightError("the classifiers need two recordings with marks: leave them out with --only")
    folds = [(others, cooks)] if others else [(by_dish[::2], by_dish[1::2]), (by_dish[1::2], by_dish[::2])]
    stops, hits = defaultdict[str, Stops](dict), defaultdict(list)
    for taught, tested in folds:
        nets = _trained(taught, 1 + max(len(cook.dish.states) for cook in (*cooks, *others)), seed, report)
        for cook in tested:
            truth = _classes(cook)
            for name, found in _predicted(nets, cook).items():
                hits[name].append(np.stack([truth, found == truth])[:, truth >= 0])
                for state in cook.marks:
                    reached = np.flatnonzero(found > list(cook.dish.states).index(state))
                    stops[name][Pair(cook, state)] = cook.times[reached[0]] if len(reached) else None
    tables = {name: np.concatenate(each, axis=1) for name, each in hits.items()}
    return stops, {name: float(np.mean([t[1, t[0] == c].mean() for c in set(t[0])])) for name, t in tables.items()}


def _trained(cooks: Sequence[Cook], classes: int, seed: int, report: Report) -> Classifiers:
    torch.manual_seed(seed)
    nets, settings = Classifiers(classes).to(team().device), Settings(steps=STEPS, seed=seed)
    with tempfile.TemporaryDirectory() as scratch:
        Course(Path(scratch), settings, {}).teach([Classify(nets, cooks, settings)], report)
    return nets.eval()


@torch.no_grad()
def _predicted(nets: Classifiers, cook: Cook) -> dict[str, Array]:
    frames = pack([images.resize(cook.frame(index), SIZE, SIZE) for index in range(len(cook.files))])
    found = defaultdict[str, list[int]](list)
    for clips in torch.tensor([_clip(index) for index in range(len(frames))]).split(64):
        for name, logits in nets(unpack(frames[clips.flatten()], team().device)).items():
            found[name] += logits.argmax(dim=1).tolist()
    return {name: np.array(classes) for name, classes in found.items()}


def _classes(cook: Cook) -> Array:
    """-1 where doneness is not known."""
    reached = np.searchsorted(list(cook.dish.states.values()), np.nan_to_num(cook.doneness) + 1e-6)
    return np.where(np.isnan(cook.doneness), -1, reached)


def _clip(last: int) -> list[int]:
    return [round(last * place / (CLIP - 1)) for place in range(CLIP)]


def _tower(
    inputs: int, classes: int, conv: type[nn.Module] = nn.Conv2d, norm: type[nn.Module] = nn.BatchNorm2d
) -> nn.Module:
    layers = [(conv(a, b, 3, 2, 1), norm(b), nn.ReLU()) for a, b in pairwise((inputs, *WIDTHS))]
    return nn.Sequential(*(part for layer in layers for part in layer), conv(WIDTHS[-1], classes, 1))
