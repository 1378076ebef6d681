"""Find the words that name the food an oven step heats."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from cooksight.recipes.oven_steps.activities import Activity, find_object
from cooksight.recipes.oven_steps.english import activities as words
from cooksight.recipes.oven_steps.english import foods
from cooksight.recipes.oven_steps.readings import StepReading
from cooksight.recipes.oven_steps.tracking import HEATING_ACTIVITIES, TrackedClause


@dataclass(frozen=True)
class OvenStep:
    reading: StepReading
    subject: str
    """The words that name the food in the oven, or ""."""
    continues: bool
    follows_component: bool
    """Whether this step or an earlier one names a food that may be baked apart, such as nuts."""


def find_subject(reading: StepReading, previous: StepReading | None) -> str:
    """Return the object of the verb of heating, else the food that was last put on a tray, else "".

    Args:
        previous: The step before `reading`, unless that is an oven step too.
    """
    for tracked in reading.clauses:
        if tracked.is_in_oven and tracked.activity in HEATING_ACTIVITIES and (subject := find_object(tracked.clause)):
            return subject
    leading = list(takewhile(lambda tracked: not tracked.is_in_oven, reading.clauses))
    if leading and foods.PLACEMENT.search(leading[-1].clause.text) and words.ON_SUPPORT.search(leading[-1].clause.text):
        return find_object(leading[-1].clause) or find_placed_food(leading)
    return find_placed_food([*(previous.clauses if previous else ()), *leading])


def find_placed_food(clauses: Sequence[TrackedClause]) -> str:
    """Return the food that `clauses` last arrange for the oven, or "" if it is then made into something else."""
    subject = ""
    last_object = ""  # what "them" or an omitted object refers to
    for tracked in clauses:
        text = tracked.clause.text
        last_object = find_object(tracked.clause) or last_object
        if words.ASSEMBLE.search(text) or foods.BATTER.search(text) or tracked.activity is Activity.OTHER_HEAT:
            subject = last_object = ""
        elif foods.SEASONING.search(text) or (foods.PLACEMENT.search(text) and words.TRAY.search(text)):
            subject = last_object or subject
    return subject


def is_blind_bake(reading: StepReading) -> bool:
    """Whether the step bakes an empty pastry case."""
    return any(foods.BLIND_BAKE.search(tracked.clause.text) for tracked in reading.clauses)
