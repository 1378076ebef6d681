"""Derive what the cook does during a step, and when, from its stages and reminders."""

from collections.abc import Iterator, Sequence

from cooksight.recipes.oven_steps.activities import Activity
from cooksight.recipes.oven_steps.clauses import Clause
from cooksight.recipes.oven_steps.english import activities as words
from cooksight.recipes.oven_steps.english import grammar
from cooksight.recipes.oven_steps.roles import REMINDER_ROLES, Role, classify_durations
from cooksight.recipes.oven_steps.schema import MAX_MINUTES, ActionName, OvenAction
from cooksight.recipes.oven_steps.timeline import Stage, Timeline
from cooksight.recipes.oven_steps.tracking import TrackedClause

MAX_REPETITIONS = 12

_Event = tuple[ActionName, float, int | None]  # (action, minutes since the start of the stage, Celsius)


def find_actions(timeline: Timeline) -> tuple[OvenAction, ...]:
    """Return the actions in order of time. One whose time cannot be worked out is left out."""
    actions: dict[tuple[float, ActionName], OvenAction] = {}
    start_minutes = 0.0
    for stage, next_stage in zip(timeline.stages, [*timeline.stages[1:], None], strict=True):
        minutes = stage.minutes or (timeline.total if len(timeline.stages) == 1 else None)
        length_minutes = minutes.shortest if minutes else None
        events = list(_find_reminder_events(stage, length_minutes))
        if next_stage and length_minutes:
            events += _find_transition_events(stage, next_stage, length_minutes)
        for name, offset_minutes, celsius in events:
            at_minutes = round(start_minutes + offset_minutes, 2)
            if offset_minutes > 0 and 0 < at_minutes <= MAX_MINUTES:
                actions[at_minutes, name] = OvenAction(action=name, at_minutes=at_minutes, celsius=celsius)
        if length_minutes is None:
            break
        start_minutes += length_minutes
    return tuple(sorted(actions.values(), key=lambda action: action.at_minutes))


def _find_transition_events(stage: Stage, next_stage: Stage, length_minutes: float) -> Iterator[_Event]:
    before = stage.state
    after = next_stage.state
    if after.is_covered != before.is_covered:
        yield ("cover" if after.is_covered else "uncover"), length_minutes, None
    if (after.celsius, after.is_grilling) != (before.celsius, before.is_grilling):
        yield "set_temperature", length_minutes, None if after.is_grilling else after.celsius
    is_after_duration = all(tracked.clause is not stage.timed_by for tracked in stage.clauses)
    for tracked in stage.clauses:
        name = _classify_action(tracked)
        is_finite = not words.GERUND.search(tracked.clause.text) and not _has_reminder(tracked.clause)
        if is_after_duration and is_finite and name in ("turn", "add", "uncover") and not tracked.state.is_concurrent:
            yield name, length_minutes, None
        is_after_duration = is_after_duration or tracked.clause is stage.timed_by
    if next_stage.timed_by and words.OTHER_SIDE.search(next_stage.timed_by.text):
        yield "turn", length_minutes, None


def _find_reminder_events(stage: Stage, length_minutes: float | None) -> Iterator[_Event]:
    if length_minutes and stage.timed_by and any(duration.is_per_side for duration in stage.timed_by.durations):
        yield "turn", length_minutes / 2, None
    for index, tracked in enumerate(stage.clauses):
        name = _classify_action(tracked)
        if name is None or not tracked.is_in_oven or grammar.CONDITIONAL.search(tracked.clause.text):
            continue
        reminder = _find_reminder(stage.clauses, index)
        if reminder is None:
            if name == "turn" and length_minutes and words.GERUND.search(tracked.clause.text):
                yield name, length_minutes / 2, None  # "turning occasionally"
            continue
        if any(role is Role.FIRST_PART for role, _ in classify_durations(reminder)) and name in ("cover", "uncover"):
            name = "uncover" if name == "cover" else "cover"
        for offset_minutes in _get_offsets(reminder, length_minutes):
            yield name, offset_minutes, tracked.clause.celsius if name == "set_temperature" else None


def _classify_action(tracked: TrackedClause) -> ActionName | None:
    text = tracked.clause.text
    if tracked.activity in (Activity.OTHER_HEAT, Activity.PROHIBITION, Activity.REST):
        return None
    if tracked.activity is Activity.SET_TEMPERATURE:
        return "set_temperature"
    if words.UNCOVER.search(text):
        return "uncover"
    if words.COVER.search(text):
        return "cover"
    if words.TURN.search(text):
        return "turn"
    return "add" if words.ADD.search(text) and not words.BRUSH.search(text) else None


def _find_reminder(clauses: Sequence[TrackedClause], index: int) -> Clause | None:
    """Return the clause that times the action at `index`: its own, or an adjacent one in its sentence."""
    clause = clauses[index].clause
    if _has_reminder(clause):
        return clause
    if clause.durations:
        return None
    sentence = [tracked.clause for tracked in clauses if tracked.clause.sentence_index == clause.sentence_index]
    if _has_reminder(sentence[0]) and clauses[index].activity is not Activity.BAKE:
        return sentence[0]  # "After 20 minutes, turn it"
    following = clauses[index + 1] if index + 1 < len(clauses) else None
    if following and following.clause in sentence and _has_reminder(following.clause):
        is_shared = grammar.COORDINATION.search(following.clause.connective) or not _classify_action(following)
        return following.clause if is_shared and clauses[index].activity is not Activity.BAKE else None
    return None


def _has_reminder(clause: Clause) -> bool:
    return bool(grammar.MIDPOINT.search(clause.text)) or any(
        role in REMINDER_ROLES for role, _ in classify_durations(clause)
    )


def _get_offsets(reminder: Clause, length_minutes: float | None) -> list[float]:
    for role, duration in classify_durations(reminder):
        if role not in REMINDER_ROLES or not duration.minutes:
            continue
        minutes = duration.minutes.shortest
        if role is Role.LAST_PART:
            return [length_minutes - duration.minutes.longest] if length_minutes else []
        if role is Role.INTERVAL:
            offsets = (minutes * count for count in range(1, MAX_REPETITIONS + 1))
            return [offset for offset in offsets if offset < (length_minutes or 0)]
        return [minutes]
    return [length_minutes / 2] if length_minutes else []
