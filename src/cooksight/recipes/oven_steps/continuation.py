"""Decide whether one oven step goes on in the next."""

from collections.abc import Sequence
from itertools import takewhile

from cooksight.recipes.oven_steps.activities import Activity, find_object
from cooksight.recipes.oven_steps.english import activities as words
from cooksight.recipes.oven_steps.english import foods, grammar
from cooksight.recipes.oven_steps.readings import StepReading
from cooksight.recipes.oven_steps.subjects import find_placed_food, is_blind_bake
from cooksight.recipes.oven_steps.timeline import Stage
from cooksight.recipes.oven_steps.tracking import HEATING_ACTIVITIES, TrackedClause


def is_continued(readings: Sequence[StepReading]) -> bool:
    """Whether the food of the first step stays in the hot oven for the last step, or goes straight back in.

    Args:
        readings: An oven step, the steps after it, and the next oven step.
    """
    first, *intermediate, last = readings
    next_stage = last.timeline.stages[0]
    opening = next_stage.timed_by or next_stage.clauses[0].clause
    # The clauses between the two bakes: at the end of the first step, in other steps, and at the start of the last.
    trailing = list(takewhile(lambda tracked: not _is_heating(tracked), reversed(first.clauses)))
    between = [tracked for reading in intermediate for tracked in reading.clauses]
    leading = list(takewhile(lambda tracked: tracked.clause is not opening, last.clauses))
    gap = [tracked for tracked in (*trailing, *between, *leading) if not tracked.clause.is_aside]
    gap = [tracked for tracked in gap if tracked.is_in_oven or not tracked.state.is_concurrent]

    is_removed = _has_activity([*trailing, *between], Activity.REMOVE)
    if any(map(_ends_bake, gap)) or (is_removed and any(tracked.clause.durations for tracked in between)):
        return False
    opening_clauses = [*(tracked.clause for tracked in leading if tracked.is_in_oven), opening]
    if any(grammar.INCREMENT.search(clause.text) for clause in opening_clauses):
        return True  # "return it", "for 10 minutes more"
    if any(words.ASSEMBLE.search(tracked.clause.text) for tracked in gap):
        return False
    if is_blind_bake(first) and _has_activity(gap, Activity.ADD):
        return False
    if any(tracked.activity is Activity.ADD and words.SAME_VESSEL.search(tracked.clause.text) for tracked in leading):
        return True
    if is_removed and not (next_stage.state.is_grilling or _has_activity(leading, Activity.TEND)):
        return False
    if find_placed_food(leading) or _has_activity(gap, Activity.PREPARE) or next_stage.state.is_concurrent:
        return False
    if any(tracked.activity is Activity.ADD or _is_tending(tracked) for tracked in leading):
        return True
    if any(foods.NEW_FOOD.search(tracked.clause.text) and not _is_about_oven(tracked) for tracked in leading):
        return False
    food = find_object(opening)
    if food and first.state.oven_food and food.split()[-1] not in first.state.oven_food.split():
        return False
    return _has_transition(first, next_stage, gap) or bool(grammar.SEQUENCE.search(opening.connective))


def _has_transition(first: StepReading, next_stage: Stage, gap: Sequence[TrackedClause]) -> bool:
    """Whether the cook tends the food or changes the oven between the two bakes."""
    is_changed = first.timeline.stages[-1].state.get_conditions() != next_stage.state.get_conditions()
    return is_changed or any(map(_is_tending, gap))


def _is_tending(tracked: TrackedClause) -> bool:
    is_same_food = tracked.is_in_oven or not tracked.state.is_food_in_oven  # it may be out for a moment
    return tracked.activity is Activity.TEND and is_same_food and not words.GERUND.search(tracked.clause.text)


def _is_about_oven(tracked: TrackedClause) -> bool:
    return tracked.is_in_oven or tracked.activity in (Activity.PREHEAT, Activity.REMOVE, Activity.SET_TEMPERATURE)


def _is_heating(tracked: TrackedClause) -> bool:
    return tracked.is_in_oven and (tracked.activity in HEATING_ACTIVITIES or bool(tracked.clause.durations))


def _ends_bake(tracked: TrackedClause) -> bool:
    if tracked.activity is Activity.SWITCH_OFF:
        return True
    if tracked.activity is Activity.PREHEAT:
        return not words.GRILL.search(tracked.clause.text)
    return tracked.activity is Activity.REST and not tracked.state.is_food_in_oven


def _has_activity(clauses: Sequence[TrackedClause], activity: Activity) -> bool:
    return any(tracked.activity is activity for tracked in clauses)
