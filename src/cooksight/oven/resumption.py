"""Decide whether the food in the oven is still that of an interrupted cook."""

from cooksight.oven.footage import Frame
from cooksight.oven.judge import Judge
from cooksight.oven.monochrome import is_judgeable
from cooksight.oven.sight import Glance

MIN_DONENESS_DROP = 0.06
MAX_NEW_FOOD_DONENESS_FRACTION = 0.6  # of the previous doneness; food that was only turned over reads higher
MAX_CHANGED_FRACTION = 0.2  # of the view; rising and spreading change less
MIN_MARGIN_PER_CHANGED_FRACTION = 0.3  # the more of the view has changed, the more similarity is required
MIN_MISMATCH_COUNT = 3  # in a row, so that a hand or an open door ends no cook


class PreviousFood:
    """The food as it was last judged before an interruption."""

    def __init__(self, judge: Judge, last_clear_frame: Frame) -> None:
        """`judge` has processed the recorded frames, of which `last_clear_frame` was the last with a clear view."""
        assert judge.climb
        self._judge = judge
        self._climb = judge.climb
        self._pixels = last_clear_frame.pixels
        self._doneness = min(judge.doneness, self._climb.estimate_doneness(self._pixels))
        self._mismatch_count = 0

    @property
    def is_replaced(self) -> bool:
        return self._mismatch_count >= MIN_MISMATCH_COUNT

    def compare_frame(self, frame: Frame) -> bool | None:
        """Return whether `frame` shows this food, or None if it shows no food that can be judged."""
        if not is_judgeable(frame.pixels) or self._judge.food_has_gone(frame):
            return None
        if self._is_paler(frame) or self._is_other_tray(frame):
            self._mismatch_count += 1
            return False
        self._mismatch_count = 0
        return True

    def _is_paler(self, frame: Frame) -> bool:
        threshold = min(self._doneness - MIN_DONENESS_DROP, MAX_NEW_FOOD_DONENESS_FRACTION * self._doneness)
        return self._climb.estimate_doneness(frame.pixels) < threshold

    def _is_other_tray(self, frame: Frame) -> bool:
        """A tray that was only turned has another layout too, but resembles the browned food more than the raw."""
        changed_fraction = Glance.at(frame.pixels).covered(Glance.at(self._pixels))
        if changed_fraction <= MAX_CHANGED_FRACTION:
            return False
        similarity_to_previous = self._judge.model.similarity(frame.pixels, self._pixels)
        similarity_to_raw = self._judge.model.similarity(frame.pixels, self._climb.anchor.pixels)
        return similarity_to_previous - similarity_to_raw < MIN_MARGIN_PER_CHANGED_FRACTION * changed_fraction
