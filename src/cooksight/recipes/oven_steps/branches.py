"""Separate a step's main instructions from its branches: the clauses that apply only in some cases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from cooksight.recipes.oven_steps.clauses import Clause
from cooksight.recipes.oven_steps.english import grammar


class BranchType(Enum):
    CASE = auto()  # "For mini muffins, ..."
    VARIANT = auto()  # "If frozen, ...", "Alternatively, ..."
    SUBSTITUTE = auto()  # "..., or bake it ..."
    CONDITION = auto()  # "If you like, ..."
    OVERBROWNING = auto()  # "If it browns too quickly, ..."
    REHEATING = auto()  # "To reheat, ..."; it lasts until the end of the step


@dataclass
class Branch:
    branch_type: BranchType
    indices: list[int] = field(default_factory=list)
    """Of its clauses in the step."""


def find_branches(clauses: Sequence[Clause]) -> Iterator[Branch]:
    """Yield the branches in order. No clause is in two of them."""
    index = 0
    while index < len(clauses):
        branch_type = _classify_opener(clauses, index)
        if branch_type is None:
            index += 1
            continue
        end = _find_branch_end(clauses, index, branch_type)
        yield Branch(branch_type, list(range(index, end)))
        index = end


def _classify_opener(clauses: Sequence[Clause], index: int) -> BranchType | None:
    clause = clauses[index]
    starts_sentence = index == 0 or clauses[index - 1].sentence_index != clause.sentence_index
    if grammar.REHEATING_OPENER.search(clause.text) and (starts_sentence or clause.is_aside):
        return BranchType.REHEATING
    if grammar.REHEAT_COMMAND.search(clause.text) and any(earlier.durations for earlier in clauses[:index]):
        return BranchType.REHEATING
    if grammar.CONDITION_OPENER.search(clause.text):
        if grammar.OVERBROWNING.search(clause.text):
            return BranchType.OVERBROWNING
        return BranchType.VARIANT if grammar.VARIANT.search(clause.text) else BranchType.CONDITION
    if grammar.ALTERNATIVE_OPENER.search(clause.text):
        return BranchType.VARIANT
    if grammar.CASE_OPENER.search(clause.text) and not grammar.COMPONENT_OPENER.search(clause.text):
        return BranchType.CASE
    if grammar.DISJUNCTION.search(clause.connective):
        return BranchType.VARIANT if starts_sentence else BranchType.SUBSTITUTE
    return None


def _find_branch_end(clauses: Sequence[Clause], start: int, branch_type: BranchType) -> int:
    opener = clauses[start]
    if branch_type is BranchType.REHEATING and not opener.is_aside:
        return len(clauses)
    starts_sentence = start == 0 or clauses[start - 1].sentence_index != opener.sentence_index
    # "If frozen, thaw it, then bake" is one branch. In "If it gets dark, cover it, then bake" the bake is not optional.
    outlasts_sequence = starts_sentence and branch_type in (BranchType.CASE, BranchType.VARIANT)
    has_duration = bool(opener.durations)
    for index in range(start + 1, len(clauses)):
        clause = clauses[index]
        if clause.sentence_index != opener.sentence_index:
            return index
        if clause.aside_index != opener.aside_index:
            if opener.is_aside:
                return index
            continue
        if grammar.DISJUNCTION.search(clause.connective) and not starts_sentence:
            return index
        if grammar.SEQUENCE.search(clause.connective):
            is_consequent = starts_sentence and index == start + 1
            if not (outlasts_sequence or is_consequent or (starts_sentence and has_duration)):
                return index
        elif not starts_sentence and index == start + 1 and grammar.COORDINATION.search(clause.connective):
            return index  # "Add the nuts, if using, and bake"
        elif branch_type is BranchType.SUBSTITUTE and has_duration != bool(clause.durations):
            return index  # "Bake until golden, or longer if you like, about 20 minutes"
        has_duration = has_duration or bool(clause.durations)
    return len(clauses)
