"""Apply the generator's coarse fields to the full-size photo.

The generator paints no pixels. It says where the food swells, how deeply each spot browns and how much of each
crust texture shows there, so a look is as sharp as its photo and the tray is left alone.
`training/nets/change.py` is the differentiable twin of this file, and every export compares the two.
"""

from functools import cache, lru_cache

import cv2
import numpy as np

from cooksight.images import Array
from cooksight.oven import crust, textures
from cooksight.oven.outline import COARSE_ENOUGH

# The channels of the fields.
FLOW = slice(0, 2)  # where each pixel comes from, as shares of the width and height
TINT = slice(2, 5)  # a change of colour that is not browning, such as meat that whitens
ROUGHNESS = 5  # the photo's fine relief, strengthened as a crust forms or flattened as cheese melts
DEPTH = 6  # of browning
DETAIL = slice(7, 12)  # more depth for: fine relief, broad relief, grain, blisters, cracks
SHEEN = 12  # of the lamp on the crust, which browning does not dim
CHANNELS = 13

RELIEF_SCALES = (1 / 90, 1 / 24)  # of the photo's size
RELIEF_GAINS = (7.0, 3.5)
TEXTURE_SIZE = 768


def strengths(doneness: Array) -> Array:
    """(looks, CHANNELS): what turns the network's outputs into fields. At doneness 0 nothing changes."""
    setting = np.minimum(doneness / 0.25, 1)[:, None]
    browning = doneness[:, None]
    parts = (setting * [0.03, 0.03], setting * [0.15, 0.15, 0.15, 0.05], browning * [0.5, *[0.15] * 6])
    return np.concatenate(parts, axis=1, dtype=np.float32)


def draw_textures(rng: np.random.Generator, size: int) -> Array:
    """(3, size, size): grain, blisters and cracks, each of mean 0."""
    shape = (size, size)
    grain = 0.7 * textures.rough(rng, shape, (48, 48)) + 0.3 * textures.rough(rng, shape, (12, 12))
    # Each rides on the grain, so that no outline is smoother than a real one.
    blisters = textures.ramp(textures.rough(rng, shape, (19, 19)) + 0.25 * grain, 0.35, 1.6)
    layers = np.stack([grain, 3 * blisters, -3 * textures.cracks(rng, shape, (8, 8))])
    return np.asarray(layers - layers.mean(axis=(1, 2), keepdims=True), np.float32)


class Canvas:
    """What all looks of one photo share."""

    def __init__(self, photo: Array, food: Array) -> None:
        """`photo` is uint8 (height, width, 3); `food` is float32 (height, width), from 0 to 1."""
        self._photo, self._food = photo, food
        self._size = (photo.shape[1], photo.shape[0])
        # The painter learnt to make up for linear sampling, but only of detail as coarse as its own pictures'.
        self._sampling = cv2.INTER_LINEAR if max(self._size) <= COARSE_ENOUGH else cv2.INTER_CUBIC
        self._planes = [*cv2.split(photo), cv2.convertScaleAbs(food, alpha=255)]
        light = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)
        mean, spread = (float(value[0, 0]) for value in cv2.meanStdDev(light, mask=(food > 0.5).view(np.uint8)))
        # The brightest of the food is where it faces the lamp.
        highlights = textures.ramp(_LEVELS, mean + 0.4 * spread, mean + 2 * spread + 12) ** 2
        self._highlights = cv2.LUT(light, highlights) * food
        self._browns = cv2.LUT(light, crust.shade(_LEVELS / (mean + 1))) * food
        self._details = [*_reliefs(light), *textures_for(*self._size)]

    def look(self, fields: Array) -> Array:
        """The uint8 look for (CHANNELS, rows, columns) fields."""
        food = self._food
        depth = self._full(fields[DEPTH])
        for amount, detail in zip(fields[DETAIL], self._details, strict=True):
            cv2.accumulateProduct(self._full(amount), detail, depth)
        rows = cv2.multiply(depth, self._browns, scale=crust.STEPS, dtype=cv2.CV_8U)
        roughness = self._full(fields[ROUGHNESS]) * self._details[0]
        sheen = self._full(fields[SHEEN]) * self._highlights
        cooked = []
        for plane, tint, table in zip(self._planes, fields[TINT], _TABLES, strict=False):
            gain = ((self._full(tint) + roughness) * food + 1) * cv2.LUT(rows, table) + sheen
            cooked.append(cv2.multiply(plane, gain, dtype=cv2.CV_8U))

        across, down = (self._full(flow * side) for flow, side in zip(fields[FLOW], self._size, strict=True))
        across += np.arange(self._size[0], dtype=np.float32)
        down += np.arange(self._size[1], dtype=np.float32)[:, None]
        layers = cv2.merge([*cooked, self._planes[3]])
        moved = cv2.remap(layers, across, down, self._sampling, None, cv2.BORDER_REPLICATE)
        # Only where the food was, or now is, does the picture change.
        changed = cv2.merge([cv2.convertScaleAbs(cv2.max(cv2.extractChannel(moved, 3), self._planes[3]), alpha=3)] * 3)
        # In whole numbers, which is quicker than blendLinear.
        new = cv2.multiply(cv2.cvtColor(moved, cv2.COLOR_RGBA2RGB), changed, scale=1 / 255)
        return cv2.add(new, cv2.multiply(self._photo, cv2.bitwise_not(changed), scale=1 / 255))

    def _full(self, field: Array) -> Array:
        return cv2.resize(field, self._size, interpolation=cv2.INTER_LINEAR)


def _reliefs(grey: Array) -> list[Array]:
    """How much brighter each pixel is than its surroundings, from -1 to 1. What stands proud catches the light."""
    light = cv2.LUT(grey, _LOGS)
    size = float(np.sqrt(light.size))
    reliefs = []
    for scale, gain in zip(RELIEF_SCALES, RELIEF_GAINS, strict=True):
        window = (relief_window(size, scale),) * 2
        reliefs.append(np.clip((light - cv2.blur(light, window, borderType=cv2.BORDER_REPLICATE)) * gain, -1, 1))
    return reliefs


def relief_window(size: float, scale: float) -> int:
    return 2 * max(1, round(size * scale * 1.5)) + 1


@cache
def _master_textures() -> Array:
    return draw_textures(np.random.default_rng(0), TEXTURE_SIZE)


@lru_cache(maxsize=2)
def textures_for(width: int, height: int) -> list[Array]:
    side = max(width, height)
    return [
        cv2.resize(each, (side, side), interpolation=cv2.INTER_AREA)[:height, :width].copy()
        for each in _master_textures()
    ]


_TABLES = np.ascontiguousarray(crust.TABLE.T)
_LEVELS = np.arange(256, dtype=np.float32)
_LOGS = np.log(_LEVELS / 255 + 0.08)
