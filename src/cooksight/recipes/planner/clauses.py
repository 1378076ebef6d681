"""Split a step into clauses: a verb, the things that it names, and their roles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from cooksight.recipes import english
from cooksight.recipes.english import Act, Verb, is_adverb, stem
from cooksight.recipes.planner import lexicon
from cooksight.recipes.planner.lexicon import MIXTURES, VESSELS, Key
from cooksight.recipes.planner.pantry import CONDITIONS, CUTS, LONGEST_NAME, Pantry


class Sort(Enum):
    FOOD = auto()
    MIXTURE = auto()
    INGREDIENTS = auto()
    VESSEL = auto()


class Role(Enum):
    OBJECT = auto()
    WITH = auto()
    PLACE = auto()
    OTHER = auto()


@dataclass
class Mention:
    sort: Sort
    key: Key
    said: str
    role: Role
    before: list[str]
    """The words that lead up to it: "half the chopped"."""
    of: list["Mention"] = field(default_factory=list)
    """What names a mixture: "the egg mixture"."""
    number: str = ""

    def has(self, *words: str) -> bool:
        return any(word in self.before for word in words)

    @property
    def described(self) -> tuple[str, str]:
        """The cut and the condition that the step calls it by."""
        cut, condition = (next((word for word in self.before[-3:] if word in kind), "") for kind in (CUTS, CONDITIONS))
        return cut, condition


@dataclass
class Clause:
    verb: Verb | None
    """None for one that only tells when or why: "once the onion is soft"."""
    mentions: list[Mention] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    """All that follows the verb."""
    opener: str = ""

    def named(self, *roles: Role) -> list[Mention]:
        return [each for each in self.mentions if each.role in roles and each.sort is not Sort.VESSEL]

    def says(self, *words: str) -> bool:
        return any(word in self.words for word in words)

    @property
    def vessel(self) -> Mention | None:
        """Where the food goes. The oven only holds other vessels."""
        vessels = [each for each in self.mentions if each.sort is Sort.VESSEL and VESSELS[each.key] != "oven"]
        vessels = [each for each in vessels if not each.has("out", "off")]
        return next((each for role in (Role.PLACE, Role.OBJECT) for each in vessels if each.role is role), None)

    @property
    def oven(self) -> Role | None:
        return next((each.role for each in self.mentions if VESSELS.get(each.key) == "oven"), None)


class _Thing(NamedTuple):
    sort: Sort
    key: Key
    length: int


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ROLES = dict.fromkeys(_set("in into to on onto over between among inside atop"), Role.PLACE)
_ROLES |= dict.fromkeys(_set("from for like than instead"), Role.OTHER)
_ROLES |= dict.fromkeys(_set("with using alongside under"), Role.WITH)
_OPENERS = _set(
    """while whilst until till when once after if as so because since before unless without except but not don't never
    which that whenever where reserving saving save leaving keeping making help ensure prevent avoid consistency"""
)
_REMARKS = _set("this these it it's i i've they there that's alternatively note my we the your enjoy")
_BEFORE_VERB = _set(", : & to can may must should will you it them let")
_BEFORE_PARTICIPLE = _set("by start begin continue keep")
_NOT_AFTER_VERB = _set("of is are will should has")
_DETERMINERS = _set("the a an it them your together all both each everything")
_ADJECTIVES = _set("warm dry cool clean smooth brown separate")


def clauses(text: str, pantry: Pantry) -> list[Clause]:
    text = re.sub(r"\([^()]*\)", " ", text)
    title, colon, rest = text.partition(": ")
    if colon and len(title.split()) <= 6 and english.instructs(rest) and rest[:1].isupper():
        text = rest
    found: list[Clause] = []
    sentence: list[str] = []
    for word in [*english.words(text), "."]:
        if word not in ".!?;":
            sentence.append(word)
            continue
        if sentence[:2] == ["tip", ":"]:
            sentence = []
        if sentence and sentence[0] in _REMARKS and "then" in sentence:
            sentence = sentence[sentence.index("then") :]
        if sentence and sentence[0] not in _REMARKS:
            found += _Sentence(sentence, pantry).clauses()
        sentence = []
    return found


class _Sentence:
    def __init__(self, said: list[str], pantry: Pantry) -> None:
        self._said, self._stems, self._pantry = said, tuple(map(stem, said)), pantry
        self._clause = Clause(None)
        self._role, self._phrase = Role.OBJECT, 0
        """Of the noun phrase being read, and where that began."""

    def clauses(self) -> Iterator[Clause]:
        if self._said[0] == "meanwhile":
            yield Clause(None, opener="while")
        place = 0
        while place < len(self._said):
            if following := self._clause_at(place):
                if following.mentions is not self._clause.mentions:
                    yield self._clause
                place += 1
                self._clause, self._role, self._phrase = following, Role.OBJECT, place
            else:
                length = self._read(place)
                self._clause.words += self._said[place : place + length]
                place += length
        yield self._clause

    def _word(self, place: int) -> str:
        return self._said[place] if 0 <= place < len(self._said) else ""

    def _clause_at(self, place: int) -> Clause | None:
        word, following, clause = self._said[place], self._word(place + 1), self._clause
        if verb := self._verb_at(place):
            leads_in = clause.verb is None and not clause.opener  # "in a bowl, mix"
            return Clause(verb, clause.mentions) if leads_in else Clause(verb)
        remarks = clause.verb is None and not clause.opener and word in ("is", "are", "has", "goes")
        if (word in _OPENERS and following not in ("well", "much")) or remarks or (word == "to" and not place):
            return Clause(None, opener=word)
        # A side clause goes on past a comma, as in "until the onion, celery and carrot are soft".
        return Clause(None) if word == "," and clause.opener and following in _ROLES else None

    def _read(self, place: int) -> int:
        """Take in a word or a name, and return its length."""
        word, mentions = self._said[place], self._clause.mentions
        after_vessel = bool(mentions) and mentions[-1].sort is Sort.VESSEL and self._phrase == place
        if word in _ROLES and not self._is_particle(place):
            self._role = Role.OBJECT if self._word(place - 1) == "along" else _ROLES[word]
            self._phrase = place + 1
        elif word in (",", "and", "&") and (after_vessel or self._role is Role.OTHER):
            self._role, self._phrase = Role.OBJECT, place + 1
        elif thing := self._thing_at(place):
            end, before = place + thing.length, self._said[max(self._phrase, place - 8) : place]
            in_tool = end < len(self._said) and self._stems[end] in lexicon.TOOLS and thing.sort is not Sort.VESSEL
            if not in_tool and not (thing.key == ("sheet",) and self._role is not Role.PLACE):
                mention = Mention(thing.sort, thing.key, " ".join(self._said[place:end]), self._role, before)
                mention.number = (
                    self._word(end) if self._word(end).isdecimal() and self._word(end + 1) in ("", "to", ",") else ""
                )
                _note(
                    mentions,
                    mention,
                    touching=bool(mentions) and self._phrase == place and self._word(place - 1) not in _ROLES,
                )
                self._phrase = end
            return thing.length
        return 1

    def _verb_at(self, place: int) -> Verb | None:
        word, previous, following = self._said[place], self._word(place - 1) or "then", self._word(place + 1)
        start = place
        while place - start < 4 and (
            is_adverb(self._word(start - 1)) or self._word(start - 1) in ("you", "can", "may")
        ):
            start -= 1
        lead = {self._word(start - 1), *self._said[start:place]}
        if verb := english.participle(word):
            starts = lead & _BEFORE_PARTICIPLE or (verb.name == "add" and lead & {",", "and"})
            return verb if starts and not self._thing_at(place) else None

        verb, clause = english.verb(word), self._clause
        if verb is None or following in _NOT_AFTER_VERB or (previous == "to" and word in ("taste", "serve", "use")):
            return None
        resumes = lead & {",", "then", "and"} or (previous.endswith("ing") and following == "the")
        if previous in ("the", "a", "on") or (clause.opener and not resumes):
            return None
        after_lead_in = (
            clause.verb is None and bool(clause.mentions) and (self._phrase == place or following in _DETERMINERS)
        )
        if not (previous in _BEFORE_VERB or is_adverb(previous) or after_lead_in or following in ("the", "them")):
            return None
        if previous == "then" or following in _DETERMINERS:
            return verb
        # "Butter", "brown" and "juice" are verbs only where nothing else fits.
        thing = self._thing_at(place)
        noun = thing is not None and (thing.sort is Sort.FOOD or thing.length > 1) and not previous.endswith("ly")
        adjective = word in _ADJECTIVES and self._thing_at(place + 1) is not None
        return None if noun or adjective or (word in ("juice", "zest") and following in (*_ROLES, ",", "")) else verb

    def _is_particle(self, place: int) -> bool:
        """As in "stir in the flour" and "1 to 2 cups"."""
        word, verb = self._said[place], self._clause.verb
        if word == "to":
            return self._word(place - 1)[:1].isnumeric() and self._word(place + 1)[:1].isnumeric()
        if verb is None or self._clause.words:
            return False
        adds = verb.act in (Act.ADD, Act.MIX) and self._word(place + 1) not in ("a", "an")
        adds = adds and verb.name not in ("place", "transfer", "lay", "arrange")
        if word == "over":
            return self._word(place + 1) in ("a", "an", "some")
        return word == "in" and (adds or verb.name == "stir")

    def _thing_at(self, place: int) -> _Thing | None:
        for length in range(min(LONGEST_NAME, len(self._said) - place), 0, -1):
            name = self._stems[place : place + length]
            if name in VESSELS:
                return _Thing(Sort.VESSEL, name, length)
            if name == ("ingredient",):
                return _Thing(Sort.INGREDIENTS, name, length)
            if name in MIXTURES:
                return _Thing(Sort.MIXTURE, name, length)
            if self._pantry.is_the_dish(name):
                return _Thing(Sort.MIXTURE, ("mixture",), length)
            if self._pantry.knows(name):
                return _Thing(Sort.FOOD, name, length)
        return None


def _note(mentions: list[Mention], mention: Mention, touching: bool) -> None:
    """Add a mention, unless it is only a choice ("stock or water") or a second word for the one before."""
    last = mentions[-1] if mentions else None
    if last and mention.sort is last.sort and mention.before[:1] in (["or"], ["/"]):
        return
    if last and touching and mention.sort is Sort.FOOD and mention.key[0] in lexicon.PIECES:
        return
    if last and touching and last.sort is not Sort.VESSEL and mention.sort in (Sort.MIXTURE, Sort.INGREDIENTS):
        while mentions and mentions[-1].sort is not Sort.VESSEL and not mention.before:
            mention.of.append(mentions.pop())
            mention.before = mention.of[-1].before
    elif last and touching and mention.sort is Sort.VESSEL:
        mention.before = mentions.pop().before
    mentions.append(mention)
