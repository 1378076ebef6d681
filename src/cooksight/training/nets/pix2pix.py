"""Pix2Pix (Isola and others, 2017): its U-Net, which is a baseline, and its PatchGAN, which the oven paper shares."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from cooksight.images import Array
from cooksight.oven.dishes import Dish
from cooksight.oven.manifest import Manifest
from cooksight.training.nets.base import Nets, count_weights

WIDTHS = (64, 128, 256, 512, 512, 512, 512, 512)


class UNet(nn.Module):
    """Halves a 256 px picture down to one spot. Its BatchNorm always sees one picture, so it is InstanceNorm."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList([nn.Conv2d(3, WIDTHS[0], 4, 2, 1, bias=False)])
        self.up = nn.ModuleList([nn.Sequential(nn.ReLU(), nn.ConvTranspose2d(2 * WIDTHS[0], 3, 4, 2, 1), nn.Tanh())])
        for narrow, wide in pairwise(WIDTHS):
            innermost = len(self.down) == len(WIDTHS) - 1
            norm = nn.Identity() if innermost else nn.InstanceNorm2d(wide, affine=True)
            self.down.append(nn.Sequential(nn.LeakyReLU(0.2), nn.Conv2d(narrow, wide, 4, 2, 1, bias=False), norm))
            double = nn.ConvTranspose2d(wide * (1 if innermost else 2), narrow, 4, 2, 1, bias=False)
            dropout = nn.Dropout(0.5 * (narrow == wide and not innermost))
            self.up.insert(0, nn.Sequential(nn.ReLU(), double, nn.InstanceNorm2d(narrow, affine=True), dropout))
        self.apply(_initialise)

    def forward(self, photos: Tensor) -> Tensor:
        skips = [2 * photos - 1]
        for layer in self.down:
            skips.append(layer(skips[-1]))
        features: Tensor = self.up[0](skips.pop())
        for layer in self.up[1:]:
            features = layer(torch.cat([skips.pop(), features], dim=1))
        return (features + 1) / 2


class PatchGan(nn.Module):
    """Each logit sees 70 x 70 pixels of a raw picture and a cooked one, and is high if they are real."""

    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = [nn.Conv2d(6, 64, 4, 2, 1), nn.LeakyReLU(0.2)]
        for width, stride in ((128, 2), (256, 2), (512, 1)):
            layers += [nn.Conv2d(width // 2, width, 4, stride, 1, bias=False), nn.BatchNorm2d(width), nn.LeakyReLU(0.2)]
        self.layers = nn.Sequential(*layers, nn.Conv2d(512, 1, 4, 1, 1)).apply(_initialise)

    def forward(self, raw: Tensor, cooked: Tensor) -> Tensor:
        logits: Tensor = self.layers(2 * torch.cat([raw, cooked], dim=1) - 1)
        return logits.float()


class Pix2PixNets(Nets):
    """It takes no condition, so each state has a network of its own."""

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.generators = nn.ModuleList([UNet() for _ in manifest.choices])

    @property
    def generator_weights(self) -> int:
        return count_weights(self)

    def draw(self, photos: Tensor, dishes: Sequence[Dish], doneness: Array) -> Tensor:
        places = (int(choice.argmax()) for choice in map(self.manifest.choice, dishes, doneness.tolist()))
        return torch.cat([self.generators[place](photo[None]) for place, photo in zip(places, photos, strict=True)])


def _initialise(layer: nn.Module) -> None:
    if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d):
        nn.init.normal_(layer.weight, 0, 0.02)
