"""Find the steps in text that has no list markers."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cooksight.recipes.readers.outline import joined

_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[a-zA-Z]\.)(?<!sp\.)(?<!oz\.)(?<!lb\.)(?<!prox\.)\s+(?=[A-ZÀ-ÞА-Я])|(?<=[。！])"
)
FEWEST_SENTENCES_TO_SPLIT = 4


def steps_in(paragraphs: Sequence[Sequence[str]]) -> list[str]:
    """A step is a paragraph, or a line where lines outnumber paragraphs."""
    lines = list(_unwrapped(paragraphs))
    flat = [line for paragraph in lines for line in paragraph]
    if (counted := _counted(flat)) is not None:
        return counted
    return flat if max(map(len, lines), default=0) > len(lines) else [joined(paragraph) for paragraph in lines]


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def split_numbered(text: str, number: int) -> list[str]:
    """Steps that run on in one line: "Mix. 2. Bake. 3. Serve." The text is that of step `number`."""
    steps: list[str] = []
    start = 0
    for marker in re.finditer(r"(?<=[.!?;。；])\s*(?<![0-9]\.)(?:Step )?([0-9]{1,3})[.):、](?![0-9])\s*(?=\S)", text):
        if int(marker[1]) == number + len(steps) + 1:
            steps.append(text[start : marker.start()])
            start = marker.end()
    return [*steps, text[start:]]


def _unwrapped(paragraphs: Sequence[Sequence[str]]) -> Iterator[list[str]]:
    """Join the lines that an editor broke because the next word would not fit."""
    width = max((len(line) for lines in paragraphs if len(lines) > 1 for line in lines), default=0)

    def full(line: str, below: str) -> bool:
        return width >= 32 and len(line) + 1 + len(below.split()[0]) > width - 8

    def cut_short(line: str, below: str) -> bool:
        return line[-1] not in ".!?。！" and not below[0].isupper()

    punctuated = [lines for lines in paragraphs if any(line[-1] in ".!" for line in lines)]
    wraps = any(cut_short(*pair) and full(*pair) for lines in punctuated for pair in pairwise(lines))
    for lines in paragraphs:
        result = [[lines[0]]]
        for line, below in pairwise(lines):
            runs_on = cut_short(line, below) and below[0].islower() and lines[0][0].isupper()
            if runs_on or (wraps and full(line, below)):
                result[-1].append(below)
            else:
                result.append([below])
        yield [joined(pieces) for pieces in result]


def _counted(lines: Sequence[str]) -> list[str] | None:
    """Lines that start 1, 2, 3 with no full stop after the number."""
    numbers = [re.match(rf"{place}\s+(?=[A-ZÀ-Þ])", line) for place, line in enumerate(lines, 1)]
    if len(lines) < 2 or not all(numbers):
        return None
    return [line[number.end() :] for line, number in zip(lines, numbers, strict=True) if number]
