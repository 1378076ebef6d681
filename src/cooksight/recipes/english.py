"""The English of recipes: its words, and what its verbs do."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple


class Act(Enum):
    CUT = auto()
    ADD = auto()
    MIX = auto()
    HEAT = auto()
    SHAPE = auto()
    DRAIN = auto()
    REMOVE = auto()
    DISCARD = auto()
    PUT_BY = auto()
    SERVE = auto()
    HANDLE = auto()


class Verb(NamedTuple):
    name: str
    act: Act
    result: str
    """What the food is afterwards, if it looks different."""


_VERBS = {
    Act.CUT: """chop:chopped dice:diced slice:sliced mince:minced grate:grated shred:shredded peel:peeled cube:cubed
        crush:crushed halve:halved quarter:quartered cut:cut julienne:julienned grind:ground crumble:crumbled
        tear:torn smash:smashed core:cored trim:trimmed skin:peeled fillet:filleted pound:flattened
        zest juice deseed pit hull separate""",
    Act.ADD: """add pour put place transfer move tip dump throw drop lay layer arrange spread sprinkle scatter top
        season brush cover garnish drizzle fill stuff coat rub dust dip dredge return spoon ladle pipe scoop press
        crack knock break squeeze sift sieve slide nestle deglaze dot decorate frost glaze baste grease line dissolve
        soak marinate marinade submerge distribute pile pack thread wrap turn finish drip use assemble sandwich
        butter oil salt pepper flour""",
    Act.MIX: """mix combine stir whisk:whisked beat:beaten whip:whipped blend:blended puree:pureed mash:mashed cream
        knead toss fold incorporate mingle pulse process blitz:blended shake work""",
    Act.HEAT: """fry:fried stirfry:stir-fried saute:sautéed sweat:softened soften:softened brown:browned sear:seared
        caramelize:caramelised caramelise:caramelised toast:toasted scramble:scrambled melt:melted wilt:wilted
        boil:boiled parboil:parboiled simmer:simmered poach:poached blanch:blanched scald:blanched steam:steamed
        braise:braised stew:stewed bake:baked roast:roasted grill:grilled broil:grilled barbecue:grilled char:charred
        cook:cooked microwave:cooked reduce heat preheat reheat warm bring""",
    Act.SHAPE: "roll:rolled form:shaped shape:shaped flatten:flattened divide stretch gather score:scored crimp prick",
    Act.DRAIN: "drain strain",
    Act.REMOVE: "remove lift",
    Act.DISCARD: "discard",
    Act.PUT_BY: "reserve refrigerate chill freeze store cool rest",
    Act.SERVE: "serve plate",
    Act.HANDLE: """wash rinse pat dry clean scrub let leave allow set take get make prepare start begin continue keep
        wait check repeat flip fluff lower increase taste adjust measure weigh thaw defrost unwrap uncover pinch seal
        smooth scrape hang run feed pull open""",
}
VERBS = {
    name: Verb(name, act, result)
    for act, entries in _VERBS.items()
    for name, _, result in (entry.partition(":") for entry in entries.split())
}
ADVERBS = frozenset("now then next first meanwhile just also again hand deep re well please and or".split())
_SMALL_WORDS = frozenset("the and with until into them about from then your".split())
_IRREGULAR = {"leaves": "leaf", "loaves": "loaf", "halves": "half", "chilies": "chili", "chillies": "chili"}
_IRREGULAR |= {"chilli": "chili", "chile": "chili", "cookies": "cookie", "brownies": "brownie", "pies": "pie"}
_IRREGULAR |= {"yoghurt": "yogurt", "veggies": "veggie", "molasses": "molasses", "chiles": "chili", "bulghur": "bulgur"}


def words(text: str) -> list[str]:
    """Words, numbers and the punctuation that parts clauses, in lower case."""
    text = re.sub(r"\b(tbsps?|tsps?|oz|lbs?|approx|pkg|e\.g|i\.e|etc)\.", r"\1", text.lower().replace("’", "'"))
    text = re.sub(r" [-–—] (?![0-9])|\bafter (?:that|this)\b", ", ", text)
    text = re.sub(r"\b(?:pan|deep|shallow)[- ](?=fry|cook|sear)|(?<=\bstir)[- ](?=fry)", "", text)
    return re.findall(r"[0-9¼-¾⅐-⅞]+(?:[.,/][0-9]+)*|[^\W\d_]+(?:'[^\W\d_]+)?|[,;:.!?&/]", text)


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Singular and without accents, for looking a noun up."""
    word = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    if word in _IRREGULAR or len(word) < 4:
        return _IRREGULAR.get(word, word)
    return re.sub(r"(?<=o|x)es$|(?<=ch|sh|ss)es$|(?<![sui])s$|(?<=ol[i])s$", "", re.sub(r"ies$", "y", word))


def verb(word: str) -> Verb | None:
    """Of an imperative."""
    return VERBS.get(word.replace("é", "e"))


def participle(word: str) -> Verb | None:
    """Of a form such as "adding" or "chopping"."""
    root = word.removesuffix("ing")
    return None if root == word else verb(root) or verb(root + "e") or verb(root[:-1])


def is_adverb(word: str) -> bool:
    return word in ADVERBS or (word.endswith("ly") and word not in ("jelly", "belly")) or word == "very"


def instructs(text: str) -> bool:
    """Whether it starts as an English step does: "Chop the onion", or "In a bowl, mix the eggs"."""
    said = [word for word in words(text[:200]) if not is_adverb(word)]
    if said and said[0] in ("in", "on", "with", "using", "once", "when", "while", "after", "to") and "," in said:
        said = said[said.index(",") + 1 :]
    return bool(said and verb(said[0]))


def is_english(steps: Sequence[str]) -> bool:
    """Terse steps have few small words, and chatty ones seldom start with a verb, so either will do."""
    said = [word for step in steps for word in words(step) if word[0].isalpha()]
    small = sum(len(word) for word in said if word in _SMALL_WORDS)
    return small > 0.04 * sum(map(len, said)) or sum(map(instructs, steps)) > 0.4 * len(steps)
