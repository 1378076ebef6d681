"""Put what is in the kitchen into words. The same food in the same condition always gets the same ones."""

from collections.abc import Sequence

from cooksight.recipes.english import words
from cooksight.recipes.planner.kitchen import Pile, Portion
from cooksight.recipes.planner.lexicon import FLAT, MIXTURES, STOVE, key
from cooksight.recipes.recipe import LONGEST_TEXT

OVEN = "Cooking photo. An empty oven heating up, its lamp on."
WORKTOP = "Cooking photo. A clear kitchen worktop with a chopping board and a knife."
_CURED = frozenset("ham prosciutto salami pepperoni chorizo smoked anchovy sardine tuna bone".split())


def caption(piles: Sequence[Pile], step: int, title: str, *, finished: bool) -> str:
    """Empty if there is nothing to see."""
    groups: dict[object, list[Pile]] = {}
    for pile in piles:
        groups.setdefault(pile.vessel if pile.waiting else pile, []).append(pile)
    scenes = [scene for group in groups.values() if (scene := _scene(group, step, title))]
    scenes = scenes or [f"An empty {pile.vessel}." for pile in piles[-1:] if pile.vessel not in ("", "worktop")]
    if not scenes:
        return ""
    return " ".join([f"Cooking photo of the finished {title[:200]}." if finished else "Cooking photo.", *scenes])[
        :LONGEST_TEXT
    ]


def _scene(piles: Sequence[Pile], step: int, title: str) -> str:
    vessel, state = piles[0].vessel, piles[0].state
    portions = [portion for pile in piles for portion in pile.portions]
    # Salt shows only as it goes in.
    portions = [each for each in portions if each.food.kind != "unseen" or each.added == step] or portions
    if not portions:
        return ""
    parts = []
    for mixture in dict.fromkeys(portion.within for portion in portions):
        inside = [portion for portion in portions if portion.within == mixture]
        names = list(dict.fromkeys(_wording(portion, vessel) for portion in inside))
        parts += [f"{_mixture(inside, title)} (made of {_listed(names)})"] if mixture else names
    place = f"{'On' if vessel in FLAT else 'In'} a {vessel}" if vessel else "On a worktop"
    return f"{place}: {_listed(parts)}{f', {state}' * bool(state)}."


def _mixture(portions: Sequence[Portion], title: str) -> str:
    """Once it is cooked, the batter in a recipe for muffins is muffins."""
    name, finish = portions[0].within, next((each.finish for each in portions if each.finish), "")
    dish = "".join(words(title)[-1:])
    becomes = finish and MIXTURES.get(key(name)) in ("dough", "batter") and MIXTURES.get(key(dish)) == "shaped"
    return f"{finish} {dish if becomes else name}".strip()


def _wording(portion: Portion, vessel: str) -> str:
    food = portion.food
    raw = food.kind in ("meat", "fish") and vessel not in STOVE and not _CURED & set(food.key)
    condition = portion.condition or "raw" * raw
    return " ".join(word for word in (condition, portion.cut, food.name) if word)


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
