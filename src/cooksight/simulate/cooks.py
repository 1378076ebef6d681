"""Whole simulated cooks, written as recordings."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from cooksight import images, outputs
from cooksight.errors import CooksightError
from cooksight.oven.dishes import DISHES, Dish
from cooksight.oven.recordings import DEFAULT_INTERVAL, RecordedFrame, Recording
from cooksight.progress import Report, unreported
from cooksight.simulate import heat
from cooksight.simulate.bake import Bake
from cooksight.simulate.camera import Camera
from cooksight.simulate.foods import FOODS
from cooksight.simulate.library import Entry
from cooksight.simulate.photos import Photo
from cooksight.simulate.scenes import PhotoScene, Scene, TrayScene
from cooksight.simulate.view import View
from cooksight.workers import each

PHOTO_SHARE, BACKDROP_SHARE = 0.52, 0.5
"""When there are photos: of recordings with real food, and of simulated trays on a real surface."""
EMPTY_OVEN = "extras/empty-oven.jpg"


@dataclass(frozen=True)
class Simulation:
    seed: int = 0
    size: int = 224
    interval: float = DEFAULT_INTERVAL
    frames: int | None = None
    """So many frames a cook, evenly spaced, in place of one every `interval` seconds."""
    dishes: Sequence[Dish] = tuple(DISHES.values())
    photos: Sequence[Entry] = ()
    disturbed: bool = False

    def write(self, out: Path, count: int, report: Report = unreported) -> Iterator[Path]:
        """Write `count` recordings, taking the dishes in turn, and give each one's folder when it is whole."""
        folders = [out / f"{number:05}-{self._dish(number).name}" for number in range(count)]
        if taken := next(filter(os.path.lexists, folders), None):
            raise CooksightError(f"{taken} is there already: simulate into a new folder")
        outputs.prepare_folder(out)
        yield from each(self._write_numbered, list(enumerate(folders)), "recordings", report, 8)

    def bake(self, number: int) -> Bake:
        rng, dish = np.random.default_rng([self.seed, number]), self._dish(number)
        scene, oven = self._scene(rng, dish), heat.Oven.random(rng)
        bake = Bake(dish, scene, oven, Camera(rng, *scene.render(0), gentle=isinstance(scene, PhotoScene)))
        if self.disturbed:
            bake.disturb(np.random.default_rng([self.seed, number, 1]), FOODS[dish.name][0].vessel == "none")
        return bake

    def write_one(self, folder: Path, number: int) -> Path:
        """Write recording `number`. Its images have no marker, since split.json identifies it by a frame's digest."""
        bake = self.bake(number)
        if self.frames:
            times = np.linspace(0, bake.seconds, self.frames)
        else:
            times = np.arange(0, bake.seconds + self.interval, self.interval)
        dish, doneness = bake.dish, np.array([bake.doneness(time) for time in times])
        (folder / "extras").mkdir(parents=True, exist_ok=True)
        frames = []
        for index, (time, level) in enumerate(zip(times.round(2).tolist(), doneness.tolist(), strict=True)):
            file, mask = f"{index:04}.jpg", f"extras/food-{index:04}.png"
            picture, food = bake.film(time, level)
            images.write(picture, folder / file, marked=False)
            images.write((food * 255).astype(np.uint8), folder / mask, marked=False)
            frames.append(
                RecordedFrame(file=file, time=time, doneness=level, food_mask=mask).skipped(bake.hidden(time))
            )
        if (empty := bake.scene.empty()) is not None:
            images.write(bake.camera.capture(empty), folder / EMPTY_OVEN, marked=False)
        Recording(
            version=Recording.NEWEST,
            origin="simulated",
            dish=dish.name,
            states={state: int(np.abs(doneness - level).argmin()) for state, level in dish.states.items()},
            empty_oven=None if empty is None else EMPTY_OVEN,
            frames=frames,
        ).write(folder)
        return folder

    def _write_numbered(self, job: tuple[int, Path]) -> Path:
        return self.write_one(job[1], job[0])

    def _dish(self, number: int) -> Dish:
        return self.dishes[number % len(self.dishes)]

    def _scene(self, rng: Generator, dish: Dish) -> Scene:
        foods = FOODS[dish.name]
        rises_in_a_tin = foods[0].vessel != "none"  # which no photo can be made to do
        photo, is_cut_out = self._photo(rng, foods[0].kind, PHOTO_SHARE / (1 + 2 * rises_in_a_tin))
        if photo and not is_cut_out:
            return PhotoScene(rng, foods[0], self.size, photo)
        other, on_white = self._photo(rng, "other", BACKDROP_SHARE)
        return TrayScene(rng, foods, View(rng, self.size), photo, other.backdrop() if other and not on_white else None)

    def _photo(self, rng: Generator, kind: str, chance: float) -> tuple[Photo | None, bool]:
        if not self.photos or rng.random() > chance:
            return None, False
        weights = np.array([_fit(entry, kind) for entry in self.photos])
        return self.photos[rng.choice(len(weights), p=weights / weights.sum())].load()


def _fit(entry: Entry, kind: str) -> float:
    """How readily a photo stands in for a kind of food. Raw photos are the rarest and the most like a cook's own."""
    state = {"raw": 3.0, "cooked": 1.0, "other": 0.25, "background": 0.0, None: 1.0}[entry.state]
    baked = {"bread", "pastry", "cake", "cookie"}
    if entry.kind == kind:
        return state * 5
    return state * (1.5 if {entry.kind, kind} <= baked else 0.4 if entry.kind == "other" else 0.05)
