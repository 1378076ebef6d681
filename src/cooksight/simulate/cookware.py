"""What the food stands on and in: racks, trays, paper, foil, plates, boards, cups and tins."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from cooksight.images import Array
from cooksight.oven.textures import Shape, blur, mottle, ramp
from cooksight.simulate.browning import mix
from cooksight.simulate.swelling import nearest
from cooksight.simulate.view import View

METALS = ((28, 27, 28), (50, 48, 48), (75, 72, 70), (125, 122, 120), (180, 178, 175), (70, 52, 38), (150, 122, 78))
PAPERS = ((236, 232, 224), (225, 215, 198), (205, 175, 135), (182, 142, 98), (222, 205, 190), (200, 192, 180))
WOODS = ((200, 160, 110), (160, 110, 65), (105, 68, 42), (222, 195, 150))
GLAZES = ((240, 240, 236), (228, 224, 212), (200, 205, 210), (35, 35, 38), (70, 105, 150), (170, 45, 38))


def pick(rng: Generator, colours: tuple[tuple[int, int, int], ...]) -> Array:
    """One of the colours, varied a little, with white at 1."""
    colour = np.array(colours[rng.integers(len(colours))]) / 255
    return np.asarray(
        (colour * (1 + rng.normal(0, 0.02) * np.array([0.5, 0, -1.5])) * rng.uniform(0.92, 1.03)).clip(0, 1), np.float32
    )


@dataclass
class Cookware:
    """Maps over a view's canvas."""

    colour: Array
    height: Array
    gloss: Array

    def lay(self, where: Array, colour: Array, height: Array | float, gloss: float) -> None:
        self.colour = mix(self.colour, colour, where)
        self.height = mix(self.height, height, where)
        self.gloss = mix(self.gloss, gloss, where)


def set_out(rng: Generator, view: View, reach: float, backdrop: Array | None) -> Cookware:
    """A floor, or a `backdrop` from a photo, and on it something that holds food to `reach` from the middle."""
    angle = rng.normal(0, 0.1) if rng.random() < 0.6 else rng.uniform(0, math.pi)
    x = view.x * math.cos(angle) + view.y * math.sin(angle)
    y = view.y * math.cos(angle) - view.x * math.sin(angle)
    ware = _floor(rng, view, x)
    if backdrop is not None:
        columns, rows = ((along * rng.uniform(0.6, 1.2) + 0.5) * len(backdrop) for along in (x, y))
        ware = Cookware(cv2.remap(backdrop, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT), 0 * x, 0 * x)
        if rng.random() < 0.6:
            return ware
    stains = view.noise(rng, rng.uniform(0.08, 0.4))[..., None]
    square = np.maximum(np.abs(x) / rng.uniform(1, 1.3), np.abs(y)) - reach
    holder = rng.choice(["tray", "paper", "foil", "plate", "none"], p=[0.27, 0.38, 0.08, 0.17, 0.1])
    if holder == "plate":
        edge = np.hypot(x, y) - reach * 1.1
        ware.lay(ramp(edge, 0.1, 0.09), pick(rng, GLAZES), 0.03 * ramp(edge, -0.05, 0.09), 0.6)
    elif holder != "none":
        metal = pick(rng, METALS) * (1 + stains * np.array([0.7, 1, 1.3], np.float32) * rng.uniform(0.02, 0.14))
        ware.lay(ramp(square, 0.11, 0.1), metal, rng.uniform(0.01, 0.07) * ramp(square, 0.03, 0.08), rng.random())
    if holder in ("paper", "foil"):
        creases = np.abs(view.noise(rng, rng.uniform(0.1, 0.5))) * rng.uniform(0.002, 0.022)
        sheet = ramp(square + 0.01 * stains[..., 0], 0.03, 0.02)
        if holder == "paper":
            crumpled = _facets(rng, view.shape, rng.uniform(3, 16), 1) * rng.uniform(0, 0.05)
            marks = crumpled + rng.uniform(0, 0.04) * view.noise(rng, rng.uniform(0.015, 0.06))
            colour = pick(rng, PAPERS) * (1 + rng.uniform(0.01, 0.07) * stains + marks[..., None])
            ware.lay(sheet, colour, creases, 0.08)
        else:
            ware.lay(sheet, foil(rng, view.shape), creases + 0.003 * np.abs(view.noise(rng, 0.05)), 0.8)
    specks = ramp(view.noise(rng, 0.03), 1.5, 2.2) * ramp(stains[..., 0], 0, 1) * rng.uniform(0, 0.8)
    ware.colour = mix(ware.colour, pick(rng, PAPERS + METALS), specks)  # flour, crumbs and old grease
    return ware


def add_vessels(rng: Generator, ware: Cookware, distance: Array, bearing: Array, cup: bool, rim: float) -> None:
    """Put a cup or tin round every piece. `distance` is in radii from the nearest piece's middle."""
    if cup and rng.random() < 0.4:  # the wells of one muffin tin
        ware.lay(np.ones_like(distance), pick(rng, METALS), rim * (0.8 + 0.2 * ramp(distance, 1, 1.1)), 0.5)
        return
    pleats = np.cos(bearing * rng.integers(22, 44)) * (rng.random() < (0.9 if cup else 0.4))
    colour = pick(rng, PAPERS + METALS[3:] + GLAZES[3:] if cup else METALS + GLAZES)
    if cup and rng.random() < 0.5:  # thin paper lets the light through, and the batter's colour
        colour = pick(rng, (PAPERS[0], (245, 225, 175))) * rng.uniform(1, 1.6)
    colour = colour * (1 + 0.08 * pleats[..., None])
    if rng.random() < (0.1 if cup else 0.4):
        colour = foil(rng, (len(distance), distance.shape[1]))
    outside = distance + 0.015 * pleats
    wall = rim * ramp(outside, 1.2, 1.12) * (0.75 + 0.25 * ramp(outside, 0.98, 1.1))
    ware.lay(ramp(outside, 1.21, 1.19), colour, wall, rng.uniform(0.1, 0.9))


def foil(rng: Generator, shape: Shape) -> Array:
    """Crumpled foil is small mirrors, and each shows the lamp, a wall or the dark."""
    light = np.zeros(shape, np.float32)
    stretch = rng.uniform(0.4, 2.5)
    for cells in rng.uniform([3, 8, 20], [8, 20, 60]):
        light += (_facets(rng, shape, cells, stretch) + 0.5 * mottle(rng, shape, (cells, cells))) * rng.uniform(0.3, 1)
    light = 1 / (1 + np.exp(-light * rng.uniform(0.4, 1.5) + rng.uniform(-0.7, 1)))
    return np.asarray(blur(light, 0.5)[..., None] * pick(rng, ((250, 248, 245), (250, 232, 205))), np.float32)


def _facets(rng: Generator, shape: Shape, cells: float, stretch: float) -> Array:
    """Flat facets with straight edges, each of a random level."""
    seeds = np.zeros((round(shape[0] * stretch), shape[1]), np.float32)
    seeds.flat[rng.integers(seeds.size, size=round(cells**2))] = rng.normal(0, 1, round(cells**2))
    return cv2.resize(nearest(seeds), shape[::-1])


def back_wall(rng: Generator, size: int) -> Array:
    """What an oblique camera sees beyond the tray."""
    bands = mottle(rng, (size, size), (rng.uniform(3, 30), rng.uniform(1, 6)))[..., None]
    return np.asarray(pick(rng, METALS[:4] * 2 + WOODS + GLAZES) * rng.uniform(0.3, 0.9) * (1 + 0.2 * bands))


def _floor(rng: Generator, view: View, across: Array) -> Cookware:
    flat = np.zeros(view.shape, np.float32)
    style = rng.choice(["rack", "wood", "counter"], p=[0.5, 0.3, 0.2])
    if style == "rack":
        ware = Cookware(pick(rng, METALS[:3]) * (1 + 0.25 * view.noise(rng, 0.4)[..., None]), flat, flat + 0.3)
        wires = ramp(np.cos(across * rng.uniform(50, 130)), 0.6, 0.95)
        ware.lay(wires, pick(rng, METALS[2:5]), 0.006, 1)
        return ware
    if style == "wood":
        grain = np.sin(across * rng.uniform(40, 160) + 2 * view.noise(rng, 0.5)) + view.noise(rng, 0.2)
        return Cookware(pick(rng, WOODS) * (1 + rng.uniform(0.02, 0.07) * grain[..., None]), flat, flat + 0.15)
    speckle = view.noise(rng, rng.uniform(0.02, 0.3))[..., None]
    return Cookware(pick(rng, GLAZES + PAPERS) * (1 + rng.uniform(0.01, 0.15) * speckle), flat, flat + 0.2)
