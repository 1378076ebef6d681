"""Our two networks, in int8."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from cooksight import images
from cooksight.images import Array, Picture
from cooksight.oven import change, manifest, outline
from cooksight.oven.dishes import Dish
from cooksight.oven.embedding import Embedding, evidence, legible_food, over_food
from cooksight.oven.ladder import RUNG_SIZE, RUNGS, Ladder
from cooksight.oven.models.base import LOOK_SIZE, Model
from cooksight.workers import at_once

SURE = 0.9
"""The chance that a dish must have to be suggested."""


class EdgeModel(Model):
    def recognise(self, image: Picture) -> str | None:
        logits = self.embed(image).dishes
        best = int(logits.argmax())
        return self.manifest.dishes[best] if best and 1 / np.exp(logits - logits[best]).sum() >= SURE else None

    def looks(self, photo: Array, dish: Dish, levels: Iterable[float]) -> Iterator[Array]:
        """The photo is encoded once for all of them."""
        food, fine, coarse = self._encode(photo)
        canvas = change.Canvas(photo, outline.food_mask(food[0, 0], photo))

        def look(level: float) -> Array:
            condition = self.manifest.condition(dish, level)[None, :, None, None]
            (fields,) = self._graphs.run(manifest.PAINTER, fine=fine, coarse=coarse, condition=condition)
            return canvas.look(fields[0] * change.strengths(np.array([level]))[0, :, None, None])

        yield from at_once(look, list(map(float, levels)))

    def embed(self, image: Picture) -> Embedding:
        square = images.resize(images.read(image, LOOK_SIZE), *[self.manifest.similarity_size] * 2)
        readings, food, traits, look, dishes, *details = self._graphs.run(manifest.SIMILARITY, image=_planes(square))
        return Embedding(readings, 1 / (1 + np.exp(-food)), traits, look.ravel(), dishes.ravel(), square, *details)

    def ladder(self, anchor: Array, dish: Dish) -> Callable[[Embedding], float]:
        raw = self.embed(anchor)
        if dish.name in self.manifest.adapted:  # learnt in this oven from its owner's marks, so it needs no correction
            return lambda frame: min(max(self.doneness(raw, frame, dish), 0), 1)
        looks = self.looks(images.shrink(anchor, RUNG_SIZE), dish, RUNGS[1:])
        return Ladder([raw, *at_once(self.embed, list(looks))], lambda frame: self.doneness(raw, frame, dish)).place

    def doneness(self, anchor: Embedding, frame: Embedding, dish: Dish) -> float:
        """How far food has cooked since the same camera saw it raw."""
        seen, code = np.concatenate(evidence(anchor, frame), axis=1), self.manifest.code(dish)[None, :, None, None]
        (spots,) = self._graphs.run(manifest.GAUGE, evidence=seen, dish=code)
        return float(over_food(spots, legible_food(anchor, frame))[0])

    def food_mask(self, photo: Array) -> Array:
        return outline.food_mask(self._encode(photo)[0][0, 0], photo)

    def _encode(self, photo: Array) -> list[Array]:
        square = images.resize(photo, *[self.manifest.generator_size] * 2)
        return self._graphs.run(manifest.ENCODER, image=_planes(square))


def _planes(pixels: Array) -> Array:
    """Standardised (1, 3, height, width)."""
    planes = pixels.transpose(2, 0, 1)[None].astype(np.float32, order="C")
    planes -= 255 * manifest.PIXEL_MEAN
    planes *= 1 / (255 * manifest.PIXEL_SPREAD)
    return planes
