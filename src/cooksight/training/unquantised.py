"""A model's runtime with PyTorch's float32 networks in place of its graphs, to see what quantising costs."""

from pathlib import Path

import torch

from cooksight.images import Array
from cooksight.oven.graphs import Graphs
from cooksight.oven.models import Model, assemble
from cooksight.training.nets.base import Nets


class _Networks(Graphs):
    """Each graph is named after its network, and its inputs come in the order that the network takes them."""

    def __init__(self, nets: Nets) -> None:
        super().__init__(Path())
        self._nets = nets

    @torch.no_grad()
    def run(self, name: str, **inputs: Array) -> list[Array]:
        found = self._nets.get_submodule(Path(name).stem)(*map(torch.from_numpy, inputs.values()))
        return [part.contiguous().numpy() for part in (found if isinstance(found, tuple) else [found])]


def in_float32(nets: Nets) -> Model:
    return assemble(nets.manifest, _Networks(nets))
