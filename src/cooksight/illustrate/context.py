"""Cross-Step Consistency Control: each step's tokens take a share of the same words, read with the whole recipe."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol

from torch import Tensor

SEPARATOR = "\n"


class Encoding(NamedTuple):
    tokens: Tensor
    """(tokens, width), padding included."""
    ends: dict[int, int]
    """For each token of the text itself, the offset just after it. Chat template and padding have none."""
    length: int
    """Without the padding."""


class Encoder(Protocol):
    def encode(self, text: str) -> Encoding: ...

    def fits(self, text: str) -> bool: ...


def fuse(step: Tensor, places: Sequence[int], recipe: Tensor, sources: Sequence[int], weight: float | None) -> Tensor:
    """Equation 12: add the recipe's tokens at `sources` to the step's at `places`. With no weight they replace them."""
    fused, context = step.clone(), recipe[list(sources)]
    fused[list(places)] = context if weight is None else step[list(places)] + weight * context
    return fused


def encode_steps(encoder: Encoder, captions: Sequence[str], steps: range, weight: float | None) -> Iterator[Encoding]:
    """These steps in turn, with their tokens fused."""
    if weight == 0:
        yield from (encoder.encode(captions[step]) for step in steps)
        return
    for window, owned in text_windows(captions, encoder.fits):
        if not (wanted := [step for step in owned if step in steps]):
            continue
        together = [captions[step] for step in window]
        recipe = encoder.encode(SEPARATOR.join(together))
        starts = [0, *accumulate(len(caption) + len(SEPARATOR) for caption in together)]
        for step in wanted:
            own = encoder.encode(captions[step]) if len(window) > 1 else recipe
            sources = _same_words(own, recipe, starts[step - window.start])
            yield own._replace(tokens=fuse(own.tokens, list(own.ends), recipe.tokens, sources, weight))


def text_windows(captions: Sequence[str], fits: Callable[[str], bool]) -> Iterator[tuple[range, range]]:
    """Runs of captions that the encoder can read at once, each with the steps that take their context from it.

    A later run starts half way through the one before, so that no step is read without those that lead up to it.
    """

    def holds(first: int, last: int) -> bool:
        return fits(SEPARATOR.join(captions[first : last + 1]))

    start = done = 0
    while done < len(captions):
        while start < done and not holds(start, done):
            start += 1
        end = done + 1
        while end < len(captions) and holds(start, end):
            end += 1
        yield range(start, end), range(done, end)
        start, done = (start + end) // 2, end


def _same_words(own: Encoding, recipe: Encoding, start: int) -> list[int]:
    """For each of a step's tokens, the recipe's token for the same characters. Counting tokens would drift."""
    places, ends = list(recipe.ends), list(recipe.ends.values())
    sources: list[int] = []
    found = -1
    for end in own.ends.values():
        # Several tokens may end together, such as the bytes of one character.
        again = 0 <= found < len(ends) - 1 and ends[found] == ends[found + 1] == start + end
        found = found + 1 if again else min(bisect_left(ends, start + end), len(ends) - 1)
        sources.append(places[found])
    return sources
