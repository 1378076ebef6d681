"""Pieces of food laid out on a view's canvas, drawn from a `Food` or cut from a real photo."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from cooksight.images import Array
from cooksight.oven import textures
from cooksight.oven.textures import blur, ramp
from cooksight.simulate import shapes
from cooksight.simulate.browning import Surface, crust_table, mix
from cooksight.simulate.cookware import pick
from cooksight.simulate.foods import Food, heat_across
from cooksight.simulate.view import View

SAUCE = ((195, 60, 35), (175, 50, 30))


@dataclass(frozen=True)
class Layout:
    """Which piece lies at each point of the canvas, and where in that piece the point is."""

    radius: float
    reach: float
    number: Array
    """Of the nearest or uppermost piece, from 1."""
    u: Array
    v: Array
    edge: Array
    """0 in the middle of that piece, 1 on its outline."""


@dataclass(frozen=True)
class Pieces:
    cover: Array
    surface: Surface
    heights: tuple[Array, Array]
    """Raw and cooked."""


def lay_out(rng: Generator, view: View, foods: tuple[Food, ...], outline: shapes.Field | None = None) -> Layout:
    first = foods[0]
    radius = math.exp(rng.uniform(*np.log(first.radius)))
    reach = max(radius * 1.1, rng.uniform(0.35, 1.0))
    number = np.zeros(view.shape, np.int32)
    u, v, edge = (np.full(view.shape, 9, np.float32) for _ in range(3))
    wobble = first.lumps[0] * 0.5 * radius * math.sqrt(first.width) * (first.vessel == "none")
    x, y = view.x + wobble * view.noise(rng, radius), view.y + wobble * view.noise(rng, radius)
    for count, (at_x, at_y, angle) in enumerate(_places(rng, first, radius, reach), 1):
        food = foods[count % len(foods)]
        length = radius * food.radius[0] / first.radius[0] * rng.uniform(0.93, 1.05)
        rows = np.abs(view.y[:, 0] - at_y) < length * 1.7
        dx, dy = (x[rows] - at_x) / length, (y[rows] - at_y) / length
        along = dx * math.cos(angle) + dy * math.sin(angle)
        across = (dy * math.cos(angle) - dx * math.sin(angle)) / food.width
        distance = (outline or food.outline)(along, across)
        on_top = distance < np.maximum(edge[rows], 1 if food.heaped else 0)
        for canvas, values in ((number, count), (u, along), (v, across), (edge, distance)):
            canvas[rows] = np.where(on_top, values, canvas[rows])
    return Layout(radius, reach, number, u, v, edge)


def draw(rng: Generator, view: View, foods: tuple[Food, ...], layout: Layout) -> Pieces:
    food, radius = foods[0], layout.radius
    girth = radius * math.sqrt(food.width)
    cells = view.cells

    pattern = food.pattern(layout.u, layout.v) * (rng.uniform(0.5, 1.2) if rng.random() < 0.8 else 0)
    lumps, grain = view.noise(rng, girth * 0.6), view.noise(rng, max(0.018, girth * rng.uniform(0.06, 0.16)))
    cracks = textures.cracks(rng, view.shape, cells(girth * 0.7)) * food.cracks * rng.uniform(0, 1.6)
    blisters = textures.blisters(rng, view.shape, cells(girth * rng.uniform(0.12, 0.35))) * food.blisters
    lumpiness, graininess = rng.uniform(0.4, 1.6), rng.uniform(0.5, 1.8)
    heights = []
    for stage in (0, 1):
        body = dome(layout.edge, food.flatness[stage]) * food.height * food.width * radius
        body *= food.rise ** (stage * rng.uniform(0.6, 1.2))
        relief = lumps * food.lumps[stage] * lumpiness * 0.7 + grain * food.grain[stage] * graininess * 0.011
        relief += pattern * (0.03 + 0.02 * stage) + stage * (0.02 * blisters - 0.05 * cracks)
        heights.append(body + relief * girth * ramp(layout.edge, 1, 0.85))

    tones = np.stack([pick(rng, each.colours) for each in foods])
    shades = rng.normal(1, 0.02, layout.number.max() + 1).astype(np.float32)[layout.number]
    raw = tones[layout.number % len(foods)] * (shades + 0.012 * grain * graininess + 0.012 * lumps)[..., None]
    cooked = raw if food.cooked_colour is None else raw / tones[0] * pick(rng, (food.cooked_colour,))
    if food.kind == "bread" and rng.random() < 0.3:
        raw = mix(raw, 0.93, ramp(lumps + grain, 0, 2) * 0.7)  # flour

    peaks = (heights[1] - blur(heights[1], girth * view.size * 0.12)) / (girth * 0.05)
    exposure = 1 + 0.28 * np.tanh(peaks) + heat_across(rng, food, layout.edge)
    exposure += 0.42 * pattern + 0.9 * blisters - 1.1 * cracks
    exposure += food.mottle * (0.6 * lumps + 0.7 * grain) + 0.08 * view.noise(rng, 0.7) + 3 * (shades - 1)

    filling = food.filling(layout.u, layout.v)
    filler = pick(rng, food.filling_colours) * (1 + 0.03 * grain[..., None])
    raw, cooked = mix(raw, filler, filling), mix(cooked, filler, filling)
    exposure *= 1 + (food.filling_browns - 1) * filling
    if food.sauce:  # shreds of cheese run together over it
        sauce, bare = pick(rng, SAUCE), view.noise(rng, girth * 0.3) + rng.uniform(-1, 0.6)
        raw = mix(raw, sauce, filling * ramp(bare + 1.2 * grain, 0.4, 0.9))
        cooked = mix(cooked, sauce, filling * ramp(bare, 0.1, 1.6))
    for _ in range(rng.choice([0, 1, 1, 1, 2]) if food.bits else 0):
        bits = _scatter(rng, view, food.bit_size * radius * rng.uniform(0.6, 1.3)) * (filling if food.sauce else 1)
        colour = pick(rng, food.bits) * (1 + 0.06 * grain[..., None])
        raw, cooked = mix(raw, colour, bits), mix(cooked, colour, bits)
        exposure = mix(exposure, 0.7, bits)
        heights = [height + bits * food.bit_size * radius * 0.2 for height in heights]

    cover = blur((layout.edge < 1).astype(np.float32), 0.6)
    exposure = exposure.clip(0.1) / np.average(exposure, weights=cover + 1e-6) * food.browns
    surface = Surface(raw, cooked, exposure.astype(np.float32), crust_table(rng))
    return Pieces(cover, surface, (heights[0], heights[1]))


def paste(surface: Surface, mask: Array, food: Food, view: View, layout: Layout) -> Pieces:
    """A real cut-out in the place of every piece."""
    height, width = mask.shape
    columns, rows = (layout.u + 1) * (width / 2), (1 - layout.v) * (height / 2)
    soften = max(0.3, 0.2 * width / (layout.radius * view.size))

    def placed(values: Array) -> Array:
        return cv2.remap(blur(values, soften), columns, rows, cv2.INTER_LINEAR)

    cover = ramp(placed(mask), 0.5, 0.9)
    inward = cv2.distanceTransform((cover > 0.5).astype(np.uint8), cv2.DIST_L2, 3)
    body = dome(1 - blur(inward, 1.5) / max(inward.max(), 1), 3) * min(food.height, 0.5) * food.width * layout.radius
    surface = replace(
        surface, raw=placed(surface.raw), cooked=placed(surface.cooked), exposure=placed(surface.exposure)
    )
    return Pieces(cover, surface, (body, body * min(food.rise, 1.5)))


def dome(edge: Array, flatness: float) -> Array:
    return np.asarray(np.sqrt(1 - edge.clip(0, 1) ** flatness))


def _places(rng: Generator, food: Food, radius: float, reach: float) -> list[tuple[float, float, float]]:
    """The middle and angle of each piece: in a heap, or in rows with room to spread."""
    if food.heaped:
        span = min(reach - radius * 0.7, 0.7)
        count = int(np.clip(rng.uniform(0.3, 1.2) * (span / radius) ** 2 / food.width, 4, 70))
        return [(rng.uniform(-span, span), rng.uniform(-span, span), rng.uniform(0, math.tau)) for _ in range(count)]
    room = 2 * radius * max(food.spread, 1.15 if food.vessel != "none" else 1) * (1 + rng.random() ** 2)
    steps = np.array([room, room * (0.15 + 0.85 * food.width)])
    counts = np.clip(np.rint(2 * reach / steps - 0.2), 1, 6).astype(int)
    grid = (np.indices(counts).reshape(2, -1).T - (counts - 1) / 2 + rng.normal(0, 0.04, (counts.prod(), 2))) * steps
    turn = rng.uniform(0, math.tau)
    grid = grid @ np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
    if radius > 0.17:  # a close-up looks at one piece, not at a gap
        grid -= grid[np.hypot(*grid.T).argmin()] * rng.uniform(0.5, 1)
    grid += rng.normal(0, 0.05, 2)
    loose = 0.15 if food.width < 0.8 else 3
    return [(x, y, turn + rng.normal(0, loose)) for x, y in grid.tolist()]


def _scatter(rng: Generator, view: View, size: float) -> Array:
    """Chips, berries, slices or herbs: 1 where one lies."""
    down, across = view.cells(size)
    canvas = np.zeros(view.shape, np.uint8)
    axes = np.array([view.shape[1] / across, view.shape[0] / down])
    for _ in range(int(min(500, down * across * rng.uniform(0.012, 0.05)))):
        middle = rng.random(2) * view.shape[::-1]
        cv2.ellipse(canvas, (middle.tolist(), (2 * axes * rng.uniform(0.65, 1.1, 2)).tolist(), 0), 255, -1)
    return ramp(
        blur(canvas / np.float32(255), 0.7 + size * view.size * 0.15) + 0.12 * view.noise(rng, size), 0.35, 0.65
    )
