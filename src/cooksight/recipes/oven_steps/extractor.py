"""Find the oven steps of an English recipe, and what each asks for."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from cooksight.recipes.oven_steps.actions import find_actions
from cooksight.recipes.oven_steps.activities import Activity
from cooksight.recipes.oven_steps.clauses import split_clauses
from cooksight.recipes.oven_steps.continuation import is_continued
from cooksight.recipes.oven_steps.dishes import find_dishes
from cooksight.recipes.oven_steps.durations import MinuteRange
from cooksight.recipes.oven_steps.english import activities as words
from cooksight.recipes.oven_steps.english import foods
from cooksight.recipes.oven_steps.looks import find_look, find_timer_reason
from cooksight.recipes.oven_steps.meat import find_raw_meat_steps
from cooksight.recipes.oven_steps.numbers import normalize_numbers
from cooksight.recipes.oven_steps.other_languages import find_meat_instructions
from cooksight.recipes.oven_steps.rates import resolve_duration
from cooksight.recipes.oven_steps.readings import StepContext, StepReading, read_step
from cooksight.recipes.oven_steps.schema import MAX_MINUTES, OvenInstruction
from cooksight.recipes.oven_steps.subjects import OvenStep, find_subject
from cooksight.recipes.oven_steps.timeline import compute_minutes
from cooksight.recipes.oven_steps.tracking import KitchenState
from cooksight.recipes.recipe import Recipe


def extract_oven_instructions(recipe: Recipe) -> list[OvenInstruction | None]:
    """Return one entry for each step: its instruction, or None if the step does not heat food in an oven."""
    instructions = _extract_english_instructions(recipe)
    return instructions if any(instructions) else find_meat_instructions(recipe)


def _extract_english_instructions(recipe: Recipe) -> list[OvenInstruction | None]:
    instructions: list[OvenInstruction | None] = [None] * len(recipe.steps)
    if not any(words.OVEN_HINT.search(step.text.lower()) for step in recipe.steps):
        return instructions
    title = normalize_numbers(recipe.title)
    ingredients = tuple(normalize_numbers(ingredient.text) for ingredient in recipe.ingredients)
    texts = [normalize_numbers(step.text) for step in recipe.steps]
    readings = list(_read_steps(texts, title, ingredients))

    steps = _find_oven_steps(readings)
    dishes = dict(zip(steps, find_dishes(title, list(steps.values())), strict=True))
    core_indices = find_raw_meat_steps(title, ingredients, readings, steps)
    for index, step in steps.items():
        instructions[index] = _build_instruction(step, texts[index], dishes[index], index in core_indices)
    return instructions


def _read_steps(texts: Sequence[str], title: str, ingredients: tuple[str, ...]) -> Iterator[StepReading]:
    state = KitchenState(has_overhead_grill=_has_overhead_grill(" ".join(texts)))
    previous_minutes: MinuteRange | None = None
    has_earlier_bake = False
    for text in texts:
        resolver = partial(resolve_duration, step_text=text, title=title, ingredients=ingredients)
        clauses = split_clauses(text)
        reading = read_step(clauses, StepContext(state, resolver, previous_minutes, has_earlier_bake))
        if state.is_covered and reading.timeline.stages and find_look(reading.timeline.stages):
            state = state._replace(is_covered=False)  # a look implies that the cover of an earlier step is off
            reading = read_step(clauses, StepContext(state, resolver, previous_minutes, has_earlier_bake))
        yield reading
        state = reading.state
        has_earlier_bake = has_earlier_bake or reading.timeline.has_heating_duration
        if minutes := reading.timeline.sum_stages():
            previous_minutes = minutes.add(previous_minutes) if previous_minutes else minutes
        if not state.is_food_in_oven:
            previous_minutes = None
        # A cover is often taken off without a word, so it lasts into the next step and no further.
        if (
            not any(words.COVER.search(tracked.clause.text) for tracked in reading.clauses)
            and not state.is_food_in_oven
        ):
            state = state._replace(is_covered=False)
        if not any(words.ON_TRAY.search(tracked.clause.text) for tracked in reading.clauses):
            state = state._replace(is_on_tray=False)


def _has_overhead_grill(text: str) -> bool:
    if words.OVERHEAD_GRILL.search(text):
        return True
    return bool(words.GRILL.search(text) and words.TRAY.search(text) and not words.BARBECUE.search(text))


def _find_oven_steps(readings: Sequence[StepReading]) -> dict[int, OvenStep]:
    """Return the steps that heat food in the oven, by index."""
    has_specified_step = any(map(_is_specified, readings))
    indices = [
        index
        for index, reading in enumerate(readings)
        if _is_specified(reading) or _is_bare_command(reading, has_specified_step)
    ]
    continued_indices = {start for start, end in pairwise(indices) if is_continued(readings[start : end + 1])}
    first_component_index = next((i for i, reading in enumerate(readings) if _names_component(reading)), len(readings))
    steps = {}
    for index in indices:
        previous = readings[index - 1] if index > 0 and index - 1 not in indices else None
        subject = find_subject(readings[index], previous)
        follows_component = bool(subject) or index >= first_component_index
        steps[index] = OvenStep(readings[index], subject, index in continued_indices, follows_component)
    return steps


def _names_component(reading: StepReading) -> bool:
    return any(foods.COMPONENT.search(tracked.clause.text) for tracked in reading.clauses)


def _is_specified(reading: StepReading) -> bool:
    """Whether the step heats food for a time or to a condition."""
    stages = reading.timeline.stages
    heating_clauses = [t.clause for t in reading.clauses if t.is_in_oven and t.activity is not Activity.NONE]
    if not stages or (heating_clauses and all(words.CALCULATE.search(clause.text) for clause in heating_clauses)):
        return False
    return reading.timeline.is_ambiguous or any(stage.is_specified for stage in stages) or bool(find_look(stages))


def _is_bare_command(reading: StepReading, has_specified_step: bool) -> bool:
    """Whether the step says only "Bake it". If other steps have the details, that is a heading."""
    return bool(reading.timeline.stages) and any(
        tracked.activity is Activity.BAKE
        and words.BAKE_COMMAND.search(tracked.clause.text)
        and (not has_specified_step or words.REFERS_TO_INSTRUCTIONS.search(tracked.clause.text))
        for tracked in reading.clauses
    )


def _build_instruction(step: OvenStep, text: str, dish: str | None, check_core: bool) -> OvenInstruction:
    timeline = step.reading.timeline
    minutes, needs_time = compute_minutes(timeline)
    rounded_minutes = minutes and (round(minutes.shortest, 2), round(minutes.longest, 2))
    if rounded_minutes and not 0 < rounded_minutes[0] <= rounded_minutes[1] <= MAX_MINUTES:
        rounded_minutes = None
        needs_time = True
    look = find_look(timeline.stages)
    first_state = timeline.stages[0].state
    return OvenInstruction(
        dish=dish,
        celsius=first_state.grill_celsius if first_state.is_grilling else first_state.celsius,
        minutes=rounded_minutes,
        look=look,
        timer=find_timer_reason(timeline.stages, text, look),
        continues=step.continues,
        actions=() if needs_time else find_actions(timeline),
        check_core=check_core,
        needs_time=needs_time,
    )
