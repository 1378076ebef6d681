"""The lamp, lens and sensor between a scene and its frames."""

import numpy as np
from numpy.random import Generator

from cooksight.images import Array
from cooksight.oven.textures import blur, mottle, ramp
from cooksight.simulate.browning import mix


class Camera:
    def __init__(self, rng: Generator, first: Array, food: Array, gentle: bool) -> None:
        """Set up on the first picture. A `gentle` camera adds less, for photos that have been through one."""
        self._rng = rng
        size = len(first)
        strength = 0.5 if gentle else 1.0
        if rng.random() < 0.5:  # an oven's bulb, which no white balance has corrected
            warmth = rng.uniform(0.1, 1)
            lamp = [1, 1 - warmth * rng.uniform(0.08, 0.33), 1 - warmth * rng.uniform(0.35, 0.68)]
        else:
            lamp = np.exp(rng.normal(0.01, 0.045) * np.array([1, 0, -1]) + rng.normal(0, 0.008, 3)).tolist()
        falloff = np.exp(mottle(rng, (size, size), (1, 1)) * rng.triangular(0.02, 0.1, 0.5) * strength)
        self._light = (falloff[..., None] * np.array(lamp)).astype(np.float32)
        brightest = np.percentile((first * self._light).max(axis=2)[food >= min(0.5, food.max())], 90)
        self._light *= np.clip(rng.triangular(0.6, 0.98, 1.3) / max(brightest, 0.05), 0.6, 1.5)

        levels = np.linspace(0, 2, 512) ** (1 + rng.triangular(-0.2, 0, 0.7) * strength)
        shoulder = np.where(levels < 0.8, levels, 0.8 + 0.2 * np.tanh((levels - 0.8) / 0.2))
        flare = rng.uniform(0, 0.08) * (rng.random() < 0.4)
        self._tones = (255 * (flare * np.array(lamp) + (1 - flare) * shoulder[:, None])).astype(np.float32)

        rows = np.abs(np.linspace(0, 1, size) - rng.uniform(0.35, 0.65))[:, None] * np.ones(size)
        self._defocus = ramp(rows, 0.1, 0.4) * float(rng.random() < 0.35 * strength)
        self._softness, self._noise = rng.uniform(0.25, 0.7) * size / 200, rng.uniform(0.3, 3.5)

    def capture(self, picture: Array) -> Array:
        """A uint8 frame."""
        picture = blur(picture, self._softness)
        if self._defocus.any():
            picture = mix(picture, blur(picture, len(picture) / 90), self._defocus)
        levels = (picture * self._light * (255.5 * self._rng.normal(1, 0.008))).astype(np.intp).clip(0, 511)
        toned = self._tones.take(levels * 3 + np.arange(3))
        grain = self._rng.standard_normal(picture.shape[:2], np.float32) * self._noise
        return np.asarray((toned + grain[..., None] + 0.5).clip(0, 255), np.uint8)
