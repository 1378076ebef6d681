"""Classify what a clause does, from its own words alone."""

from enum import Enum, auto

from cooksight.recipes.oven_steps.clauses import Clause
from cooksight.recipes.oven_steps.english import activities as words
from cooksight.recipes.oven_steps.english import foods
from cooksight.recipes.oven_steps.english.looks import UNTIL


class Activity(Enum):
    CONCURRENT = auto()  # "meanwhile", "while it bakes"
    PROHIBITION = auto()  # "do not open the door"
    SWITCH_OFF = auto()
    PREHEAT = auto()  # the oven, or a vessel in it
    OTHER_HEAT = auto()  # the hob or another appliance
    BAKE = auto()  # a verb that implies an oven
    GRILL = auto()  # under the oven's grill in Britain, on a barbecue in America
    INSERT = auto()  # "put it in the oven"
    REMOVE = auto()
    REST = auto()
    SET_TEMPERATURE = auto()
    COOK = auto()  # a verb that fits any source of heat
    WAIT = auto()  # "leave it": cooking in a hot oven, a rest elsewhere
    TEND = auto()  # turn, baste, cover or uncover
    ADD = auto()
    PREPARE = auto()
    NONE = auto()


def classify_activity(clause: Clause) -> Activity:
    """Return the first activity that matches. The end condition is ignored: "until the mix sets" mixes nothing."""
    text = UNTIL.split(clause.text)[0].strip()
    if words.CONCURRENT.search(text):
        return Activity.CONCURRENT
    if words.PROHIBITION.search(text):
        return Activity.PROHIBITION
    if words.SWITCH_OFF.search(clause.text):
        return Activity.SWITCH_OFF
    return _classify_oven_activity(clause, text) or _classify_other_activity(clause, text)


def find_object(clause: Clause) -> str:
    """Return the words of the direct object, or "" if there is none or it names no food, as "it" and "the tray" do."""
    match = foods.OBJECT.search(clause.text)
    return "" if not match or foods.UNSPECIFIC_OBJECT.fullmatch(match[1].strip()) else match[1].strip()


def _classify_oven_activity(clause: Clause, text: str) -> Activity | None:
    names_oven = bool(words.OVEN.search(text))
    names_other_heat = any(phrases.search(text) for phrases in (words.OTHER_APPLIANCE, words.HOB_HEAT, words.PAN_ONLY))
    if names_other_heat and not (names_oven or words.OVERHEAD_GRILL.search(text)):
        return Activity.OTHER_HEAT
    if words.PREHEAT.search(text):
        return Activity.PREHEAT
    if words.BAKE.search(text) and not words.SET_TEMPERATURE.search(text):
        return Activity.BAKE
    if words.REMOVE.search(text):
        return Activity.REMOVE
    if words.INSERT.search(text) and not words.SET_TEMPERATURE.search(text):
        if words.VESSEL_PREHEAT.search(clause.text):
            return Activity.PREHEAT
        if words.REST.search(clause.text) and not words.RACK_IN_OVEN.search(text):
            return Activity.REST
        if not words.OVEN_IN_SUBORDINATE_CLAUSE.search(text):
            return Activity.INSERT
    if words.SET_TEMPERATURE.search(text):
        return Activity.SET_TEMPERATURE
    return Activity.GRILL if words.GRILL_VERB.search(text) else None


def _classify_other_activity(clause: Clause, text: str) -> Activity:
    if words.WAIT.search(text) and not words.COOK.search(text) and not words.RESTING.search(clause.text):
        return Activity.WAIT
    if words.REST.search(text) or words.PLATE.search(text):
        return Activity.REST
    if words.HOB_VERB.search(text) or words.HOB_VESSEL.search(text):
        return Activity.OTHER_HEAT
    if words.COOK.search(text):
        return Activity.PREHEAT if words.HEATING_UP.search(clause.text) else Activity.COOK
    if words.PREPARE.search(text):
        return Activity.PREPARE
    if any(phrases.search(text) for phrases in (words.UNCOVER, words.COVER, words.BASTE, words.TURN)):
        return Activity.TEND
    return Activity.ADD if words.ADD.search(text) else Activity.NONE
