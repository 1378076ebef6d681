"""FLUX.2 klein: a causal Qwen3 encoder, text positions that count up, and the MLP inside single attention."""

from pathlib import Path
from typing import Any, ClassVar

import torch
from diffusers import AutoencoderKLFlux2, Flux2KleinPipeline, Flux2Transformer2DModel
from diffusers.pipelines.flux2.pipeline_flux2_klein import compute_empirical_mu
from torch import Tensor
from transformers import Qwen3Model

from cooksight.illustrate.attention import Layout, Rotary, attend_joined
from cooksight.illustrate.backbones.base import Backbone, TextEncoder
from cooksight.illustrate.settings import Settings

LAYERS = (9, 18, 27)
"""Of the encoder, whose hidden states are joined into a token."""


class SingleProcessor:
    def __call__(self, attn: Any, tokens: Tensor, mask: None, rotary: Rotary, layout: Layout) -> Tensor:
        projected = attn.to_qkv_mlp_proj(tokens)
        attended = attend_joined(attn, projected[..., : 3 * attn.inner_dim].chunk(3, dim=2), rotary, layout)
        mlp = attn.mlp_act_fn(projected[..., 3 * attn.inner_dim :])
        del projected  # the largest tensor of the pass
        output: Tensor = attn.to_out(torch.cat([attended, mlp], dim=2))
        return output


class Qwen(TextEncoder):
    def __init__(self, folder: Path, length: int, device: torch.device, dtype: torch.dtype) -> None:
        super().__init__(folder / "tokenizer", length)
        model: Any = Qwen3Model.from_pretrained(folder / "text_encoder", dtype=dtype)
        del model.layers[max(LAYERS) + 1 :]  # one more than is read, since the last hidden state comes out normed
        self._model = model.to(device)

    def wrap(self, text: str) -> str:
        chat = [{"role": "user", "content": text}]
        return str(
            self._tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True, enable_thinking=False)
        )

    def run(self, ids: Tensor, mask: Tensor) -> Tensor:
        device = self._model.device
        output = self._model(ids.to(device), mask.to(device), output_hidden_states=True, use_cache=False)
        return torch.cat([output.hidden_states[layer] for layer in LAYERS], dim=2)


class Klein(Backbone):
    TRANSFORMER = Flux2Transformer2DModel
    VAE = AutoencoderKLFlux2
    SINGLE_PROCESSOR = SingleProcessor()
    ENCODERS: ClassVar = {"text_encoder": Qwen3Model}
    WIDTHS_PER_TOKEN = 24

    @property
    def usual(self) -> tuple[int, float]:
        return (4, 1.0) if self.index.get("is_distilled") else (50, 4.0)

    def needs_empty_prompt(self, settings: Settings) -> bool:
        return not self.index.get("is_distilled") and self.guidance(settings) > 1

    def encoder(self, folder: Path, device: torch.device, dtype: torch.dtype) -> TextEncoder:
        return Qwen(folder, self.text_tokens, device, dtype)

    def positions(self, text_tokens: int, rows: int, columns: int) -> tuple[Tensor, Tensor]:
        zero, down, across, along = map(torch.arange, (1, rows, columns, text_tokens))
        return torch.cartesian_prod(zero, zero, zero, along), torch.cartesian_prod(zero, down, across, zero)

    def read_lora(self, file: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
        weights, notes = Flux2KleinPipeline.lora_state_dict(str(file), return_lora_metadata=True)
        return weights, {"metadata": notes}

    def shift(self, scheduler: Any, tokens: int, steps: int) -> float:
        return float(compute_empirical_mu(tokens, steps))

    def latent_scale(self, vae: Any) -> tuple[Tensor, Tensor]:
        return vae.bn.running_mean, (vae.bn.running_var + vae.config.batch_norm_eps).sqrt()
