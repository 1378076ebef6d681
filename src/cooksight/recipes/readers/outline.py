"""Lines of Markdown or plain text, as headings, list items and paragraphs.

A CommonMark parser would misread what people type: it takes "Method" under a bullet as more of the bullet, indented
steps as code, and a list that starts at 7 as more of the paragraph above. So it only strips the markup within a line.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

from cooksight.recipes.readers.headings import Part, is_fact, part_named

LABEL_LEVEL, SUB_LABEL_LEVEL = 7, 8
"""Of lines that only look like headings: those that name a part of a recipe, and others."""

_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_HEADING = re.compile(r"(#{1,6})\s*([^#].*)")
_BULLET = re.compile(r"(?:[-*+–—o]\s+|-(?=[^\W\d])|[•◦▪▫●○■□▢☐✓✔➤►‣⁃·・\uf0b7\uf0a7]\s*)(?:\[[ xX]\]\s*)?")
_NUMBER = re.compile(
    r"[(（]?([0-9]{1,3})\s?(?:[.．](?![0-9])\)?|[)）、]|:\s|[-–]\s(?![0-9])|\ufe0f?\u20e3|$)\s*|([①-⑳])\s*"
)
_LETTER = re.compile(r"\(?[a-h][.)]\s+")
_STEP = re.compile(
    r"(?:step|schritt|[ée]tape|pass?o|stap|steg|krok|шаг|步骤|第)\s*#?"
    r"([0-9]{1,3}(?!\.?[0-9])|(?:one|two|three|four|five|six|seven|eight|nine|ten)\b|[一二三四五六七八九十]+)"
    r"步?(?:\s*(?:of|/)\s*[0-9]+)?\s*[-–—:：.)、]?\s*",
    re.IGNORECASE,
)
_RULE = re.compile(r"(?:[-=_*~]\s*){3,}")
_UNSHOWN = re.compile(r">|```|~~~|\[\^?[^\]]+\]:\s|\{\{[<%]|!\[\[[^\]]*\]\]$|\|?\s*:?-+:?\s*\||\\\*")
_BOLD = re.compile(r"(\*\*|__)[^*_]{1,60}\1:?")
_ENDS_SENTENCE = tuple(".!?。！？")


@dataclass
class Heading:
    text: str
    level: int


@dataclass
class Paragraph:
    lines: list[str]


@dataclass
class Item:
    lines: list[str]
    number: int | None
    """None for a bullet."""
    indent: int
    heads: bool = False
    """It stands over what follows, as "Step 2" does."""
    children: list["Item"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return joined([*self.lines, *(child.text for child in self.children)])


Block = Heading | Paragraph | Item


def outline(lines: Sequence[str]) -> list[Block]:
    blocks: list[Block] = []
    current: Item | Paragraph | None = None
    after_gap = True
    for indent, line, underlined in _shown(lines):
        if not line:
            after_gap = True
            continue
        last = blocks[-1] if blocks else None
        wrapped = current is not None and not after_gap and not "".join(current.lines[-1:]).endswith(_ENDS_SENTENCE)
        for block in _read_line(line, indent, underlined, after_gap, wrapped):
            if isinstance(block, Heading):
                blocks.append(block)
                current = None
            elif isinstance(block, Item) and not (wrapped and _is_wrapped_number(block, last)):
                nested = (
                    isinstance(last, Item) and current and (indent > last.indent + 1 or last.heads) and not block.heads
                )
                (last.children if isinstance(last, Item) and nested else blocks).append(current := block)
            elif isinstance(block, Item) and current:
                current.lines.append(plain(line))
            elif current and _continues(current, last, indent, after_gap, block.lines[0]):
                current.lines += block.lines
            else:
                blocks.append(current := block)
        after_gap = False
    return blocks


def plain(text: str) -> str:
    """Without markup, pictures or control characters."""
    pieces = []
    for token in _INLINE.parseInline(text)[0].children or ():
        if token.type in ("text", "code_inline"):
            pieces.append(token.content)
        elif token.type == "html_inline":
            markup = re.match(r"<(!--|/?(br|a|b|i|u|p|em|strong|span|div|img|su[bp]|small)\b)", token.content, re.I)
            pieces.append(" " * token.content.lower().startswith("<br") if markup else token.content)
    return tidy(re.sub(r"\[\^\w+\]", "", "".join(pieces)))


def tidy(text: str) -> str:
    """On one line, without control characters."""
    return " ".join(re.sub(r"[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff\ud800-\udfff]", "", text).split())


def unlabelled(text: str) -> str:
    """Without the bullet, number or "Step 1" before it."""
    for pattern in (_BULLET, _STEP, _NUMBER):
        text = text[label.end() :] if (label := pattern.match(text)) else text
    return text


def joined(pieces: Sequence[str]) -> str:
    return " ".join(piece for piece in pieces if piece)


def _shown(lines: Sequence[str]) -> Iterator[tuple[int, str, bool]]:
    """Each line's indent and text, and whether it is underlined. Comments, rules and the like come out empty."""
    in_comment = False
    all_quoted = sum(line.startswith(">") for line in lines) > sum(map(bool, lines)) / 2  # as in an email
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        line = line.lstrip(">") if all_quoted else line
        text, below = line.strip(), below.strip()
        hidden = in_comment or (text.startswith("<!--") and "-->" not in text)
        in_comment = hidden and "-->" not in text
        if hidden or _RULE.fullmatch(text) or _UNSHOWN.match(text) or (text[:1] == "|" and _UNSHOWN.match(below)):
            text = ""
        elif text.startswith("|"):
            cells = [cell.strip() for cell in text.strip("|").split("|")]
            text = (
                f"{cells[0]}. {joined(cells[1:])}"
                if len(cells) > 1 and cells[-1].endswith(".")
                else f"- {joined(cells)}"
            )
        wide = line.expandtabs(4)
        yield len(wide) - len(wide.lstrip()), text, bool(re.fullmatch(r"={3,}|-{3,}", below))


def _read_line(line: str, indent: int, underlined: bool, after_gap: bool, wrapped: bool) -> list[Block]:
    heading, bullet = _HEADING.fullmatch(line), _BULLET.match(line)
    text = plain(heading[2].rstrip("# ") if heading else line[bullet.end() :] if bullet else line)
    stands_out = bool(heading or _BOLD.fullmatch(line))
    if not text or (is_fact(text) and not (heading and part_named(text))):
        return []
    if label := _STEP.match(text) or _NUMBER.match(text):
        rest = text[label.end() :]
        if stands_out and part_named(rest) in (Part.INGREDIENTS, Part.METHOD):
            return [Heading(rest, len(heading[1]) if heading else LABEL_LEVEL)]
        if rest[:1].islower() and label.re is _STEP and wrapped:  # "... as in" / "step 2 above"
            return [Paragraph([text])]
        again = _STEP.match(rest)
        number = int(label[1]) if label[1] and label[1].isdecimal() else 0
        return [
            Item([rest[again.end() :] if again else rest], number, indent, stands_out or not rest or label.re is _STEP)
        ]
    if heading:
        return [Heading(text, len(heading[1]))]
    if bullet or (letter := _LETTER.match(text)) is None:
        return (
            [Item([text], None, indent)] if bullet else _read_text(text, stands_out or underlined, after_gap, wrapped)
        )
    return [Item([text[letter.end() :]], None, indent)]


def _read_text(text: str, stands_out: bool, after_gap: bool, wrapped: bool) -> list[Block]:
    label, *rest = (piece.strip() for piece in re.split(r"[:：]", text, maxsplit=1))
    part = None if text.endswith(("?", "？")) or (wrapped and text[0].islower() and not rest) else part_named(label)
    if part and any(rest):
        if part is not Part.ASIDE:
            number = _NUMBER.match(rest[0])  # "Method: 1. Mix ..."
            body = Item([rest[0][number.end() :]], 1, 0) if number else Paragraph(rest)
            return [Heading(label, LABEL_LEVEL), body]
    elif part and not text.endswith(_ENDS_SENTENCE):
        return [Heading(label, LABEL_LEVEL)]
    elif len(text.split()) <= 8 and not text.endswith(_ENDS_SENTENCE):
        names_section = rest == [""] and (after_gap or text.lower().startswith(("for ", "to ")))
        if stands_out or names_section:
            return [Heading(text.rstrip(":： "), SUB_LABEL_LEVEL)]
    return [Paragraph([text])]


def _continues(current: Item | Paragraph, last: Block | None, indent: int, after_gap: bool, text: str) -> bool:
    if not isinstance(last, Item):
        return not after_gap
    if not any(current.lines) or indent > last.indent + 1:
        return True
    if after_gap:  # a title, still without its text
        return last.heads and not last.text.endswith(_ENDS_SENTENCE) and len(last.lines) == 1 and not last.children
    return last.number is not None or not text[0].isupper()


def _is_wrapped_number(item: Item, last: Block | None) -> bool:
    """As in "heat the oven to", and on the next line "180. Then bake"."""
    before = last.number or 0 if isinstance(last, Item) else 0
    return item.number is not None and item.number > max(before + 10, 40)
