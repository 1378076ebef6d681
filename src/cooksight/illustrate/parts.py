"""A text-to-image model on disk, whose parts are loaded one at a time."""

import json
import os
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import diffusers
import torch
import transformers
from diffusers import FlowMatchEulerDiscreteScheduler

from cooksight.errors import CooksightError
from cooksight.illustrate import attention, hub
from cooksight.illustrate.backbones.base import Backbone, TextEncoder
from cooksight.illustrate.backbones.flux1 import Flux1
from cooksight.illustrate.backbones.klein import Klein
from cooksight.illustrate.lora import Lora
from cooksight.illustrate.machine import CPU, Machine, Needs, Placement, enough_memory
from cooksight.illustrate.settings import PATCH, PRESETS, Settings
from cooksight.progress import Tell

BACKBONES: dict[str, type[Backbone]] = {"Flux2KleinPipeline": Klein, "FluxPipeline": Flux1}
LARGEST_UNTILED = 1024
QUANTISED_SHARE = 0.65
"""Of the weights' bytes in bfloat16. The layers that modulate the norms, a quarter of FLUX.1, are not quantised."""


@dataclass(frozen=True)
class Parts:
    folder: Path
    backbone: Backbone
    placement: Placement
    settings: Settings
    lora: Lora | None

    @classmethod
    def find(cls, settings: Settings, together: int, tell: Tell) -> "Parts":
        """Check that drawing so many steps together fits this machine, and only then download the weights."""
        machine, lora = Machine.find(settings.device), Lora.at(settings.lora) if settings.lora is not None else None
        folder = hub.fetch(settings, hub.CONFIGS, tell)
        with _loading(folder, "model_index.json"):
            index = json.loads((folder / "model_index.json").read_bytes())
            kind = index["_class_name"]
        if kind not in BACKBONES:
            raise CooksightError(f"{settings.model} is a {kind}: use a FLUX.2 klein or a FLUX.1 model")
        if settings.cache and BACKBONES[kind] is Klein:  # diffusers' cache cannot join its two kinds of block
            raise CooksightError("--cache works only with FLUX.1: leave it out")
        with _loading(folder, "the configuration"):
            backbone = BACKBONES[kind](index, BACKBONES[kind].TRANSFORMER.load_config(folder / "transformer"))
            configs = {m: m.config_class.from_pretrained(folder / part) for part, m in backbone.ENCODERS.items()}
            placement = machine.place(needs(backbone, configs, settings, together), settings.precision)
        if settings.compile and placement.device == CPU and not shutil.which(os.environ.get("CXX", "c++")):
            raise CooksightError("--compile needs a C++ compiler: install one, or leave it out")
        if lora:
            with quiet_libraries():
                lora.check(backbone, tell)
        slow = placement.device == CPU and settings.size > PRESETS["cpu"].size
        tell(f"Drawing at {settings.size} px with {settings.model}, {placement}.{' --preset cpu is quicker.' * slow}")
        return cls(hub.fetch(settings, hub.EVERYTHING, tell), backbone, placement, settings, lora)

    def encoder(self) -> TextEncoder:
        with _loading(self.folder, "the text encoder"):
            return self.backbone.encoder(self.folder, self.placement.encoder_device, self.placement.safe_dtype)

    def transformer(self) -> Any:
        place, settings = self.placement, self.settings
        first_device = None if place.offloaded or settings.quantise else place.device
        with _loading(self.folder, "the transformer"):
            kind = self.backbone.TRANSFORMER
            model = kind.from_pretrained(self.folder / "transformer", dtype=place.dtype, device_map=first_device)
            if self.lora:
                self.lora.merge(self.backbone, model, settings.lora_weight)
        adapt(model, self.backbone, settings)
        if place.offloaded:
            model.enable_group_offload(place.device, offload_type="block_level", num_blocks_per_group=1)
        return model if place.offloaded or first_device else model.to(place.device)

    def scheduler(self) -> Any:
        with _loading(self.folder, "the scheduler"):
            return FlowMatchEulerDiscreteScheduler.from_pretrained(self.folder / "scheduler")

    def vae(self) -> Any:
        place = self.placement
        dtype = torch.float32 if place.dtype == torch.float16 else place.dtype
        with _loading(self.folder, "the VAE"):
            vae = self.backbone.VAE.from_pretrained(self.folder / "vae", dtype=dtype, device_map=place.device)
        if self.settings.size > LARGEST_UNTILED:
            vae.enable_tiling()
        return vae


def adapt(transformer: Any, backbone: Backbone, settings: Settings) -> None:
    """Give a stock transformer the method's attention, and the fast modes that are a matter of the model."""
    if settings.quantise:
        transformer.enable_layerwise_casting(torch.float8_e4m3fn, transformer.dtype)
    if settings.compile:  # each block's own code, inside the hooks that fork, cache and count
        for block in (*transformer.transformer_blocks, *transformer.single_transformer_blocks):
            block.forward = torch.compile(block.forward)
    attention.install(transformer, backbone.SINGLE_PROCESSOR)


def needs(backbone: Backbone, encoder_configs: dict[Any, Any], settings: Settings, together: int) -> Needs:
    with torch.device("meta"):
        transformer = backbone.TRANSFORMER.from_config(backbone.config)
        encoder = sum(model(config).num_parameters() for model, config in encoder_configs.items())
    tokens = (together + 1) * backbone.text_tokens + 2 * together * (settings.size // PATCH) ** 2
    weights = round(transformer.num_parameters() * (QUANTISED_SHARE if settings.quantise else 1))
    return Needs(encoder, weights, tokens * transformer.inner_dim * backbone.WIDTHS_PER_TOKEN)


@contextmanager
def _loading(folder: Path, part: str) -> Iterator[None]:
    try:
        with enough_memory(), quiet_libraries():
            yield
    except CooksightError:
        raise
    except Exception as error:  # the loaders pass on whatever their parsers raise
        raise CooksightError(
            f"cannot load {part} from {folder}: it is missing or damaged; give --model a whole diffusers folder"
        ) from error


@contextmanager
def quiet_libraries() -> Iterator[None]:
    """Their loading bars and reports would break up our progress, and an error's one line."""
    logs = [diffusers.utils.logging, transformers.utils.logging]
    before = [(log.get_verbosity(), log.is_progress_bar_enabled()) for log in logs]
    for log in logs:
        log.set_verbosity(log.CRITICAL)
        log.disable_progress_bar()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        for log, (verbosity, bars) in zip(logs, before, strict=True):
            log.set_verbosity(verbosity)
            if bars:
                log.enable_progress_bar()
