"""Read the clauses of one step into a timeline, choosing between its main instructions and its branches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cooksight.recipes.oven_steps.activities import Activity
from cooksight.recipes.oven_steps.branches import Branch, BranchType, find_branches
from cooksight.recipes.oven_steps.clauses import Clause
from cooksight.recipes.oven_steps.durations import MinuteRange
from cooksight.recipes.oven_steps.english import activities as words
from cooksight.recipes.oven_steps.english import grammar, quantities
from cooksight.recipes.oven_steps.english.looks import UNTIL
from cooksight.recipes.oven_steps.roles import Role, classify_durations
from cooksight.recipes.oven_steps.stages import DurationResolver, build_timeline, is_fan_clause
from cooksight.recipes.oven_steps.timeline import Timeline
from cooksight.recipes.oven_steps.tracking import KitchenState, TrackedClause, track_clauses

MAX_BRANCH_CANDIDATES = 6


@dataclass(frozen=True)
class StepContext:
    """What the earlier steps and the ingredients contribute to a step."""

    state: KitchenState
    resolve_duration: DurationResolver
    previous_minutes: MinuteRange | None
    """The heated time of the food that is still in the oven."""
    has_earlier_bake: bool


@dataclass(frozen=True)
class StepReading:
    clauses: list[TrackedClause]
    """Those that apply, without the branches that do not."""
    timeline: Timeline
    state: KitchenState
    """After the step."""


def read_step(clauses: Sequence[Clause], context: StepContext) -> StepReading:
    """Read the main instructions. If they state no heated time, the first branch that does stands in.

    Branches for a fan oven come last, since `celsius` is for an oven without a fan.
    """
    branches = list(find_branches(clauses))
    branch_indices = {index for branch in branches for index in branch.indices}
    substitute_indices = {branch.indices[-1] for branch in branches if branch.branch_type is BranchType.SUBSTITUTE}

    def read_with(included_indices: Sequence[int]) -> StepReading:
        selected = []
        for index, clause in enumerate(clauses):
            if index not in branch_indices or index in included_indices:
                selected.append(clause)
            elif index in substitute_indices and (condition := _extract_end_condition(clause)):
                selected.append(condition)
        tracked_clauses, state = track_clauses(selected, context.state)
        timeline = build_timeline(tracked_clauses, context.resolve_duration, context.previous_minutes)
        return StepReading(tracked_clauses, timeline, state)

    reading = read_with(())
    candidate_branches = [branch for branch in branches if _can_stand_in(branch, clauses, reading, context)]
    candidate_branches.sort(key=lambda branch: any(is_fan_clause(clauses[index]) for index in branch.indices))
    for branch in candidate_branches[:MAX_BRANCH_CANDIDATES]:
        candidate = read_with(branch.indices)
        is_specified = any(stage.is_specified for stage in candidate.timeline.stages)
        if candidate.timeline.has_heating_duration or (is_specified and not reading.timeline.stages):
            reading = candidate
            branches.remove(branch)
            break
    if reading.timeline.stages and _is_ambiguous(clauses, branches, reading):
        return replace(reading, timeline=replace(reading.timeline, is_ambiguous=True))
    return reading


def _extract_end_condition(clause: Clause) -> Clause | None:
    """In "Bake for 20 minutes, or 25 if frozen, until golden" the condition applies to both durations."""
    match = UNTIL.search(clause.text)
    if not match or "TIME" in clause.text[match.start() :]:
        return None
    return replace(clause, text=clause.text[match.start() :], connective="", durations=(), celsius=None)


def _can_stand_in(branch: Branch, clauses: Sequence[Clause], main: StepReading, context: StepContext) -> bool:
    """Whether `branch` may supply what the `main` instructions lack."""
    text = " ".join(clauses[index].text for index in branch.indices)
    stages = main.timeline.stages
    if main.timeline.has_heating_duration:
        is_for_fan = len(stages) == 1 and stages[0].timed_by is not None and is_fan_clause(stages[0].timed_by)
        return is_for_fan and bool(quantities.NO_FAN.search(text))
    is_additional = bool(grammar.INCREMENT.search(text) or words.GRILL.search(text))
    match branch.branch_type:
        case BranchType.CASE:
            is_variant = is_additional or grammar.VARIANT.search(text) or grammar.CONTINGENT.search(text)
            return bool(stages) or not (context.has_earlier_bake and is_variant)
        case BranchType.SUBSTITUTE:
            return bool(stages)
        case BranchType.VARIANT:
            has_other_method = any(tracked.activity is Activity.OTHER_HEAT for tracked in main.clauses)
            return not (context.has_earlier_bake or has_other_method or any(stage.is_specified for stage in stages))
        case BranchType.CONDITION | BranchType.OVERBROWNING:
            return not stages and not (context.has_earlier_bake and is_additional)
        case BranchType.REHEATING:
            return False


def _is_ambiguous(clauses: Sequence[Clause], branches: Sequence[Branch], reading: StepReading) -> bool:
    """Whether the branches that were left out leave the step without one main reading."""
    levels = ", ".join(c.text for c in clauses if not c.is_aside and not grammar.INCREMENT.search(c.text))
    if len(grammar.DURATION_FOR_DONENESS_LEVEL.findall(levels)) > 1:
        return True
    stage_clauses = [stage.timed_by for stage in reading.timeline.stages if stage.timed_by]
    for branch in branches:
        opener = clauses[branch.indices[0]]
        timed_clauses = [clauses[i] for i in branch.indices if _has_heating_role(clauses[i])]
        if not timed_clauses or opener.is_aside:
            continue
        is_increment = any(grammar.INCREMENT.search(clause.text) for clause in timed_clauses)
        if branch.branch_type is BranchType.OVERBROWNING and is_increment:
            return True  # in "If it gets dark, cover it and bake 20 minutes more" only the cover may be optional
        is_whole_method = branch.branch_type is BranchType.VARIANT and any(
            words.BAKE.search(clause.text) for clause in timed_clauses
        )
        is_followed = any(clause.sentence_index > opener.sentence_index for clause in stage_clauses[1:])
        if is_whole_method and not is_increment and is_followed:
            return True  # a later stage may belong to the variant
    return False


def _has_heating_role(clause: Clause) -> bool:
    return any(role is Role.HEATING for role, _ in classify_durations(clause))
