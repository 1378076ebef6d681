"""Frames from a live camera, one an interval, on a clock that no change of date can move."""

import queue
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Protocol

import numpy as np

from cooksight.images import Array
from cooksight.oven.footage import Crop, Frame
from cooksight.oven.sight import Glance

LIVE_INTERVAL = 10.0
POLL, LONGEST_WAIT = 0.02, 0.5


class Camera(Protocol):
    """No method waits for the device."""

    trouble: str
    """Why there is no picture, if that is known."""

    def ask(self) -> None:
        """Forget older pictures, and get a new one."""

    def take(self) -> Array | None:
        """The newest picture since `ask`, once there is one."""

    def close(self) -> None: ...


class NoCamera:
    """For a cook that only a timer ends, or whose camera is not available."""

    def __init__(self, trouble: str = "") -> None:
        self.trouble = trouble

    def ask(self) -> None:
        pass

    def take(self) -> None:
        pass

    def close(self) -> None:
        pass


class Clock:
    def __init__(self, start: float = 0) -> None:
        self._zero = time.monotonic() - start
        self._calls: queue.SimpleQueue[None] = queue.SimpleQueue()  # unlike an Event, safe in a signal handler

    def now(self) -> float:
        return time.monotonic() - self._zero

    def wait(self, seconds: float) -> None:
        with suppress(queue.Empty):
            self._calls.get(timeout=max(seconds, 0))

    def wake(self) -> None:
        self._calls.put(None)


class Feed:
    """An endless iterator of frames, with None between them so that its reader can look at the clock."""

    def __init__(self, camera: Camera, interval: float, clock: Clock, crop: Crop, index: int = 0) -> None:
        self.camera, self.interval, self.clock = camera, interval, clock
        self._crop, self._index = crop, index
        self._frozen = False

    @property
    def trouble(self) -> str:
        return self.camera.trouble or ("it repeats one picture" if self._frozen else "it does not answer")

    def __iter__(self) -> Iterator[Frame | None]:
        due, last = self.clock.now(), np.empty(0)
        while True:
            while (left := due - self.clock.now()) > 0:
                self.clock.wait(min(left, LONGEST_WAIT))
                yield None
            self.camera.ask()
            while (picture := self.camera.take()) is None:
                self.clock.wait(POLL)
                yield None
            now, pixels = self.clock.now(), self._crop.apply(picture)
            due = max(due + self.interval, now + self.interval / 2)
            # A working sensor has noise, unless its picture is black.
            self._frozen = np.array_equal(pixels, last) and Glance.at(pixels).lit
            if not self._frozen:
                last, self._index = pixels, self._index + 1
                yield Frame(self._index - 1, now, pixels)
