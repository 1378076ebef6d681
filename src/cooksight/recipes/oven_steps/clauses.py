"""Split a step into clauses, with the tokens `TIME` and `DEGREES` in place of its durations and temperatures."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeVar

from cooksight.recipes.oven_steps.durations import Duration, find_durations
from cooksight.recipes.oven_steps.english import grammar
from cooksight.recipes.oven_steps.english.quantities import CORE_TEMPERATURE_PREFIX
from cooksight.recipes.oven_steps.temperatures import find_temperatures

_Value = TypeVar("_Value")

_ABBREVIATION = re.compile(grammar.ABBREVIATION)
_UNIT_PERIOD = re.compile(rf"(?<=\d)\.(?=,| \(| {grammar.SENTENCE_CONTINUATION})")
_PARENTHESIS = re.compile(r" ?\(([^()]*)\)")
_SENTENCE_END_IN_PARENTHESIS = re.compile(r"(?<=[a-z]{2})[.!]\) (?!(?:and|or|until|for|then)\b)")
_SENTENCE_END = re.compile(r"[.!?;]+(?:\s+|$)|(?<=\w\w)\.(?=[a-z]{2})")
_PUNCTUATION = re.compile(r" ?(?:[,:]|\.{2,}|…| -+ |--) ?")
_CONNECTIVES = re.compile(rf"(?:{grammar.CONNECTIVE.pattern}\W*)+")
_TOKEN = re.compile(r"(TIME|DEGREES)(\d+)")
_ASIDE_TOKEN = re.compile(r" ?ASIDE(\d+)")


@dataclass(frozen=True)
class Clause:
    text: str
    """Normalized, without `connective`."""
    connective: str
    """The leading conjunctions and adverbs, such as "and then"."""
    sentence_index: int
    aside_index: int | None
    """Identifies the parentheses that the clause is in, if any."""
    durations: tuple[Duration, ...]
    """One for each `TIME` in `text`."""
    celsius: int | None
    """The first temperature in `text`, unless it is that of the food."""

    @property
    def is_aside(self) -> bool:
        return self.aside_index is not None


def split_clauses(normalized_text: str) -> list[Clause]:
    """Return the clauses in order. Those in parentheses follow the clause that contains them."""
    text, temperatures = _replace_spans(normalized_text, "DEGREES", find_temperatures(normalized_text))
    text, durations = _replace_spans(text, "TIME", find_durations(text))
    text = _UNIT_PERIOD.sub("", _ABBREVIATION.sub(r"\1", text))
    text = _SENTENCE_END_IN_PARENTHESIS.sub("). ", text)
    text, asides = _replace_spans(text, " ASIDE", ((*match.span(), match[1]) for match in _PARENTHESIS.finditer(text)))

    clauses = []
    for sentence_index, sentence in enumerate(_SENTENCE_END.split(text)):
        for part in _split_sentence(sentence):
            fragments: list[tuple[int | None, str]] = [(None, _ASIDE_TOKEN.sub("", part))]
            for index in map(int, _ASIDE_TOKEN.findall(part)):
                fragments += [(index, fragment) for fragment in _split_sentence(_SENTENCE_END.sub(", ", asides[index]))]
            clauses += [
                _build_clause(fragment, sentence_index, aside_index, durations, temperatures)
                for aside_index, fragment in fragments
            ]
    return _merge_connectives(clauses)


def _replace_spans(text: str, token: str, spans: Iterable[tuple[int, int, _Value]]) -> tuple[str, list[_Value]]:
    """Replace each (start, end, value) span by `token` and the value's index in the returned list."""
    parts: list[str] = []
    values: list[_Value] = []
    position = 0
    for start, end, value in spans:
        prefix = " " if text[start - 1 : start].isalnum() and token[0] != " " else ""
        suffix = " " if text[end : end + 1].isalnum() else ""
        parts += [text[position:start], f"{prefix}{token}{len(values)}{suffix}"]
        values.append(value)
        position = end
    return "".join(parts) + text[position:], values


def _split_sentence(sentence: str) -> Iterator[str]:
    phrases: list[str] = []
    for phrase in _PUNCTUATION.split(sentence):
        if phrases and grammar.CLAUSE_CONTINUATION.match(phrase):
            phrases[-1] += f" {phrase}"
        else:
            phrases.append(phrase)
    for phrase in phrases:
        boundaries = [0, *(match.start() for match in grammar.CLAUSE_START.finditer(phrase)), len(phrase)]
        yield from (phrase[start:end] for start, end in pairwise(boundaries) if start < end)


def _build_clause(
    fragment: str, sentence_index: int, aside_index: int | None, durations: list[Duration], temperatures: list[int]
) -> Clause:
    tokens = list(_TOKEN.finditer(fragment))
    degrees = next((token for token in tokens if token[1] == "DEGREES"), None)
    if degrees and CORE_TEMPERATURE_PREFIX.search(fragment[: degrees.start()]):
        degrees = None
    text = _TOKEN.sub(r"\1", fragment).strip(" ()-.\"'#>•")
    connective = match[0] if (match := _CONNECTIVES.match(text)) else ""
    return Clause(
        text=text[len(connective) :].strip(),
        connective=connective.strip(),
        sentence_index=sentence_index,
        aside_index=aside_index,
        durations=tuple(durations[int(token[2])] for token in tokens if token[1] == "TIME"),
        celsius=temperatures[int(degrees[2])] if degrees else None,
    )


def _merge_connectives(clauses: list[Clause]) -> list[Clause]:
    """Move the connective of each clause without text, as in "Then, bake", to the next clause."""
    merged = []
    connectives: list[str] = []
    for clause in clauses:
        connectives.append(clause.connective)
        if clause.text:
            merged.append(replace(clause, connective=" ".join(connectives).strip()))
            connectives = []
    return merged
