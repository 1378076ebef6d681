"""Whether a picture shows food that can be judged. Every model shares the one bundled graph for this."""

from collections.abc import Callable
from functools import cache

import numpy as np

from cooksight import images
from cooksight.errors import NoFoodError
from cooksight.images import Array
from cooksight.oven.graphs import Graphs
from cooksight.oven.manifest import BUNDLED, SCREEN
from cooksight.oven.sight import Glance

SIZE = 160
LEAST_FOOD = 0.015
"""Of the view."""
SURE = 2.5
LIKELY, POSSIBLE = -0.5, -3.0
"""The logits below which a photo and a cook's first frame are turned away. To refuse real food is the worse mistake."""


def food_logit(pixels: Array) -> float:
    planes = images.resize(pixels, SIZE, SIZE).transpose(2, 0, 1)[None].astype(np.float32, order="C")
    return float(_graphs().run(SCREEN, image=planes * np.float32(1 / 255))[0][0, 0])


def check(photo: Array, food_mask: Callable[[Array], Array]) -> None:
    """In doubt, the model's own map of the food has the last word: it knows empty trays better."""
    if not Glance.at(photo).lit:
        raise NoFoodError("the photo is too dark to show food: take it in more light")
    logit = food_logit(photo)
    if logit < LIKELY or (logit < SURE and food_mask(images.shrink(photo, SIZE)).mean() < LEAST_FOOD):
        raise NoFoodError("no food can be seen in the photo: show it close, uncovered and in focus")


@cache
def _graphs() -> Graphs:
    return Graphs(BUNDLED)
