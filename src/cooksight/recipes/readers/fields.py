"""The text fields of sites and recipe managers, which hold whatever was typed or pasted into them."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from cooksight.recipes.english import instructs
from cooksight.recipes.readers import markdown, prose
from cooksight.recipes.readers.headings import Part, part_named
from cooksight.recipes.readers.outline import joined, tidy, unlabelled
from cooksight.recipes.recipe import LONGEST_TEXT, MOST_LINES, MOST_STEPS, Line, check_count, check_lengths

_UNSHOWN = re.compile(r"<(script|style|figcaption)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)", re.IGNORECASE | re.DOTALL)
_TAG = re.compile(r"<(/?)([a-z][a-z0-9:-]{0,20})(?:\s+[a-z-]+=[^<>]*|\s*/?)>", re.IGNORECASE)
_BOLD_LINE = re.compile(r"(?im)(?:^|(?<=<p>)|(?<=<br>))\s?<(b|strong)>([^<>.!]{2,60})</\1>:?\s?(?=$|</p>|<br)")
_BLOCKS = frozenset("p div li ol ul tr section table blockquote".split())
_FOR = re.compile(r"(?:for|für|pour|para|per|voor|til) \w", re.IGNORECASE)
_END = re.compile(r"[.!?。！…]\W*$")


def lines(field: str) -> list[str]:
    """Without entities or tags. Paragraphs have empty lines between them, and headings start with `#`."""
    for _ in range(3):  # each system that passed the text on may have escaped it again
        field = re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), field)
    field = _BOLD_LINE.sub(r"<h4>\2</h4>", _UNSHOWN.sub("", field).replace("\\n", "\n"))
    if re.search(r"(?i)</(p|li)>", field):
        field = " ".join(field.split())
    found = [tidy(line) for line in _TAG.sub(_for_tag, field).splitlines()]
    check_count("the recipe", "lines", sum(map(bool, found)), MOST_LINES)
    check_lengths("the recipe", found)
    return [line for above, line in pairwise(["", *found]) if line or above]


def text(field: object) -> str:
    """A title or an ingredient."""
    own = field[:LONGEST_TEXT] if isinstance(field, str) else ""
    return joined([line.removeprefix("### ") for line in lines(own)])


def steps(fields: Sequence[Line], by_line: bool) -> list[list[Line]]:
    """The steps in each field. One field alone is the whole method. Of several, each is a step, or its lines are."""
    check_count("the recipe", "steps", len(fields), 10 * MOST_STEPS)
    texts = [lines(field.text) for field in fields]
    whole = sum(map(any, texts)) == 1
    found, stated, section = list[list[Line]](), None, None
    for field, own in zip(fields, texts, strict=True):
        if field.section != stated:
            stated, section = field.section, _section(field.section)
        method: list[Line] = []
        if found and found[-1] and found[-1][-1].text.count("(") > found[-1][-1].text.count(")") and _closes(own):
            found[-1][-1], own = replace(found[-1][-1], text=joined([found[-1][-1].text, *own])), []
        for step in _whole_method(own) if whole else _one_step(own, by_line):
            if is_heading(step.text):
                section = _section(step.text)
            else:
                section = _section(step.section) if step.section else section
                method.append(Line(step.text, section))
        found.append(method)
    kept = [[step for step in method if part_named(step.section or "") is not Part.ASIDE] for method in found]
    return kept if any(kept) else found


def ingredients(fields: Iterable[Line]) -> tuple[Line, ...]:
    found, stated, section = [], None, None
    for field in fields:
        if field.section != stated:
            stated = section = field.section
        if (own := field.text.lstrip("•▢*-– ")).endswith((":", "：")) and not re.search(r"\d", own):
            section = own[:-1].strip()
        elif own:
            found.append(Line(own, section or None))
    return tuple(found)


def is_heading(line: str) -> bool:
    """Whether a step is only the name of those that follow."""
    if line.startswith("#"):
        return True
    if len(line) > 60 or _END.search(line):
        return False
    if line.endswith((":", "：")) or re.fullmatch(r"[【\[＜<].*[】\]＞>]", line) or part_named(line):
        return ":" not in line[:-1]
    shouted = line.isupper() and len(line.split()) <= 4 and not instructs(line)
    return shouted or bool(_FOR.match(line) and "," not in line and len(line.split()) <= 5)


def _closes(own: Sequence[str]) -> bool:
    """Whether it is the end of a bracket, which a site has cut at the full stop of "(th. 6)"."""
    return bool(re.fullmatch(r"[^()]{0,20}\)\W*", joined(own)))


def _section(name: str | None) -> str | None:
    name = unlabelled(text(name).strip("#*【】[]＜＞:： "))
    return name if re.search(r"[^\W\d]", name) and part_named(name) is not Part.METHOD else None


def _for_tag(tag: re.Match[str]) -> str:
    name = tag[2].lower()
    if re.fullmatch("h[1-6]", name):
        return "\n\n" if tag[1] else "\n\n### "
    return "\n\n" if name in _BLOCKS else "\n" if name == "br" else " " * (name == "td")


def _whole_method(own: Sequence[str]) -> Sequence[Line]:
    if sum(map(bool, own)) == 1:  # some sites join their steps with commas
        own = re.split(r"(?<=[.!。]),+(?=[^\s,])", joined(own))
    if any(not unlabelled(line) and below[0] == "#" for line, below in pairwise(filter(None, own))):
        own = [line if unlabelled(line) else "" for line in own]  # numbers beside the steps' headings
    return markdown.read_method(own)


def _one_step(own: Sequence[str], by_line: bool) -> Sequence[Line]:
    shown = [line for line in own if re.search(r"\w", unlabelled(line))]
    if sum(bool(re.match(r"\d+[.)] ", line)) for line in own) > 1:
        return markdown.read_method(own)
    heads = [Line(shown.pop(0))] if len(shown) > 1 and is_heading(shown[0]) else []
    aside = next((n for n, line in enumerate(shown) if n and line[0] == "#" and part_named(line)), len(shown))
    pieces = [unlabelled(line.removeprefix("### ") if n else line) for n, line in enumerate(shown[:aside])]
    if not (by_line and len(pieces) > 1 and all(map(_stands_alone, pieces))):
        numbered = shown and re.match(r"1[.)]", shown[0])
        pieces = prose.split_numbered(joined(pieces), 1) if numbered else [joined(pieces)]
    return [*heads, *(Line(piece) for piece in pieces if piece)]


def _stands_alone(line: str) -> bool:
    """A whole sentence that is no remark."""
    return bool(_END.search(line) and line[0].isupper() and len(line) > 30 and not part_named(line))
