"""The ImageNet networks on which LPIPS and FID rest."""

from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from timm.models import load_state_dict
from torch import nn

from cooksight import images
from cooksight.errors import CooksightError


def load_weights(network: nn.Module, name: str, file: Path | None, option: str) -> dict[str, Any]:
    """Fill and freeze a network from a file, or else from timm's on the Hugging Face Hub. Returns all that it holds."""
    try:
        file = file or Path(hf_hub_download(f"timm/{name}", "model.safetensors"))
    except Exception as error:  # the Hub's errors and its HTTP client's share no other base
        raise CooksightError(f"cannot download timm/{name}: go online once, or give {option} FILE") from error
    images.check_file(file)
    try:
        weights = load_state_dict(str(file))
        wanted = (key for key in network.state_dict() if not key.endswith("num_batches_tracked"))
        network.load_state_dict({key: weights[key] for key in wanted}, strict=False)
    except Exception as error:  # torch passes on whatever its unpickler raises
        raise CooksightError(f"{file} does not hold the weights of {name.partition('.')[0]}") from error
    network.eval().requires_grad_(False).to(memory_format=torch.channels_last)
    return weights
