"""The differentiable twin of `oven/change.py`. Pictures are (n, 3, h, w), from 0 to 1."""

from functools import cache
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from cooksight.images import Array
from cooksight.oven import change, crust
from cooksight.oven.manifest import MASK_SLOPE

TEXTURES = 32


class Looks(NamedTuple):
    picture: Tensor
    food: Tensor
    """Where the food is once it has swollen."""
    fields: Tensor


def apply(photos: Tensor, logits: Tensor, outputs: Tensor, doneness: Array, rng: np.random.Generator | None) -> Looks:
    """Square photos, changed as the encoder's logits and the painter's outputs say."""
    fields = outputs.float() * photos.new_tensor(change.strengths(doneness))[:, :, None, None]
    size = photos.shape[2]
    if rng is None:
        textures = photos.new_tensor(np.stack(change.textures_for(size, size))[None])
    else:
        textures = _textures(size, photos.device)[torch.from_numpy(rng.integers(TEXTURES, size=len(photos)))]
    with torch.autocast(photos.device.type, enabled=False):
        return _apply(photos.contiguous(), full_mask(logits, photos), fields, textures)


def full_mask(logits: Tensor, photos: Tensor) -> Tensor:
    return (_full(logits.float(), photos) * MASK_SLOPE + 0.5).clamp(0, 1)


def warp(maps: Tensor, flow: Tensor) -> Tensor:
    still = F.affine_grid(torch.eye(2, 3, device=flow.device)[None], [1, *flow.shape[1:]], align_corners=False)
    return F.grid_sample(maps, still + 2 * flow.permute(0, 2, 3, 1), padding_mode="border", align_corners=False)


def _apply(photos: Tensor, food: Tensor, coarse: Tensor, textures: Tensor) -> Looks:
    fields = _full(coarse, photos)
    light = (photos * photos.new_tensor([0.299, 0.587, 0.114])[:, None, None]).sum(1, keepdim=True)
    reliefs = _reliefs((light + 0.08).log())
    details = torch.cat([reliefs, textures], dim=1)
    depth = fields[:, change.DEPTH] + (fields[:, change.DETAIL] * details).sum(dim=1)
    tint = fields[:, change.TINT] + fields[:, change.ROUGHNESS, None] * reliefs[:, :1]
    mean, spread = _brightness(light, food)
    highlights = ((light - mean - 0.4 * spread) / (1.6 * spread + 12 / 255)).clamp(0, 1).square() * food
    browns = crust.shade(light / (mean + 1 / 255)) * food
    sheen = fields[:, change.SHEEN, None] * highlights
    cooked = (photos * ((1 + tint * food) * _crust(depth * browns[:, 0]) + sheen)).clamp(0, 1)

    moved = warp(torch.cat([cooked, food], dim=1), fields[:, change.FLOW])
    changed = (3 * torch.maximum(moved[:, 3:], food)).clamp(max=1)
    return Looks(torch.lerp(photos, moved[:, :3], changed), moved[:, 3:], coarse)


@cache
def _textures(size: int, device: torch.device) -> Tensor:
    rng = np.random.default_rng(0)
    return torch.from_numpy(np.stack([change.draw_textures(rng, size) for _ in range(TEXTURES)])).to(device)


def _full(field: Tensor, photos: Tensor) -> Tensor:
    return F.interpolate(field.contiguous(), photos.shape[2:], mode="bilinear")


def _crust(depth: Tensor) -> Tensor:
    table = depth.new_tensor(crust.TABLE).T[None, :, None].expand(len(depth), -1, -1, -1)
    places = torch.stack([depth * (2 * crust.STEPS / 255) - 1, torch.zeros_like(depth)], dim=-1)
    return F.grid_sample(table, places, padding_mode="border", align_corners=True)


def _brightness(light: Tensor, food: Tensor) -> tuple[Tensor, Tensor]:
    """The mean and the spread, over each picture's food."""
    weights = (food > 0.5) / (food > 0.5).sum((2, 3), keepdim=True).clamp(min=1)
    mean = (weights * light).sum((2, 3), keepdim=True)
    return mean, (weights * (light - mean).square()).sum((2, 3), keepdim=True).sqrt()


def _reliefs(light: Tensor) -> Tensor:
    reliefs = []
    for scale, gain in zip(change.RELIEF_SCALES, change.RELIEF_GAINS, strict=True):
        window = change.relief_window(light[0].numel() ** 0.5, scale)
        padded = F.pad(light, [window // 2] * 4, mode="replicate")
        around = F.avg_pool2d(F.avg_pool2d(padded, (1, window), 1), (window, 1), 1)
        reliefs.append(((light - around) * gain).clamp(-1, 1))
    return torch.cat(reliefs, dim=1)
