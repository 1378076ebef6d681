"""Our two networks."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from cooksight.images import Array
from cooksight.oven.dishes import Dish
from cooksight.oven.manifest import WAVES, Manifest
from cooksight.training.nets.base import Nets, count_weights
from cooksight.training.nets.change import Looks, apply
from cooksight.training.nets.generator import Encoder, Painter
from cooksight.training.nets.layers import standardise
from cooksight.training.nets.similarity import Gauge, Similarity


class EdgeNets(Nets):
    def __init__(self, manifest: Manifest, pretrained: bool = False) -> None:
        super().__init__(manifest)
        self.encoder = Encoder(pretrained)
        self.painter = Painter(len(manifest.dishes) + 2 * WAVES)
        self.similarity = Similarity(len(manifest.dishes), pretrained)
        self.gauge = Gauge(len(manifest.dishes))

    @property
    def generator_weights(self) -> int:
        return count_weights(self.encoder, self.painter)

    def draw(self, photos: Tensor, dishes: Sequence[Dish], doneness: Array) -> Tensor:
        return self.looks(photos, dishes, doneness).picture

    def looks(
        self, photos: Tensor, dishes: Sequence[Dish], doneness: Array, rng: np.random.Generator | None = None
    ) -> Looks:
        """With random crust textures, or without `rng` with those of the runtime."""
        logits, fine, coarse = self.encoder(standardise(photos))
        return apply(photos, logits, self.painter(fine, coarse, self.conditions(dishes, doneness)), doneness, rng)

    def conditions(self, dishes: Sequence[Dish], doneness: Array) -> Tensor:
        return self._planes(list(map(self.manifest.condition, dishes, doneness.tolist())))

    def codes(self, dishes: Sequence[Dish]) -> Tensor:
        return self._planes(list(map(self.manifest.code, dishes)))

    def add_dishes(self, names: Sequence[str]) -> None:
        """Those that are new begin as the generic dish."""
        known = self.manifest.dishes
        new = [name for name in names if name not in known]
        for layer, axis in ((self.painter.context[0], 1), (self.gauge.context, 1), (self.similarity.dishes[-1], 0)):
            assert isinstance(layer, nn.Conv2d) and layer.bias is not None
            rows = torch.tensor([*range(len(known)), *[0] * len(new), *range(len(known), layer.weight.shape[axis])])
            layer.weight = nn.Parameter(layer.weight.detach().index_select(axis, rows))
            layer.bias = layer.bias if axis else nn.Parameter(layer.bias.detach()[rows])
        self.manifest = self.manifest.model_copy(update={"dishes": known + new})

    def _planes(self, rows: Sequence[Array]) -> Tensor:
        return torch.from_numpy(np.stack(rows)).to(self.device)[:, :, None, None]
