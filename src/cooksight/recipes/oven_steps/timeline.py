"""The stages of one step, and their total heated time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

from cooksight.recipes.oven_steps.clauses import Clause
from cooksight.recipes.oven_steps.durations import MinuteRange
from cooksight.recipes.oven_steps.tracking import KitchenState, TrackedClause


@dataclass
class Stage:
    """A period in the hot oven, between two changes to the food or the oven."""

    state: KitchenState
    clauses: list[TrackedClause] = field(default_factory=list)
    """Every clause until the next stage, those outside the oven included."""
    minutes: MinuteRange | None = None
    timed_by: Clause | None = None
    """The clause that states the duration, even if that could not be converted to minutes."""
    is_per_weight: bool = False
    has_end_condition: bool = False
    is_brief: bool = False
    """It lasts a few minutes at most, so the step can do without its duration."""
    is_explicit_sequel: bool = False
    """The text says that it follows the stage before it, as "then" and "another" do."""

    @property
    def is_specified(self) -> bool:
        return self.timed_by is not None or self.has_end_condition


@dataclass
class Timeline:
    previous_minutes: MinuteRange | None
    """The heated time of earlier steps, if their food is still in the oven."""
    stages: list[Stage] = field(default_factory=list)
    total: MinuteRange | None = None
    """As the step states it."""
    is_total_first: bool = False
    """The total precedes the stages, so a single stage may be only a part of it."""
    is_ambiguous: bool = False
    has_heating_duration: bool = False

    def sum_stages(self) -> MinuteRange | None:
        return _sum_minutes(self.stages)


def compute_minutes(timeline: Timeline) -> tuple[MinuteRange | None, bool]:
    """Return the heated time and whether it is ambiguous. It is None if it is ambiguous or not stated."""
    stage_sum = timeline.sum_stages()
    has_open_stage = any(not stage.minutes and not stage.is_brief for stage in timeline.stages)
    total = timeline.total
    previous_minutes = timeline.previous_minutes
    if timeline.is_ambiguous or any(stage.timed_by and not stage.minutes for stage in timeline.stages if not total):
        return None, True
    if total is None:
        return (None, True) if stage_sum and has_open_stage else (stage_sum, False)
    if stage_sum is None:
        return (None, True) if previous_minutes else (total, False)
    if has_open_stage or (timeline.is_total_first and len(timeline.stages) == 1):
        return (total, False) if stage_sum.shortest <= total.longest and not previous_minutes else (None, True)
    if stage_sum.overlaps(total):
        return total, False
    if previous_minutes and stage_sum.add(previous_minutes).overlaps(total):
        return stage_sum, False
    return None, True


def _sum_minutes(stages: Sequence[Stage]) -> MinuteRange | None:
    ranges = [stage.minutes for stage in stages if stage.minutes]
    return reduce(MinuteRange.add, ranges) if ranges else None


def extract_implicit_total(timeline: Timeline) -> None:
    """Read "Bake for 1 hour: 40 minutes covered, then 20 uncovered" as a total and its parts."""
    if len(timeline.stages) < 3 or timeline.total or timeline.stages[1].is_explicit_sequel:
        return
    first, *parts = timeline.stages
    part_sum = _sum_minutes(parts)
    if first.minutes and part_sum and first.minutes.overlaps(part_sum):
        timeline.total = first.minutes
        timeline.stages = parts
    elif parts[0].state.is_covered == first.state.is_covered and parts[0].state.celsius == first.state.celsius:
        timeline.is_ambiguous = True
