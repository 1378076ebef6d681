"""Group a step's oven clauses into stages, and give each stage its duration."""

from collections.abc import Callable, Sequence

from cooksight.recipes.oven_steps.activities import Activity
from cooksight.recipes.oven_steps.clauses import Clause
from cooksight.recipes.oven_steps.durations import TOLERANCE_MINUTES, Duration, MinuteRange
from cooksight.recipes.oven_steps.english import activities as words
from cooksight.recipes.oven_steps.english import grammar, looks, quantities
from cooksight.recipes.oven_steps.roles import REMINDER_ROLES, Role, classify_durations
from cooksight.recipes.oven_steps.timeline import Stage, Timeline, extract_implicit_total
from cooksight.recipes.oven_steps.tracking import HEATING_ACTIVITIES, TrackedClause

MAX_DURATIONS_PER_CLAUSE = 8

DurationResolver = Callable[[Duration], MinuteRange | None]

_TRANSITION_ACTIVITIES = frozenset(
    {Activity.TEND, Activity.ADD, Activity.SET_TEMPERATURE, Activity.REMOVE, Activity.REST, Activity.PREHEAT}
)


def build_timeline(
    clauses: Sequence[TrackedClause], resolve_duration: DurationResolver, previous_minutes: MinuteRange | None
) -> Timeline:
    """Build the stages of one step.

    Args:
        resolve_duration: Converts a duration to minutes, or returns None if it cannot.
        previous_minutes: The heated time of earlier steps, if their food is still in the oven.
    """
    builder = _TimelineBuilder(resolve_duration, previous_minutes)
    for tracked in clauses:
        builder.add_clause(tracked)
    timeline = builder.timeline
    timeline.stages = [stage for stage in timeline.stages if stage.is_specified] or timeline.stages[:1]
    extract_implicit_total(timeline)
    return timeline


class _TimelineBuilder:
    """Consumes the clauses of a step in order."""

    def __init__(self, resolve_duration: DurationResolver, previous_minutes: MinuteRange | None) -> None:
        self.timeline = Timeline(previous_minutes)
        self._resolve_duration = resolve_duration
        self._has_transition = False  # the food or the oven has changed since the last stage was specified
        self._has_sequence_word = False
        self._checkpoint: MinuteRange | None = None  # from the start of the current stage
        self._reminder_sentence_index: int | None = None
        self._oven_sentence_index: int | None = None

    def add_clause(self, tracked: TrackedClause) -> None:
        clause = tracked.clause
        stages = self.timeline.stages
        is_heating = tracked.is_in_oven and tracked.activity in HEATING_ACTIVITIES
        if not clause.is_aside and stages and stages[-1].is_specified:
            is_change = tracked.activity in _TRANSITION_ACTIVITIES and not words.GERUND.search(clause.text)
            self._has_transition |= is_change and not tracked.state.is_concurrent
            self._has_sequence_word |= bool(grammar.SEQUENCE.search(clause.connective))
        if is_heating and not stages:
            stages.append(Stage(tracked.state))
        if tracked.is_in_oven or (tracked.state.is_food_in_oven and self._is_leading_reminder(tracked)):
            self._add_oven_clause(tracked, is_heating)
        if stages:
            self._complete_at_checkpoint(tracked)
            stages[-1].clauses.append(tracked)

    def _complete_at_checkpoint(self, tracked: TrackedClause) -> None:
        """Time an untimed stage by "It is ready after 25 minutes" or "After 25 minutes, take it out"."""
        stage = self.timeline.stages[-1]
        clause = tracked.clause
        is_completion = tracked.activity is Activity.REMOVE or (
            tracked.is_in_oven and grammar.COMPLETION.search(clause.text)
        )
        if stage.timed_by or self.timeline.previous_minutes or not is_completion or words.CHECK.search(clause.text):
            return
        checkpoints = [duration.minutes for role, duration in classify_durations(clause) if role is Role.CHECKPOINT]
        if self._checkpoint and clause.sentence_index == self._reminder_sentence_index:
            checkpoints.append(self._checkpoint)
        if checkpoints:
            stage.minutes = checkpoints[0]
            stage.timed_by = clause
            self.timeline.has_heating_duration = self._has_transition = True

    def _is_leading_reminder(self, tracked: TrackedClause) -> bool:
        """Whether a step starts with "After 20 minutes", about the food of the step before it."""
        roles = [role for role, _ in classify_durations(tracked.clause)]
        return not self.timeline.stages and not tracked.state.is_concurrent and roles == [Role.CHECKPOINT]

    def _add_oven_clause(self, tracked: TrackedClause, is_heating: bool) -> None:
        clause = tracked.clause
        if tracked.activity is Activity.PROHIBITION:
            return
        if len(clause.durations) > MAX_DURATIONS_PER_CLAUSE:
            self.timeline.is_ambiguous = True
            return
        if is_heating or tracked.activity is Activity.SET_TEMPERATURE:
            self._oven_sentence_index = clause.sentence_index
        roles = []
        for role, duration in classify_durations(clause):
            roles.append(role := self._refine_role(tracked, role, is_heating))
            if role is Role.HEATING:
                self._add_heating(tracked, duration, is_heating)
            elif role is Role.TOTAL:
                self._add_total(tracked, duration, is_heating)
            elif role in REMINDER_ROLES:
                self._add_reminder(clause, role, duration)
        if not clause.durations and grammar.MIDPOINT.match(clause.text) and self.timeline.stages:
            minutes = self.timeline.stages[-1].minutes
            half = minutes and MinuteRange(minutes.shortest / 2, minutes.longest / 2)
            self._add_reminder(clause, Role.CHECKPOINT, Duration(half))
        if self.timeline.stages and not clause.is_aside:
            if grammar.REPETITION.search(clause.text):
                self.timeline.is_ambiguous = True
            if Role.HEATING not in roles and Role.TOTAL not in roles:
                self._add_untimed_clause(tracked, is_heating)

    def _refine_role(self, tracked: TrackedClause, role: Role, is_heating: bool) -> Role:
        """Recognize a stage that is worded like a reminder or an adjustment."""
        clause = tracked.clause
        stage = self.timeline.stages[-1] if self.timeline.stages else None
        if stage is None:
            return role
        if role is Role.LAST_PART and not stage.timed_by and is_heating and grammar.INCREMENT.search(clause.text):
            return Role.HEATING  # "Return it to the oven for the final 10 minutes"
        if role is Role.FIRST_PART and not stage.timed_by and is_heating:
            return Role.HEATING  # "Bake at 220 for the first 20 minutes"
        if role is Role.ADJUSTMENT and stage.is_per_weight and not grammar.CONDITIONAL.search(clause.text):
            return Role.HEATING  # "20 minutes per pound, and add 20 minutes"
        if role is Role.LAST_PART and stage.timed_by and is_heating and grammar.LAST_PREFIX.search(clause.text):
            if self._has_sequence_word or grammar.INCREMENT.search(clause.text):
                return Role.HEATING  # "then bake for the final 10 minutes"
            if not tracked.state.is_grilling and stage.timed_by.sentence_index != clause.sentence_index:
                self.timeline.is_ambiguous = True
        return role

    def _add_reminder(self, clause: Clause, role: Role, duration: Duration) -> None:
        stages = self.timeline.stages
        if stages and stages[-1].timed_by and stages[-1].timed_by.sentence_index == clause.sentence_index:
            return  # "Bake for 30 minutes, turning after 15, then ..." goes on from 30
        if not clause.is_aside and role is not Role.INTERVAL:
            self._reminder_sentence_index = clause.sentence_index
            self._checkpoint = duration.minutes if role is Role.CHECKPOINT else None

    def _add_total(self, tracked: TrackedClause, duration: Duration, is_heating: bool) -> None:
        total = self._resolve_duration(duration)
        timeline = self.timeline
        if total is None or (timeline.total and not timeline.total.overlaps(total)):
            timeline.is_ambiguous = True
        if is_heating and timeline.stages[-1].is_specified and self._starts_stage(tracked):
            self._start_stage(tracked).has_end_condition = True
        elif timeline.stages and not timeline.stages[-1].is_specified:
            timeline.stages[-1].has_end_condition = True
        timeline.total = total
        timeline.is_total_first = not any(stage.timed_by for stage in timeline.stages)
        timeline.has_heating_duration = True

    def _add_untimed_clause(self, tracked: TrackedClause, is_heating: bool) -> None:
        """Record a stage that has only an end condition or a vague duration, such as "then bake until golden"."""
        text = tracked.clause.text
        stage = self.timeline.stages[-1]
        is_short = bool(quantities.UNQUANTIFIED_SHORT_DURATION.search(text))
        is_new = is_heating or tracked.activity is Activity.SET_TEMPERATURE
        is_long = is_new and not is_short and bool(quantities.UNQUANTIFIED_LONG_DURATION.search(text))
        if not (looks.UNTIL.search(text) or (is_heating and is_short) or is_long):
            return
        if stage.is_specified:
            is_optional = grammar.CONTINGENT.search(text)
            if not is_new or is_optional or self._is_within_stage(tracked) or not self._starts_stage(tracked):
                stage.has_end_condition = True
                return
            stage = self._start_stage(tracked)
            stage.is_brief = is_short or tracked.state.is_grilling or bool(looks.BRIEF_CONDITION.search(text))
        self.timeline.is_ambiguous |= is_long
        stage.state = tracked.state
        stage.has_end_condition = True

    def _add_heating(self, tracked: TrackedClause, duration: Duration, is_heating: bool) -> None:
        """Give `duration` to the current stage, start a new stage with it, or drop it as an alternative."""
        clause = tracked.clause
        timeline = self.timeline
        is_increment = bool(grammar.INCREMENT.search(clause.text))
        if not (is_heating or self._is_heating_fragment(tracked)):
            timeline.is_ambiguous |= self._may_time_oven(tracked, is_increment)
            return
        if not timeline.stages:
            timeline.stages.append(Stage(tracked.state))
        stage = timeline.stages[-1]
        minutes = self._resolve_duration(duration)
        if self._apply_checkpoint(tracked, minutes):
            return
        if stage.timed_by and self._is_optional(tracked, is_increment):
            return
        if stage.timed_by and words.WAIT.search(clause.text) and tracked.state.celsius == stage.state.celsius:
            timeline.is_ambiguous |= not is_increment  # "then leave it in the oven for 2 hours": on or off?
        is_sequel = is_heating or is_increment or stage.timed_by or tracked.activity is Activity.SET_TEMPERATURE
        if stage.is_specified and is_sequel and self._starts_stage(tracked):
            stage = self._start_stage(tracked)
        elif stage.timed_by and not self._replaces_duration(stage, tracked, duration, minutes):
            return
        if not stage.is_specified or is_heating:
            stage.state = tracked.state
        stage.minutes = minutes
        stage.timed_by = clause
        stage.is_per_weight = duration.per_weight is not None
        stage.has_end_condition |= bool(looks.UNTIL.search(clause.text))
        timeline.has_heating_duration = True
        self._has_transition = self._has_sequence_word = False

    def _is_heating_fragment(self, tracked: TrackedClause) -> bool:
        """Whether a clause without a verb of heating, such as "about 20 minutes", times the oven."""
        clause = tracked.clause
        if tracked.activity is Activity.NONE:
            is_same_sentence = clause.sentence_index == self._oven_sentence_index
            return bool(
                words.DURATION_STATEMENT.search(clause.text) or (is_same_sentence and not self._has_sequence_word)
            )
        if tracked.activity in (Activity.TEND, Activity.ADD):
            signs = (grammar.INCREMENT, looks.UNTIL, words.UNCOVER, words.COVER)
            return any(phrases.search(clause.text) for phrases in signs)
        return tracked.activity is Activity.SET_TEMPERATURE

    def _may_time_oven(self, tracked: TrackedClause, is_increment: bool) -> bool:
        """Whether a duration in a clause that was not understood could belong to the heated time."""
        clause = tracked.clause
        if not self.timeline.stages or clause.is_aside or grammar.CONTINGENT.search(clause.text):
            return False
        is_sequel = tracked.activity is Activity.NONE and bool(grammar.SEQUENCE.search(clause.connective))
        return is_increment or is_sequel or not self.timeline.stages[-1].timed_by

    def _is_optional(self, tracked: TrackedClause, is_increment: bool) -> bool:
        """Whether a duration after the stage's own applies only in some cases, or to other food."""
        clause = tracked.clause
        stage = self.timeline.stages[-1]
        if stage.is_per_weight and not is_increment:
            return False
        if tracked.state.is_concurrent and not is_increment and not self._has_transition:
            minutes = clause.durations[0].minutes
            self.timeline.is_ambiguous |= bool(minutes and stage.minutes and minutes.longest > stage.minutes.longest)
            return True
        is_conditional = grammar.CONDITIONAL.search(clause.text) and not (
            self._has_transition or self._has_sequence_word
        )
        return clause.is_aside or bool(is_conditional or grammar.CONTINGENT.search(looks.UNTIL.split(clause.text)[0]))

    def _starts_stage(self, tracked: TrackedClause) -> bool:
        state = tracked.state
        is_changed = state.get_conditions() != self.timeline.stages[-1].state.get_conditions()
        if is_changed and grammar.CASE_LABEL.search(tracked.clause.text) and not state.is_grilling:
            is_changed = False  # "or at 160 for 50 minutes as a loaf"
        return is_changed or self._is_explicit_sequel(tracked.clause)

    def _is_explicit_sequel(self, clause: Clause) -> bool:
        return self._has_transition or self._has_sequence_word or bool(grammar.INCREMENT.search(clause.text))

    def _start_stage(self, tracked: TrackedClause) -> Stage:
        previous = self.timeline.stages[-1]
        is_newly_covered = tracked.state.is_covered and not previous.state.is_covered and not self._has_sequence_word
        is_explicit = self._is_explicit_sequel(tracked.clause) and not is_newly_covered
        stage = Stage(tracked.state, is_explicit_sequel=is_explicit)
        self.timeline.stages.append(stage)
        self._has_transition = self._has_sequence_word = False
        self._checkpoint = self._reminder_sentence_index = None
        return stage

    def _replaces_duration(
        self, stage: Stage, tracked: TrackedClause, duration: Duration, minutes: MinuteRange | None
    ) -> bool:
        """Decide between two durations for one stage. The first stands, unless it is for a fan or has no value."""
        assert stage.timed_by is not None
        text = tracked.clause.text
        labels = [other.clause.text for other in stage.clauses[-1:] if other.activity is Activity.NONE]
        is_example = bool(grammar.CASE_LABEL.search(" ".join([*labels, text])))
        if stage.is_per_weight or duration.per_weight:
            if stage.minutes and minutes and not is_example:
                self.timeline.is_ambiguous |= not _is_similar(stage.minutes, minutes)
            return minutes is not None and not duration.per_weight and not is_example
        if minutes and stage.minutes and minutes.overlaps(stage.minutes):
            return False
        if is_fan_clause(stage.timed_by) and not is_fan_clause(tracked.clause):
            return True
        is_alternative = is_example or grammar.CASE_LABEL.search(stage.timed_by.text)
        self.timeline.is_ambiguous |= not is_alternative and duration.has_unit
        return False

    def _is_within_stage(self, tracked: TrackedClause) -> bool:
        """Whether the clause describes the rest of a timed stage after a reminder in the same sentence."""
        stage = self.timeline.stages[-1]
        minutes = stage.minutes if stage.timed_by else self.timeline.previous_minutes
        if minutes is None or tracked.clause.sentence_index != self._reminder_sentence_index:
            return False
        return self._checkpoint is None or self._checkpoint.longest < minutes.shortest - TOLERANCE_MINUTES

    def _apply_checkpoint(self, tracked: TrackedClause, minutes: MinuteRange | None) -> bool:
        """Handle "After 20 minutes, turn it and bake for 15 more". Return True if that adds no time."""
        stage = self.timeline.stages[-1]
        checkpoint = self._checkpoint
        if self._is_within_stage(tracked) and (stage.timed_by or len(self.timeline.stages) == 1):
            stated = stage.minutes or self.timeline.previous_minutes
            is_consistent = checkpoint and minutes and stated and checkpoint.add(minutes).overlaps(stated)
            self.timeline.is_ambiguous |= not is_consistent
            return True
        is_resumed = grammar.INCREMENT.search(tracked.clause.text) or tracked.state.celsius != stage.state.celsius
        if checkpoint and is_resumed and not stage.timed_by and not self.timeline.previous_minutes:
            stage.minutes = checkpoint
            stage.timed_by = tracked.clause
            self._has_transition = True
        return False


def is_fan_clause(clause: Clause) -> bool:
    """Whether `clause` gives a duration or a condition for a fan oven."""
    return bool(quantities.FAN.search(clause.text) and not quantities.NO_FAN.search(clause.text))


def _is_similar(first: MinuteRange, second: MinuteRange) -> bool:
    """Whether a computed time agrees with a stated estimate to within a quarter."""
    return MinuteRange(0.75 * first.shortest, 1.25 * first.longest).overlaps(second)
