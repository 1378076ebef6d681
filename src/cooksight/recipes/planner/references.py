"""What a step means by "the onion", "the batter" or "the dry ingredients"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cooksight.recipes.english import Act
from cooksight.recipes.planner import lexicon
from cooksight.recipes.planner.clauses import Clause, Mention, Role, Sort
from cooksight.recipes.planner.kitchen import Kitchen, Pile, Portion
from cooksight.recipes.planner.lexicon import MIXTURES, OVENWARE, STOVE, VESSELS, key
from cooksight.recipes.planner.pantry import Food, Pantry

_NEW_PORTION = ("more", "remaining", "rest", "another", "extra", "some", "little", "reserved", "other")
_NEW_VESSEL = ("a", "an", "another", "separate", "second", "clean", "new")
_ALSO_CALLED = {key("pan"): STOVE | OVENWARE, key("pot"): {"saucepan", "wok"}, key("dish"): OVENWARE}
_DRY, _WET = ("dry", "unseen", "spice", "grain"), ("liquid", "egg", "fat")
_HEARTY = ("meat", "fish", "pasta", "grain", "pulse", "bread")


class References:
    """Turns mentions into piles. A food that is not in the kitchen yet comes in as a pile of its own."""

    def __init__(self, pantry: Pantry, kitchen: Kitchen, steps: Sequence[Sequence[Clause]]) -> None:
        self._pantry, self._kitchen = pantry, kitchen
        self._last_added = {food: step for step, clauses in enumerate(steps) for food in self._added_by_name(clauses)}

    def piles(self, mentions: Sequence[Mention], clause: Clause, *, moved: bool) -> list[Pile]:
        """`moved` is for what a clause puts somewhere, as against what it works on where it lies."""
        return list(dict.fromkeys(pile for mention in mentions for pile in self._piles(mention, clause, moved)))

    def present(self, mention: Mention) -> Pile | None:
        """The pile that it names, if that is in the kitchen already."""
        if mention.sort is Sort.MIXTURE:
            return self._named(mention)
        return found[0] if (found := self._kitchen.find(self._foods(mention))) else None

    def comes_later(self, mention: Mention) -> bool:
        foods = self._foods(mention)
        return bool(foods) and not self.present(mention) and not self._due(foods) and foods[0] not in self._kitchen.used

    def portions(self, mention: Mention, pile: Pile) -> list[Portion]:
        foods = self._foods(mention)
        named = [each for each in pile.portions if each.food in foods or key(each.within) == mention.key]
        return named or pile.portions

    def vessel(self, mention: Mention) -> Pile:
        name = VESSELS[mention.key]
        alike = {name, *_ALSO_CALLED.get(mention.key, ())}
        terse = mention.has("large", "medium", "small") and not mention.has("the")  # "in large bowl, mix"
        fresh = (terse or mention.has(*_NEW_VESSEL)) and not mention.has("same")
        known = (pile for pile in self._kitchen.piles if pile.vessel in alike and not (fresh and pile.portions))
        if mention.number:
            known = (pile for pile in self._kitchen.piles if (pile.vessel, pile.number) == (name, mention.number))
        pile = next(known, None) or self._kitchen.new(name)
        pile.number = pile.number or mention.number
        return pile

    def _foods(self, mention: Mention) -> list[Food]:
        return self._pantry.candidates(mention.key, mention.said) if mention.sort is Sort.FOOD else []

    def _added_by_name(self, clauses: Sequence[Clause]) -> Iterator[Food]:
        for clause in clauses:
            if clause.verb and clause.verb.act in (Act.ADD, Act.MIX, Act.CUT, Act.HEAT, Act.SERVE):
                for mention in clause.named(Role.OBJECT, Role.WITH):
                    foods = [] if mention.key in lexicon.COLLECTIVE else self._foods(mention)
                    yield from foods if len({food.section for food in foods}) == 1 else ()
                    if foods and foods[0].kind == "egg" and foods[0] not in self._pantry.listed:  # yolks are eggs
                        yield from self._pantry.candidates(("egg",), "eggs")

    def _piles(self, mention: Mention, clause: Clause, moved: bool) -> list[Pile]:
        if mention.sort is Sort.INGREDIENTS:
            return self._ingredients(mention, clause)
        if mention.sort is Sort.MIXTURE:
            return self._kitchen.hand if mention.key == ("everything",) else self._mixture(mention, clause, moved)
        foods = self._foods(mention)
        several = mention.key in lexicon.GENERAL and (mention.said.endswith("s") or mention.has("each", "all"))
        if mention.key not in lexicon.COLLECTIVE and not (several and len(foods) > 1):
            return [self._food(mention, foods, moved)]
        ready = [pile for pile in self._kitchen.piles if any(each.food in foods for each in pile.portions)]
        loose = [pile for pile in ready if all(each.food in foods or each.food.is_staple for each in pile.portions)]
        return (loose if moved else ready) or [self._kitchen.bring(food) for food in self._due(foods)]

    def _food(self, mention: Mention, foods: list[Food], moved: bool) -> Pile:
        unused = [food for food in foods if food not in self._kitchen.used]
        found = self._kitchen.find(foods)
        if found is None or (moved and _is_new_portion(mention, *found, unused)):
            here = [food for food in unused if _shared_words(food.section, self._kitchen.section)]
            pile = self._kitchen.bring((here or unused or foods)[0])
            if found and found[1].food is pile.portions[0].food:
                pile.portions[0].cut = found[1].cut
            found = pile, pile.portions[0]
        pile, portion = found
        cut, condition = mention.described
        portion.cut, portion.condition = portion.cut or cut, portion.condition or condition
        return pile

    def _due(self, foods: Sequence[Food]) -> list[Food]:
        """Those not used yet, but for any that a later step adds by name."""
        kitchen = self._kitchen
        return [food for food in foods if food not in kitchen.used and self._last_added.get(food, 0) <= kitchen.step]

    def _ingredients(self, mention: Mention, clause: Clause) -> list[Pile]:
        """All of them, the dry ones, or those for the sauce."""
        kitchen, section = self._kitchen, self._section(mention, clause)
        foods = [food for food in self._pantry.listed if food.section == section]
        kinds = [each for each in mention.of if each.sort is Sort.FOOD]  # "the seafood ingredients"
        if kinds and not _shared_words(section, " ".join(each.said for each in mention.of)):
            return self.piles(kinds, clause, moved=True)
        if mention.has("dry", "wet", "liquid"):
            dry = mention.has("dry")
            mixed = [
                p for p in kitchen.piles if len(p.portions) > 1 and p.vessel not in OVENWARE and p.holds(*_DRY, *_WET)
            ]
            mixed = [pile for pile in mixed if pile.holds(*_WET) != dry]
            return mixed[:1] or [kitchen.bring(f) for f in self._due(foods) if f.kind in (_DRY if dry else _WET)]
        ready = [pile for pile in kitchen.piles if pile.waiting and pile.portions[0].food in foods]
        begun = [pile for pile in kitchen.piles[:1] if not pile.aside and any(p.food in foods for p in pile.portions)]
        return [*begun, *ready, *map(kitchen.bring, self._due(foods))]

    def _section(self, mention: Mention, clause: Clause) -> str | None:
        """The part of the ingredient list that a step names, or is under, or has begun on."""
        sections = list(dict.fromkeys(food.section for food in self._pantry.listed))
        said = " ".join([*mention.before, *(each.said for each in mention.of), *clause.words[-6:]])
        for hint in (said, self._kitchen.section):
            best = max(sections, key=lambda section: _shared_words(section, hint), default=None)
            if _shared_words(best, hint):
                return best
        begun = [each.food for pile in self._kitchen.piles[:1] if not pile.aside for each in pile.portions]
        foods = [food for food in begun if food in self._pantry.listed] or self._due(self._pantry.listed)
        return foods[0].section if foods else None

    def _named(self, mention: Mention) -> Pile | None:
        if pile := next(filter(None, map(self.present, mention.of)), None):
            return pile
        doughs = {name for name, sort in MIXTURES.items() if sort == "dough"}
        names = doughs if mention.key in doughs else {mention.key}
        return next((pile for pile in self._kitchen.piles if pile.names & names), None)

    def _mixture(self, mention: Mention, clause: Clause, moved: bool) -> list[Pile]:
        if mention.of and mention.of[0].sort is Sort.MIXTURE:  # "the filling mixture"
            mention = mention.of[0]
        sort, pile = MIXTURES[mention.key], self._named(mention)
        if pile is None and clause.verb and clause.verb.name in ("make", "start", "begin", "prepare"):
            return []
        if pile is None and self._pantry.knows(mention.key):  # it comes from a packet
            bought = replace(mention, sort=Sort.FOOD)
            if sort != "poured" or not any(each.holds("liquid") for each in self._kitchen.piles if not each.waiting):
                return [self._food(bought, self._foods(bought), moved)]
        if pile is None and (mention.has("a", "an") or (pile := self._likeliest(mention, sort)) is None):
            return self.piles(mention.of, clause, moved=moved)
        if pile and sort != "any" and mention.key not in pile.names:
            _christen(pile, mention, sort)
        return [pile] if pile else []

    def _likeliest(self, mention: Mention, sort: str) -> Pile | None:
        """The pile that a new name means."""
        piles = [pile for pile in self._kitchen.piles if len(pile.portions) > 1]
        hand = self._kitchen.hand
        if mention.key == ("puree",):
            return next(iter(hand), None)
        if sort == "any":
            return next(iter(piles or self._kitchen.piles), None)
        unnamed = [pile for pile in piles if not pile.names]
        for pile in unnamed:
            sections = [
                pile.section,
                *(portion.food.section for portion in pile.portions if not portion.food.is_staple),
            ]
            if any(mention.key[0] in key(section) for section in sections[:2] if section):
                return pile
        if sort in ("dough", "batter"):
            floury = [pile for pile in piles if any(each.food.core[-1] == "flour" for each in pile.portions)]
            piles = floury or [pile for pile in unnamed if pile.holds("dry", "grain", "bread", "egg")]
        elif sort == "poured":
            piles = [pile for pile in unnamed if pile.holds("liquid") and not pile.holds(*_HEARTY)] or unnamed
        elif mention.key in (("filling",), ("stuffing",), ("topping",)):
            piles = unnamed
        return next(iter(piles), None)


def _christen(pile: Pile, mention: Mention, sort: str) -> None:
    """From here on, captions call these portions by the mixture's name. Dough that is shaped takes the new one."""
    pile.names.add(mention.key)
    inside = [each for each in pile.portions if MIXTURES.get(key(each.within)) in ("dough", "batter")]
    if len(pile.portions) < 2 or (sort == "poured" and pile.holds(*_HEARTY, "cheese")) or (sort == "dough" and inside):
        return
    for portion in inside if sort == "shaped" and inside else [each for each in pile.portions if not each.within]:
        portion.within = mention.said


def _is_new_portion(mention: Mention, pile: Pile, portion: Portion, unused: list[Food]) -> bool:
    """Whether "add the butter" takes more butter, or the pile that has butter in it."""
    if pile.waiting:
        return False
    food, solids = portion.food, [each for each in pile.portions if not each.food.is_staple]
    counted = any(word[0].isnumeric() for word in mention.before)
    if mention.has(*_NEW_PORTION) or counted or any(other.core == food.core for other in unused):
        return True
    if food.is_staple:
        return bool(solids) or food.kind in ("unseen", "spice") or food.is_water or pile.vessel in OVENWARE
    if food.kind in _HEARTY or mention.described[1]:
        return False
    set_by = pile.aside and food.kind in lexicon.SOLID_KINDS
    return bool(portion.within) or not (portion is solids[0] or set_by or len(solids) <= 2)


def _shared_words(first: str | None, second: str | None) -> int:
    return len(set(key(first or "")) & set(key(second or "")) - {"the", "for", "and", "ingredient", "a", ","})
