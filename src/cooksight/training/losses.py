"""What the networks are asked to get right."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def temporal_loss(embeddings: Tensor, times: Tensor) -> Tensor:
    """The paper's equation 9. (cooks, frames, width) embeddings; times as shares of each cook's length."""
    labels = 1 - (times[:, :, None] - times[:, None]).abs()
    return F.mse_loss(embeddings @ embeddings.mT, labels)


def adversarial_losses(judge: nn.Module, raw: Tensor, real: Tensor, looks: Tensor) -> tuple[Tensor, Tensor]:
    """The generator's and the discriminator's. Neither reaches the other's weights, so one step serves both."""
    on_real, on_looks = judge(raw, real), judge(raw, looks.detach())
    fixed = {name: weight.detach() for name, weight in judge.named_parameters()}
    fooled = torch.func.functional_call(judge, fixed, (raw, looks))
    return F.softplus(-fooled).mean(), F.softplus(-on_real).mean() + F.softplus(on_looks).mean()


def cis_loss(looks: Tensor, real: Tensor) -> Tensor:
    """The paper's equation 7, on (n, width) unit vectors."""
    return (1 - (looks * real).sum(dim=1)).mean()


def reading_loss(readings: Tensor, doneness: Tensor) -> Tensor:
    """Readings against known doneness, (cooks, frames). Differences within a cook count most: the ladder uses them."""
    known = ~doneness.isnan()
    errors = readings - doneness.nan_to_num()
    pairs = known[:, :, None] & known[:, None]
    within = _huber(errors[:, :, None] - errors[:, None]) * pairs
    return within.sum() / pairs.sum().clamp(min=1) + 0.5 * doneness_loss(readings, doneness)


def doneness_loss(found: Tensor, doneness: Tensor) -> Tensor:
    """Where doneness is known."""
    known = ~doneness.isnan()
    return (_huber(found - doneness.nan_to_num()) * known).sum() / known.sum().clamp(min=1)


def recognition_loss(appearance: Tensor, indices: Tensor) -> Tensor:
    """Each of (cooks, 2 views, frames, width) must find its own frame in the other view."""
    cooks = len(appearance)
    first, second = (view.flatten(0, 1) for view in appearance.unbind(1))
    names = (indices + torch.arange(cooks, device=indices.device)[:, None] * (int(indices.max()) + 1)).flatten()
    same = F.normalize((names[:, None] == names).float(), p=1)
    logits = first @ second.T / 0.07
    return (F.cross_entropy(logits, same) + F.cross_entropy(logits.T, same)) / 2


def colour_loss(looks: Tensor, real: Tensor) -> Tensor:
    """Pixels at three scales. The coarse ones guide swelling that is still far off."""
    difference = F.avg_pool2d(looks - real, 2)
    quarter = F.avg_pool2d(difference, 2)
    return 0.25 * difference.abs().mean() + 0.35 * quarter.abs().mean() + 0.4 * F.avg_pool2d(quarter, 2).abs().mean()


def palette_loss(looks: Tensor, real: Tensor, food: Tensor) -> Tensor:
    """The same spread of colours on the food, wherever each falls. Pixels alone would settle for one even tint."""
    weights = torch.where(_has_mask(food), food, 1)[:, :, ::3, ::3]
    first, second = ((pictures[:, :, ::3, ::3] * weights).flatten(2).sort().values for pictures in (looks, real))
    return F.l1_loss(first, second)


def outline_loss(drawn: Tensor, food: Tensor) -> Tensor:
    """Where the food ends up, at two scales, in frames that have a mask."""
    difference = F.avg_pool2d((drawn - food) * _has_mask(food), 4)
    return difference.square().mean() + F.avg_pool2d(difference, 4).square().mean()


def reach_loss(gaps: Tensor, food: Tensor) -> Tensor:
    """How far each spot is from drawing on raw food, if it is to be food, or else from drawing on none.

    A mask has a slope only at its edge, so `outline_loss` cannot pull a dome up from far below.
    """
    food = F.avg_pool2d(food, food.shape[2] // gaps.shape[2])
    return ((food * gaps.relu() + (1 - food) * (-gaps).relu()) * _has_mask(food)).mean()


def texture_loss(looks: Tensor, real: Tensor) -> Tensor:
    """The perceptual loss: as much detail as the real crust has, at each scale and in each region.

    Where a blister falls is chance. A loss on pixels would therefore smooth it away, and this one does not.
    """
    return sum((F.l1_loss(a, b) for a, b in zip(_detail(looks), _detail(real), strict=True)), start=looks.new_zeros(()))


def bending(field: Tensor) -> Tensor:
    """A steady swelling has none."""
    return field.diff(n=2, dim=2).abs().mean() + field.diff(n=2, dim=3).abs().mean()


def _detail(pictures: Tensor) -> list[Tensor]:
    levels = []
    pictures = pictures[:, :2].contiguous()  # red shows char, and green shows gold
    for region in (16, 8, 4):
        smaller = F.avg_pool2d(pictures, 2)
        band = pictures - F.interpolate(smaller, scale_factor=2.0, mode="bilinear")
        levels.append((F.avg_pool2d(band.square(), region) + 1e-5).sqrt())
        pictures = smaller
    return levels


def _has_mask(food: Tensor) -> Tensor:
    return food.amax(dim=(2, 3), keepdim=True) > 0


def _huber(errors: Tensor) -> Tensor:
    return F.smooth_l1_loss(errors, torch.zeros_like(errors), beta=0.03, reduction="none")
