"""Doneness over time: the surface warms, stays near boiling until it dries, and then browns."""

import math
from dataclasses import dataclass

import numpy as np

from cooksight.images import Array
from cooksight.oven.dishes import Dish

# First-order browning of bread crust (Zanoni, Peri and Bruno, LWT 28, 1995).
RATE, ACTIVATION, GAS_CONSTANT = 42_000.0, 64_151.0, 8.314
BURNT = 0.9  # of the final colour difference, which first-order browning never quite reaches
SETTING = 0.2  # the doneness that rising, melting and whitening account for
STEP = 5.0


@dataclass(frozen=True)
class Oven:
    celsius: float = 200
    preheat: float = 0
    """The time constant, in seconds, of an oven that starts cold."""
    moisture: float = 1
    """Of the food's surface, against the usual."""

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Oven":
        preheat = rng.uniform(60, 240) if rng.random() < 0.3 else 0
        return cls(rng.uniform(178, 228), preheat, rng.uniform(0.6, 1.5))


def timeline(dish: Dish, oven: Oven) -> tuple[Array, Array]:
    """Seconds and doneness from raw to burnt. A thick dish runs the same course as a thin one, more slowly."""
    times, doneness = _course(oven)
    return times * _stretch(dish), doneness


def carried_over(dish: Dish, oven: Oven, cut: float, cooling: float, wait: float) -> float:
    """The final doneness, if the heat is `cut` and the food comes out after a `wait`. `cooling` is a time constant."""
    stretch = _stretch(dish)
    return float(_course(oven, cut / stretch, cooling / stretch, (cut + wait) / stretch)[1][-1])


def _stretch(dish: Dish) -> float:
    times, doneness = _course(Oven())
    return float(dish.minutes * 60 / np.interp(dish.states["standard"], doneness, times))


def _course(oven: Oven, cut: float = math.inf, cooling: float = 1, out: float = math.inf) -> tuple[Array, Array]:
    surface, water, colour, setting, doneness = 20.0, oven.moisture, 0.0, 0.0, [0.0]
    while doneness[-1] < 1 and ((seconds := len(doneness) * STEP) < out or surface > 100):
        warmth = 1 - math.exp(-min(seconds, cut) / oven.preheat) if oven.preheat else 1
        warmth *= 0 if seconds >= out else math.exp(-max(seconds - cut, 0) / cooling)
        air = 20 + (oven.celsius - 20) * warmth
        heating = (air - surface) * STEP / 260
        boiling = min(1, water / 0.4) * min(1, max(0, surface - 70) / 40) * (heating > 0)  # of the heat, what dries
        surface += heating * (1 - 0.9 * boiling)
        water -= heating * boiling / 90
        colour += (1 - colour) * RATE * math.exp(-ACTIVATION / (GAS_CONSTANT * (surface + 273.15))) * STEP
        setting = max(setting, 0.5 * min(1, (surface - 20) / 90) + 0.5 * (1 - water / oven.moisture))
        doneness.append(min(1, SETTING * 1.02 * setting + (1 - SETTING) * colour / BURNT))
    return np.arange(len(doneness)) * STEP, np.array(doneness)
