"""A recipe's ingredients, and which of them a name in a step means."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cooksight.recipes.english import VERBS, Act, is_adverb, stem, verb, words
from cooksight.recipes.planner import lexicon
from cooksight.recipes.planner.lexicon import FOODS, Key
from cooksight.recipes.recipe import Line, Recipe

CUTS = frozenset(verb.result for verb in VERBS.values() if verb.act is Act.CUT) - {"", "ground", "cut"}
CONDITIONS = frozenset(verb.result for verb in VERBS.values() if verb.act in (Act.HEAT, Act.MIX)) - {""}
LONGEST_NAME = 4
_OBJECT = re.compile(r"\b(\w+) the ([^\W\d]+)(?=[.,;]|$| (?:and|in|into|for|on|until|with)\b)")
_NO_FOODS = frozenset(lexicon.key("top bottom side edge end rest excess piece slice half centre center lot ingredient"))
_MEASURES = frozenset(
    lexicon.key(
        """g gr gram kg ml cl dl l lt litre liter oz ounce lb pound cup c tbsp tbs tb tablespoon tsp teaspoon pint quart
        stick can tin jar packet package pack bag box block bunch handful handfull head pinch dash splash drizzle knob
        sprig slice piece strip cube sheet bowl x of a an the one two three four half some any few couple about up to
        small medium large big size sized whole fresh ripe good quality extra virgin organic heaping heaped level
        optional regular plain all purpose unsalted salted raw cold warm luke lukewarm boneless skinless more amount
        packed lean tough thick thin inch cm / &"""
    )
)


@dataclass(frozen=True, eq=False)
class Food:
    name: str
    key: Key
    kind: str
    core: Key
    """The known name within its own: "oil" in "walnut oil"."""
    cut: str = ""
    condition: str = ""
    section: str | None = None

    @property
    def is_water(self) -> bool:
        return self.core == ("water",)

    @property
    def is_staple(self) -> bool:
        """Each mention is likely to be a new portion."""
        return self.kind in lexicon.STAPLE_KINDS or self.is_water


class Pantry:
    def __init__(self, recipe: Recipe) -> None:
        self.listed = [food for line in recipe.ingredients for food in _foods_in(line)]
        guessed = [] if self.listed else list(_unknown_foods(recipe.steps))
        self._unlisted: dict[Key, Food] = {}
        self._named: dict[Key, list[Food]] = {}
        for food in self.listed or guessed:
            for name in _names(food):
                self._named.setdefault(name, []).append(food)
        self._title = lexicon.key(re.split(r"[(:]| - |\bwith\b", recipe.title)[0])

    def is_the_dish(self, name: Key) -> bool:
        """Whether the name means what is being made: "the ricotta", in a recipe for ricotta."""
        named = name == self._title[-1:] or (name == ("bread",) and ("flour",) in self._named)
        return named and bool(self.listed) and not self._listed_as(name)

    def _listed_as(self, name: Key) -> list[Food]:
        if name in self._named or name not in FOODS:
            return self._named.get(name, [])
        if name in lexicon.GENERAL | lexicon.COLLECTIVE:
            alike = ("meat", "fish") if name in (("meat",), ("fillet",), ("steak",)) else ()
            same = [food for food in self.listed if food.kind == FOODS[name]]
            return same or [food for food in self.listed if food.kind in alike]
        # The step says "olive oil", and the list only "oil".
        plain = [food for food in self._named.get(name[-1:], []) if food.key == name[-1:]]
        return plain if FOODS[name] in ("fat", "dry", "liquid") else []

    def knows(self, name: Key) -> bool:
        return name in self._named or name in FOODS

    def candidates(self, name: Key, said: str) -> list[Food]:
        """What the name may mean, the likeliest first."""
        found = self._listed_as(name)
        if name in lexicon.COLLECTIVE:
            found = list(dict.fromkeys([*found, *(food for food in self.listed if food.kind == FOODS[name])]))
        if name == ("pepper",):  # the vegetable is nearly always plural, or has a colour
            found = [food for food in found if (food.kind == "vegetable") == (said == "peppers")]
        if found:
            exact = [food for food in found if food.key == name and name not in lexicon.COLLECTIVE]
            return exact or sorted(found, key=lambda food: food.core != name)
        kind = "vegetable" if said == "peppers" else FOODS[name]
        return [self._unlisted.setdefault((*name, kind), Food(said, name, kind, name))]


def _unknown_foods(steps: Sequence[Line]) -> Iterator[Food]:
    """Without an ingredient list, what a step cuts or cooks is taken for a food: "grill the zander"."""
    found = (each for step in steps for each in _OBJECT.findall(step.text.lower()))
    for noun in dict.fromkeys(noun for action, noun in found if (known := verb(action)) and known.result):
        key = (stem(noun),)
        if not any(key in names for names in (FOODS, lexicon.MIXTURES, lexicon.VESSELS)) and key[0] not in _NO_FOODS:
            yield Food(noun, key, "other", key)


def _names(food: Food) -> set[Key]:
    """Steps shorten a name to its end, or to the food in it. "Chicken" is never the chicken stock."""
    names = {food.key[start:] for start in range(len(food.key))} | {food.core, food.core[-1:]}
    names |= {(word,) for word in food.key if FOODS.get((word,)) == food.kind and food.kind in ("cheese", "meat")}
    if food.key[-1] in ("powder", "blend", "seed", "cheese", "wheat", "sauce", "extract") and len(food.key) > 1:
        shorter = food.key[:-1]
        names |= {each for each in (shorter, shorter[-1:]) if FOODS.get(each, food.kind) == food.kind}
    vague = {("juice",), ("zest",), ("powder",), ("blend",), ("mix",), ("white",), ("leaf",), ("flake",), ("chip",)} - {
        food.key
    }
    different = {name for name in names if len(name) < len(food.core) and FOODS.get(name, food.kind) != food.kind}
    return names - vague - different


def _foods_in(line: Line) -> Iterator[Food]:
    text = re.sub(r"\([^()]*\)", " ", line.text[:300]).rpartition(":")[2]
    said = words(text)
    cut, condition = (next((word for word in said if word in kind), "") for kind in (CUTS, CONDITIONS))
    # "2 large, ripe tomatoes, chopped": the first part that says more than how much names the food.
    for part in re.split(
        r"[,;]| - |\b(?:for|to taste|to serve|per|plus|such as|with|from|at room|of some|of your|of choice|of any)\b",
        text.lower(),
    ):
        names = [name for each in re.split(r"\band\b|&| / ", part) if (name := _name(each))]
        foods = [_food(name, cut, condition, line.section) for name in names if stem(name[-1]) not in lexicon.TOOLS]
        yield from (food for place, food in enumerate(foods) if not place or food.kind != "other")
        if names:
            return


def _name(text: str) -> list[str]:
    dropped = CUTS | CONDITIONS | {"cut"}
    choices = [
        [
            w
            for w in words(choice)
            if w[0].isalpha() and stem(w) not in _MEASURES and w not in dropped and not is_adverb(w)
        ]
        for choice in re.split(r"\bor\b|(?<=[a-z]{3})/", text)
    ]
    name = next((choice for choice in choices if choice), [])
    if name and not _core(tuple(map(stem, name))) and len(choices[-1]) > 1 and name is not choices[-1]:
        name = [*name, choices[-1][-1]]  # "soy or teriyaki sauce"
    if len(name) > 1 and stem(name[0]) in ("clove", "stalk", "fillet"):
        name = name[1:]
    return name[-LONGEST_NAME:]


def _food(name: list[str], cut: str, condition: str, section: str | None) -> Food:
    key = tuple(map(stem, name))
    core = _core(key)
    # A known food that does not end the name only flavours it, unless a piece of it follows: "onion jam".
    if core and core[-1] != key[-1] and key[-1] in ("powder", "sauce", "paste", "juice", "syrup", "blend", "seed"):
        kind = {"powder": "spice", "blend": FOODS[core], "seed": "spice"}.get(key[-1], "liquid")
        return Food(" ".join(name), key, kind, key, cut, condition, section)
    kind = FOODS[core] if core else {"powder": "spice", "sauce": "liquid", "paste": "liquid"}.get(key[-1], "other")
    kind = "fish" if key[-1].endswith("fish") else kind
    if core == ("pepper",) and (name[-1] == "peppers" or cut):
        kind = "vegetable"
    return Food(" ".join(name), key, kind, core or key[-1:], cut, condition, section)


def _core(key: Key) -> Key:
    """The last known name in it, as long as can be."""
    spans = (key[start:end] for end in range(len(key), 0, -1) for start in range(end))
    return next((span for span in spans if span in FOODS), ())
