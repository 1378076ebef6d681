"""A live cook on disk, frame by frame, so that a crash loses at most the frame in hand."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Self

from filelock import FileLock
from pydantic import model_validator

from cooksight import images, outputs
from cooksight.documents import Document
from cooksight.errors import CooksightError
from cooksight.oven.events import AlertEvent, Cause, FrameEvent, Heat
from cooksight.oven.footage import Frame
from cooksight.oven.guards import Timing
from cooksight.oven.recordings import JOURNAL, RecordedFrame, Recording
from cooksight.oven.rules import RuleName

TARGET = "extras/target.jpg"
LOCK_FILE = ".lock"
ENDED_FILE = ".ended"  # marks a finished cook whose cook.json could not be rewritten
FRAME_FILE_PATTERN = r"[0-9]{5,}\.jpg"


class Order(Document):
    """What a live cook was asked to do, and how it ended."""

    FILE: ClassVar[str] = "cook.json"
    NEWEST: ClassVar[int] = 2

    started: float
    """Unix time."""
    camera: str
    """A digest of its address."""
    switch: str | None = None
    """A digest of its address, or None if the cook has no switch."""
    recipe: str | None = None
    """A digest of the recipe that the cook follows."""
    dish: str | None = None
    check_core: bool = False
    watched: bool = True
    doneness: float | None = None
    """None when the target is the photo in the folder, or the cook is only recorded."""
    state: str | None = None
    guess: bool = False
    rule: RuleName = "ladder"
    max_time: float
    timing: Timing | None = None
    cause: Cause | None = None
    """None while it runs, and after a crash."""
    reached: float | None = None
    heat: Heat | None = None
    stopped_by_user: bool = False
    """True if the user cancelled it on purpose. A closed pipe also has the cause `cancelled`."""

    @model_validator(mode="wrap")
    @classmethod
    def _upgrade_version_1(cls, data: Any, handler: Callable[[Any], Self]) -> Self:
        order = handler(data)
        if order.version > 1:
            return order
        return order.model_copy(update={"version": cls.NEWEST, "stopped_by_user": order.cause == "cancelled"})

    def has_same_request(self, other: Self) -> bool:
        """Return whether both ask for the same dish, target and limits."""
        fields = {"dish", "watched", "doneness", "state", "guess", "rule", "max_time", "timing"}
        return self.model_dump(include=fields) == other.model_dump(include=fields)


def claim(folder: Path) -> FileLock:
    """Held while a cook runs. The system lets go of it when the process dies."""
    return FileLock(folder / LOCK_FILE, blocking=False, thread_local=False)


class Recorder:
    """Failing to write never ends a cook: it ends the recording, with an alert."""

    def __init__(self, folder: Path, order: Order, room: int) -> None:
        """Begin in a new folder, or go on in that of an unfinished cook. `room` is in bytes."""
        self.folder, self.order, self._room = folder, order, room
        self._claim, self._failed = claim(folder), False
        self._alerts: list[AlertEvent] = []
        self._anchor: int | None = None
        self.earlier: list[RecordedFrame] = []
        self.resumed = (folder / Order.FILE).exists()
        self.elapsed = self.idle = 0.0
        """The cook's clock, and how long the cook lay dead. The wall clock is trusted only for the second."""
        try:
            if self.resumed:
                # The start time stands in for the frames' times if the recording is damaged.
                self.elapsed = self.idle = max(time.time() - order.started, 0)
                self._claim.acquire()
                self._go_on()
            else:
                (folder / "extras").mkdir(parents=True, exist_ok=True)
                self._claim.acquire()
                order.write(folder)
        except (OSError, CooksightError) as error:
            self._fail(getattr(error, "strerror", None) or str(error))

    def replay(self) -> Iterator[Frame]:
        for index, frame in enumerate(self.earlier):
            with suppress(CooksightError):
                yield Frame(index, frame.time, images.read(self.folder / frame.file))

    def keep_target(self, photo: images.Array) -> None:
        self._write(TARGET, images.jpeg(photo))

    def add(self, frame: Frame, verdict: FrameEvent, anchor: int | None) -> None:
        self._anchor = anchor
        entry = RecordedFrame(file=f"{frame.index:05}.jpg", time=frame.time, skip=verdict.view != "clear" or None)
        if not self._write(entry.file, images.jpeg(frame.pixels)):
            return
        try:
            with (self.folder / JOURNAL).open("a", encoding="utf-8") as journal:
                print(f"\n{entry.model_dump_json(exclude_none=True)}", end="", file=journal, flush=True)
                os.fsync(journal.fileno())
            if not (self.folder / Recording.FILE).exists():
                Recording(version=Recording.NEWEST, dish=self.order.dish, frames=[entry]).write(self.folder)
        except OSError as error:
            self._fail(error.strerror)

    def finish(
        self, cause: Cause, reached: float | None = None, heat: Heat | None = None, stopped_by_user: bool = False
    ) -> Path | None:
        """Store the outcome and release the lock. Return the directory if it holds a recording."""
        recorded = (self.folder / Recording.FILE).exists()
        outcome = {"cause": cause, "reached": reached, "heat": heat, "stopped_by_user": stopped_by_user}
        try:
            self.order.model_copy(update=outcome).write(self.folder)
            if recorded:
                recording = Recording.open(self.folder)
                # Before the anchor the oven was empty or open, and training takes the first frame as raw.
                frames = [
                    frame if self._anchor is None or index > self._anchor else frame.skipped(index < self._anchor)
                    for index, frame in enumerate(recording.frames)
                ]
                recording.model_copy(update={"frames": frames}).write(self.folder)
                (self.folder / JOURNAL).unlink(missing_ok=True)
        except (OSError, CooksightError):
            with suppress(OSError):  # an empty file needs no room, and keeps a finished cook from being resumed
                (self.folder / ENDED_FILE).touch()
        self._claim.release()
        return self.folder if recorded else None

    def release_lock(self) -> None:
        """Release the lock and leave the cook unfinished, so that it can be resumed."""
        self._claim.release()

    def alerts(self) -> list[AlertEvent]:
        alerts, self._alerts = self._alerts, []
        return alerts

    def _go_on(self) -> None:
        if not (self.folder / Recording.FILE).exists():
            return
        self.earlier = Recording.open(self.folder).frames
        last_frame = self.earlier[-1]
        self.elapsed = max(self.elapsed, last_frame.time)
        self.idle = max(time.time() - (self.folder / last_frame.file).stat().st_mtime, 0)
        self.elapsed = last_frame.time + self.idle

    def _write(self, name: str, data: bytes) -> bool:
        self._room -= len(data)
        if self._room < 0:
            self._fail("the disk budget is used up", alarm=False)
        try:
            if not self._failed:
                outputs.write_safely(self.folder / name, data)
        except OSError as error:
            self._fail(error.strerror)
        return not self._failed

    def _fail(self, why: str | None, alarm: bool = True) -> None:
        if not self._failed:
            self._alerts.append(AlertEvent(f"The cook goes on, but it is no longer recorded: {why}.", alarm))
        self._failed = True
