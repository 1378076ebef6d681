"""What every model does: draw looks, compare pictures, and place a frame between raw and burnt."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, Self

from PIL import Image

from cooksight import images
from cooksight.images import Array, Picture
from cooksight.oven import screen
from cooksight.oven.dishes import DISHES, Dish, find_dish
from cooksight.oven.graphs import Graphs
from cooksight.oven.manifest import Manifest
from cooksight.workers import at_once

LOOK_SIZE = 1024


class Embedded(Protocol):
    def similarity(self, other: Self) -> float: ...


class Model(ABC):
    def __init__(self, manifest: Manifest, graphs: Graphs) -> None:
        self.manifest, self.folder, self.provider, self._graphs = manifest, graphs.folder, graphs.provider, graphs

    def dish(self, name: str | None) -> Dish:
        return find_dish(name, self.manifest.own_dishes)

    @property
    def dishes(self) -> list[Dish]:
        own = {dish.name: dish for dish in self.manifest.own_dishes if not dish.generic}
        return sorted((DISHES | own).values(), key=lambda dish: dish.name)

    def preview(self, image: Picture, dish: str | None = None, *, anyway: bool = False) -> dict[str, Image.Image]:
        """The look of this raw food at each state of its dish, at most 1024 px a side."""
        photo = images.read(image, LOOK_SIZE)
        known = self.dish(dish or self.recognise(photo))
        looks = self.screened_looks(photo, known, known.states.values(), anyway)
        return {state: Image.fromarray(look) for state, look in zip(known.states, looks, strict=True)}

    def look(
        self, image: Picture, doneness: str | float, dish: str | None = None, *, anyway: bool = False
    ) -> Image.Image:
        """The look of this raw food at one state, or one doneness from 0 to 1."""
        photo = images.read(image, LOOK_SIZE)
        known = self.dish(dish or self.recognise(photo))
        return Image.fromarray(self.screened_looks(photo, known, [known.doneness(doneness)], anyway)[0])

    def screened_looks(self, photo: Array, dish: Dish, levels: Iterable[float], anyway: bool = False) -> list[Array]:
        """`looks`, unless the photo shows no food. A model of paired pictures draws other things, so it takes any."""
        jobs: list[Callable[[], Any]] = [lambda: list(self.looks(photo, dish, levels))]
        if self.manifest.similarity_size and not anyway:
            jobs.append(lambda: screen.check(photo, self.food_mask))
        return list(at_once(operator.call, jobs)[0])

    def similarity(self, a: Picture, b: Picture) -> float:
        """CIS: 1 for food at the same stage of cooking, near 0 for raw against burnt."""
        first, second = at_once(self.embed, [images.read(each, LOOK_SIZE) for each in (a, b)])
        return first.similarity(second)

    @abstractmethod
    def recognise(self, image: Picture) -> str | None:
        """The dish that this raw food is, if the model is sure."""

    @abstractmethod
    def looks(self, photo: Array, dish: Dish, levels: Iterable[float]) -> Iterator[Array]:
        """A uint8 look of the photo's size for each doneness."""

    @abstractmethod
    def embed(self, image: Picture) -> Embedded: ...

    @abstractmethod
    def ladder(self, anchor: Array, dish: Dish) -> Callable[[Any], float]:
        """Gives the doneness of what `embed` makes of a later frame."""

    @abstractmethod
    def food_mask(self, photo: Array) -> Array:
        """float32 of the photo's height and width: 1 on food, 0 elsewhere."""
