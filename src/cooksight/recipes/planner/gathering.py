"""Where the things that a clause names come together. Recipes seldom say: "add the garlic" means to the last pan."""

from collections.abc import Sequence

from cooksight.recipes.english import Act
from cooksight.recipes.planner.clauses import Clause, Role
from cooksight.recipes.planner.kitchen import BOARD, Kitchen, Pile, solids
from cooksight.recipes.planner.lexicon import OVENWARE, STOVE
from cooksight.recipes.planner.references import References

_ONLY_MOVE = frozenset("put place transfer move turn wrap use cover press break scoop finish soak marinate".split())


def gather(kitchen: Kitchen, refer: References, clause: Clause, own_vessel: str = "") -> Pile | None:
    """Merge them into one pile, and take it in hand. `own_vessel` is what the verb needs, such as a pot to boil in."""
    vessel, places, extras = clause.vessel, clause.named(Role.PLACE), clause.named(Role.WITH)
    heated = clause.verb is not None and clause.verb.act is Act.HEAT
    unplaced = vessel is None and not places
    stays = unplaced and bool(extras)  # "brush the pastry with egg"
    named = clause.named(Role.OBJECT)
    if clause.verb and clause.verb.act is Act.MIX and clause.words[:1] != ["in"]:
        stays = stays or (unplaced and len(named) == 1)  # "stir the sauce"
    objects = refer.piles(named, clause, moved=not stays and not (heated and vessel is None))
    around = refer.piles(places, clause, moved=vessel is not None)
    added = refer.piles(extras, clause, moved=True)
    if not named and clause.words[:1] in (["a"], ["an"]) and not extras and not (vessel and vessel.role is Role.OBJECT):
        return None  # it is about a tool: "put a sieve over a bowl"
    if (
        not named
        and clause.words[:1] in (["on"], ["over"])
        and all(pile.waiting and not pile.vessel for pile in around)
    ):
        added, around, unplaced = [*added, *around], [], vessel is None  # "brush on the egg"
    # "Heat a pan" and "line the tin" leave the food where it is.
    if not objects and not (vessel and vessel.role is Role.OBJECT):
        objects = kitchen.hand
        stays = unplaced and not (clause.verb and clause.verb.name == "add" and not extras and not named)
    if unplaced and clause.verb and not any(pile.waiting for pile in objects):
        stays = stays or clause.verb.name in _ONLY_MOVE or (clause.verb.name == "pour" and clause.says("into"))

    around = [pile for pile in around if pile not in objects]
    target = refer.vessel(vessel) if vessel else _target(kitchen, objects, around, stays, own_vessel)
    if target is None:
        return None
    for pile in [*around, *objects, *added]:
        kitchen.merge(pile, target)
    if target.vessel in ("", BOARD) and len(target.portions) > 1:
        target.vessel = "bowl" if own_vessel == "bowl" or not solids(target.portions[:1]) else "worktop"
    target.aside = False
    kitchen.take([target])
    if clause.says("aside"):
        kitchen.put_by([target])
    return target


def _target(
    kitchen: Kitchen, objects: Sequence[Pile], around: Sequence[Pile], stays: bool, own_vessel: str
) -> Pile | None:
    if named := [pile for pile in around if not pile.waiting or (not own_vessel and solids(pile.portions))]:
        return named[0]
    others = [pile for pile in kitchen.piles if pile not in objects and not pile.waiting]
    at_hand = next((pile for pile in others if not pile.aside), None)
    settled = next((pile for pile in kitchen.piles if pile in objects and not pile.waiting), None)
    if own_vessel in STOVE and not (settled and settled.vessel in STOVE | OVENWARE):
        return at_hand if at_hand and _takes(at_hand, objects, own_vessel) else settled or kitchen.new(own_vessel)
    if settled and (stays or own_vessel or (len(objects) > 1 and settled is kitchen.piles[0])):
        return settled
    if own_vessel:
        ready = at_hand and own_vessel in OVENWARE and at_hand.vessel in OVENWARE and not solids(at_hand.portions)
        return at_hand if ready else kitchen.new(own_vessel) if objects else None
    if around or (stays and objects and solids(objects[0].portions)):
        return (around or objects)[0]
    return at_hand or next(iter([*others, *objects]), None)


def _takes(pan: Pile, food: Sequence[Pile], needed: str) -> bool:
    """Whether this food goes into the pan that is on the stove, and not into another."""
    if needed == "pot":
        return pan.vessel in ("pot", "saucepan") and not solids(pan.portions)
    only_fat = all(pile.holds("fat") and pile.waiting for pile in food)
    return pan.vessel in STOVE and not (only_fat and solids(pan.portions))
