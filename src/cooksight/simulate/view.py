"""Where the camera stands, and how it sees a landscape of heights.

Scenes are painted on a canvas that lies on the tray: its columns are the picture's columns and its rows run
from far to near. Lengths are shares of the view's width.
"""

import math

import cv2
import numpy as np
from numpy.random import Generator

from cooksight.images import Array
from cooksight.oven import textures
from cooksight.oven.textures import Cells, blur, ramp


class View:
    def __init__(self, rng: Generator, size: int) -> None:
        self.size = size
        self.elevation = math.radians(rng.uniform(65, 90) if rng.random() < 0.35 else rng.uniform(16, 65))
        self._sin, self._cos = math.sin(self.elevation), math.cos(self.elevation)
        distance = rng.uniform(1.6, 3.5)
        self._horizon = 0.5 + 0.1 * self._cos
        near, far = (v * distance / max(distance * self._sin - v * self._cos, 0.1) for v in (-0.6, 0.62))
        self.near, self.far = near - 0.15 * self._cos, min(far, rng.uniform(0.8, 1.5))
        self.shape = (round(size * min(self.far - self.near, 1.6)), size)
        depth = np.linspace(self.far, self.near, self.shape[0], dtype=np.float32)[:, None]
        self._scale = distance / (distance + depth * self._cos)
        self.x = np.linspace(-0.5, 0.5, size, dtype=np.float32) / self._scale
        self.y = np.broadcast_to(depth, self.shape)

        bearing, height = rng.uniform(0, math.tau), rng.uniform(0.45, 1.4)
        self._light = np.array([math.cos(bearing), math.sin(bearing), math.tan(height)]) * math.cos(height)
        self._ambient, self._shininess = rng.uniform(0.3, 0.75), rng.uniform(15, 70)
        self._glow = rng.uniform(0, 0.35)

    def cells(self, feature: float) -> Cells:
        """How many features of that size fit on the canvas."""
        return (self.far - self.near) / feature, 1 / feature

    def noise(self, rng: Generator, feature: float) -> Array:
        return textures.rough(rng, self.shape, self.cells(feature))

    def shade(self, colour: Array, height: Array, gloss: Array) -> Array:
        """Light the canvas: one lamp, soft shadows, dark hollows and highlights."""
        row = (self.far - self.near) / self.shape[0]
        across = cv2.Sobel(height, cv2.CV_32F, 1, 0) * (self._scale * (-self.size / 8))
        away = cv2.Sobel(height, cv2.CV_32F, 0, 1) / (8 * row)
        length = np.sqrt(across * across + away * away + 1)

        def facing(direction: Array) -> Array:
            x, y, z = (direction / np.linalg.norm(direction)).tolist()
            return np.asarray(np.maximum((across * x + away * y + z) / length, 0))

        soft, reach = blur(height, self.size / 60), 0.05
        shift = np.array([[1, 0, -self._light[0] * reach * self.size], [0, 1, self._light[1] * reach / row]])
        blocker = cv2.warpAffine(soft, shift, self.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        lit = 1 - ramp(blocker - height - reach * float(self._light[2]), -0.01, 0.04)
        hollow = 1 - 0.55 * ramp(soft - height, 0, 0.035)
        light = np.sqrt(self._ambient**2 + (1 - self._ambient**2) * facing(self._light) * lit) * hollow
        halfway = self._light + np.array([0, -self._cos, self._sin])
        shine = gloss * lit * np.exp((facing(halfway) - 1) * self._shininess) * 0.45
        # Light that reaches a shadow has bounced off the food first, so shadows are richer in colour.
        bounce = self._glow * (1 - light)
        return np.asarray(colour * (colour * (bounce * light)[..., None] + ((1 - bounce) * light)[..., None])
                          + shine[..., None], np.float32)  # fmt: skip

    def turned(self, canvas: Array, angle: float, about: float) -> Array:
        """The canvas turned about the middle of the view at that depth."""
        x = self.x * math.cos(angle) - (self.y - about) * math.sin(angle)
        y = self.x * math.sin(angle) + (self.y - about) * math.cos(angle) + about
        rows = (self.far - y) / (self.far - self.near) * (self.shape[0] - 1)
        columns = (x * np.interp(rows, np.arange(self.shape[0]), self._scale[:, 0]) + 0.5) * (self.size - 1)
        where = (columns.astype(np.float32), rows.astype(np.float32))
        return cv2.remap(canvas, *where, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)

    def project(self, height: Array, *canvases: Array) -> list[Array]:
        """Each canvas as the camera sees it, followed by a map that is 1 where the camera sees past the far edge."""
        rows = self.shape[0]
        up = (self.y * self._sin + height * self._cos) * self._scale
        skyline = np.maximum.accumulate(up[::-1], axis=0).T.astype(np.float64)  # near things hide far ones
        skyline[:, 0] = -4
        wanted = self._horizon - (np.arange(self.size) + 0.5) / self.size
        apart = np.arange(self.size)[:, None] * 10.0  # so that one interpolation serves every column
        found = np.interp(
            (np.minimum(wanted[::-1], skyline[:, -1:]) + apart).ravel(),
            (skyline + apart + np.arange(rows) * 1e-7).ravel(),
            np.tile(np.arange(rows - 1.0, -1, -1), self.size),
        )
        source_rows = np.ascontiguousarray(found.reshape(self.size, -1).T[::-1], np.float32)
        columns = np.tile(np.arange(self.size, dtype=np.float32), (self.size, 1))
        seen = [
            cv2.remap(canvas, columns, source_rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE) for canvas in canvases
        ]
        return [*seen, (wanted[:, None] > skyline[:, -1]).astype(np.float32)]
