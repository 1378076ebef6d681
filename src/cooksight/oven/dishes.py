"""The dishes that cooksight knows, their states, and how a typed name finds one."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from cooksight.errors import CooksightError

CORE_WARNING = "A look says nothing of the core: check the core temperature before you serve."

# Doneness is one scale for every dish: 0.3 is the first gold, 0.5 golden brown, 0.7 deep brown, 1 burnt.
GOLDEN = {"basic": 0.32, "standard": 0.45, "extended": 0.66}
PALE = {"basic": 0.28, "standard": 0.40, "extended": 0.55}
DARK = {"basic": 0.38, "standard": 0.55, "extended": 0.72}
# The last words of names that need no core warning. Pies, rolls and loaves often hold meat, so they are not listed.
_MEATLESS_BAKE = re.compile(
    r"(scone|cookie|biscuit|brownie|blondie|shortbread|flapjack|meringue|macaroo?n|pavlova|sponge|cupcake|muffin"
    r"|bread|brioche|focaccia|bagel|pretzel|granola|crumble)s?"
)
STATE_NAME = r"^\w[\w -]{0,39}$"
"""A state's name is also that of its look's file."""


@dataclass(frozen=True)
class Dish:
    name: str
    minutes: float
    """A usual time to the standard state."""
    states: Mapping[str, float] = field(default_factory=lambda: GOLDEN)
    check_core: bool = False
    """It holds, or usually holds, meat or fish."""
    checked_on: str = "simulation only"

    @property
    def generic(self) -> bool:
        return self.name == GENERIC.name

    @property
    def warning(self) -> str | None:
        return CORE_WARNING if self.check_core else None

    @property
    def standard(self) -> float:
        """The doneness of the state of that name, or else of the middle one."""
        return self.states.get("standard", list(self.states.values())[(len(self.states) - 1) // 2])

    def has(self, state: str) -> bool:
        return state.strip().lower() in (*self.states, "standard")

    def doneness(self, wanted: str | float) -> float:
        """The doneness that a state's name or a number stands for."""
        if isinstance(wanted, str) and self.has(wanted):
            return self.states.get(wanted.strip().lower(), self.standard)
        try:
            number = float(wanted)
        except ValueError:
            raise CooksightError(
                f"{wanted!r} is not a state of {self.name}: use {', '.join(self.states)} or a number from 0 to 1"
            ) from None
        if not 0 <= number <= 1:
            raise CooksightError(f"doneness runs from 0 (raw) to 1 (burnt), not {wanted}")
        return number


GENERIC = Dish("generic", 20)

DISHES = {
    dish.name: dish
    for dish in (
        Dish("baguettes", 22),
        Dish("bell-pepper-chunks", 25),
        Dish("bread", 35, DARK, checked_on="simulation and real photos"),
        Dish("brussel-sprouts", 25),
        Dish("buttermilk-biscuits", 15),
        Dish("calzone", 18),
        Dish("cauliflower-florets", 25),
        Dish("cauliflower-steaks", 28),
        Dish("cheesecake", 50, PALE),
        Dish("chicken-drumsticks", 40, DARK, check_core=True),
        Dish("chicken-nuggets", 16, check_core=True),
        Dish("chicken-tenders", 20, check_core=True),
        Dish("choco-chip-cookie", 12, checked_on="real footage, with no stop marked"),
        Dish("cinnamon-rolls", 22),
        Dish("croissants", 18, checked_on="real footage"),
        Dish("croque-monsieur", 12, check_core=True),
        Dish("frozen-crinkle-cut-chips", 22),
        Dish("frozen-oven-chips", 20),
        Dish("frozen-pizza", 14),
        Dish("frozen-pizza-slices", 11),
        Dish("fruit-pie", 45, checked_on="simulation and real photos"),
        Dish("madeleines", 11, PALE),
        Dish("meatballs", 22, DARK, check_core=True),
        Dish("muffin", 22, checked_on="real footage"),
        Dish("nuggets-with-oven-chips", 20, check_core=True),
        Dish("pizza-classic-crust", 12),
        Dish("potato-chunks", 40),
        Dish("potato-wedges", 35),
        Dish("salmon-steak", 15, PALE, check_core=True),
        Dish("tater-tots", 22),
        Dish("toast", 4, checked_on="simulation and real photos"),
        Dish("tortillas", 7, PALE),
    )
}


def _key(name: str) -> str:
    """A name's letters without case, separators or plurals: `BrusselsSprouts` and `brussel sprout` agree."""
    letters = re.sub(r"[\W_]+", "", name.casefold())
    return re.sub(r"(?<=o)es|s", "", letters)


_BY_KEY = {_key(dish.name): dish for dish in (*DISHES.values(), GENERIC)}


def find_dish(name: str | None, own: Iterable[Dish] = ()) -> Dish:
    """The dish of that name, however it is typed, with a model's `own` first. No name gives the generic dish."""
    name = GENERIC.name if name is None else name
    key, dishes = _key(name[:100]), _BY_KEY | {_key(dish.name): dish for dish in own}
    if key in dishes:
        return dishes[key]
    near = [known for known in dishes if len(key) > 2 and key in known] or difflib.get_close_matches(key, dishes)
    hint = f"did you mean {' or '.join(dishes[k].name for k in near[:3])}? " if near else ""
    raise CooksightError(f"unknown dish {name[:100]!r}: {hint}`cooksight dishes` lists them all")


def any_dish(name: str | None, own: Iterable[Dish] = ()) -> Dish:
    """The same, but an unknown name makes a new dish. It carries the core warning unless it is a meatless bake."""
    try:
        return find_dish(name, own)
    except CooksightError:
        if not (words := re.findall(r"[^\W_]+", (name or "")[:60].casefold())):
            raise
        return Dish("-".join(words), GENERIC.minutes, check_core=_may_hold_meat(words), checked_on="nothing")


def _may_hold_meat(words: list[str]) -> bool:
    from cooksight.recipes.oven_steps.english.meats import MEAT  # `cooksight --help` imports this module

    return not _MEATLESS_BAKE.fullmatch(words[-1]) or bool(MEAT.search(" ".join(words)))


def suggestion(name: str) -> str:
    return f"This looks like {name}, and is taken for that. If it is not, name its dish, or `generic`."
