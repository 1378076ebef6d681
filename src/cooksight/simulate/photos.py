"""Real food for the simulator: raw photos to brown, and cooked ones made raw again."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from cooksight import images
from cooksight.images import Array
from cooksight.oven import crust, textures
from cooksight.oven.textures import blur, ramp
from cooksight.simulate import browning
from cooksight.simulate.browning import Surface, mix
from cooksight.simulate.cookware import pick
from cooksight.simulate.foods import Food, heat_across


@dataclass(frozen=True)
class Photo:
    pixels: Array
    """float32 (height, width, 3), with white at 1."""
    mask: Array
    """float32, 1 on the food."""
    cooked: bool

    def tight(self) -> "Photo":
        """Cropped to the food, lying on its long side."""
        left, top, width, height = cv2.boundingRect((self.mask > 0.5).astype(np.uint8))
        maps = (each[top : top + height, left : left + width] for each in (self.pixels, self.mask))
        pixels, mask = (images.shrink(np.ascontiguousarray(np.rot90(m, int(height > width))), 192) for m in maps)
        return replace(self, pixels=pixels, mask=mask)

    def framed(self, rng: Generator, size: int) -> "Photo":
        """A square part of it that shows food."""
        height, width = self.mask.shape
        side = min(height, width) * rng.uniform(0.6, 1)
        rows, columns = (min(round(side * rng.uniform(1, 1.2)), limit) for limit in (height, width))
        row, column = np.argwhere(self.mask > 0.5).mean(axis=0) + rng.normal(0, side * 0.12, 2)
        top, left = (
            int(np.clip(row - rows / 2, 0, height - rows)),
            int(np.clip(column - columns / 2, 0, width - columns)),
        )
        pixels, mask = (
            images.resize(m[top : top + rows, left : left + columns], size, size) for m in (self.pixels, self.mask)
        )
        return replace(self, pixels=pixels, mask=mask)

    def backdrop(self) -> Array | None:
        """The largest square of it without food, if that is large enough to stand a tray on."""
        free = np.pad(blur(self.mask, 3) < 0.02, 1).astype(np.uint8)
        _, reach, _, (x, y) = cv2.minMaxLoc(cv2.distanceTransform(free, cv2.DIST_C, 3)[1:-1, 1:-1])
        half = int(reach) - 1
        return self.pixels[y - half : y + half, x - half : x + half] if half >= 28 else None

    def surface(self, rng: Generator, food: Food) -> Surface:
        return self._made_raw(rng, food) if self.cooked else self._to_brown(rng, food)

    def _mean(self, values: Array) -> float:
        return float(np.average(values, weights=self.mask + 1e-6))

    def _to_brown(self, rng: Generator, food: Food) -> Surface:
        """The photo is the raw food. Spots brighter than their neighbours stand proud, so they brown first."""
        shape, size = (len(self.mask), self.mask.shape[1]), len(self.mask)
        light = np.log(self.pixels.mean(axis=2) + 0.08)
        peaks = np.tanh(7 * (light - blur(light, size / 50)))
        inward = cv2.distanceTransform(np.pad(self.mask > 0.5, 1, "edge").astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
        edge = 1 - blur(inward.clip(0, size / 5) / max(min(inward.max(), size / 5), 1), 1)
        fine, coarse = rng.uniform(25, 60), rng.uniform(8, 24)
        exposure = 1 + 0.3 * peaks + heat_across(rng, food, edge) + 0.12 * textures.rough(rng, shape, (4, 4))
        exposure += food.mottle * 0.7 * textures.rough(rng, shape, (fine, fine))
        exposure += food.blisters * 0.8 * textures.blisters(rng, shape, (coarse, coarse))
        exposure -= food.cracks * rng.uniform(0.5, 1.8) * textures.cracks(rng, shape, (7, 7))
        cooked = self.pixels
        if food.cooked_colour is not None:
            red, green, _ = cv2.split(self.pixels)
            whitened = pick(rng, (food.cooked_colour,)) * (red / 0.85)[..., None]
            cooked = mix(cooked, whitened, 0.8 * ramp(red - green, 0.03, 0.15))
        # Sauce, greens and what is brown already have less colour to take on than pale dough has.
        paleness = ramp(blur(cooked[..., 2] / (cooked.max(axis=2) + 0.02), 1), 0.2, 0.65)
        exposure = exposure.clip(0.1) / self._mean(exposure) * (0.7 + 0.3 * paleness) * food.browns
        grey = self.pixels.mean(axis=2)
        exposure *= crust.shade(grey / (self._mean(grey) + 0.01))
        return Surface(self.pixels, cooked, exposure, browning.crust_table(rng))

    def _made_raw(self, rng: Generator, food: Food) -> Surface:
        """Read the depth of browning off each pixel and take it away. Cooking then brings the real crust back."""
        red, green, blue = np.moveaxis(blur(self.pixels, 0.5) + 0.02, 2, 0)
        # Crust grows redder and then darker. Shadow only darkens, so redness counts for more.
        lit = max(float(np.percentile(red[self.mask >= min(0.5, self.mask.max())], 95)), 0.6)
        redness = np.interp(-green / red, [-0.93, -0.885, -0.805, -0.667, -0.553, -0.45], [0, 0.15, 0.3, 0.5, 0.7, 0.8])
        darkness = np.interp(-red / lit, -crust.COLOURS[1:, 0] / 238, crust.DEPTHS[1:])
        depth = (0.7 * redness + 0.3 * darkness).astype(np.float32)
        average = float(np.clip(self._mean(depth), 0.2, 0.85))
        table = crust.TABLE
        unbrowned = self.pixels / browning.crust(table, depth)

        shading = np.clip(red / lit / browning.crust(table, depth * 0.6)[..., 0], 0.05, 1.1) ** rng.uniform(0.45, 0.8)
        shading = mix(shading, blur(shading, 1.2), rng.uniform(0, 0.7))
        plain = pick(rng, food.colours) * lit / 0.92 * shading[..., None] ** np.array([0.92, 1, 1.15], np.float32)
        if food.cooked_colour is None:  # dough is never darker than its crust
            plain *= max(1, self._mean(red) / self._mean(plain[..., 0]))
        # Herbs, tomato and flour were never crust, and keep their colour.
        topping = np.maximum(ramp(green / red, 0.97, 1.1), ramp(blue / green, 1, 1.2))
        if food.sauce:
            topping = np.maximum(topping, ramp(green / red, 0.6, 0.45))
        raw = mix(mix(plain, np.minimum(unbrowned, 1), rng.uniform(0.05, 0.3)), self.pixels, topping)
        return Surface(raw, unbrowned, depth / average, table, cooked_by=average)
