"""The FiLM-conditioned generator, redesigned for speed: one encoding of the photo, then a small painter per look."""

import torch
from torch import Tensor, nn

from cooksight.oven import change
from cooksight.training.nets.layers import FiLM, backbone, conv, double

FINE, COARSE = 32, 64


class Encoder(nn.Module):
    """Finds the food, and describes it at a quarter and an eighth of the picture's size."""

    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        self.backbone = backbone(pretrained)
        self.lateral = nn.ModuleList([conv(960, 96, 1), conv(96, 96, 1), conv(64, COARSE, 1), conv(32, FINE, 1)])
        self.merge = nn.ModuleList([conv(96, COARSE), conv(COARSE, COARSE), conv(FINE, FINE)])
        self.narrow = conv(COARSE, FINE, 1)
        self.outline = nn.Conv2d(FINE, 8, 1)
        self.edges = nn.Conv2d(32, 8, 1)
        self.food = nn.Sequential(nn.ReLU(), nn.Conv2d(8, 1, 3, padding=1))
        # To find food, the rest has learnt to overlook colour and glare, which decide how much browning shows.
        self.colour = nn.Sequential(conv(3, 16, 4, 4), conv(16, 16, 1), nn.Conv2d(16, FINE, 1, bias=False))
        nn.init.zeros_(self.colour.get_parameter("2.weight"))

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Standardised (n, 3, s, s) to food logits (n, 1, s/2, s/2), fine features and coarse features."""
        half, quarter, eighth, sixteenth, deep = self.backbone(image)
        wide = self.merge[0](double(self.lateral[0](deep)) + self.lateral[1](sixteenth))
        coarse = self.merge[1](double(wide) + self.lateral[2](eighth))
        fine = self.merge[2](double(self.narrow(coarse)) + self.lateral[3](quarter))
        return self.food(double(self.outline(fine)) + self.edges(half)), fine + self.colour(image), coarse


class Painter(nn.Module):
    """Says how the encoded food changes by one doneness."""

    def __init__(self, condition_width: int, context: int = 64) -> None:
        super().__init__()
        self.context = nn.Sequential(
            nn.Conv2d(condition_width, context, 1), nn.ReLU(), nn.Conv2d(context, context, 1), nn.ReLU()
        )
        # To swell a piece, its edge must know where its middle is: hence the wide, cheap layers.
        self.down = FiLM(COARSE, 64, context, stride=2)
        self.wide = nn.ModuleList([FiLM(64, 64, context), FiLM(64, 64, context)])
        self.skip = FiLM(COARSE, 64, context, kernel=1)
        self.coarse = FiLM(64, 32, context)
        self.detail = FiLM(FINE, 32, context, kernel=1)
        self.fields = nn.Conv2d(32, change.CHANNELS, 3, padding=1)
        assert self.fields.bias is not None
        with torch.no_grad():  # start as an even browning with a little of every texture
            self.fields.weight.mul_(0.05)
            self.fields.bias.zero_()[change.DEPTH] = 1.6
            self.fields.bias[change.DETAIL] = 0.3
            self.fields.bias[change.SHEEN] = 2.5

    def forward(self, fine: Tensor, coarse: Tensor, condition: Tensor) -> Tensor:
        """(n, CHANNELS, s/4, s/4), before `change.strengths`. The condition is (n, width, 1, 1)."""
        context = self.context(condition)
        wide = self.down(coarse, context)
        for layer in self.wide:
            wide = wide + layer(wide, context)
        coarse = self.coarse(double(wide) + self.skip(coarse, context), context)
        fields: Tensor = self.fields(double(coarse) + self.detail(fine, context))
        return fields
