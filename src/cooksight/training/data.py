"""A cook as training and evaluation see it. Frames stay on disk until they are needed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from cooksight import images
from cooksight.images import Array
from cooksight.oven.dishes import Dish

LONGEST = 320


@dataclass(frozen=True, eq=False)
class Cook:
    folder: Path
    digest: str
    """Of its first picture, by which it is known wherever it is moved."""
    dish: Dish
    files: list[str]
    times: Array
    doneness: Array
    marks: dict[str, int]
    """The frame at which each state is reached, for those that were marked."""
    masks: list[str | None]
    empty_oven: str | None = None
    start: float = 0
    """Seconds into its recording at which its first frame was taken."""
    simulated: bool = False

    @property
    def name(self) -> str:
        return self.folder.name

    def frame(self, index: int) -> Array:
        return self.picture(self.files[index])

    def picture(self, name: str) -> Array:
        return images.read(self.folder / name, LONGEST)

    def with_food(self, index: int) -> Array:
        """A frame with its food mask as a fourth channel, which is 0 if it has none."""
        frame, name = self.frame(index), self.masks[index]
        mask = images.resize(self.picture(name), frame.shape[1], frame.shape[0]) if name else np.zeros_like(frame)
        return np.concatenate([frame, mask[..., :1]], axis=2)

    @property
    def usual_minutes(self) -> float | None:
        """To the standard state, by its marks."""
        if not (self.marks and len(known := self.labelled) and self.doneness[known[-1]] > 0):
            return None
        standard, last = self.dish.standard, self.doneness[known[-1]]
        return float(np.interp(standard, self.doneness[known], self.times[known]) * max(1, standard / last) / 60)

    @cached_property
    def masked(self) -> Array:
        """The frames that have a food mask."""
        return np.flatnonzero([name is not None for name in self.masks])

    @cached_property
    def labelled(self) -> Array:
        """The frames after the first whose doneness is known."""
        return np.flatnonzero(~np.isnan(self.doneness))[1:]


class SideBySide(Cook):
    """One file of a paired set in the pix2pix layout: its left half is the first frame, and its right the second."""

    @property
    def name(self) -> str:
        return f"{self.dish.name}/{self.folder.name}/{Path(self.files[0]).stem}"

    def frame(self, index: int) -> Array:
        both = images.read(self.folder / self.files[0], 2 * LONGEST)
        return np.ascontiguousarray(np.array_split(both, 2, axis=1)[index])


@dataclass(frozen=True)
class Pair:
    """A cook's raw frame, and its frame at one state."""

    cook: Cook
    state: str

    @property
    def raw(self) -> Array:
        return self.cook.frame(0)

    @property
    def real(self) -> Array:
        return self.cook.frame(self.cook.marks[self.state])

    @property
    def seconds(self) -> float:
        return float(self.cook.times[self.cook.marks[self.state]])

    @property
    def doneness(self) -> float:
        return self.cook.dish.states[self.state]


def pairs_in(cooks: Iterable[Cook]) -> list[Pair]:
    return [Pair(cook, state) for cook in cooks for state in cook.marks]
