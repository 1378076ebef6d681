"""What a model's folder holds, and how its networks' inputs and outputs are encoded. See docs/models.md."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, ClassVar, Literal, TypeAlias

import numpy as np
from pydantic import Field, PositiveFloat

from cooksight.documents import Document
from cooksight.images import Array
from cooksight.oven.dishes import GENERIC, STATE_NAME, Dish, any_dish

BUNDLED = Path(__file__).parent / "bundled"
ENCODER, PAINTER, SIMILARITY, GAUGE = GRAPHS = ("encoder.onnx", "painter.onnx", "similarity.onnx", "gauge.onnx")
GENERATOR, SCREEN = "generator.onnx", "screen.onnx"
WEIGHTS = "weights.safetensors"

Preset: TypeAlias = Literal["edge", "paper", "pix2pix"]
States: TypeAlias = dict[Annotated[str, Field(pattern=STATE_NAME)], Annotated[float, Field(gt=0, le=1)]]

PIXEL_MEAN, PIXEL_SPREAD = 0.45, 0.226
WAVES = 4
MASK_SLOPE = 0.35  # a logit beyond 1.4 either way is all food or none, so that a doubtful tray stays as it is


class Manifest(Document):
    FILE: ClassVar[str] = "model.json"
    NEWEST: ClassVar[int] = 3
    """An edge model has `details` from version 2, and its encoder's `colour` from version 3."""

    preset: Preset = "edge"
    dishes: list[str] = Field(min_length=1)
    """The dishes that it has learnt, the generic one first."""
    states: dict[str, Annotated[States, Field(min_length=1)]] = Field(default_factory=dict)
    """Each state's doneness, in order. An edge model lists only dishes whose states are not the usual ones."""
    guided: bool = True
    """Whether the generator is told the dish."""
    adapted: dict[str, PositiveFloat] = Field(default_factory=dict)
    """The dishes that it has learnt in its owner's oven, each with its usual minutes there."""
    generator_size: int = Field(default=160, ge=32, le=1024)
    similarity_size: int = Field(default=128, ge=0, le=1024)
    """0 if it has no similarity network."""
    export: dict[str, float] = Field(default_factory=dict)
    """How far the graphs were from PyTorch."""

    @property
    def own_dishes(self) -> list[Dish]:
        dishes = {name: any_dish(name) for name in self.adapted | self.states}
        return [
            replace(
                dish,
                minutes=self.adapted.get(name, dish.minutes),
                states=self.states.get(name, dish.states),
                checked_on="your recordings",
            )
            for name, dish in dishes.items()
        ]

    def code(self, dish: Dish) -> Array:
        """The dish, one-hot. One that was never learnt is the generic dish."""
        code = np.zeros(len(self.dishes), np.float32)
        code[self.dishes.index(dish.name) if dish.name in self.dishes else 0] = 1
        return code

    def condition(self, dish: Dish, doneness: float) -> Array:
        """What the edge generator's FiLM is conditioned on: the dish's code, and sinusoids of the doneness."""
        angles = doneness * np.pi * np.arange(1, WAVES + 1) / 2
        parts = self.code(dish if self.guided else GENERIC), np.sin(angles), np.cos(angles)
        return np.concatenate(parts, dtype=np.float32)

    @property
    def choices(self) -> list[tuple[str, str]]:
        """Each dish and state that the paper's generator has an index for. Without guidance, each state."""
        pairs = ((name if self.guided else "", state) for name, states in self.states.items() for state in states)
        return list(dict.fromkeys(pairs))

    def choice(self, dish: Dish, doneness: float) -> Array:
        """One-hot over the `choices`, at the nearest state. A dish that was never learnt is the mean of all."""
        choices, names = self.choices, [dish.name] if dish.name in self.states else list(self.states)
        weights = np.zeros(len(choices), np.float32)
        for name in names:
            _, state = min((abs(level - doneness), state) for state, level in self.states[name].items())
            weights[choices.index((name if self.guided else "", state))] += 1 / len(names)
        return weights
