"""The cook loop: frames in, events out, and the heat off however it ends."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from PIL import Image

from cooksight.errors import CooksightError
from cooksight.oven.alerts import AlertTracker
from cooksight.oven.cutoff import Cutoff
from cooksight.oven.durations import clock
from cooksight.oven.events import ADVICE, MONOCHROME_DETAIL, AlertEvent, Cause, Event, FrameEvent, StopEvent
from cooksight.oven.feed import Feed
from cooksight.oven.footage import Frame
from cooksight.oven.guards import MAX_UNOBSERVED_START_SECONDS, Guards, Limits
from cooksight.oven.judge import Judge
from cooksight.oven.recorder import Recorder
from cooksight.oven.resumption import PreviousFood

REMINDER = 10.0
"""Seconds between calls to take the food out."""


class Cook:
    """An iterator of events: one for each frame judged, any alerts, and always one stop last."""

    def __init__(
        self,
        frames: Feed | Iterable[Frame],
        judge: Judge,
        limits: Limits,
        cutoff: Cutoff | None = None,
        recorder: Recorder | None = None,
        inputs: Sequence[Path] = (),
    ) -> None:
        self.judge, self.limits, self.recorder, self.inputs = judge, limits, recorder, inputs
        self.dish, self.feed = judge.dish, frames if isinstance(frames, Feed) else None
        self.frame: Frame | None = None
        self.stop: StopEvent | None = None
        self._frames, self._cutoff = iter(frames), cutoff
        self._interruption: Cause | None = None
        self.is_acknowledged = False
        self.notices: list[str] = []
        """What to say before the first frame."""
        self._alert_tracker = AlertTracker(limits, is_live=self.feed is not None)
        self._recorded_frames = recorder.replay() if recorder else iter(())
        self._previous_food: PreviousFood | None = None
        """The food of a resumed cook, until the camera has confirmed that it is still in the oven."""
        self._events = self._run()

    @property
    def warning(self) -> str | None:
        """The core warning of the named dish, the recipe or the recognized dish."""
        return self.dish.warning or (self.judge.guess.warning if self.judge.guess else None)

    def __iter__(self) -> Iterator[Event]:
        return self

    def __next__(self) -> Event:
        return next(self._events)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def interrupt(self, cause: Cause = "cancelled") -> None:
        """Have the loop stop at once. Safe in a signal handler and from any thread."""
        self._interruption = cause
        self.acknowledge()

    def acknowledge(self) -> None:
        """End the reminders."""
        self.is_acknowledged = self.stop is not None
        if self.feed:
            self.feed.clock.wake()

    def cancel(self, cause: Cause = "cancelled") -> StopEvent:
        """End the cook where it is, from the thread that reads its events."""
        stop = self._end(cause)
        self._events.close()
        return stop

    def close(self) -> None:
        """End the heat if the cook has not, and let go of the camera."""
        self.cancel()
        if self.feed:
            self.feed.camera.close()

    def reminders(self) -> Iterator[AlertEvent]:
        """After a live cook's stop: its advice, until that is acknowledged or the food has gone with the heat off."""
        if not (self.feed and self.stop):
            return
        due, empty = 0.0, 0
        was_food_visible = self.judge.view == "clear"  # food under foil has not been taken out
        for frame in self._frames:
            if self.is_acknowledged:
                return
            if frame:
                self.frame, empty = frame, empty + 1 if self.judge.food_has_gone(frame) else 0
            if was_food_visible and empty >= 2 and self.stop.heat != "unconfirmed":
                return
            if self.feed.clock.now() >= due:
                if self._cutoff and self.stop.heat == "unconfirmed":
                    self.stop = replace(self.stop, heat=self._cutoff.end(pauses=()))
                due = self.feed.clock.now() + REMINDER
                yield AlertEvent(self.stop.advice, alarm=True)

    def restore_from_recording(self) -> PreviousFood | None:
        """Judge the recorded frames of a resumed cook, once. Return their food, or None if none was seen."""
        last_clear_frame = None
        for frame in self._recorded_frames:
            self.frame = frame
            if self.judge.see(frame).view == "clear":
                last_clear_frame = frame
        if last_clear_frame:
            self._previous_food = PreviousFood(self.judge, last_clear_frame)
        return self._previous_food

    def _run(self) -> Generator[Event, None, None]:
        try:
            last = yield from self._watch()
        except Exception as error:
            self._end("error", str(error) if self.feed else "")
            if self.frame or self.feed or self._cutoff:
                yield from self._last_words()
            raise
        finally:  # also for an interrupt, and for a reader that has left its loop
            self._end("cancelled")
        yield from last
        yield from self._last_words()

    def _watch(self) -> Generator[Event, None, list[FrameEvent]]:
        """Returns the last frame's event, so that no reader of it can come between the verdict and the switch."""
        self.restore_from_recording()
        if self._cutoff:
            self._cutoff.start()
        if self.recorder and self.recorder.resumed:
            yield AlertEvent(f"Going on with the cook in {self.recorder.folder}, at {clock(self._time)}.")
        yield from map(AlertEvent, self.notices)
        missed_raw_food = self._has_missed_raw_food()
        if missed_raw_food:
            yield self._alert_tracker.create_missed_food_alarm()
        guards = Guards(self.limits, self._time, missed_raw_food)
        for frame in self._frames:
            self.frame = frame or self.frame
            verdict = self._judge_frame(frame) if frame else None
            tripped = guards.check(self._time, verdict, self.judge.target_doneness)
            if self._previous_food and self._previous_food.is_replaced:
                tripped = "other_food"
            if self._cutoff and self._cutoff.heat:
                raise CooksightError("the cook hung, so the heat was cut")
            arrived = self.judge.arrived and self._time >= self.limits.earliest
            cause = "done" if arrived else self._interruption or tripped
            if cause and self._cutoff:
                self._cutoff.end()
            if self.recorder and frame and verdict:
                self.recorder.add(frame, verdict, self.judge.anchor_index)
            if cause:
                self._end(cause, self._get_detail(cause))
                return [verdict] if verdict else []
            yield from self._alerts()
            if verdict:
                yield from self._alert_tracker.check_frame(verdict, self.judge.target_doneness)
                yield verdict
        self._end("source_ended", self._get_detail("source_ended"))
        return []

    def _has_missed_raw_food(self) -> bool:
        if not (self.recorder and self.recorder.order.watched) or self.limits.timer:
            return False
        return self.judge.climb is None and self.recorder.idle > MAX_UNOBSERVED_START_SECONDS

    def _judge_frame(self, frame: Frame) -> FrameEvent:
        """After a restart, food is judged only once it is known to be the same food."""
        if self._previous_food:
            is_same_food = self._previous_food.compare_frame(frame)
            if is_same_food is False:
                return self.judge.repeat_verdict(frame, "disturbed")
            if is_same_food:
                self._previous_food = None
        return self.judge.see(frame)

    def _get_detail(self, cause: Cause) -> str:
        if self.feed and cause == "camera_lost":
            return self.feed.trouble
        if self.judge.view == "monochrome" and cause in ("unjudged", "source_ended", "max_time"):
            return MONOCHROME_DETAIL
        return ""

    def _alerts(self) -> Iterator[AlertEvent]:
        yield from self._cutoff.renew() if self._cutoff else ()
        yield from self.recorder.alerts() if self.recorder else ()
        if not self.stop:
            yield from self._alert_tracker.check_time(self._time)
        yield from self._alert_tracker.check_dish(self.judge.guess)

    def _last_words(self) -> Iterator[Event]:
        yield from self._alerts()
        if self._cutoff and self._cutoff.heat == "unconfirmed":
            yield AlertEvent(f"{ADVICE['unconfirmed']} ({self._cutoff.trouble})", alarm=True)
        yield self._end("cancelled")

    @property
    def _time(self) -> float:
        return self.feed.clock.now() if self.feed else self.frame.time if self.frame else 0

    def _end(self, cause: Cause, detail: str = "") -> StopEvent:
        """The first cause stands."""
        if self.stop:
            return self.stop
        time, frame, climb = self._time, self.frame, self.judge.climb
        heat = self._cutoff.heat or self._cutoff.end() if self._cutoff else None
        stopped_by_user = cause == self._interruption == "cancelled"
        recording = self.recorder.finish(cause, self.judge.doneness, heat, stopped_by_user) if self.recorder else None
        self.stop = StopEvent(
            index=frame.index if frame else 0,
            time=time,
            cause=cause,
            detail=detail,
            heat=heat,
            live=self.feed is not None,
            guess=self.judge.guess.name if self.judge.guess else None,
            warning=self.warning,
            recording=recording,
            frame=Image.fromarray(frame.pixels) if frame else None,
            anchor_index=self.judge.anchor_index,
            anchor=Image.fromarray(climb.anchor.pixels) if climb else None,
            target=Image.fromarray(climb.target) if climb else None,
            target_doneness=climb.target_doneness if climb else None,
        )
        return self.stop
