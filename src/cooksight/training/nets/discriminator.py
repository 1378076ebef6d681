"""A PatchGAN that judges a cooked picture beside its raw one."""

import torch
from torch import Tensor, nn


class Discriminator(nn.Module):
    def __init__(self, widths: tuple[int, ...] = (24, 48, 64)) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for inputs, outputs in zip((6, *widths), widths, strict=False):
            layers += [nn.utils.parametrizations.spectral_norm(nn.Conv2d(inputs, outputs, 4, 2, 1)), nn.LeakyReLU(0.2)]
        self.layers = nn.Sequential(*layers, nn.Conv2d(widths[-1], 1, 3, padding=1))

    def forward(self, raw: Tensor, cooked: Tensor) -> Tensor:
        """A logit for each patch: high if real."""
        logits: Tensor = self.layers(torch.cat([raw, cooked], dim=1) * 4 - 2)
        return logits.float()
