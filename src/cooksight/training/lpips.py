"""LPIPS (Zhang and others, 2018), on timm's VGG-16 and the heads in the torchmetrics wheel."""

from collections.abc import Sequence
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cooksight.images import Array
from cooksight.training.framing import stack
from cooksight.training.pretrained import load_weights

VGG = "vgg16.tv_in1k"
HEADS = "torchmetrics/functional/image/lpips_models/vgg.pth"
STAGES = (0, 4, 9, 16, 23, 30)
"""Where VGG's layers are cut: after the last ReLU of each size."""


class Lpips(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        with torch.device("meta"):  # its classifier is half a gigabyte
            layers = timm.create_model(VGG).get_submodule("features")
        assert isinstance(layers, nn.Sequential)
        self.features = layers.to_empty(device="cpu")
        heads = torch.load(str(distribution("torchmetrics").locate_file(HEADS)), map_location="cpu", weights_only=True)
        self._heads: list[Tensor] = [heads[f"lin{stage}.model.1.weight"] for stage in range(5)]

    @classmethod
    def open(cls, weights: Path | None = None) -> Self:
        network = cls()
        load_weights(network, VGG, weights, "--vgg")
        return network

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        """The distance of each pair of (n, 3, h, w) pictures that run from 0 to 1."""
        return self._between(self._stages(first), self._stages(second))

    @torch.no_grad()
    def distances(self, some: Sequence[Array], others: Sequence[Array]) -> Array:
        """Of each of a few uint8 pictures from each of any number of others."""
        device = next(self.parameters()).device
        few = self._stages(stack(some, device))
        return np.array([self._between(few, self._stages(stack([other], device))).tolist() for other in others]).T

    def _stages(self, pictures: Tensor) -> list[Tensor]:
        mean, spread = pictures.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[:, :, None, None]
        features, stages = (pictures - mean) / spread, []
        for start, end in pairwise(STAGES):
            features = self.features[start:end](features)
            stages.append(F.normalize(features.float(), eps=1e-6))
        return stages

    def _between(self, first: list[Tensor], second: list[Tensor]) -> Tensor:
        stages = zip(first, second, self._heads, strict=True)
        return torch.stack(
            [((a - b).square().mean((2, 3)) * head.to(a).flatten()).sum(1) for a, b, head in stages]
        ).sum(0)
