"""Follow the food and the oven through a recipe, to decide which clauses describe food in the hot oven."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from cooksight.recipes.oven_steps.activities import Activity, classify_activity, find_object
from cooksight.recipes.oven_steps.clauses import Clause
from cooksight.recipes.oven_steps.english import activities as words
from cooksight.recipes.oven_steps.english import foods, grammar
from cooksight.recipes.oven_steps.english.looks import UNTIL
from cooksight.recipes.oven_steps.temperatures import get_named_temperature

MIN_BAKING_CELSIUS = 100
MAX_PAN_ROAST_MINUTES = 15
HEATING_ACTIVITIES = frozenset({Activity.BAKE, Activity.GRILL, Activity.INSERT, Activity.COOK, Activity.WAIT})


class Location(Enum):
    COUNTER = auto()
    OVEN = auto()
    HOB = auto()  # or any appliance other than the oven


class KitchenState(NamedTuple):
    has_overhead_grill: bool = False
    """In this recipe "grill" means the oven's grill."""
    has_oven: bool = False
    """The recipe has mentioned an oven so far."""
    uses_baking_appliance: bool = False
    """The food is in a bread machine or the like, so "bake" does not imply an oven."""
    is_oven_off: bool = False
    celsius: int | None = None
    is_grilling: bool = False
    grill_celsius: int | None = None
    is_covered: bool = False
    last_heat: Location = Location.COUNTER
    """Where the food that the recipe is describing was last heated. COUNTER after a rest."""
    is_food_in_oven: bool = False
    oven_food: str = ""
    """The last words that named the food in the oven."""
    last_object: str = ""
    """The last words that named any food in this step."""
    is_focused: bool = False
    """The step is describing the food in the oven, so a clause that names no location refers to it."""
    is_awaiting_duration: bool = False
    """Food was put in or the temperature was changed, and no duration has followed."""
    is_on_tray: bool = False
    is_concurrent: bool = False
    """The step is describing work that is done while the oven runs."""

    def get_conditions(self) -> tuple[int | None, bool, bool]:
        """Return the conditions that the food bakes under. A change in them starts a new stage."""
        return self.celsius, self.is_grilling, self.is_covered


@dataclass(frozen=True)
class TrackedClause:
    clause: Clause
    activity: Activity
    state: KitchenState
    """After the clause."""

    @property
    def is_in_oven(self) -> bool:
        """Whether the clause describes food in the hot oven."""
        return self.state.is_focused


def track_clauses(clauses: Iterable[Clause], state: KitchenState) -> tuple[list[TrackedClause], KitchenState]:
    """Track one step from `state`, and return its clauses and the state after it. Parentheses leave no effect."""
    uses_baking_appliance = state.uses_baking_appliance and not state.has_oven
    state = state._replace(
        last_object="", is_focused=False, is_concurrent=False, uses_baking_appliance=uses_baking_appliance
    )
    aside_state = state
    aside_index = None
    tracked_clauses = []
    for clause in clauses:
        is_same_aside = clause.is_aside and clause.aside_index == aside_index
        activity, next_state = _advance_state(aside_state if is_same_aside else state, clause)
        tracked_clauses.append(TrackedClause(clause, activity, next_state))
        aside_index = clause.aside_index
        if clause.is_aside:
            aside_state = next_state
        else:
            state = next_state
    return tracked_clauses, state


def _advance_state(state: KitchenState, clause: Clause) -> tuple[Activity, KitchenState]:
    activity = _resolve_activity(state, clause)
    names_oven = bool(words.OVEN.search(clause.text))
    state = _move_food(state, clause, activity)._replace(
        has_oven=state.has_oven or names_oven,
        uses_baking_appliance=_uses_baking_appliance(state, clause),
        last_object=find_object(clause) or state.last_object,
        is_covered=_get_cover(state, clause, activity),
    )
    if state.is_focused or activity in (Activity.PREHEAT, Activity.SET_TEMPERATURE) or names_oven:
        state = _set_oven(state, clause, activity)
    return activity, state


def _resolve_activity(state: KitchenState, clause: Clause) -> Activity:
    """Reclassify an activity whose meaning depends on the clauses before it."""
    activity = classify_activity(clause)
    names_oven = bool(clause.celsius or words.OVEN.search(clause.text))
    if activity is Activity.GRILL and not (state.has_overhead_grill or state.is_focused):
        return Activity.OTHER_HEAT
    if activity is Activity.BAKE and not (names_oven or state.is_on_tray or words.GRILL.search(clause.text)):
        is_pan_roast = state.last_heat is Location.HOB and words.ROAST.search(clause.text) and not state.has_oven
        if (is_pan_roast and not _has_long_duration(clause)) or state.uses_baking_appliance:
            return Activity.OTHER_HEAT
    if activity in (Activity.PREHEAT, Activity.SET_TEMPERATURE) and not words.OVEN.search(clause.text):
        if words.GRILL.search(clause.text):
            return activity if state.has_overhead_grill or state.is_food_in_oven else Activity.OTHER_HEAT
        if activity is Activity.SET_TEMPERATURE and state.last_heat is Location.HOB and not state.is_food_in_oven:
            return activity if state.has_oven and clause.celsius else Activity.OTHER_HEAT
    if activity is Activity.COOK and not state.is_food_in_oven and words.HEAT_WITHOUT_OBJECT.search(clause.text):
        return Activity.PREHEAT if state.last_heat is Location.COUNTER else Activity.OTHER_HEAT
    if activity is Activity.SWITCH_OFF and state.last_heat is Location.HOB and not names_oven:
        return Activity.OTHER_HEAT
    if state.is_oven_off and activity in (Activity.INSERT, Activity.COOK, Activity.WAIT) and not clause.celsius:
        return activity if words.RETURN_TO_HEAT.search(clause.text) else Activity.REST
    if activity is Activity.INSERT and words.WAIT.search(clause.text) and not (clause.celsius or state.celsius):
        return activity if state.is_food_in_oven else Activity.REST  # an oven that nothing has switched on
    if activity is Activity.WAIT and not (state.is_awaiting_duration and state.last_heat is Location.OVEN):
        if words.HOB_VERB.search(clause.text):
            return Activity.OTHER_HEAT
        return activity if state.is_focused and words.STAY_INSIDE.search(clause.text) else Activity.REST
    return activity


def _has_long_duration(clause: Clause) -> bool:
    minute_ranges = [duration.minutes for duration in clause.durations if duration.minutes]
    return any(minutes.shortest > MAX_PAN_ROAST_MINUTES for minutes in minute_ranges)


def _move_food(state: KitchenState, clause: Clause, activity: Activity) -> KitchenState:
    names_tray = bool(words.ON_TRAY.search(clause.text))
    is_on_tray = names_tray or (state.is_on_tray and state.last_heat is not Location.HOB)
    outside = state._replace(is_focused=False, is_awaiting_duration=False, is_on_tray=is_on_tray)
    match activity:
        case Activity.CONCURRENT:
            return outside._replace(is_concurrent=True, last_heat=Location.COUNTER, is_on_tray=False)
        case Activity.SWITCH_OFF:
            return outside._replace(is_oven_off=True, is_food_in_oven=False, last_heat=Location.COUNTER)
        case Activity.OTHER_HEAT:
            return outside._replace(last_heat=Location.HOB, is_on_tray=False)
        case Activity.REMOVE:
            return outside._replace(is_food_in_oven=False, is_concurrent=False)
        case Activity.REST:
            is_other_food = state.last_heat is not Location.OVEN and not words.COOLING.search(clause.text)
            is_food_in_oven = state.is_food_in_oven and (state.is_concurrent or is_other_food)
            last_heat = Location.HOB if state.last_heat is Location.HOB else Location.COUNTER
            return outside._replace(is_food_in_oven=is_food_in_oven, last_heat=last_heat)
        case Activity.PREHEAT:
            last_heat = Location.OVEN if state.is_food_in_oven and not state.is_awaiting_duration else Location.COUNTER
            return outside._replace(is_oven_off=False, last_heat=last_heat, is_food_in_oven=last_heat is Location.OVEN)
        case Activity.PREPARE:
            return outside._replace(last_heat=Location.COUNTER if state.last_heat is Location.OVEN else state.last_heat)
    if not _is_about_oven(state._replace(is_on_tray=names_tray or state.is_on_tray), clause, activity):
        if activity is Activity.COOK:
            return outside._replace(last_heat=Location.HOB)
        return state._replace(is_on_tray=is_on_tray)
    starts_wait = activity in (Activity.INSERT, Activity.SET_TEMPERATURE) or state.is_awaiting_duration
    return state._replace(
        has_oven=True,
        is_oven_off=False,
        last_heat=Location.OVEN,
        is_food_in_oven=True,
        oven_food=find_object(clause) or (state.oven_food if state.is_food_in_oven else state.last_object),
        is_focused=True,
        is_awaiting_duration=starts_wait and not clause.durations and not UNTIL.search(clause.text),
        is_on_tray=False,
    )


def _is_about_oven(state: KitchenState, clause: Clause, activity: Activity) -> bool:
    if activity is Activity.BAKE and state.is_oven_off and not clause.celsius and state.last_heat is Location.COUNTER:
        return not grammar.INCREMENT.search(clause.text) and not words.STAY_INSIDE.search(clause.text)
    is_oven_setting = (clause.celsius or 0) >= MIN_BAKING_CELSIUS and not state.uses_baking_appliance
    if state.is_focused and activity is Activity.COOK and not is_oven_setting:
        return not _names_other_food(state, clause)
    if state.is_focused or activity in (Activity.BAKE, Activity.GRILL, Activity.INSERT, Activity.WAIT):
        return True
    was_in_oven = state.last_heat is Location.OVEN
    if activity is Activity.COOK:
        if is_oven_setting:
            return state.has_oven or state.last_heat is not Location.HOB
        if state.has_oven and any(duration.per_weight for duration in clause.durations):
            return True
        if _names_other_food(state, clause):
            return False
        if state.has_oven and state.is_on_tray:
            return True
        is_resumed = grammar.INCREMENT.search(clause.text) or (
            state.is_awaiting_duration and words.COOK_WITHOUT_OBJECT.search(clause.text)
        )
        return was_in_oven and bool(is_resumed)
    if activity is Activity.NONE and is_oven_setting and clause.durations:
        return state.last_heat is not Location.HOB  # "20 minutes at 180C"
    if activity is Activity.SET_TEMPERATURE:
        return state.is_food_in_oven
    is_other_food = state.oven_food and _names_other_food(state, clause)
    return was_in_oven and state.is_food_in_oven and activity is Activity.TEND and not is_other_food


def _names_other_food(state: KitchenState, clause: Clause) -> bool:
    """Whether "Cook the pasta" turns away from the food in the oven."""
    food = find_object(clause)
    is_resumed = state.is_focused and grammar.INCREMENT.search(clause.text)
    is_linked = is_resumed or grammar.CONJUNCTION.search(clause.connective)
    if not food or is_linked or state.is_awaiting_duration or foods.SURFACE.search(food):
        return False
    return food.split()[-1] not in state.oven_food.split()


def _uses_baking_appliance(state: KitchenState, clause: Clause) -> bool:
    if words.OVEN.search(clause.text) or words.TRAY.search(clause.text) or words.UNLOAD_APPLIANCE.search(clause.text):
        return False
    return state.uses_baking_appliance or bool(words.BAKING_APPLIANCE.search(clause.text))


def _get_cover(state: KitchenState, clause: Clause, activity: Activity) -> bool:
    if state.is_concurrent and state.is_food_in_oven and not state.is_focused:
        return state.is_covered and not words.TRAY.search(clause.text)
    if words.UNCOVER.search(clause.text) or activity in (Activity.REST, Activity.PREPARE):
        return False
    if activity is Activity.OTHER_HEAT and (clause.durations or UNTIL.search(clause.text)):
        return False
    return state.is_covered or bool(words.COVER.search(clause.text) and not words.LINING.search(clause.text))


def _set_oven(state: KitchenState, clause: Clause, activity: Activity) -> KitchenState:
    if activity in (Activity.OTHER_HEAT, Activity.PROHIBITION):
        return state
    sets_heat = activity in HEATING_ACTIVITIES or activity in (Activity.PREHEAT, Activity.SET_TEMPERATURE)
    celsius = clause.celsius if sets_heat or clause.durations or words.OVEN.search(clause.text) else None
    if sets_heat and words.GRILL.search(clause.text) and not words.GRILL_IN_OVEN.search(clause.text):
        return state._replace(is_grilling=True, grill_celsius=celsius or state.grill_celsius)
    is_grilling = state.is_grilling and not celsius and activity is not Activity.BAKE
    return state._replace(
        is_grilling=is_grilling, celsius=celsius or state.celsius or get_named_temperature(clause.text)
    )
