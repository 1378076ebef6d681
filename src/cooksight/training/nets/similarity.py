"""The Culinary Image Similarity network, redesigned for speed."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cooksight.oven import embedding
from cooksight.oven.embedding import evidence, legible_food, over_food
from cooksight.training.nets.layers import FiLM, Int8Conv, backbone, conv, double, standardise


class Seen(NamedTuple):
    """A batch of `oven.embedding.Embedding`s."""

    reading: Tensor
    food: Tensor
    traits: Tensor
    colours: Tensor
    appearance: Tensor
    dishes: Tensor

    def take(self, rows: Tensor) -> "Seen":
        return Seen(*(part[rows] for part in self))

    @property
    def vector(self) -> Tensor:
        """The unit vectors whose cosines are CIS."""
        angles = self.reading[..., None] * self.reading.new_tensor(embedding.ARC_FREQUENCIES)
        radii = self.reading.new_tensor(embedding.ARC_SHARES).sqrt()
        appearance = embedding.APPEARANCE_SHARE**0.5 * self.appearance
        return torch.cat([radii * angles.cos(), radii * angles.sin(), appearance], dim=-1)


class Details(nn.Sequential):
    """Describes each 8 px spot so that it is known again when the tray is turned round, moved or lit otherwise."""

    def __init__(self) -> None:
        super().__init__(conv(3, 24, 4, 4), conv(24, 40, 3, 2), conv(40, 48, 3), conv(48, 64, 1), Int8Conv(64, 32, 1))


class Similarity(nn.Module):
    """Reads doneness spot by spot and averages it over the food, so framing and the tray's share do not count."""

    def __init__(self, dishes: int, pretrained: bool = False) -> None:
        super().__init__()
        self.backbone = backbone(pretrained)
        # ImageNet features have learnt to overlook shades of colour, which are most of what browning is.
        self.colour = nn.Sequential(conv(3, 32, 4, 4), conv(32, 48, 2, 2), conv(48, 48, 1), conv(48, 64, 2, 2))
        self.middle = conv(96, 64, 1)
        self.context = conv(960, 64, 1)
        self.mix = nn.Sequential(conv(3 * 64, 96, 1), conv(96, 96, 3))
        self.readings = Int8Conv(96, 1, 1)
        self.food = Int8Conv(96, 1, 1)
        self.traits = Int8Conv(96, embedding.TRAITS, 1)
        self.appearance = Int8Conv(960, 192, 1)
        self.details = Details()
        self.dishes = nn.Sequential(conv(960, 96, 1), Int8Conv(96, dishes, 1))

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        """Standardised (n, 3, s, s) to each spot's reading, food logit and traits; appearance, dish and details."""
        return *self._read(image), self.details(image)

    def _read(self, image: Tensor) -> tuple[Tensor, ...]:
        *_, middle, deep = self.backbone(image)
        spots = self.mix(torch.cat([self.colour(image), self.middle(middle), double(self.context(deep))], dim=1))
        whole = F.avg_pool2d(deep, deep.shape[2:])
        return self.readings(spots), self.food(spots), self.traits(spots), self.appearance(whole), self.dishes(whole)

    def see(self, pictures: Tensor) -> Seen:
        """Pictures run from 0 to 1."""
        readings, food, traits, appearance, dishes = (part.float() for part in self._read(standardise(pictures)))
        colours = (F.avg_pool2d(pictures, embedding.SPOT) + embedding.BLACK).log()
        food = food.sigmoid()
        appearance = F.normalize(appearance.flatten(1))
        return Seen(over_food(readings, food), food, traits, colours, appearance, dishes.flatten(1))


class Gauge(nn.Module):
    """The head that reads a frame against its anchor. On its own, raw dough under an orange lamp looks baked."""

    def __init__(self, dishes: int) -> None:
        super().__init__()
        self.context = nn.Conv2d(dishes, 32, 1)
        self.first = FiLM(embedding.EVIDENCE, 160, 32, kernel=1)
        self.near = nn.Sequential(conv(160, 96, 1), conv(96, 96, 3))
        self.whole = nn.Sequential(Int8Conv(96, 96, 1), nn.ReLU(), Int8Conv(96, 96, 1))
        self.last = FiLM(96, 128, 32, kernel=1)
        self.doneness = nn.Sequential(conv(128, 64, 1), Int8Conv(64, 1, 1))

    def forward(self, evidence: Tensor, dish: Tensor) -> Tensor:
        """It is told the dish, (n, dishes, 1, 1): a pepper is done with less colour than a roll."""
        context = self.context(dish)
        near = self.near(self.first(evidence, context))
        spots: Tensor = self.doneness(self.last(near + self.whole(F.avg_pool2d(near, near.shape[2:])), context))
        return spots

    def read(self, anchors: Seen, frames: Seen, dishes: Tensor) -> Tensor:
        spots = self(torch.cat(evidence(anchors, frames), dim=1), dishes)
        doneness: Tensor = over_food(spots, legible_food(anchors, frames))
        return doneness
