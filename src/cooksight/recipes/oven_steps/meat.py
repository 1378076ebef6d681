"""Decide which oven steps have raw meat, poultry or fish in the oven."""

from collections.abc import Mapping, Sequence

from cooksight.recipes.english import stem
from cooksight.recipes.oven_steps.activities import Activity
from cooksight.recipes.oven_steps.english import foods, meats
from cooksight.recipes.oven_steps.readings import StepReading
from cooksight.recipes.oven_steps.subjects import OvenStep, is_blind_bake
from cooksight.recipes.oven_steps.tracking import TrackedClause

_LEAVING_ACTIVITIES = frozenset({Activity.PREPARE, Activity.REST, Activity.CONCURRENT, Activity.PREHEAT})


def find_meat_names(text: str) -> set[str]:
    """Return the names of meat and fish in the normalized `text`, in the singular. "Fish sauce" has none."""
    if not meats.MEAT.search(text):
        return set()
    return {name.removesuffix("s") for name in meats.MEAT.findall(meats.NON_MEAT.sub(" ", text))}


def find_raw_meat_steps(
    title: str, ingredients: Sequence[str], readings: Sequence[StepReading], oven_steps: Mapping[int, OvenStep]
) -> set[int]:
    """Return the indices of the `oven_steps` that have raw meat in the oven. All texts are normalized."""
    tracker = _MeatTracker(title, ingredients, readings)
    indices = set()
    is_meat_left_in_oven = False
    for index, reading in enumerate(readings):
        step = oven_steps.get(index)
        has_raw_meat = tracker.read_step(reading, step.subject if step else "") or is_meat_left_in_oven
        if step and has_raw_meat:
            indices.add(index)
            is_meat_left_in_oven = step.continues
    return indices


class _MeatTracker:
    """Follow a recipe's raw meats through its steps. Each is identified by its index in `_meat_lines`."""

    def __init__(self, title: str, ingredients: Sequence[str], readings: Sequence[StepReading]) -> None:
        clause_texts = [tracked.clause.text for reading in readings for tracked in reading.clauses]
        self._meat_lines = _list_raw_meats(title, ingredients, clause_texts)
        self._meat_names = [find_meat_names(line) for line in self._meat_lines]
        self._all_meats = set(range(len(self._meat_lines)))
        listed_names = {name.removesuffix("s") for line in ingredients for name in meats.MEAT.findall(line)}
        self._other_names = listed_names.difference(*self._meat_names)  # precooked, or meat in name only
        is_mentioned = any(self._find_mentions(text) for text in clause_texts)
        self._in_use = set() if is_mentioned else set(self._all_meats)
        self._on_hob: set[int] = set()
        self._cooked: set[int] = set()
        self._is_shaped = False
        self._filled_words: set[str] = set()  # of the clauses that may have put a meat inside other food

    def read_step(self, reading: StepReading, subject: str) -> bool:
        """Advance over the next step, and return whether it has raw meat in the oven.

        Args:
            subject: The food that the step says it bakes, or "".
        """
        if not self._all_meats:
            return False
        has_raw_meat = False
        step_mentions: set[int] = set()
        recent_mentions: set[int] = set()  # since the last change of vessel
        for tracked in reading.clauses:
            text = tracked.clause.text
            mentions = self._find_mentions(text)
            step_mentions |= mentions
            if tracked.activity in _LEAVING_ACTIVITIES or meats.LEAVES_PAN.search(text):
                self._on_hob = set()
                recent_mentions = set()
            else:
                recent_mentions |= mentions
            self._in_use |= self._all_meats if meats.ALL_INGREDIENTS.search(text) else mentions
            if tracked.is_in_oven:
                self._on_hob = set()
                candidates = step_mentions if self._is_meatless(subject, reading) else self._in_use
                has_raw_meat |= bool(candidates if meats.CORE_CONDITION.search(text) else candidates - self._cooked)
            else:
                self._track_cooking(tracked, mentions, recent_mentions)
        return has_raw_meat

    def _track_cooking(self, tracked: TrackedClause, mentions: set[int], recent_mentions: set[int]) -> None:
        """Record the meats that a clause outside the oven cooks through."""
        text = tracked.clause.text
        self._is_shaped |= bool(meats.SHAPED_MEAT.search(text))
        if self._in_use and meats.FILLED.search(text):
            self._filled_words |= set(map(stem, text.split()))
        if meats.SHREDDED.search(text):
            self._cooked |= mentions
        if tracked.activity in (Activity.OTHER_HEAT, Activity.COOK):
            self._on_hob |= recent_mentions
        if meats.FULLY_COOKED.search(text):
            self._cooked |= self._on_hob
        elif not self._is_shaped:
            is_broken_up = meats.BREAKING_UP.search(text)
            self._cooked |= {i for i in self._on_hob if is_broken_up or meats.SMALL_CUT.search(self._meat_lines[i])}

    def _is_meatless(self, subject: str, reading: StepReading) -> bool:
        """Whether `subject` is a food that holds no meat, such as potatoes that are not stuffed."""
        if not (foods.COMPONENT.search(subject) or meats.SIDE_DISH.search(subject)):
            return is_blind_bake(reading)
        return not meats.FILLED.search(subject) and stem(subject.split()[-1]) not in self._filled_words

    def _find_mentions(self, text: str) -> set[int]:
        if not self._all_meats:
            return set()
        names = find_meat_names(text)
        named_meats = {index for index, meat_names in enumerate(self._meat_names) if names & meat_names}
        if named_meats or not (names - self._other_names or meats.MEAT_REFERENCE.search(text)):
            return named_meats
        return set(self._all_meats)  # another word for it, such as "the joint"


def _list_raw_meats(title: str, ingredients: Sequence[str], step_texts: Sequence[str]) -> list[str]:
    """Return the ingredient lines of raw meat. Without any, return the meats that only the steps or the title name."""
    raw_lines = [line for line in ingredients if find_meat_names(line) and not _is_precooked(line)]
    if meats.MEATLESS_TITLE.search(title):
        return [line for line in raw_lines if meats.ANIMAL.search(line) and not meats.MEATLESS_TITLE.search(line)]
    if raw_lines:
        return raw_lines
    if ingredients:
        if any(meats.MEAT.search(line) for line in ingredients):
            return []
        return sorted({name for text in step_texts for name in find_meat_names(text) if meats.ANIMAL.search(name)})
    names = {name for text in step_texts if not _is_precooked(text) for name in find_meat_names(text)}
    if any(meats.MEAT.search(text) and _is_precooked(text) for text in (title, *step_texts)) and not names:
        return [] if not meats.COOKING_METHOD.search(title) else sorted(find_meat_names(title))
    return sorted(names or find_meat_names(title))


def _is_precooked(line: str) -> bool:
    return bool(meats.PRECOOKED.search(line) or meats.SERVING_SUGGESTION.search(line))
