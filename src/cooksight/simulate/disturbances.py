"""What happens to an oven's view besides cooking."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from cooksight.images import Array
from cooksight.oven.textures import blur, mottle
from cooksight.simulate.browning import mix

SECONDS = {
    "door": (10, 60),
    "hand": (10, 30),
    "turn": (20, 40),
    "flip": (30, 60),
    "steam": (30, 150),
    "lamp": (1, 1),
    "daylight": (180, 600),
    "cycling": (120, 300),
}
"""How long each lasts. `lamp` and `daylight` change the light for good in that time, and `cycling` is a period."""
KINDS = tuple(SECONDS)
HANDS = ((0.9, 0.68, 0.55), (0.7, 0.48, 0.34), (0.38, 0.25, 0.18), (0.7, 0.15, 0.12), (0.2, 0.22, 0.28))  # and gloves


class Disturbance:
    def __init__(self, rng: Generator, kind: str, start: float) -> None:
        self.kind, self.start, self.seconds = kind, start, rng.uniform(*SECONDS[kind])
        self._seed, self._strength = int(rng.integers(2**32)), rng.uniform(0.3, 0.8)
        self._hand = np.array(HANDS[rng.integers(len(HANDS))], np.float32)
        self._opens, self._reaches = kind in ("door", "turn", "flip"), kind in ("hand", "turn", "flip")
        self._angle = rng.uniform(-0.25, 0.25) + math.pi * (kind == "turn") if kind in ("turn", "flip") else 0
        # A room is bluer than an oven's bulb. Lamps and daylight go either way.
        exposure = rng.uniform(-0.35, 0.35) if kind != "daylight" else rng.uniform(-0.25, 0.25)
        warmth = -rng.uniform(0.2, 0.7) if self._opens else rng.uniform(-0.25, 0.25)
        self._gains = np.exp(exposure + warmth * np.array([0.35, 0, -0.8])).astype(np.float32)
        self._slope = rng.uniform(-0.3, 0.3, 2) * (kind != "lamp")

    def hides(self, time: float) -> bool:
        if self.kind == "cycling":
            return self._phase(time) >= 0 and self._phase(time) % 1 < 0.35
        return 0 <= self._phase(time) < 1 and self.kind not in ("lamp", "daylight")

    def turn(self, time: float) -> float:
        return self._angle * (time >= self.start)

    def cover(self, picture: Array, time: float) -> Array:
        if not self.hides(time) or not (self._reaches or self.kind == "steam"):
            return picture
        rng, size = np.random.default_rng([self._seed, round(time)]), len(picture)
        if self.kind == "steam":
            density = self._strength * math.sin(math.pi * self._phase(time))
            return mix(picture, 0.85, (density * (1 + 0.3 * mottle(rng, (size, size), (2, 2)))).clip(0, 1))
        hand = np.zeros((size, size), np.float32)
        wrist, palm = rng.uniform([0.2, 1], [0.8, 1.1]) * size, rng.uniform(0.35, 0.7, 2) * size
        bearing = math.atan2(*(palm - wrist)[::-1])
        tips = [palm + 0.28 * size * np.array([math.cos(a), math.sin(a)]) for a in bearing + np.arange(-2, 3) * 0.3]
        for end, width in ((wrist, 0.26), *((tip, 0.06) for tip in tips)):
            cv2.line(hand, palm.astype(int).tolist(), end.astype(int).tolist(), (1,), round(width * size))
        return mix(picture, self._hand * (0.6 + 0.4 * blur(hand, size / 20)[..., None]), blur(hand, size / 100))

    def light(self, picture: Array, time: float) -> Array:
        if self.kind == "cycling":
            return picture * np.float32(0.04) if self.hides(time) else picture
        lasting = self.kind in ("lamp", "daylight")
        share = min(max(self._phase(time), 0), 1) if lasting else float(self._opens and self.hides(time))
        if not share:
            return picture
        across = np.linspace(-0.5, 0.5, len(picture))
        uneven = np.exp(share * (self._slope[0] * across + self._slope[1] * across[:, None])).astype(np.float32)
        return np.asarray(picture * self._gains**share * uneven[..., None])

    def _phase(self, time: float) -> float:
        return (time - self.start) / self.seconds
