"""The oven paper's two networks. They repaint the whole picture, and only at the states that they learnt."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from cooksight import images
from cooksight.errors import CooksightError
from cooksight.images import Array, Picture
from cooksight.oven import manifest
from cooksight.oven.dishes import GENERIC, Dish
from cooksight.oven.graphs import Graphs
from cooksight.oven.models.base import LOOK_SIZE, Model

LEAST_SLOPE = 0.1
"""Of CIS against doneness. Where looks read almost alike, a little noise would pass for much cooking."""


@dataclass(frozen=True)
class Vector:
    unit: Array

    def similarity(self, other: "Vector") -> float:
        return min(1.0, max(0.0, float(self.unit @ other.unit)))


class PaperModel(Model):
    def __init__(self, description: manifest.Manifest, graphs: Graphs, finder: Model) -> None:
        """The paper takes it as given that food is found and recognised. The `finder` does that."""
        super().__init__(description, graphs)
        self._finder = finder

    def recognise(self, image: Picture) -> str | None:
        name = next(iter(self.manifest.states)) if len(self.manifest.states) == 1 else self._finder.recognise(image)
        return name if name in self.manifest.states and name != GENERIC.name else None

    def looks(self, photo: Array, dish: Dish, levels: Iterable[float]) -> Iterator[Array]:
        """Between two states, a look is a cross-fade of theirs. Past the last, it is the last."""
        planes, learnt = _planes(photo, self.manifest.generator_size), self._learnt(dish)

        @cache
        def drawn(place: int) -> Array:
            if not place:
                return photo
            choice = self.manifest.choice(dish, learnt[place])[None]
            (look,) = self._graphs.run(manifest.GENERATOR, image=planes, choice=choice)
            pixels = np.rint(look[0].transpose(1, 2, 0).clip(0, 1) * 255).astype(np.uint8, order="C")
            return images.resize(pixels, photo.shape[1], photo.shape[0])

        for level in levels:
            below, share = divmod(float(np.interp(level, learnt, range(len(learnt)))), 1)
            look = drawn(int(below))
            yield cv2.addWeighted(look, 1 - share, drawn(int(below) + 1), share, 0) if share else look

    def embed(self, image: Picture) -> Vector:
        if not self.manifest.similarity_size:
            raise CooksightError(f"{self.folder} learnt from pairs of pictures, so it cannot compare or watch")
        planes = _planes(images.read(image, LOOK_SIZE), self.manifest.similarity_size)
        return Vector(self._graphs.run(manifest.SIMILARITY, image=planes)[0][0])

    def ladder(self, anchor: Array, dish: Dish) -> Callable[[Vector], float]:
        """CIS to the anchor falls as time passes, so the looks' CIS are the rungs. Past the last it is a line."""
        raw, levels = self.embed(anchor), np.array(self._learnt(dish))
        away = np.array([1 - raw.similarity(self.embed(look)) for look in self.looks(anchor, dish, levels)])
        away = np.maximum.accumulate(away - LEAST_SLOPE * levels) + LEAST_SLOPE * levels
        rungs, heights = [*levels, 1], [*away, away[-1] / levels[-1]]
        return lambda frame: float(np.interp(1 - raw.similarity(frame), heights, rungs))

    def food_mask(self, photo: Array) -> Array:
        return self._finder.food_mask(photo)

    def _learnt(self, dish: Dish) -> list[float]:
        return [0, *self.manifest.states.get(dish.name, dish.states).values()]


def _planes(pixels: Array, size: int) -> Array:
    """(1, 3, size, size), from 0 to 1."""
    return images.resize(pixels, size, size).transpose(2, 0, 1)[None].astype(np.float32, order="C") / 255
