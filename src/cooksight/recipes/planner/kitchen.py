"""Where every ingredient is, and what has happened to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cooksight.recipes.planner.lexicon import SOLID_KINDS, STOVE, Key
from cooksight.recipes.planner.pantry import Food

BOARD = "chopping board"


@dataclass(eq=False)
class Portion:
    food: Food
    cut: str
    condition: str
    added: int
    """The step that put it where it is."""
    within: str = ""
    """The mixture that it has become part of: "dough"."""
    finish: str = ""
    """How that mixture has been cooked."""


@dataclass(eq=False)
class Pile:
    """Food that is together, in one vessel or none."""

    vessel: str
    section: str | None
    portions: list[Portion] = field(default_factory=list)
    names: set[Key] = field(default_factory=set)
    """Of the mixtures in it."""
    number: str = ""
    """As in "bowl 2"."""
    state: str = ""
    aside: bool = False
    """Off the heat or put by, so not where the next ingredient goes."""

    @property
    def waiting(self) -> bool:
        """Prepared on its own, to be added to something."""
        return self.vessel in ("", BOARD) and len(self.portions) == 1

    def holds(self, *kinds: str) -> bool:
        return any(portion.food.kind in kinds for portion in self.portions)

    def drain(self) -> None:
        self.portions = [each for each in self.portions if not each.food.is_water or each.within] or self.portions


class Kitchen:
    def __init__(self) -> None:
        self.step = 0
        self.section: str | None = None
        self.piles: list[Pile] = []
        """The one last worked on comes first."""
        self.used: set[Food] = set()
        self.shown: list[Pile] = []
        """What the present step has touched."""
        self._hand: list[Pile] = []

    @property
    def hand(self) -> list[Pile]:
        """What "it" and "them" mean."""
        return [pile for pile in self._hand if pile in self.piles] or self.piles[:1]

    def begin(self, step: int, section: str | None) -> None:
        if section != self.section:
            self.put_by(self.piles)
        self.step, self.section, self.shown = step, section, []

    def new(self, vessel: str) -> Pile:
        self.piles.append(pile := Pile(vessel, self.section))
        return pile

    def bring(self, food: Food) -> Pile:
        self.used.add(food)
        pile = self.new("")
        pile.portions.append(Portion(food, food.cut, food.condition, self.step))
        return pile

    def find(self, foods: Sequence[Food]) -> tuple[Pile, Portion] | None:
        return next(((pile, each) for pile in self.piles for each in pile.portions if each.food in foods), None)

    def turn_to(self, piles: Sequence[Pile]) -> None:
        self._hand = list(dict.fromkeys(piles))
        self.piles.sort(key=lambda pile: pile not in piles)

    def take(self, piles: Sequence[Pile]) -> None:
        self.turn_to(piles)
        self.shown = [pile for pile in self.shown if pile not in piles] + self._hand

    def put_by(self, piles: Sequence[Pile]) -> None:
        for pile in piles:
            pile.aside, pile.state = True, "" if pile.state == "simmering" else pile.state

    def merge(self, source: Pile, target: Pile) -> None:
        if source is target or source not in self.piles:
            return
        if source.vessel in STOVE and source.holds("pasta", "grain", "vegetable", "pulse", "egg"):
            source.drain()
        if source.vessel in ("baking tin", "baking dish") and target.vessel == "bowl" and target.portions:
            target.vessel = source.vessel  # "pour in the tart shell"
        if source.portions:
            target.state = source.state if not target.portions and source.state != "simmering" else ""
        mixtures = {portion.within for portion in target.portions}
        if source.waiting and not solids(source.portions) and len(mixtures) == 1 and target.vessel in {"bowl", *STOVE}:
            source.portions[0].within = mixtures.pop()  # milk that is poured into batter is batter
        present = {portion.food.key: portion for portion in target.portions}
        for portion in source.portions:
            same = present.get(portion.food.key)
            if same is None or portion.within not in ("", same.within):
                target.portions.append(same := portion)
            if source.waiting:
                same.added = self.step
        target.names |= source.names
        self.piles.remove(source)
        self.shown = [pile for pile in self.shown if pile is not source]


def solids(portions: Sequence[Portion]) -> list[Portion]:
    return [portion for portion in portions if portion.food.kind in SOLID_KINDS]
