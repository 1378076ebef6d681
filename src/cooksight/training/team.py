"""The processes that Accelerate has launched."""

from collections.abc import Sequence

import torch
from accelerate import PartialState
from accelerate.utils import reduce
from torch import Tensor


def team() -> PartialState:
    """This process's device, and its place among the others. Apple's GPU lacks a gradient that warping needs."""
    return PartialState(cpu=not torch.cuda.is_available())


def mean_of_all(tensors: Sequence[Tensor]) -> None:
    """Replace each tensor by its mean over the processes."""
    if tensors and team().num_processes > 1:
        total = reduce(torch.cat([tensor.flatten() for tensor in tensors]), "sum") / team().num_processes
        for tensor, mean in zip(tensors, total.split([tensor.numel() for tensor in tensors]), strict=True):
            tensor.copy_(mean.view(tensor.shape))
