"""FLUX.1 dev and schnell: T5 tokens, a pooled CLIP vector, and text without positions."""

from pathlib import Path
from typing import Any, ClassVar

import torch
from diffusers import AutoencoderKL, FluxPipeline, FluxTransformer2DModel
from diffusers.pipelines.flux.pipeline_flux import calculate_shift
from torch import Tensor
from transformers import AutoTokenizer, CLIPTextModel, T5EncoderModel

from cooksight.illustrate.attention import Layout, Rotary, attend_joined
from cooksight.illustrate.backbones.base import Backbone, TextEncoder
from cooksight.illustrate.settings import Settings


class SingleProcessor:
    def __call__(self, attn: Any, tokens: Tensor, texts: None, mask: None, rotary: Rotary, layout: Layout) -> Tensor:
        return attend_joined(attn, [attn.to_q(tokens), attn.to_k(tokens), attn.to_v(tokens)], rotary, layout)


class T5AndClip(TextEncoder):
    def __init__(self, folder: Path, length: int, device: torch.device, dtype: torch.dtype) -> None:
        super().__init__(folder / "tokenizer_2", length)
        self._clip_tokenizer: Any = AutoTokenizer.from_pretrained(folder / "tokenizer")
        self._clip: Any = CLIPTextModel.from_pretrained(folder / "text_encoder", dtype=dtype, device_map=device)
        self._t5: Any = T5EncoderModel.from_pretrained(folder / "text_encoder_2", dtype=dtype, device_map=device)

    def run(self, ids: Tensor, mask: Tensor) -> Tensor:
        tokens: Tensor = self._t5(ids.to(self._t5.device))[0]  # FLUX.1 learnt with its padding attended to
        return tokens

    @torch.inference_mode()
    def pool(self, text: str) -> Tensor:
        ids = self._clip_tokenizer(text, padding="max_length", truncation=True, return_tensors="pt").input_ids
        pooled: Tensor = self._clip(ids.to(self._clip.device)).pooler_output
        return pooled.cpu()


class Flux1(Backbone):
    TRANSFORMER = FluxTransformer2DModel
    VAE = AutoencoderKL
    SINGLE_PROCESSOR = SingleProcessor()
    ENCODERS: ClassVar = {"text_encoder": CLIPTextModel, "text_encoder_2": T5EncoderModel}
    WIDTHS_PER_TOKEN = 20

    @property
    def _dev(self) -> bool:
        return bool(self.config.get("guidance_embeds"))

    @property
    def usual(self) -> tuple[int, float]:
        return 24 if self._dev else 4, 3.5

    @property
    def text_tokens(self) -> int:
        return 512 if self._dev else 256

    def encoder(self, folder: Path, device: torch.device, dtype: torch.dtype) -> TextEncoder:
        return T5AndClip(folder, self.text_tokens, device, dtype)

    def conditions(self, pooled: Tensor | None, settings: Settings) -> dict[str, Tensor]:
        assert pooled is not None
        guidance = {"guidance": torch.tensor([self.guidance(settings)])} if self._dev else {}
        return {"pooled_projections": pooled, **guidance}

    def positions(self, text_tokens: int, rows: int, columns: int) -> tuple[Tensor, Tensor]:
        zero, down, across = map(torch.arange, (1, rows, columns))
        return torch.zeros(text_tokens, 3, dtype=torch.long), torch.cartesian_prod(zero, down, across)

    def read_lora(self, file: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
        weights, alphas, notes = FluxPipeline.lora_state_dict(str(file), return_alphas=True, return_lora_metadata=True)
        return weights, {"network_alphas": alphas, "metadata": notes}

    def shift(self, scheduler: Any, tokens: int, steps: int) -> float:
        names = ("base_image_seq_len", "max_image_seq_len", "base_shift", "max_shift")
        return float(calculate_shift(tokens, *(scheduler.config[name] for name in names)))

    def latent_scale(self, vae: Any) -> tuple[float, float]:
        return vae.config.shift_factor, 1 / vae.config.scaling_factor
