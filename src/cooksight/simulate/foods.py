"""What each dish looks like raw, and how it changes in the oven."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from cooksight.images import Array
from cooksight.simulate import shapes
from cooksight.simulate.shapes import Field

Colour = tuple[int, int, int]
Colours = tuple[Colour, ...]
Span = tuple[float, float]

DOUGH: Colours = ((238, 224, 192), (240, 220, 165), (230, 220, 200), (225, 200, 160), (242, 234, 215))
WHOLEMEAL: Colours = ((205, 180, 145), (190, 160, 125))
BATTER: Colours = ((245, 225, 165), (242, 218, 140), (240, 228, 195), (232, 212, 190))
COCOA: Colours = ((205, 165, 110), (160, 115, 75), (110, 72, 48))
POTATO: Colours = ((240, 222, 155), (238, 226, 180), (236, 208, 125))
CRUMBS: Colours = ((232, 200, 135), (228, 190, 115), (232, 214, 170))
CHEESE: Colours = ((245, 232, 180), (246, 238, 210), (244, 214, 130))
CHOCOLATE: Colours = ((58, 34, 24), (40, 26, 22))
TOPPINGS: Colours = ((180, 55, 40), (215, 130, 120), (70, 115, 45), (45, 35, 35), (205, 70, 35))
HERBS: Colours = ((70, 90, 40), (70, 50, 35), (170, 75, 40))


@dataclass(frozen=True)
class Food:
    """Pairs run from raw to cooked, but for `radius`, which is a range."""

    kind: str
    """Which real photos can stand in for it."""
    colours: Colours = DOUGH
    cooked_colour: Colour | None = None
    outline: Field = shapes.oval
    radius: Span = (0.08, 0.3)
    """Half a piece's length, as a share of the view's width."""
    width: float = 1
    height: float = 0.6
    """Against half the piece's width."""
    flatness: Span = (2, 2)
    """2 is a dome, 8 a plateau."""
    spread: float = 1
    rise: float = 1
    lumps: Span = (0.04, 0.04)
    grain: Span = (0.2, 0.5)
    gloss: Span = (0.15, 0.15)
    pattern: Field = shapes.plain
    browns: float = 1
    """How deeply it has browned at a given doneness, against dough."""
    mottle: float = 0.12
    blisters: float = 0
    cracks: float = 0
    filling: Field = shapes.plain
    filling_colours: Colours = CHEESE
    filling_browns: float = 0.6
    """How fast the filling browns against the rest. Wet surfaces lag."""
    sauce: bool = False
    bits: Colours = ()
    bit_size: float = 0.07
    vessel: Literal["none", "cup", "tin"] = "none"
    heaped: bool = False


def heat_across(rng: Generator, food: Food, edge: Array) -> Array:
    """Extra browning, middle (`edge` 0) to outline (1): domes brown on top, flat things at the rim."""
    edge = edge.clip(0, 1)
    if food.rise > 1.2 and food.flatness[1] < 4:
        return np.asarray(rng.uniform(0.35, 0.9) * (0.4 - edge**3), np.float32)
    return np.asarray(rng.uniform(0.25, 0.8) * (edge**4 - 0.3), np.float32)


_LOAF = Food(
    "bread", DOUGH + WHOLEMEAL, radius=(0.12, 0.45), width=0.85, height=0.65, spread=1.13, rise=1.5,
    gloss=(0.1, 0.12), pattern=shapes.scores, cracks=0.6,
)  # fmt: skip
_CHIPS = Food(
    "potato", POTATO, outline=shapes.stick, radius=(0.1, 0.22), width=0.15, height=1.5, flatness=(6, 5),
    spread=0.96, gloss=(0.1, 0.3), mottle=0.2, heaped=True,
)  # fmt: skip
_NUGGET = Food(
    "chicken", CRUMBS, outline=shapes.slab, radius=(0.06, 0.18), width=0.75, flatness=(3, 3), spread=0.97,
    lumps=(0.1, 0.1), grain=(1.2, 1.4), gloss=(0.03, 0.2), mottle=0.2,
)  # fmt: skip
_PIZZA = Food(
    "pizza", radius=(0.3, 0.55), height=0.07, flatness=(12, 12), spread=1.01, rise=1.4, lumps=(0.02, 0.02),
    grain=(0.7, 0.25), gloss=(0.08, 0.45), pattern=shapes.rim, blisters=0.9, filling=shapes.inside_rim, sauce=True,
    bits=TOPPINGS, bit_size=0.09, browns=0.8,
)  # fmt: skip
_VEGETABLE = Food(
    "vegetable", radius=(0.05, 0.14), height=0.8, spread=0.88, rise=0.8, lumps=(0.08, 0.13), gloss=(0.4, 0.3),
    mottle=0.3, blisters=1.2, browns=0.75, heaped=True,
)  # fmt: skip
_CAULIFLOWER = replace(
    _VEGETABLE, colours=((240, 236, 215), (235, 228, 195)), outline=shapes.floret, lumps=(0.16, 0.18),
    grain=(1.3, 1.4), gloss=(0.1, 0.2), spread=0.92,
)  # fmt: skip
_CHICKEN = Food(
    "chicken", ((232, 180, 160), (235, 198, 170), (222, 160, 145)), (236, 218, 185), shapes.drumstick, (0.14, 0.35),
    width=0.45, height=0.9, spread=0.9, lumps=(0.06, 0.09), grain=(0.3, 0.7), gloss=(0.6, 0.45), mottle=0.22,
    blisters=0.4, bits=HERBS, bit_size=0.025,
)  # fmt: skip
_SLICE = Food(
    "bread", ((240, 234, 218), (236, 224, 196), (215, 192, 155)), outline=shapes.slab, radius=(0.18, 0.48),
    width=0.9, height=0.18, flatness=(16, 16), spread=0.97, lumps=(0.025, 0.025), grain=(1, 1.2), gloss=(0, 0),
    mottle=0.2, filling=shapes.outside_slab, filling_colours=((205, 150, 90), (222, 185, 130)), filling_browns=0.5,
)  # fmt: skip
_POTATO = replace(
    _VEGETABLE, kind="potato", colours=POTATO, outline=shapes.slab, width=0.8, flatness=(4, 3), spread=0.94,
    rise=0.95, blisters=0.4, browns=0.9, bits=HERBS, bit_size=0.04,
)  # fmt: skip

FOODS: dict[str, tuple[Food, ...]] = {
    "baguettes": (replace(_LOAF, colours=DOUGH, radius=(0.35, 0.7), width=0.17, height=0.9, spread=1.08),),
    "bell-pepper-chunks": tuple(
        replace(_VEGETABLE, colours=(colour,), outline=shapes.slab, width=0.7, height=0.4, gloss=(0.7, 0.35))
        for colour in ((205, 40, 28), (240, 190, 35), (70, 130, 45))
    ),
    "bread": (_LOAF,),
    "brussel-sprouts": (replace(_VEGETABLE, colours=((125, 165, 75), (165, 190, 105)), cooked_colour=(150, 160, 75)),),
    "buttermilk-biscuits": (
        Food("cookie", radius=(0.07, 0.22), height=0.4, flatness=(10, 6), spread=1.06, rise=1.8, cracks=0.25),
    ),
    "calzone": (
        replace(_LOAF, kind="pastry", outline=shapes.half_moon, width=0.55, height=0.5, spread=1.05, rise=1.3,
                pattern=shapes.crimp, blisters=0.6, cracks=0, radius=(0.25, 0.45)),
    ),
    "cauliflower-florets": (_CAULIFLOWER,),
    "cauliflower-steaks": (replace(_CAULIFLOWER, radius=(0.17, 0.35), height=0.2, flatness=(8, 8), heaped=False),),
    "cheesecake": (
        Food("cake", BATTER, radius=(0.2, 0.45), height=0.15, flatness=(14, 4), rise=3, lumps=(0.008, 0.015),
             grain=(0.03, 0.15), gloss=(0.5, 0.15), blisters=0.25, cracks=0.15, vessel="tin"),
    ),
    "chicken-drumsticks": (_CHICKEN,),
    "chicken-nuggets": (_NUGGET,),
    "chicken-tenders": (replace(_NUGGET, outline=shapes.oval, radius=(0.14, 0.3), width=0.3, height=0.9),),
    "choco-chip-cookie": (
        Food("cookie", BATTER[:2] + DOUGH[3:4] + COCOA, radius=(0.06, 0.2), height=0.8, flatness=(2, 4), spread=1.4,
             rise=0.45, lumps=(0.17, 0.04), grain=(0.6, 0.5), gloss=(0.35, 0.04), cracks=0.6, bits=CHOCOLATE,
             bit_size=0.12),
    ),
    "cinnamon-rolls": (
        Food("pastry", radius=(0.1, 0.25), height=0.5, flatness=(7, 3), spread=1.2, rise=1.5, pattern=shapes.spiral,
             filling=shapes.swirl, filling_colours=((150, 95, 55), (120, 72, 42))),
    ),
    "croissants": (
        Food("pastry", DOUGH[:2] + BATTER[:2], outline=shapes.crescent, radius=(0.14, 0.42), width=0.5, height=0.95,
             spread=1.1, rise=1.3, lumps=(0.025, 0.03), grain=(0.1, 0.35), gloss=(0.25, 0.3),
             pattern=shapes.layers),
    ),
    "croque-monsieur": (
        replace(_SLICE, kind="pizza", height=0.4, radius=(0.18, 0.35), filling=shapes.inside_slab, blisters=0.9,
                filling_colours=CHEESE, filling_browns=0.85, grain=(1.2, 0.3), gloss=(0.05, 0.5)),
    ),
    "frozen-crinkle-cut-chips": (replace(_CHIPS, pattern=shapes.crinkles, width=0.2),),
    "frozen-oven-chips": (_CHIPS,),
    "frozen-pizza": (replace(_PIZZA, colours=CRUMBS + DOUGH[:2], rise=1.1),),
    "frozen-pizza-slices": (
        replace(_PIZZA, colours=CRUMBS, outline=shapes.triangle, radius=(0.2, 0.4), width=0.75, rise=1.1,
                pattern=shapes.plain, filling=shapes.before_crust),
    ),
    "fruit-pie": (
        Food("pastry", radius=(0.28, 0.5), height=0.14, flatness=(8, 6), rise=1.3, lumps=(0.02, 0.025),
             gloss=(0.2, 0.35), pattern=shapes.crimp, filling=shapes.lattice_gaps, vessel="tin",
             filling_colours=((150, 30, 40), (70, 35, 70), (225, 185, 105), (235, 150, 50))),
    ),
    "madeleines": (
        Food("cake", BATTER, radius=(0.09, 0.2), width=0.65, height=0.25, flatness=(6, 1.6), spread=1.08, rise=2.8,
             lumps=(0.03, 0.02), gloss=(0.5, 0.05), pattern=shapes.ribs),
    ),
    "meatballs": (
        Food("meat", ((190, 100, 95), (205, 130, 118), (165, 75, 72)), (190, 160, 132), radius=(0.06, 0.17),
             height=1.1, spread=0.88, rise=0.92, lumps=(0.08, 0.1), grain=(1.2, 1.4), gloss=(0.45, 0.35), mottle=0.2,
             bits=(*HERBS[:1], (230, 205, 190)), bit_size=0.06, browns=0.85),
    ),
    "muffin": (
        Food("cake", BATTER * 2 + COCOA[::2], radius=(0.1, 0.42), height=0.2, flatness=(6, 2), spread=1.12, rise=5,
             lumps=(0.07, 0.05), grain=(0.25, 0.7), gloss=(0.5, 0.05), cracks=0.55,
             bits=(*CHOCOLATE, (60, 45, 85)), vessel="cup"),
    ),
    "nuggets-with-oven-chips": (replace(_NUGGET, radius=(0.07, 0.12), heaped=True), _CHIPS),
    "pizza-classic-crust": (replace(_PIZZA, rise=1.9, spread=1.03),),
    "potato-chunks": (_POTATO,),
    "potato-wedges": (
        replace(_POTATO, outline=shapes.half_moon, radius=(0.09, 0.2), width=0.33, height=1.2,
                filling=shapes.skin_side, filling_colours=((190, 150, 95),), filling_browns=0.9),
    ),
    "salmon-steak": (
        Food("fish", ((240, 125, 75), (232, 110, 80), (242, 150, 110)), (242, 182, 145), shapes.slab, (0.18, 0.4),
             width=0.42, flatness=(5, 4), spread=0.93, gloss=(0.65, 0.25), pattern=shapes.flakes, mottle=0.2,
             bits=HERBS, bit_size=0.02, browns=0.85),
    ),
    "tater-tots": (replace(_NUGGET, kind="potato", radius=(0.045, 0.11), width=0.65, height=1.3, heaped=True),),
    "toast": (_SLICE,),
    "tortillas": (
        Food("bread", radius=(0.2, 0.48), height=0.03, flatness=(14, 8), spread=0.98, rise=2, lumps=(0.01, 0.03),
             gloss=(0.03, 0.03), blisters=1.5),
    ),
}  # fmt: skip
