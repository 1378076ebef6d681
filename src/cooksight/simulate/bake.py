"""One simulated cook as it happens: the truth and the camera's picture at any time."""

import math
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from cooksight.images import Array
from cooksight.oven.dishes import Dish
from cooksight.simulate import disturbances, heat
from cooksight.simulate.camera import Camera
from cooksight.simulate.disturbances import Disturbance
from cooksight.simulate.scenes import Scene

SET = 0.26
"""Food is flipped only once it holds its shape."""


class Bake:
    def __init__(self, dish: Dish, scene: Scene, oven: heat.Oven, camera: Camera) -> None:
        self.dish, self.scene, self.camera, self._oven = dish, scene, camera, oven
        self._times, self._course = heat.timeline(dish, oven)
        self.disturbances: list[Disturbance] = []
        self._flip, self._lag = math.inf, 0.0
        self._render = lru_cache(maxsize=1)(scene.render)

    @property
    def seconds(self) -> float:
        """Until it is burnt."""
        return float(self._times[-1]) + self._lag

    def disturb(self, rng: Generator, loose: bool) -> None:
        """Add two to four disturbances before the standard state. Only `loose` food can be flipped."""
        set_by, standard = np.interp([SET, self.dish.states["standard"]], self._course, self._times)
        kinds = [kind for kind in disturbances.KINDS if loose or kind != "flip"]
        for kind in rng.choice(kinds, rng.integers(2, 5), replace=False).tolist():
            start = rng.uniform(set_by if kind == "flip" else 0.05 * standard, 0.95 * standard)
            self.disturbances.append(Disturbance(rng, kind, start))
            if kind == "flip":  # the side that comes up is paler: it is where the top was a while ago
                underside = max(self.doneness(start) * rng.uniform(0.5, 0.9), 0.8 * SET)
                self._flip, self._lag = start, start - float(np.interp(underside, self._course, self._times))

    def doneness(self, time: float) -> float:
        """Of the side that faces up."""
        return round(float(np.interp(self._age(time), self._times, self._course)), 4)

    def final_doneness(self, cut: float, cooling: float, wait: float) -> float:
        return heat.carried_over(self.dish, self._oven, self._age(cut), cooling, wait)

    def hidden(self, time: float) -> bool:
        return any(each.hides(time) for each in self.disturbances)

    def film(self, time: float, doneness: float) -> tuple[Array, Array]:
        """The uint8 frame, and where its food is."""
        picture, food = self._render(doneness, sum(each.turn(time) for each in self.disturbances))
        for each in self.disturbances:
            picture = each.cover(picture, time)
        for each in self.disturbances:
            picture = each.light(picture, time)
        return self.camera.capture(picture), food

    def _age(self, time: float) -> float:
        return time - self._lag * (time >= self._flip)
