"""A recipe as Cooklang, where the ingredients are marks within the steps."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from cooksight.recipes.plans import Plan
from cooksight.recipes.writers.page import runs

_UNITS = r"""[mkcd]?[gl]|grams?|kilos?|lit(?:re|er)s?|oz|ounces?|lbs?|pounds?|cups?|tsps?|tbsps?|t(?:ea|able)spoons?
    |cloves?|pinch(?:es)?|cans?|tins?|slices?|sticks?|sprigs?|bunch(?:es)?|handfuls?|pints?|quarts?|EL|TL"""
_FOOD = re.compile(
    rf"""(?:(?P<amount>(?:[0-9]\ ?)?[¼-¾⅐-⅞]|[0-9][0-9./-]*(?:\ [0-9]/[0-9])?)\ ?(?:(?P<unit>{_UNITS})\.?\ (?:of\ )?)?)?
    (?P<name>[^\W\d_][\w\ '-]*?)\ ?(?:[,(].*)?""",
    re.IGNORECASE | re.VERBOSE,
)
_TIME = re.compile(r"(?<![\w/.,–-])(?<![0-9] )(?<!to )([0-9]{1,3}) (seconds|minutes|hours?)\b(?! ?\()")
_SPECIAL = re.compile(r"[\\@#~{}]|(?<=[-\[])-|^[>=(-]")


@dataclass(frozen=True)
class _Mark:
    step: int
    start: int
    end: int
    written: str


def cooklang(plan: Plan) -> str:
    """An ingredient that no step names is listed in a note."""
    texts, marks, unnamed = [" ".join(step.text.split()) for step in plan.steps], list[_Mark](), []
    for step, text in enumerate(texts):
        marks += (_Mark(step, *time.span(), f"~{{{time[1]}%{time[2]}}}") for time in _TIME.finditer(text))
    # The longest go first, so that "sugar" does not take the place of "brown sugar".
    for food in sorted(plan.ingredients, key=lambda food: -len(_name(food.text))):
        order = sorted(range(len(texts)), key=lambda step: plan.steps[step].section != food.section)
        free = (m for m in _mentions(food.text, texts, order) if not any(_overlap(m, other) for other in marks))
        if mark := next(free, None):
            marks.append(mark)
        else:
            unnamed.append(food)
    blocks = [f"---\ntitle: {json.dumps(' '.join(plan.title.split()), ensure_ascii=False)}\n---"]
    if listed := [food.text for food in plan.ingredients if food in unnamed]:
        blocks.append(f"> Also needed: {_escaped('; '.join(' '.join(food.split()) for food in listed))}")
    for nth, (section, steps) in enumerate(runs(plan.steps)):
        blocks += [f"= {_escaped(' '.join((section or '').replace('=', ' ').split()))}".strip()] * bool(section or nth)
        blocks += (_marked(texts[place], [mark for mark in marks if mark.step == place]) for place, _ in steps)
    return "\n\n".join(blocks) + "\n"


def _name(food: str) -> str:
    return found["name"] if (found := _FOOD.fullmatch(food)) else ""


def _mentions(food: str, texts: list[str], order: list[int]) -> Iterator[_Mark]:
    """By its whole name, then by ever fewer of its last words. The rest of its line goes into the mark's note."""
    if not (parts := _FOOD.fullmatch(food)) or re.search(r"/0|--", food) or len(words := parts["name"].split()) > 8:
        return
    amount = re.sub(r" ?([¼-¾⅐-⅞])", lambda f: " " + unicodedata.normalize("NFKC", f[1]), parts["amount"] or "")
    amount = "%".join(filter(None, (amount.replace("⁄", "/").strip(), parts["unit"])))
    for first in range(len(words)):
        rest = food[parts.start("name") if first else parts.end("name") :]
        note = " ".join(re.sub(r"[()\\@#~{}\[\]]", " ", rest).split()).strip(", ")[:300]
        name = re.compile(rf"(?<![\w-]){re.escape(' '.join(words[first:]).removesuffix('s'))}(?:e?s)?(?![\w-])", re.I)
        for step in order if len(words[-1]) > 2 else ():
            for said in name.finditer(texts[step]):
                yield _Mark(step, *said.span(), f"@{said[0]}{{{amount}}}" + f"({note})" * bool(note))


def _overlap(a: _Mark, b: _Mark) -> bool:
    return a.step == b.step and a.start < b.end and b.start < a.end


def _marked(text: str, marks: list[_Mark]) -> str:
    pieces, done = [], 0
    for mark in sorted(marks, key=lambda mark: mark.start):
        pieces += [_escaped(text[done : mark.start]), mark.written]
        done = mark.end
    return "".join([*pieces, _escaped(text[done:])])


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
