"""From noise to latents, a window of steps at a time."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from diffusers import FirstBlockCacheConfig
from torch import Tensor

from cooksight.illustrate.attention import Layout
from cooksight.illustrate.backbones.base import Backbone
from cooksight.illustrate.settings import OVERLAP, Settings


@dataclass(frozen=True)
class Prompts:
    steps: Tensor
    """(steps, tokens, width), already fused with their context."""
    goal: Tensor
    """(tokens, width), of any length."""
    pooled: Tensor | None = None
    empty: Tensor | None = None
    """The tokens of no text, for a model that needs classifier-free guidance."""


def noise(settings: Settings, step: int, tokens: int, channels: int) -> Tensor:
    """A step's own noise, the same on every device and whatever the recipe's length."""
    rng = np.random.default_rng([step, settings.redrawn, settings.seed])
    return torch.from_numpy(rng.standard_normal((tokens, channels), np.float32))


def windows(count: int, settings: Settings) -> list[range]:
    """The fewest even runs of steps that cover a recipe. Neighbours overlap, which carries its look along."""
    overlap = OVERLAP if settings.blend else 0
    runs = max(1, math.ceil((count - overlap) / (settings.window - overlap)))
    edges = [place * (count - overlap) // runs for place in range(runs + 1)]
    return [range(edges[place], edges[place + 1] + overlap) for place in range(runs)]


@torch.inference_mode()
def sample(
    backbone: Backbone,
    transformer: Any,
    scheduler: Any,
    prompts: Prompts,
    start: Tensor,
    settings: Settings,
    kept: Mapping[int, Tensor] | None = None,
) -> Tensor:
    """Denoise `start`, which is float32 (steps, tokens, channels). Steps with `kept` latents serve as context."""
    steps = backbone.steps(settings)
    tokens = start.shape[1] * (max(map(len, windows(len(start), settings))) if settings.joint_shift else 1)
    scheduler.set_timesteps(sigmas=np.linspace(1, 1 / steps, steps), mu=backbone.shift(scheduler, tokens, steps))
    scheduler.set_begin_index(0)
    latents = start.clone()
    with _cached(transformer, settings.cache):
        for now, time, sigma in zip(stages(settings, steps), scheduler.timesteps, scheduler.sigmas, strict=False):
            for step, known in (kept or {}).items():
                latents[step] = known.lerp(start[step], sigma)
            total, votes = torch.zeros_like(latents), torch.zeros(len(latents), 1, 1)
            for run in windows(len(start), now):
                part = slice(run.start, run.stop)
                own = replace(prompts, steps=prompts.steps[part])
                with transformer.cache_context(f"steps {run} {now.blend}", timestep=time):
                    flow = velocity(backbone, transformer, own, latents[part], time, now)
                if prompts.empty is not None:
                    blank = replace(own, steps=prompts.empty.expand_as(own.steps))
                    with transformer.cache_context(f"blank {run}", timestep=time):
                        unguided = velocity(backbone, transformer, blank, latents[part], time, replace(now, blend=0))
                    flow = unguided.lerp(flow, backbone.guidance(settings))
                total[part] += flow
                votes[part] += 1
            latents = scheduler.step(total / votes, time, latents, return_dict=False)[0]
    return latents


def stages(settings: Settings, steps: int) -> list[Settings]:
    """The settings of each denoising step."""
    joined = math.ceil(round(settings.blend_until * steps, 6))
    return [settings] * joined + [replace(settings, blend=0)] * (steps - joined)


@contextmanager
def _cached(transformer: Any, threshold: float) -> Iterator[None]:
    """For one drawing, so that nothing of it reaches the next."""
    if threshold:
        transformer.enable_cache(FirstBlockCacheConfig(threshold))
    try:
        yield
    finally:
        if threshold:
            transformer.disable_cache()


def velocity(
    backbone: Backbone, transformer: Any, prompts: Prompts, latents: Tensor, time: Tensor, settings: Settings
) -> Tensor:
    """One stock forward pass over a window, for sampling and training alike."""
    layout = Layout(len(latents), prompts.steps.shape[1], len(prompts.goal), latents.shape[1], settings.blend)
    side, stacked = math.isqrt(layout.picture_tokens), 1 if settings.flexible_rope else layout.steps
    text_ids, picture_ids = backbone.positions(max(layout.texts), stacked * side, side)
    inputs = {
        "hidden_states": latents.flatten(0, 1)[None],
        "encoder_hidden_states": torch.cat([*prompts.steps, *[prompts.goal] * bool(layout.blend)])[None],
        "timestep": time[None] / 1000,
        **backbone.conditions(prompts.pooled, settings),
    }
    device = transformer.device
    flow: Tensor = transformer(
        **{name: tensor.to(device, transformer.dtype) for name, tensor in inputs.items()},
        txt_ids=text_ids.to(device),
        img_ids=picture_ids.to(device),
        joint_attention_kwargs={"layout": layout},
        return_dict=False,
    )[0]
    return flow.to(latents).reshape(latents.shape)
