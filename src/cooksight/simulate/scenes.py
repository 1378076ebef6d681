"""A scene shows one lot of food at any doneness: on a simulated tray, or where a real photo found it."""

from dataclasses import replace
from typing import Protocol

import cv2
import numpy as np
from numpy.random import Generator

from cooksight.images import Array
from cooksight.oven.textures import blur, ramp
from cooksight.simulate import cookware, pieces, shapes
from cooksight.simulate.browning import mix, setting_at
from cooksight.simulate.foods import Food
from cooksight.simulate.photos import Photo
from cooksight.simulate.swelling import Swelling
from cooksight.simulate.view import View


class Scene(Protocol):
    def render(self, doneness: float, turn: float = 0) -> tuple[Array, Array]:
        """The float32 picture under white light, and where the food is. The tray may be turned, in radians."""

    def empty(self) -> Array | None:
        """The picture without its food, if the scene can show that."""


class TrayScene:
    def __init__(
        self, rng: Generator, foods: tuple[Food, ...], view: View, cut_out: Photo | None, backdrop: Array | None
    ) -> None:
        food, self._view = foods[0], view
        if cut_out is None:
            layout = pieces.lay_out(rng, view, foods)
            self._pieces = pieces.draw(rng, view, foods, layout)
        else:
            cut_out = cut_out.tight()
            height, width = cut_out.mask.shape
            radius = (max(food.radius[0], 0.12), max(food.radius[1], 0.35))
            food = replace(food, width=height / width, radius=radius, heaped=False, vessel="none")
            layout = pieces.lay_out(rng, view, (food,), lambda u, v: np.maximum(np.abs(u), np.abs(v)))
            self._pieces = pieces.paste(cut_out.surface(rng, food), cut_out.mask, food, view, layout)
        self._ware = cookware.set_out(rng, view, layout.reach, backdrop)
        self._base = 0.012
        if food.vessel != "none":
            self._base = layout.radius * (rng.uniform(0.5, 0.9) if food.vessel == "cup" else rng.uniform(0.12, 0.5))
            bearing = np.arctan2(layout.v, layout.u)
            distance = shapes.oval(layout.u, layout.v)
            rim = self._base + layout.radius * (food.height + rng.uniform(-0.08, 0.22))  # batter mostly lies below it
            cookware.add_vessels(rng, self._ware, distance, bearing, food.vessel == "cup", rim)
        self._wall = cookware.back_wall(rng, view.size)
        self._swelling = Swelling(layout.number * (self._pieces.cover > 0.5))
        self._spread = food.spread ** rng.uniform(0.6, 1.3)
        self._gloss = np.array(food.gloss) * rng.uniform(0.4, 1.5)
        self._set_by = rng.uniform(0.2, 0.3)

    def render(self, doneness: float, turn: float = 0) -> tuple[Array, Array]:
        setting = setting_at(doneness, self._set_by)
        height = mix(*self._pieces.heights, setting)
        scale = (1 + (self._spread - 1) * setting) * (1 - 0.04 * max(0.0, doneness - 0.4))
        colour, height, cover = self._swelling.apply(
            scale, self._pieces.surface.colour(doneness), height, self._pieces.cover
        )
        gloss = np.interp(setting, [0, 1], self._gloss) * (1 - 0.7 * doneness**2)
        return self._picture(colour, height + self._base, cover, float(gloss), turn)

    def empty(self) -> Array:
        nothing = np.zeros(self._view.shape, np.float32)
        return self._picture(self._ware.colour, nothing, nothing, 0)[0]

    def _picture(
        self, colour: Array, height: Array, cover: Array, gloss: float, turn: float = 0
    ) -> tuple[Array, Array]:
        ware, view = self._ware, self._view
        layers = [mix(ware.colour, colour, cover), mix(ware.height, height, cover), mix(ware.gloss, gloss, cover)]
        if turn:
            middle = float(np.average(view.y, weights=self._pieces.cover + 1e-6))
            *layers, cover = (view.turned(layer, turn, middle) for layer in (*layers, cover))
        picture, food, beyond = view.project(layers[1], view.shade(*layers), cover)
        return mix(picture, self._wall, beyond), food * (1 - beyond)


class PhotoScene:
    def __init__(self, rng: Generator, food: Food, size: int, photo: Photo) -> None:
        photo = photo.framed(rng, size)
        self._mask, self._surface = photo.mask, photo.surface(rng, food)
        solid = (photo.mask > 0.5).astype(np.uint8)
        self._swelling = Swelling(cv2.connectedComponents(solid)[1])
        # Food that shrinks uncovers what the photo never saw, so carry its surroundings inward.
        around = 1 - ramp(blur(photo.mask, 1.5), 0.02, 0.3)
        guess = blur(photo.pixels * around[..., None], size / 30) / (blur(around, size / 30)[..., None] + 1e-4)
        self._behind = mix(photo.pixels, guess, ramp(photo.mask, 0.5, 1))
        self._spread = food.spread ** rng.uniform(0.3, 0.9)
        self._lift = max(0.0, self._spread - 1) * float(np.sqrt(solid.sum())) * rng.uniform(0, 0.25) * (food.rise > 1)

    def render(self, doneness: float, turn: float = 0) -> tuple[Array, Array]:
        """A photo has no other side, so a half turn mirrors it."""
        setting = setting_at(doneness)
        colour, cover = self._swelling.apply(
            1 + (self._spread - 1) * setting, self._surface.colour(doneness), self._mask, lift=self._lift * setting
        )
        across = slice(None, None, -1 if np.cos(turn) < 0 else 1)
        return mix(self._behind, colour, cover)[:, across], cover[:, across]

    def empty(self) -> None:
        return None
