"""Draw a scene, and read one back. Each food has its own colour and its own part of the vessel."""

import random
from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from proving_ground.kitchen import CUTS, FOODS, Scene

SIZE, PILE = 48, 12
COLOURS = dict(
    zip(
        FOODS,
        [(250, 130, 10), (200, 20, 150), (40, 180, 40), (220, 20, 20), (245, 225, 50), (70, 40, 200)],
        strict=True,
    )
)
VESSELS = {"board": (150, 110, 70), "bowl": (150, 190, 205), "pan": (35, 35, 35), "plate": (245, 245, 245)}
TABLES = [(20, 90, 90), (200, 170, 170), (100, 100, 130), (110, 130, 70)]
"""No caption names the table, so it shows whether the pictures of a recipe share a look."""
SHIFTS = [(x, y) for x in (0, 1) for y in (0, 1)]
LEAST_AREA, LEAST_LIKENESS = 12, 0.8
"""In pixels, and as a correlation with the clean cut. An even mix of two cuts has about 0.7."""


@dataclass(frozen=True)
class Seen:
    vessel: str
    table: int
    foods: dict[str, str]
    """The cut of each food that shows, or "smeared"."""


@cache
def pile(cut: str) -> np.ndarray:
    y, x = np.mgrid[:PILE, :PILE] - (PILE - 1) / 2
    return {
        "diced": (abs(x) > 2) & (abs(y) > 2),
        "sliced": (np.hypot(x, y) < 6) & (np.hypot(x, y) > 3.2),
        "grated": np.isin(y + (PILE - 1) / 2, (0, 1, 5, 6, 10, 11)),
        "quartered": np.hypot(x + 5, y - 5) < 11,
    }[cut]


def place(food: str, shift: tuple[int, int]) -> tuple[slice, slice]:
    row, column = divmod(FOODS.index(food), 3)
    top, left = 10 + 15 * row + shift[1], 4 + 14 * column + shift[0]
    return slice(top, top + PILE), slice(left, left + PILE)


def chance_look(rng: random.Random) -> tuple[int, dict[str, str]]:
    """What captions leave open: the table, and a cut for each food."""
    return rng.randrange(len(TABLES)), {food: rng.choice(list(CUTS)) for food in FOODS}


def draw(scene: Scene, look: tuple[int, dict[str, str]], rng: random.Random) -> np.ndarray:
    picture = Image.new("RGB", (SIZE, SIZE), TABLES[look[0]])
    corner = 1 if scene.vessel == "board" else 7
    ImageDraw.Draw(picture).rounded_rectangle((1, 6, SIZE - 2, SIZE - 7), corner, VESSELS[scene.vessel])
    pixels = np.array(picture)
    for food, cut in scene.foods.items():
        pixels[place(food, rng.choice(SHIFTS))][pile(cut or look[1][food])] = COLOURS[food]
    return pixels


def read(pixels: np.ndarray) -> Seen:
    def nearest(colours: np.ndarray, palette: list) -> np.ndarray:
        return np.square(colours[..., None, :].astype(float) - palette).sum(-1).argmin(-1)

    vessel = list(VESSELS)[nearest(np.median(pixels[[8, 9, 38, 39], 8:-8], (0, 1)), list(VESSELS.values()))]
    table = int(nearest(np.median(pixels[[1, 2, 3, -4, -3, -2]], (0, 1)), TABLES))
    owners, foods = nearest(pixels, [*COLOURS.values(), VESSELS[vessel], TABLES[table]]), {}
    for number, food in enumerate(FOODS):
        if (owners == number)[place(food, (0, 0))].sum() < LEAST_AREA:
            continue
        towards_food = pixels @ np.subtract(COLOURS[food], VESSELS[vessel], dtype=float)
        likeness, cut = max(
            (np.corrcoef(towards_food[place(food, shift)].ravel(), pile(cut).ravel())[0, 1], cut)
            for cut in CUTS
            for shift in SHIFTS
        )
        foods[food] = cut if likeness >= LEAST_LIKENESS else "smeared"
    return Seen(vessel, table, foods)


def is_right(seen: Seen, scene: Scene) -> bool:
    """Every ingredient is there in its cut, or in some clean cut where none is given, and there is no other."""
    return seen.foods.keys() == scene.foods.keys() and all(
        seen.foods[food] in ([cut] if cut else CUTS) for food, cut in scene.foods.items()
    )
