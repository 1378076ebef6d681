"""The oven paper's two networks at their published size (its appendices B and C)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cooksight.images import Array
from cooksight.oven.dishes import Dish
from cooksight.oven.manifest import Manifest
from cooksight.training.nets.base import Nets, count_weights

WIDTHS = (32, 32, 64, 128, 256)
CONTEXT = 128


class Block(nn.Module):
    """A residual block, with FiLM after its first norm."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.film = nn.Sequential(nn.SiLU(), nn.Linear(CONTEXT, 2 * outputs))
        self.first = nn.Sequential(nn.Conv2d(inputs, outputs, 3, padding=1), nn.GroupNorm(8, outputs))
        self.second = nn.Sequential(nn.Conv2d(outputs, outputs, 3, padding=1), nn.GroupNorm(8, outputs), nn.SiLU())
        self.shortcut = nn.Identity() if inputs == outputs else nn.Conv2d(inputs, outputs, 1)

    def forward(self, features: Tensor, context: Tensor) -> Tensor:
        scale, shift = self.film(context)[:, :, None, None].chunk(2, dim=1)
        result: Tensor = self.second(F.silu(self.first(features) * (1 + scale) + shift)) + self.shortcut(features)
        return result


class Level(nn.Module):
    def __init__(self, inputs: int, width: int, resample: nn.Module) -> None:
        super().__init__()
        self.blocks = nn.ModuleList([Block(inputs, width), Block(inputs, width)])
        self.resample = resample


class PaperGenerator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.context = nn.Sequential(nn.Linear(WIDTHS[0], CONTEXT), nn.SiLU(), nn.Linear(CONTEXT, CONTEXT))
        self.stem = nn.Conv2d(3, WIDTHS[0], 7, padding=3)
        down, up = [], []
        for level, (narrow, wide) in enumerate(pairwise(WIDTHS)):
            halve = nn.Sequential(nn.PixelUnshuffle(2), nn.Conv2d(4 * narrow, wide, 1))
            down.append(Level(narrow, narrow, halve if level < 3 else nn.Conv2d(narrow, wide, 3, padding=1)))
            narrowing = nn.Conv2d(wide, narrow, 3, padding=1)
            up.append(
                Level(
                    wide + narrow, wide, nn.Sequential(nn.Upsample(scale_factor=2), narrowing) if level else narrowing
                )
            )
        self.down, self.up = nn.ModuleList(down), nn.ModuleList(up[::-1])
        self.middle = nn.ModuleList([Block(WIDTHS[-1], WIDTHS[-1]), Block(WIDTHS[-1], WIDTHS[-1])])
        self.last = Block(2 * WIDTHS[0], WIDTHS[0])
        self.out = nn.Conv2d(WIDTHS[0], 3, 1)

    def forward(self, image: Tensor, choice: Tensor) -> Tensor:
        """(n, 3, s, s) to the same. `choice` is (n, indices): one-hot at the index of each dish and state."""
        index = torch.arange(choice.shape[1], device=choice.device)
        angles = index[:, None] * 10_000 ** -torch.linspace(0, 1, WIDTHS[0] // 2, device=choice.device)
        context = choice @ self.context(torch.cat([angles.sin(), angles.cos()], dim=1))
        features = self.stem(2 * image - 1)
        skips = [features]
        for level in self.down:
            assert isinstance(level, Level)
            for block in level.blocks:
                features = block(features, context)
                skips.append(features)
            features = level.resample(features)
        for block in self.middle:
            features = block(features, context)
        for level in self.up:
            assert isinstance(level, Level)
            for block in level.blocks:
                features = block(torch.cat([features, skips.pop()], dim=1), context)
            features = level.resample(features)
        look: Tensor = self.out(self.last(torch.cat([features, skips.pop()], dim=1), context))
        return (look + 1) / 2


class PaperSimilarity(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = timm.create_model("efficientnet_b1", num_classes=2048)
        self.projection = nn.Sequential(nn.Linear(2048, 2048), nn.ReLU(), nn.Linear(2048, 128))

    def forward(self, image: Tensor) -> Tensor:
        """(n, 3, s, s) to (n, 128) unit vectors."""
        return F.normalize(self.projection(F.normalize(self.backbone(2 * image - 1))).float())


class PaperNets(Nets):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.generator = PaperGenerator()
        self.similarity = PaperSimilarity() if manifest.similarity_size else None

    @property
    def generator_weights(self) -> int:
        return count_weights(self.generator)

    def draw(self, photos: Tensor, dishes: Sequence[Dish], doneness: Array) -> Tensor:
        choices = np.stack(list(map(self.manifest.choice, dishes, doneness.tolist())))
        looks: Tensor = self.generator(photos, photos.new_tensor(choices))
        return looks
