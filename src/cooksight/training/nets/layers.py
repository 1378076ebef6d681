"""Parts that the edge networks share. All are what NPUs run: convolution, BatchNorm, ReLU, nearest 2x."""

import logging
import re

import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cooksight.oven.manifest import PIXEL_MEAN, PIXEL_SPREAD

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
WEIGHT_LEVELS = 64  # either side of 0. With all 127, int8 sums overflow on x86 processors without VNNI


class Int8Conv(nn.Conv2d):
    """Computes with its weights rounded as the export will round them, so that it learns around the rounding."""

    def rounded(self) -> Tensor:
        weight = self.weight.detach()
        step = weight.abs().amax(dim=(1, 2, 3), keepdim=True).clamp(min=1e-8) / WEIGHT_LEVELS
        return self.weight + ((weight / step).round() * step - weight)

    def forward(self, input: Tensor) -> Tensor:
        return F.conv2d(input, self.rounded(), self.bias, self.stride, self.padding, self.dilation, self.groups)


class CappedReLU(nn.Hardtanh):
    """Without a cap, a few large activations use up the range of int8."""

    def __init__(self, inplace: bool = True) -> None:
        super().__init__(0, 8, inplace)


class FiLM(nn.Module):
    """A convolution whose features a context scales and shifts."""

    def __init__(self, inputs: int, outputs: int, context: int, kernel: int = 3, stride: int = 1) -> None:
        super().__init__()
        self.features = conv(inputs, outputs, kernel, stride)[:2]
        self.scale, self.shift = nn.Conv2d(context, outputs, 1), nn.Conv2d(context, outputs, 1)
        assert self.scale.bias is not None
        nn.init.ones_(self.scale.bias)

    def forward(self, features: Tensor, context: Tensor) -> Tensor:
        return torch.relu(self.features(features) * self.scale(context) + self.shift(context))


def backbone(pretrained: bool) -> nn.Module:
    """Gives features of 32, 32, 64, 96 and 960 channels at strides 2, 4, 8, 16 and 32."""
    logging.getLogger("timm").setLevel(logging.ERROR)  # it warns that the classifier goes unused
    network = timm.create_model(BACKBONE, pretrained=pretrained, features_only=True, act_layer=CappedReLU)
    for layer in network.modules():
        if type(layer) is nn.Conv2d:
            layer.__class__ = Int8Conv
    tame(network)
    return network


@torch.no_grad()
def tame(network: nn.Module) -> None:
    """A few ImageNet channels swing a hundred times as far as the rest, which int8 would then round to nothing."""
    for name, layer in network.named_modules():
        if name.endswith("pw_proj.bn") and isinstance(layer, nn.BatchNorm2d):
            scale = (4 / layer.weight.abs()).clamp(max=1)
            layer.weight.mul_(scale)
            layer.bias.mul_(scale).clamp_(-4, 4)


@torch.no_grad()
def settle(network: nn.Module) -> None:
    """Make plain convolutions of the rounded weights, into which the export can fold BatchNorm."""
    for layer in network.modules():
        if isinstance(layer, Int8Conv):
            layer.weight.copy_(layer.rounded())
            layer.__class__ = nn.Conv2d  # type: ignore[assignment]


def kept_weights(network: nn.Module) -> set[nn.Parameter]:
    """A backbone's stem and depthwise kernels, which a CPU leaves as they are: their gradients take half a step."""
    return {
        weight
        for name, weight in network.named_parameters()
        if re.search(r"backbone\.(conv_stem|bn1)\.|\.dw_\w+\.conv\.", name)
    }


def conv(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        Int8Conv(inputs, outputs, kernel, stride, padding=1 if kernel == 3 else 0, bias=False),
        nn.BatchNorm2d(outputs),
        CappedReLU(),
    )


def double(features: Tensor) -> Tensor:
    return F.interpolate(features, scale_factor=2.0, mode="nearest")


def standardise(pictures: Tensor) -> Tensor:
    """By constants, never by the picture's own range: browning is darkening."""
    return (pictures - PIXEL_MEAN) / PIXEL_SPREAD
