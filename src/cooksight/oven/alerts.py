"""The alerts that a cook's clock and frames raise, each at most once per occurrence."""

from collections.abc import Iterator

from cooksight.oven.dishes import Dish, suggestion
from cooksight.oven.durations import clock
from cooksight.oven.events import MONOCHROME_DETAIL, AlertEvent, FrameEvent, View
from cooksight.oven.guards import Limits


class AlertTracker:
    def __init__(self, limits: Limits, is_live: bool) -> None:
        self._limits = limits
        self._is_live = is_live
        self._pending_stage_ends = list(limits.timing.stage_ends) if limits.timing else []
        self._announced_dish: Dish | None = None
        self._announced_views: set[View] = set()  # since the last clear frame
        self._has_timer_alarmed = False
        self._has_monochrome_alarmed = False
        self._has_browning_alarmed = False

    def check_time(self, time: float) -> Iterator[AlertEvent]:
        """Yield the alarms that are due `time` seconds into the cook. After a restart, only the latest stage's is."""
        due_stage_end = None
        while self._pending_stage_ends and time >= self._pending_stage_ends[0].seconds:
            due_stage_end = self._pending_stage_ends.pop(0)
        if due_stage_end:
            yield AlertEvent(due_stage_end.message, alarm=True)
        timer = self._limits.timer
        if timer and not self._has_timer_alarmed and time >= timer.shortest:
            self._has_timer_alarmed = True
            yield AlertEvent(f"Check the food now. The timer runs on to {clock(self._limits.time)}.", alarm=True)

    def check_dish(self, detected_dish: Dish | None) -> Iterator[AlertEvent]:
        if self._is_live and detected_dish and detected_dish != self._announced_dish:
            self._announced_dish = detected_dish
            yield AlertEvent(suggestion(detected_dish.name))

    def check_frame(self, event: FrameEvent, target_doneness: float) -> Iterator[AlertEvent]:
        if event.view == "clear":
            self._announced_views.clear()
            yield from self._check_early_browning(event.doneness, target_doneness)
        elif self._is_live and event.view not in self._announced_views:
            self._announced_views.add(event.view)
            yield from self._describe_view(event.view)

    def create_missed_food_alarm(self) -> AlertEvent:
        return AlertEvent(
            f"The food was not seen raw, so it may brown too far. {self._describe_fallback()}", alarm=True
        )

    def _check_early_browning(self, doneness: float, target_doneness: float) -> Iterator[AlertEvent]:
        """Before the last stage of a bake, browning past the target calls the user and does not end the heat."""
        is_past_target = doneness > target_doneness + self._limits.past_target
        if self._pending_stage_ends and is_past_target and not self._has_browning_alarmed:
            self._has_browning_alarmed = True
            yield AlertEvent(
                "The food is browning faster than the recipe says. Cover it or lower the heat.", alarm=True
            )

    def _describe_view(self, view: View) -> Iterator[AlertEvent]:
        if view == "no_food":
            limit = clock(self._limits.time)
            yield AlertEvent(f"No food can be seen. Until some can, only the limit of {limit} ends the cook.")
        elif view == "monochrome":
            # A camera may enter night mode at each cycle of the oven's lamp, so only the first time is an alarm.
            is_alarm = not self._has_monochrome_alarmed
            self._has_monochrome_alarmed = True
            yield AlertEvent(f"The food cannot be judged: {MONOCHROME_DETAIL}. {self._describe_fallback()}", is_alarm)

    def _describe_fallback(self) -> str:
        return f"Watch it yourself: the cook ends by {clock(min(self._limits.unjudged, self._limits.time))}."
