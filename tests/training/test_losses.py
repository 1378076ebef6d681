import pytest
import torch

from cooksight.training import losses
from cooksight.training.nets.change import warp


def test_the_temporal_label_is_one_minus_the_share_of_time_between():
    vectors = torch.tensor([[[1.0, 0.0], [0.6, 0.8]]])
    assert losses.temporal_loss(vectors, torch.tensor([[0.1, 0.5]])) == pytest.approx(0, abs=1e-9)
    assert losses.temporal_loss(vectors, torch.tensor([[0.0, 1.0]])) == pytest.approx(0.18)


def test_the_perceptual_loss_prefers_other_crust_to_no_crust():
    real, other = 0.5 + 0.1 * torch.randn(2, 1, 3, 64, 64, generator=torch.manual_seed(0))
    flat = torch.full_like(real, 0.5)
    assert losses.texture_loss(other, real) < losses.texture_loss(flat, real) / 4
    assert losses.colour_loss(other, real) > losses.colour_loss(flat, real)


def test_the_reach_loss_pulls_on_a_dome_far_above_the_raw_food():
    rows = torch.arange(40.0)[None, None, :, None].expand(1, 1, 40, 40)
    gaps, risen = (30 - rows) / 40, (rows >= 10).float()
    flow = torch.zeros(1, 2, 40, 40, requires_grad=True)
    losses.reach_loss(warp(gaps, flow), risen).backward()
    assert (flow.grad[0, 1, 11:29] < 0).all()
    assert not flow.grad[0, 1, :9].any()
    assert losses.reach_loss(warp(gaps, flow + torch.tensor([0, 0.5])[:, None, None]), risen) < 1e-6
