"""What the one implementation needs to know of a backbone."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import torch
from einops import rearrange
from torch import Tensor
from transformers import AutoTokenizer

from cooksight.illustrate.context import Encoding
from cooksight.illustrate.settings import Settings


class TextEncoder(ABC):
    """Reads a text exactly as the backbone's stock pipeline does."""

    def __init__(self, tokenizer_folder: Path, length: int) -> None:
        self._tokenizer: Any = AutoTokenizer.from_pretrained(tokenizer_folder)
        self._length = length

    def fits(self, text: str) -> bool:
        return len(self._tokenizer(self.wrap(text), verbose=False).input_ids) <= self._length

    @torch.inference_mode()
    def encode(self, text: str) -> Encoding:
        start = self.wrap("\0").index("\0")
        inputs = self._tokenizer(
            self.wrap(text),
            padding="max_length",
            max_length=self._length,
            truncation=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        ends = [end - start for _, end in inputs.offset_mapping[0].tolist()]
        tokens = self.run(inputs.input_ids, inputs.attention_mask)[0].cpu()
        own = {place: end for place, end in enumerate(ends) if 0 < end <= len(text)}
        return Encoding(tokens, own, int(inputs.attention_mask.sum()))

    def wrap(self, text: str) -> str:
        return text

    def pool(self, text: str) -> Tensor | None:
        return None

    @abstractmethod
    def run(self, ids: Tensor, mask: Tensor) -> Tensor: ...


@dataclass(frozen=True)
class Backbone(ABC):
    """An adapter. It holds no weights, so that each part can be loaded when needed and freed after."""

    index: Mapping[str, Any]
    """The model's model_index.json."""
    config: Mapping[str, Any]
    """Of its transformer."""

    TRANSFORMER: ClassVar[Any]
    VAE: ClassVar[Any]
    SINGLE_PROCESSOR: ClassVar[object]
    ENCODERS: ClassVar[Mapping[str, Any]]
    """The class in each sub-folder."""
    WIDTHS_PER_TOKEN: ClassVar[int]
    """The most activations that a single block holds for a token, in layer widths."""

    def steps(self, settings: Settings) -> int:
        return settings.steps or self.usual[0]

    def guidance(self, settings: Settings) -> float:
        return settings.guidance or self.usual[1]

    def needs_empty_prompt(self, settings: Settings) -> bool:
        return False

    def conditions(self, pooled: Tensor | None, settings: Settings) -> dict[str, Tensor]:
        """The transformer's further inputs."""
        return {}

    @property
    def text_tokens(self) -> int:
        return 512

    @property
    @abstractmethod
    def usual(self) -> tuple[int, float]:
        """The denoising steps and the guidance that its makers advise."""

    @abstractmethod
    def encoder(self, folder: Path, device: torch.device, dtype: torch.dtype) -> TextEncoder: ...

    @abstractmethod
    def positions(self, text_tokens: int, rows: int, columns: int) -> tuple[Tensor, Tensor]:
        """The ids of one text and of one picture."""

    @abstractmethod
    def read_lora(self, file: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
        """Its weights under diffusers' names, whichever trainer wrote it, and what else `load_lora_adapter` takes."""

    @abstractmethod
    def shift(self, scheduler: Any, tokens: int, steps: int) -> float:
        """The scheduler's mu."""

    @abstractmethod
    def latent_scale(self, vae: Any) -> tuple[Tensor | float, Tensor | float]:
        """The mean and the spread of each packed channel of the VAE's latents."""

    @torch.inference_mode()
    def decode(self, vae: Any, latents: Tensor) -> Tensor:
        """One picture's (tokens, channels) to (3, height, width), from -1 to 1."""
        mean, spread = self.latent_scale(vae)
        packed = latents.to(vae.device) * spread + mean
        planes = rearrange(packed, "(h w) (c y x) -> 1 c (h y) (w x)", h=math.isqrt(len(packed)), y=2, x=2)
        pixels: Tensor = vae.decode(planes.to(vae.dtype)).sample[0]
        return pixels.float().cpu()

    @torch.inference_mode()
    def encode(self, vae: Any, pixels: Tensor) -> Tensor:
        mean, spread = self.latent_scale(vae)
        planes: Tensor = vae.encode(pixels[None].to(vae.device, vae.dtype)).latent_dist.mode().float()
        return ((rearrange(planes, "1 c (h y) (w x) -> (h w) (c y x)", y=2, x=2) - mean) / spread).cpu()
