"""The Fréchet distance between two sets of pictures, on the features of Inception v3 (Heusel and others, 2017)."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cooksight import images
from cooksight.images import Array
from cooksight.training.framing import stack
from cooksight.training.pretrained import load_weights

INCEPTION = "inception_v3.tv_in1k"
SIZE = 224
"""Pictures are compared at the paper's size, whatever size they were drawn at."""
STANDARD_CLASSES = 1008
"""The FID network, converted from TensorFlow, is known by its number of classes."""


class Inception:
    def __init__(self, device: torch.device, weights: Path | None = None) -> None:
        self._network, self._device = timm.create_model(INCEPTION, num_classes=0), device
        found = load_weights(self._network, INCEPTION, weights, "--inception")
        standard = len(found.get("fc.bias", ())) == STANDARD_CLASSES
        self.name = "FID" if standard else "FID on torchvision's Inception v3"
        self._network.to(device)
        if standard:
            for name in ("5b", "5c", "5d", "6b", "6c", "6d", "6e", "7b", "7c"):
                pool: Any = F.max_pool2d if name == "7c" else partial(F.avg_pool2d, count_include_pad=False)
                _pool_with(self._network.get_submodule(f"Mixed_{name}"), pool)

    @torch.no_grad()
    def features(self, pictures: Iterable[Array]) -> Array:
        """(n, 2048) of uint8 pictures."""
        squares, found = (images.resize(picture, SIZE, SIZE) for picture in pictures), []
        while some := list(islice(squares, 8)):
            large = F.interpolate(stack(some, self._device), 299, mode="bilinear")
            found.append(self._network(2 * large - 1).cpu().numpy())
        return np.concatenate(found)


def frechet_distance(first: Array, second: Array) -> float:
    """Each covariance is R'R for a triangular R, so the trace of the matrix root is a sum of singular values."""
    sets = first.astype(np.float64), second.astype(np.float64)
    one, other = map(_root, sets)
    spreads = np.square(one).sum() + np.square(other).sum() - 2 * np.linalg.norm(one @ other.T, "nuc")
    return max(0.0, float(np.square(sets[0].mean(axis=0) - sets[1].mean(axis=0)).sum() + spreads))


def _root(rows: Array) -> Array:
    return np.asarray(np.linalg.qr((rows - rows.mean(axis=0)) / np.sqrt(len(rows) - 1), mode="r"))


def _pool_with(block: nn.Module, pool: Any) -> None:
    """The FID network pools as TensorFlow does, and its last block by the maximum."""
    inputs: list[Tensor] = []
    block.register_forward_pre_hook(lambda _, given: inputs.append(given[0]))
    block.get_submodule("branch_pool").register_forward_pre_hook(lambda *_: pool(inputs.pop(), 3, 1, 1))
