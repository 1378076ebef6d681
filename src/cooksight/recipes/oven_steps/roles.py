"""Classify each duration of a clause by the words around it."""

from collections.abc import Iterator
from enum import Enum, auto

from cooksight.recipes.oven_steps.clauses import Clause
from cooksight.recipes.oven_steps.durations import Duration
from cooksight.recipes.oven_steps.english import grammar


class Role(Enum):
    HEATING = auto()  # "bake for 20 minutes"
    TOTAL = auto()  # "40 minutes in all"
    CHECKPOINT = auto()  # "turn it after 15 minutes"
    INTERVAL = auto()  # "baste every 10 minutes"
    FIRST_PART = auto()  # "covered for the first 20 minutes"
    LAST_PART = auto()  # "uncover for the last 5 minutes"
    ADJUSTMENT = auto()  # "add 10 minutes if frozen"
    REST = auto()  # "plus 10 minutes' resting"


REMINDER_ROLES = frozenset({Role.CHECKPOINT, Role.INTERVAL, Role.FIRST_PART, Role.LAST_PART})

# (role, pattern for the text that ends with the duration, pattern for the text that starts with it), by precedence.
_RULES = (
    (Role.INTERVAL, grammar.INTERVAL_PREFIX, grammar.INTERVAL_SUFFIX),
    (Role.LAST_PART, grammar.LAST_PREFIX, grammar.LAST_SUFFIX),
    (Role.FIRST_PART, grammar.FIRST_PREFIX, None),
    (Role.TOTAL, grammar.TOTAL_PREFIX, grammar.TOTAL_SUFFIX),
    (Role.ADJUSTMENT, grammar.ADJUSTMENT_PREFIX, grammar.ADJUSTMENT_SUFFIX),
    (Role.CHECKPOINT, grammar.CHECKPOINT_PREFIX, grammar.CHECKPOINT_SUFFIX),
    (Role.REST, None, grammar.REST_SUFFIX),
)


def classify_durations(clause: Clause) -> Iterator[tuple[Role, Duration]]:
    """Yield each duration of `clause` with its role."""
    contexts = clause.text.split("TIME")
    for index, duration in enumerate(clause.durations):
        prefix = f"{contexts[index]}TIME"
        suffix = f"TIME{contexts[index + 1]}".strip()
        matching_roles = (
            role
            for role, prefix_pattern, suffix_pattern in _RULES
            if (prefix_pattern and prefix_pattern.search(prefix)) or (suffix_pattern and suffix_pattern.search(suffix))
        )
        yield Role.HEATING if duration.per_weight else next(matching_roles, Role.HEATING), duration
