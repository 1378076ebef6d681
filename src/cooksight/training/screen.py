"""Teach the screen, which says whether a picture shows food at all.

It is a small head on a stock ImageNet network. Few photos of other things are needed, since more can be imagined:
each row of that network's classifier says which features its class excites.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cooksight import images
from cooksight.images import Array
from cooksight.oven.screen import SIZE
from cooksight.progress import Report
from cooksight.simulate.library import Entry
from cooksight.training.data import Cook
from cooksight.training.framing import stack
from cooksight.training.graphs import to_hybrid
from cooksight.training.screen_examples import examples, other_pictures

NETWORK = "mobilenetv3_small_100.lamb_in1k"
FOODS = [*range(924, 966), 987]
EITHER = {
    *(0, *range(118, 126), *range(389, 396), *range(988, 999)),  # fish, shellfish, nuts and fungi
    *(415, 467, 509, 582, 762, *range(966, 970)),  # shops and drinks
    *(469, 521, 544, 567, 651, 659, 712, 766, 809, 813, 827, 859, 868, 891, 909, 910, 923),  # cookware
}
"""ImageNet's classes of food, and those whose pictures may or may not show some."""
PICTURES, BATCH, STEPS = 24_000, 32, 800


class Screen(nn.Module):
    mean: Tensor
    std: Tensor

    def __init__(self) -> None:
        super().__init__()
        network: Any = timm.create_model(NETWORK, pretrained=True)
        self.network = network.eval().requires_grad_(False)
        self.head = nn.Sequential(nn.Dropout(0.2), nn.Linear(1024, 48), nn.ReLU(), nn.Linear(48, 1))
        for name in ("mean", "std"):
            self.register_buffer(name, torch.tensor(network.pretrained_cfg[name])[:, None, None])

    def features(self, image: Tensor) -> Tensor:
        planes = self.network.forward_features((image - self.mean) / self.std)
        found: Tensor = self.network.forward_head(planes, pre_logits=True)
        return found

    def forward(self, image: Tensor) -> Tensor:
        """(n, 3, SIZE, SIZE), from 0 to 1, to the logit that it shows food."""
        logit: Tensor = self.head(self.features(image))
        return logit

    def suspects_food(self, picture: Array) -> bool:
        """By the stock classifier alone."""
        features = self.features(stack([images.resize(picture, SIZE, SIZE)], torch.device("cpu")))
        return bool(self.network.classifier(features)[0].softmax(0)[FOODS].sum() > 0.25)


def teach_screen(photos: Sequence[Entry], cooks: Sequence[Cook], others: Path, path: Path, report: Report) -> None:
    """`others` is a folder of pictures of anything. Those that seem to show food are left out."""
    torch.manual_seed(0)
    screen, features, labels = Screen(), [], list[bool]()
    foodless = [picture for picture in other_pictures(others) if not screen.suspects_food(picture)]
    supply = examples(np.random.default_rng(0), photos, cooks, foodless)
    for done in range(0, PICTURES, BATCH):
        pictures, shows_food = zip(*(next(supply) for _ in range(BATCH)), strict=True)
        features.append(screen.features(stack(pictures, torch.device("cpu"))))
        labels += shows_food
        report("screen", done + BATCH, PICTURES)
    fit(screen, torch.cat(features), torch.tensor(labels).float())
    to_hybrid(screen, {"image": torch.zeros(1, 3, SIZE, SIZE)}, ["food"], path, small_kernels=True)


def fit(screen: Screen, features: Tensor, labels: Tensor) -> None:
    rows = screen.network.classifier.weight
    rows = F.normalize(rows - rows.mean(0))
    others = torch.tensor(sorted(set(range(len(rows))) - EITHER - set(FOODS)))
    optimiser = torch.optim.AdamW(screen.head.train().parameters(), 2e-3, weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)

    def imagined(classes: Tensor, count: int) -> Tensor:
        """What is left of any picture's features, with those of a few classes on top."""
        some = features[torch.randint(len(features), (count, 3))].mean(1)
        marks = (rows[classes[torch.randint(len(classes), (count, 3))]] * torch.rand(count, 3, 1) ** 2).sum(1)
        strengths = some.norm(dim=1, keepdim=True) * (0.4 + torch.rand(count, 1))
        return torch.clamp(some + F.normalize(marks) * strengths, -0.375)  # the least that a hard swish gives

    for _ in range(STEPS):
        picked = torch.randint(len(features), (160,))
        given = torch.cat([features[picked], imagined(others, 24), imagined(torch.tensor(FOODS), 6)])
        wanted = torch.cat([labels[picked], torch.zeros(24), torch.ones(6)])
        optimiser.zero_grad()
        F.binary_cross_entropy_with_logits(screen.head(given)[:, 0], wanted).backward()
        optimiser.step()
        schedule.step()
    screen.eval()
