"""The offline planner: act each step out in a model of the kitchen, and say what is there to see."""

from collections.abc import Iterator
from dataclasses import replace

from cooksight.recipes.english import VERBS, Act, Verb, stem
from cooksight.recipes.planner import captions, lexicon
from cooksight.recipes.planner.clauses import Clause, Mention, Role, Sort, clauses
from cooksight.recipes.planner.gathering import gather
from cooksight.recipes.planner.kitchen import BOARD, Kitchen, Pile, Portion, solids
from cooksight.recipes.planner.lexicon import MIXTURES, OVENWARE, STOVE, key
from cooksight.recipes.planner.pantry import Pantry
from cooksight.recipes.planner.references import References
from cooksight.recipes.recipe import Recipe

_CUTS = {"cube": "cubed", "slice": "sliced", "quarter": "quartered", "dice": "diced"}
_CUTS |= {name: f"{name}s of" for name in ("strip", "chunk", "wedge", "piece", "ring", "floret", "square", "round")}
_FORMS = {name: f"a {name}" for name in ("ball", "loaf", "log", "disc")}
_FORMS |= {name: name for name in ("balls", "discs", "rounds", "rolls", "patties")}
_LOOKS = {"golden": "golden brown", "brown": "browned", "browned": "browned", "crisp": "crisp", "crispy": "crisp"}
_LOOKS |= dict.fromkeys(["soft", "softened", "soften", "softens", "translucent"], "softened") | {"wilted": "wilted"}
_IN_WATER = ("boil", "parboil", "simmer", "poach", "blanch", "scald", "steam", "braise", "stew", "bring")
_IN_OVEN = ("bake", "roast", "broil", "grill")


def track(recipe: Recipe) -> Iterator[str]:
    """A caption for each step."""
    pantry, kitchen = Pantry(recipe), Kitchen()
    steps = [clauses(step.text, pantry) for step in recipe.steps]
    refer = References(pantry, kitchen, steps)
    for place, (step, parsed) in enumerate(zip(recipe.steps, steps, strict=True)):
        kitchen.begin(place, step.section)
        cook = _Cook(kitchen, refer)
        for clause in parsed:
            cook.do(clause)
        last = place == len(steps) - 1
        if last:
            cook.finish()
        shown = kitchen.shown or ([] if cook.heats_oven else kitchen.piles[:1])
        caption = captions.caption(shown, place, recipe.title, finished=last and place > 0)
        # With nothing to go on, the step's own words are best, unless they speak of food that is yet to come.
        unsure = captions.WORKTOP if any(clause.named(*Role) for clause in parsed) else step.text
        yield caption or (captions.OVEN if cook.heats_oven else unsure)


class _Cook:
    """Does one step."""

    def __init__(self, kitchen: Kitchen, refer: References) -> None:
        self._kitchen, self._refer = kitchen, refer
        self._serves = self.heats_oven = False

    def do(self, clause: Clause) -> None:
        if clause.verb is None:
            self._notice(clause)
            return
        if clause.says("later"):
            return
        verb = _meant(clause, clause.verb)
        actions = {
            Act.CUT: self._cut,
            Act.ADD: self._add,
            Act.MIX: self._mix,
            Act.HEAT: self._heat,
            Act.REMOVE: self._remove,
            Act.DISCARD: self._remove,
            Act.SERVE: self._serve,
        }
        actions.get(verb.act, self._handle)(replace(clause, verb=verb), verb)

    def finish(self) -> None:
        """All that was cooked along the way is served."""
        piles = list(self._kitchen.piles)
        for pile in piles[1:]:
            if (self._serves or piles[0].vessel == "plate") and solids(pile.portions) and not pile.waiting:
                self._kitchen.merge(pile, piles[0])

    def _gather(self, clause: Clause, own_vessel: str = "") -> Pile | None:
        return gather(self._kitchen, self._refer, clause, own_vessel)

    def _notice(self, clause: Clause) -> None:
        """A side clause brings nothing in, but tells what is meant, and how it looks."""
        kitchen = self._kitchen
        named = [(each, pile) for each in clause.named(Role.OBJECT) if (pile := self._refer.present(each))]
        if clause.opener in ("while", "whilst") and not kitchen.shown:
            kitchen.put_by(kitchen.piles[:1])
        if clause.opener in ("once", "when", "after") and named and not named[0][1].waiting:
            kitchen.turn_to([named[0][1]])
        look = next((_LOOKS[word] for word in clause.words if word in _LOOKS), "")
        for pile in kitchen.hand if look and clause.opener in ("until", "till") else ():
            if pile.vessel in OVENWARE and pile.state:
                pile.state = f"baked until {look}"
                _cook([each for each in pile.portions if each.within], look)
            elif pile.vessel in STOVE:
                meant = [each for mention, at in named if at is pile for each in self._refer.portions(mention, pile)]
                _cook(meant or _newest(pile), look)

    def _cut(self, clause: Clause, verb: Verb) -> None:
        shape = next((_CUTS[stem(word)] for word in clause.words if stem(word) in _CUTS), "")
        shape = shape or "halved" * ("in half" in " ".join(clause.words))
        cut = shape or "chopped" if verb.name in ("cut", "chop") else verb.result
        pairs = self._objects(clause) or [(pile, pile.portions) for pile in self._kitchen.hand]
        for pile, portions in pairs:
            pile.vessel = pile.vessel or BOARD
            if len(portions) == 1 and not portions[0].within:
                keeps = not cut or (
                    portions[0].cut not in ("", "peeled") and not shape and verb.name in ("peel", "cut")
                )
                portions[0].cut = portions[0].cut if keeps else cut
            elif cut in ("sliced", "cubed", "halved"):
                pile.state = cut
        self._kitchen.take([pile for pile, _ in pairs])
        if pairs and clause.vessel and clause.vessel.role is Role.PLACE:
            self._gather(Clause(verb, [clause.vessel]))

    def _add(self, clause: Clause, verb: Verb) -> None:
        if (verb.name,) in lexicon.FOODS:  # "butter the dish"
            food = Mention(Sort.FOOD, (verb.name,), verb.name, Role.WITH, ["more"])
            clause = replace(clause, mentions=[*clause.mentions, food])
        if clause.mentions or verb.name == "add":
            self._gather(clause)
        else:
            self._handle(clause, verb)

    def _mix(self, clause: Clause, verb: Verb) -> None:
        pile = self._gather(clause, "" if clause.words[:1] == ["in"] or verb.name == "stir" else "bowl")
        if pile is None:
            return
        food = solids(pile.portions)
        beaten = verb.name in ("beat", "whisk", "whip")
        pile.vessel = "bowl" if beaten and pile.vessel in ("", BOARD, "worktop") else pile.vessel
        if verb.result and len(food) == 1 and beaten == (food[0].food.kind == "egg") and not food[0].within:
            food[0].condition, food[0].cut = verb.result, ""
        doughs = [each.within for each in pile.portions if MIXTURES.get(key(each.within)) in ("dough", "batter")]
        for portion in pile.portions if doughs and pile.vessel not in OVENWARE | STOVE else ():
            portion.within = portion.within or doughs[0]
        if len(pile.portions) > 1 and pile.vessel not in STOVE and not doughs:
            pile.state = "blended smooth" if verb.result in ("blended", "pureed") else "mixed together"

    def _heat(self, clause: Clause, verb: Verb) -> None:
        if not verb.result and (clause.oven is Role.OBJECT or (verb.name == "preheat" and not clause.vessel)):
            self.heats_oven = True
            return
        in_oven = clause.oven is not None or verb.name in _IN_OVEN
        starchy = any(lexicon.FOODS.get(each.key) in ("pasta", "grain") for each in clause.mentions)
        boils = verb.name in _IN_WATER or (starchy and verb.name == "cook")
        usual = "baking tray" if in_oven else "pot" if boils else "frying pan"
        ready = [pile for pile in self._kitchen.piles if pile.vessel in OVENWARE and solids(pile.portions)]
        if in_oven and ready and "baked" not in ready[0].state and not self._kitchen.shown:
            self._kitchen.turn_to(ready[:1])
        if (pile := self._gather(clause, usual)) is None:
            return
        if verb.result and pile.vessel not in STOVE | OVENWARE:
            pile.vessel = usual
        in_oven = in_oven or pile.vessel in OVENWARE
        result = "baked" if in_oven and verb.name == "cook" else verb.result
        named = [each for mention in clause.named(Role.OBJECT) for each in self._refer.portions(mention, pile)]
        if result == "melted":
            for portion in named or pile.portions:
                if portion.food.kind in ("fat", "cheese", "sweet") and not portion.within:
                    portion.condition = result
            return
        if result:
            _cook([] if in_oven or result in ("cooked", "simmered") else named, result)
            _cook(
                [each for each in pile.portions if not each.condition and not each.finish],
                "cooked" if in_oven or boils else result,
            )
        bubbles = verb.name in ("boil", "simmer") or clause.says("boil", "simmer")
        pile.state = result if in_oven else "simmering" * bubbles

    def _remove(self, clause: Clause, verb: Verb) -> None:
        kitchen, taken = self._kitchen, []
        present = ((each, self._refer.present(each)) for each in clause.named(Role.OBJECT))
        found = [(pile, self._refer.portions(mention, pile)) for mention, pile in present if pile]
        if clause.words[:1] in (["and"], ["from"], ["to"], ["with"]) and not clause.says("heat", "oven", "stove"):
            found = [(pile, solids(pile.portions)) for pile in kitchen.hand if solids(pile.portions)]
        for pile, portions in found:
            rest = [each for each in pile.portions if each not in portions]
            unwanted = verb.act is Act.DISCARD or not solids(portions)
            if rest and (unwanted or pile.vessel in STOVE):
                pile.portions = rest
                if not unwanted:
                    pile = kitchen.new("plate")
                    pile.portions, pile.aside = portions, True
            taken.append(pile)
        kitchen.take(taken or kitchen.hand)
        if clause.vessel and clause.vessel.role is Role.PLACE:
            self._gather(Clause(verb, [clause.vessel]))
        if clause.says("heat", "oven"):
            kitchen.put_by(kitchen.hand)

    def _serve(self, clause: Clause, verb: Verb) -> None:
        named = [replace(each, role=Role.WITH) for each in clause.named(Role.OBJECT, Role.WITH, Role.PLACE)]
        named = [each for each in named if not self._refer.comes_later(each)]
        if pile := self._gather(Clause(verb, named, clause.words)):
            in_bowl = pile.vessel in ("pot", "saucepan", "bowl", "blender") or clause.says("bowl", "bowls")
            pile.vessel, pile.state, self._serves = "bowl" if in_bowl else "plate", "", True

    def _handle(self, clause: Clause, verb: Verb) -> None:
        kitchen = self._kitchen
        if verb.act is Act.DRAIN or clause.says("out", "drip"):  # what drains away is not what is shown
            clause = replace(clause, mentions=[m for m in clause.mentions if m.key not in (("water",), ("whey",))])
        if verb.name in ("keep", "reserve", "leave") or clause.says("aside"):  # what is kept back is not shown yet
            clause = replace(clause, mentions=[m for m in clause.mentions if not self._refer.comes_later(m)])
        piles = [pile for pile, _ in self._objects(clause)]
        if piles or verb.act is not Act.HANDLE:
            kitchen.take(piles or kitchen.hand)
        for pile in kitchen.hand:
            if verb.act is Act.DRAIN:
                pile.drain()
                pile.state = "drained"
            elif verb.act is Act.SHAPE:
                pile.vessel = pile.vessel if pile.vessel in STOVE | OVENWARE else "worktop"
                form = next((f"shaped into {_FORMS[word]}" for word in clause.words if word in _FORMS), "")
                pile.state = form or ("rolled out" if verb.name == "roll" and clause.says("out") else verb.result)
        if verb.act in (Act.PUT_BY, Act.DRAIN) or clause.says("aside"):
            kitchen.put_by(kitchen.hand)
        if verb.act in (Act.SHAPE, Act.DRAIN) and clause.named(Role.WITH):
            self._gather(Clause(verb, clause.named(Role.WITH)))

    def _objects(self, clause: Clause) -> list[tuple[Pile, list[Portion]]]:
        return [
            (pile, self._refer.portions(mention, pile))
            for mention in clause.named(Role.OBJECT)
            for pile in self._refer.piles([mention], clause, moved=mention.has("remaining", "other", "more"))
        ]


def _meant(clause: Clause, verb: Verb) -> Verb:
    """Some verbs mean little until the words after them are read."""
    name = verb.name
    if clause.oven is Role.PLACE and not clause.vessel and name in ("put", "place", "transfer", "return", "slide"):
        return VERBS["bake"]
    if name == "pour" and clause.words[:1] == ["off"]:
        return VERBS["drain"]
    if name == "take" and clause.says("out", "off"):
        return VERBS["remove"]
    if clause.vessel and verb.act in (Act.HANDLE, Act.SHAPE, Act.PUT_BY) and name not in ("let", "leave"):
        return verb if lexicon.VESSELS[clause.vessel.key] == "worktop" else VERBS["put"]
    if name in ("reduce", "bring", "turn") and clause.says("heat", "temperature") and not clause.says("simmer", "boil"):
        return VERBS["keep"]
    return verb


def _cook(portions: list[Portion], condition: str) -> None:
    """In a mixture only meat shows its own condition."""
    for portion in portions:
        if MIXTURES.get(key(portion.within)) in ("dough", "batter", "shaped"):
            portion.finish = condition if condition != "cooked" else portion.finish or condition
        if portion.food.kind in (("meat", "fish") if portion.within else lexicon.SOLID_KINDS):
            portion.condition = condition


def _newest(pile: Pile) -> list[Portion]:
    latest = max((portion.added for portion in solids(pile.portions)), default=0)
    return [portion for portion in pile.portions if portion.added == latest]
