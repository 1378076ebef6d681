"""A whole model in PyTorch, as a model's folder stores it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor, nn

from cooksight import images
from cooksight.images import Array
from cooksight.outputs import replacing
from cooksight.oven.dishes import Dish
from cooksight.oven.manifest import WEIGHTS, Manifest
from cooksight.training.framing import stack


class Nets(nn.Module, ABC):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__()
        self.manifest = manifest

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    @abstractmethod
    def generator_weights(self) -> int: ...

    @abstractmethod
    def draw(self, photos: Tensor, dishes: Sequence[Dish], doneness: Array) -> Tensor:
        """A look of each of (n, 3, s, s) photos of the generator's size. Pictures run from 0 to 1."""

    @torch.no_grad()
    def look(self, photo: Array, dish: Dish, doneness: float) -> Array:
        """A uint8 look of the generator's size."""
        square = stack([images.resize(photo, *[self.manifest.generator_size] * 2)], self.device)
        look = self.draw(square, [dish], np.array([doneness]))[0].clamp(0, 1) * 255
        return look.permute(1, 2, 0).round().byte().contiguous().cpu().numpy()

    def save(self, folder: Path) -> None:
        """Kernels are stored at half precision, which halves the folder and is as fine as any export."""
        weights = {name: (w.half() if w.ndim == 4 else w).cpu().contiguous() for name, w in self.state_dict().items()}
        with replacing(folder / WEIGHTS) as draft:
            draft.write_bytes(save(weights))
        self.manifest.write(folder)


def count_weights(*networks: nn.Module) -> int:
    return sum(weight.numel() for network in networks for weight in network.parameters())
