"""Read how a step's end is judged: by a look, or by a test that no camera can do."""

from collections.abc import Sequence

from cooksight.recipes.oven_steps.activities import Activity
from cooksight.recipes.oven_steps.english import looks as words
from cooksight.recipes.oven_steps.schema import Look, TimerReason
from cooksight.recipes.oven_steps.timeline import Stage


def find_look(stages: Sequence[Stage]) -> Look | None:
    """Return the look at the end of the last stage. A color that must not appear makes it `just set`."""
    text = words.EXCESS_COLOR.sub("", _join_oven_clauses(stages[-1]))
    is_color_negated = bool(words.NEGATED_COLOR.search(text))
    if is_color_negated:
        text = words.TEXTURE.sub("", words.NEGATED_COLOR.sub("", text))
    for condition in reversed(_split_conditions(text)):
        for look, pattern in words.LOOK_PATTERNS.items():
            if pattern.search(condition):
                return look
    return "just set" if is_color_negated else None


def find_timer_reason(stages: Sequence[Stage], step_text: str, look: Look | None) -> TimerReason | None:
    """A tool counts wherever the step names it. Touch counts only as an end condition, and only without a look."""
    if any(stage.state.is_covered for stage in stages):
        return "covered"
    if words.THERMOMETER.search(step_text):
        return "thermometer"
    if words.SKEWER.search(step_text):
        return "skewer"
    conditions = [condition for stage in stages for condition in _split_conditions(_join_oven_clauses(stage))]
    return "touch" if not look and any(words.TOUCH.search(condition) for condition in conditions) else None


def _join_oven_clauses(stage: Stage) -> str:
    """Join the clauses about the food in the oven, and those that say when to take it out."""
    texts = [
        f"{tracked.clause.connective} {tracked.clause.text}".strip()
        for tracked in stage.clauses
        if tracked.is_in_oven or tracked.activity is Activity.REMOVE
    ]
    return ", ".join(texts)


def _split_conditions(text: str) -> list[str]:
    starts = [match.start() for match in words.CONDITION_START.finditer(text)]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=False)]
