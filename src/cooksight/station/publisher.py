"""Reduce a cook's events to the status and pictures that readers get."""

import logging
import threading
from collections.abc import Callable

from cooksight import images
from cooksight.oven.cook import Cook
from cooksight.oven.events import AlertEvent, Event, FrameEvent, Heat, StopEvent
from cooksight.station.status import Status, StatusFile

MAX_CURVE_POINTS = 240
MAX_NOTICES = 6
JPEG_QUALITY = 85
SAVED_ON_CHANGE = ("phase", "cook", "alarm", "heat")

log = logging.getLogger("cooksight")


class StatusPublisher:
    """Readers get the latest `status` and `pictures`, made once, so that no number of them can slow the cook."""

    def __init__(self, file: StatusFile) -> None:
        self.status = Status()
        self.pictures: dict[str, bytes] = {}
        self.listeners: list[Callable[[Event | None], None]] = []
        """Each is called after the status has changed, and must not block."""
        self._file = file
        self._lock = threading.Lock()
        self._curve_stride = 1

    def update_status(self, event: Event | None = None, **changes: object) -> None:
        """Apply `changes` to the status, on disk first, and pass `event` to the listeners."""
        self._apply_changes(changes, event)

    def _apply_changes(self, changes: dict[str, object], event: Event | None, only_if_calling: bool = False) -> None:
        with self._lock:
            if only_if_calling and self.status.phase != "calling":
                return
            status = self.status.model_copy(update=changes)
            if any(getattr(status, name) != getattr(self.status, name) for name in SAVED_ON_CHANGE):
                self._file.save_status(status)
            self.status = status
        for listener in self.listeners:
            listener(event)

    def restore_status(self, status: Status) -> None:
        """Show a saved status. Its pictures are not kept."""
        self.update_status(None, **dict(status) | {"frame": None, "anchor": None})

    def show_start(self, cook: Cook, alarm: str | None = None) -> None:
        self.pictures = {}
        self._curve_stride = 1
        self.restore_status(
            Status(
                phase="cooking",
                cook=cook.recorder.folder.name if cook.recorder else None,
                dish=None if cook.dish.generic else cook.dish.name,
                time=cook.recorder.elapsed if cook.recorder else 0,
                target=cook.recorder.order.doneness if cook.recorder else None,
                max_time=cook.limits.time,
                timer=cook.limits.timer is not None,
                alarm=alarm,
                warning=cook.warning,
            )
        )

    def show_event(self, cook: Cook, event: Event) -> None:
        if isinstance(event, AlertEvent):
            self.show_alert(event)
        elif isinstance(event, StopEvent):
            self.show_stop(event)
        else:
            self.show_frame(cook)
            self._show_verdict(cook, event)

    def show_alert(self, alert: AlertEvent) -> None:
        log.warning("%s", alert.message)
        notices = [*self.status.notices, alert.message][-MAX_NOTICES:]
        changes = {"alarm": alert.message} if alert.alarm else {}
        self.update_status(alert, notices=notices, **changes)

    def show_stop(self, stop: StopEvent) -> None:
        """Show the outcome, and call the user unless they cancelled the cook themselves. The first stop stands."""
        if self.status.phase != "cooking":
            return
        log.warning("%s. %s", stop.outcome, stop.advice)
        is_calling = stop.cause != "cancelled" or stop.heat == "unconfirmed"
        self.update_status(
            stop,
            phase="calling" if is_calling else "ended",
            alarm=stop.advice if is_calling else None,
            time=stop.time,
            eta=None,
            reason=stop.reason,
            cause=stop.cause,
            heat=stop.heat,
            outcome=stop.outcome,
            advice=stop.advice,
        )

    def show_heat(self, heat: Heat | None) -> None:
        """Show the result of a later attempt to turn the switch off."""
        if heat != self.status.heat:
            advice = StopEvent(0, self.status.time, self.status.cause or "error", heat=heat).advice
            self.update_status(heat=heat, advice=advice)

    def repeat_alarm(self) -> None:
        """Call the user again, unless they have acknowledged the outcome."""
        advice = self.status.advice or ""
        self._apply_changes({"alarm": advice}, AlertEvent(advice, alarm=True), only_if_calling=True)

    def dismiss_outcome(self) -> None:
        self._apply_changes({"phase": "ended", "alarm": None}, None, only_if_calling=True)

    def show_frame(self, cook: Cook) -> None:
        if cook.frame:
            self.pictures["live"] = images.jpeg(cook.frame.pixels, JPEG_QUALITY)
            self.update_status(frame=cook.frame.index)

    def _show_verdict(self, cook: Cook, event: FrameEvent) -> None:
        tracker = cook.judge.climb
        if tracker and tracker.anchor.index != self.status.anchor:
            self.pictures["target"] = images.jpeg(tracker.target, JPEG_QUALITY)
            self.update_status(anchor=tracker.anchor.index, target=tracker.target_doneness, warning=cook.warning)
        curve = self.status.curve
        if event.index % self._curve_stride == 0:
            curve = [*curve, (round(event.time, 1), round(event.doneness, 3))]
        if len(curve) > MAX_CURVE_POINTS:
            curve = curve[::2]
            self._curve_stride *= 2
        self.update_status(event, time=event.time, view=event.view, progress=event.progress, eta=event.eta, curve=curve)
