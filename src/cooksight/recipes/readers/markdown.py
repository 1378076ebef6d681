"""Find the title, the ingredients and the steps in Markdown or plain text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cooksight.recipes.english import instructs
from cooksight.recipes.readers import prose
from cooksight.recipes.readers.headings import Part, part_named
from cooksight.recipes.readers.outline import LABEL_LEVEL, Heading, Item, Paragraph, joined, outline, plain
from cooksight.recipes.recipe import Line, Recipe

Body = Item | Paragraph
_TITLE = re.compile(r"""(?:title|name)\s*[:=]\s*(["']?)(.+)\1\s*""", re.IGNORECASE)
_SEVERAL = re.compile(r", [0-9]|,.*,")
_QUANTITY = re.compile(r"[~≈]?[0-9¼-¾⅐-⅞]|(?:an? |one )?(?:pinch|dash|handful|bunch|splash|few) ", re.IGNORECASE)


@dataclass
class Section:
    name: str | None
    part: Part | None
    """What its heading, or one above it, says that it is."""
    blocks: list[Body] = field(default_factory=list)


def read(lines: Sequence[str], untitled: str) -> Recipe:
    front, body = front_matter(lines)
    stated = plain(stated_title(front))
    recipe = _read_body(body, stated, untitled)
    # Some site generators keep the lists in the front matter, and only a story below it.
    listed = _read_body(
        [line.replace('- "', "- ").rstrip('" ') for line in front if _is_listed(line)], stated, untitled
    )
    return listed if listed.steps and listed.ingredients else recipe


def read_method(lines: Sequence[str]) -> tuple[Line, ...]:
    """Of text that is known to be the method."""
    return _read_body(["## Method", *lines], "Recipe", "").steps


def _is_listed(line: str) -> bool:
    return line.lstrip().startswith("- ") or line.rstrip().endswith(":")


def stated_title(front: Sequence[str]) -> str:
    return next((found[2] for line in front if (found := _TITLE.fullmatch(line.rstrip()))), "")


def front_matter(lines: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    marks = [(place, text) for place, line in enumerate(lines) if (text := line.strip())]
    if len(marks) > 2 and marks[0][1] in ("---", "+++") and re.match(r"\w[\w -]*[:=]", marks[1][1]):
        for place, text in marks[1:]:
            if text in (marks[0][1], "..."):
                return lines[marks[0][0] + 1 : place], lines[place + 1 :]
    return [], lines


def _read_body(lines: Sequence[str], title: str, untitled: str) -> Recipe:
    blocks = outline(lines)
    own_title = _take_title(blocks, title)
    sections = _sections(blocks)
    parts = [section.part for section in sections]
    if Part.METHOD in parts:
        # Unnamed sections after the method, such as "For the icing", carry it on.
        later = sections[parts.index(Part.METHOD) :]
        method = [s for s in later if s.part is Part.METHOD or (s.part is None and any(map(_is_step, s.blocks)))]
        listed = [section for section in sections if section.part is Part.INGREDIENTS]
        listed = listed or _unlabelled([s for s in sections[: parts.index(Part.METHOD)] if s.part is None])[0]
    else:
        listed, method = _unlabelled([section for section in sections if section.part is not Part.ASIDE])
    ingredients = [Line(text, section.name) for section in listed for text in _ingredients(section.blocks) if text]
    steps = [Line(text, name) for section in method for name, text in _steps(section) if text]
    if len(steps) == 1 and not any(isinstance(block, Item) for section in method for block in section.blocks):
        pieces = prose.sentences(steps[0].text)
        steps = [Line(piece) for piece in pieces] if len(pieces) >= prose.FEWEST_SENTENCES_TO_SPLIT else steps
    return Recipe(title or own_title or untitled, tuple(steps), tuple(ingredients))


def _take_title(blocks: list[Heading | Body], stated: str) -> str:
    first = blocks[0] if blocks else None
    if isinstance(first, Paragraph) and _is_name(first.lines[0]) and not stated:
        lone = len(first.lines) == 1
        if (lone and len(blocks) > 1) or not (instructs(first.lines[0]) or _QUANTITY.match(first.lines[0])):
            title = first.lines[0]
            blocks[:1] = [] if lone else [Paragraph(first.lines[1:])]
            return re.sub(r"^(title|recipe):\s*(?=\S)", "", title, flags=re.IGNORECASE)
    for place, block in enumerate(blocks):
        if isinstance(block, Heading):
            sentence = len(block.text.split()) > 2 and block.level == 1
            if (place == 0 or block.level == 1) and (part_named(block.text) is None or sentence):
                if stated and block.level > 1 and block.text != stated:
                    break
                del blocks[place]
                return block.text.removesuffix("的做法") or block.text
            break
    return ""


def _sections(blocks: Sequence[Heading | Body]) -> list[Section]:
    sections = [Section(None, None)]
    above: list[tuple[int, Section]] = []
    for block in blocks:
        if not isinstance(block, Heading):
            sections[-1].blocks.append(block)
            continue
        while above and above[-1][0] >= block.level:
            above.pop()
        parent, part = above[-1][1] if above else sections[0], part_named(block.text)
        if part and part is not parent.part:
            # "For the preparation" among the ingredients, or "Method" within the notes, changes nothing.
            inside_aside = parent.part is Part.ASIDE and parent is not sections[1] and block.level < LABEL_LEVEL
            section = Section(parent.name if parent.part is None else None, parent.part if inside_aside else part)
        else:
            section = Section(block.text, parent.part)
        sections.append(section)
        above.append((block.level, section))
    return sections


def _unlabelled(sections: Sequence[Section]) -> tuple[list[Section], list[Section]]:
    """The ingredients and the method, told apart by their lines. A story before the ingredients is neither."""
    listed: list[Section] = []
    method: list[Section] = []
    for section in sections:
        foods, rest = Section(section.name, Part.INGREDIENTS), Section(section.name, Part.METHOD)
        counting = False
        for block in _split_paragraphs(section.blocks):
            counting = counting or (_is_numbered(block) and not _is_food(block))
            is_food = _is_food(block) and not counting
            if is_food and not listed and not foods.blocks and not any(map(_is_step, rest.blocks)):
                method, rest.blocks = [s for s in method if any(map(_is_step, s.blocks))], []
            (foods if is_food else rest).blocks.append(block)
        listed += [foods] * bool(foods.blocks)
        method += [rest] * bool(rest.blocks)
    if any(_is_numbered(block) for section in method for block in section.blocks):
        method = [section for section in method if any(map(_is_step, section.blocks))]
    return listed, method


def _split_paragraphs(blocks: Sequence[Body]) -> Iterator[Body]:
    """Ingredients and steps may be typed with no blank line between them."""
    for block in blocks:
        if isinstance(block, Paragraph) and _QUANTITY.match(block.lines[0]):
            end = next((place for place, line in enumerate(block.lines) if not _names_food(line)), len(block.lines))
            yield from (Paragraph(lines) for lines in (block.lines[:end], block.lines[end:]) if lines)
        else:
            yield block


def _is_food(block: Body) -> bool:
    if isinstance(block, Item):
        return _names_food(block.lines[0]) and (block.number is None or bool(_QUANTITY.match(block.lines[0])))
    return all(map(_names_food, block.lines)) and (len(block.lines) > 1 or bool(_QUANTITY.match(block.lines[0])))


def _names_food(text: str) -> bool:
    if _QUANTITY.match(text):
        return not instructs(text.partition(" ")[2].partition(",")[0]) or text.partition(" ")[2][:1].islower()
    return _is_name(text) and len(text.split()) <= 6 and not (instructs(text.partition(",")[0]) and " " in text)


def _is_name(text: str) -> bool:
    return 0 < len(text) <= (80 if " " in text else 20) and text[-1] not in ".。" and "，" not in text


def _is_step(block: Body) -> bool:
    return _is_numbered(block) or instructs(_text(block))


def _is_numbered(block: Body) -> bool:
    return isinstance(block, Item) and block.number is not None


def _ingredients(blocks: Sequence[Body]) -> Iterator[str]:
    items = [block for block in blocks if isinstance(block, Item)]
    for item in items:
        yield from (joined(each.lines) for each in (item, *item.children) if not joined(each.lines).endswith(":"))
    for block in () if items else blocks:
        lone = len(blocks) == len(block.lines) == 1 and _SEVERAL.search(block.lines[0])
        yield from re.split(r",\s+", block.lines[0].rstrip(".")) if lone else block.lines


def _steps(section: Section) -> Iterator[tuple[str | None, str]]:
    """Each step, with the name of its section."""
    blocks = [block for block in section.blocks if not _is_note(block)]
    items = [place for place, block in enumerate(blocks) if isinstance(block, Item)]
    numbered = [place for place in items if _is_numbered(blocks[place])]
    marked = numbered or items
    lead = blocks[: marked[0]] if marked else blocks
    if not marked or (not numbered and _lists_things(blocks)):
        yield from ((section.name, text) for text in prose.steps_in(_paragraphs(blocks)))
        return

    name = _label(lead[-1]) or section.name if lead else section.name
    yield from ((section.name, joined(block.lines)) for block in lead if _is_step(block) and not _label(block))
    for place, following in zip(marked, [*marked[1:], None], strict=True):
        item = blocks[place]
        assert isinstance(item, Item)
        between = blocks[place + 1 : following]
        next_name = _label(between[-1]) if between and following else None
        if following is None and not (item.heads or item.text.endswith((":", "："))):
            between = []  # what follows the last step is a remark
        yield from _item_steps(item, [_text(block) for block in between[: -1 if next_name else None]], name)
        name = next_name or name


def _item_steps(item: Item, more: list[str], name: str | None) -> Iterator[tuple[str | None, str]]:
    head = joined(item.lines)
    if _is_name(head) and len(head.split()) <= 5 and sum(child.number is not None for child in item.children) > 1:
        yield from ((head.rstrip(":：") or name, child.text) for child in item.children)
        return
    pieces = [piece for piece in (*item.lines, *(child.text for child in item.children), *more) if piece]
    # Where a title, a bullet or a paragraph ended without punctuation, the join needs some.
    wrapped = len([line for line in item.lines if line]) - 1
    for place, piece in enumerate(pieces[:-1]):
        if piece[-1].isalnum() and (place >= wrapped or (item.heads and place == 0 and pieces[1][0].isupper())):
            pieces[place] += "." if pieces[place + 1][0].isupper() else ","
    yield from ((name, text) for text in prose.split_numbered(joined(pieces), item.number or 0))


def _lists_things(blocks: Sequence[Body]) -> bool:
    """The steps are paragraphs, and the bullets only list what one of them needs."""
    return not any(_is_step(b) for b in blocks if isinstance(b, Item)) and any(map(_is_step, blocks))


def _paragraphs(blocks: Sequence[Body]) -> list[list[str]]:
    paragraphs: list[list[str]] = []
    for block in blocks:
        if isinstance(block, Paragraph):
            paragraphs.append(list(block.lines))
        elif paragraphs:
            paragraphs[-1][-1] += f"{',' * paragraphs[-1][-1][-1].isalnum()} {block.text}"
    return paragraphs


def _label(block: Body) -> str | None:
    """A few words on a line of their own, just before a list, name it."""
    text = _text(block)
    named = isinstance(block, Paragraph) and _is_name(text) and len(text.split()) <= 6
    return text.rstrip(":：") if named else None


def _is_note(block: Body) -> bool:
    label, *rest = re.split(r"[:：]", block.lines[0], maxsplit=1)
    return not _is_numbered(block) and bool(rest) and part_named(label) is Part.ASIDE


def _text(block: Body) -> str:
    return block.text if isinstance(block, Item) else joined(block.lines)
