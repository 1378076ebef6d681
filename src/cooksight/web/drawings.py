"""The queue of recipes that wait for pictures. One is drawn at a time."""

import threading
from collections import deque
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from cooksight.errors import CooksightError
from cooksight.illustrate.settings import chosen
from cooksight.station.config import Illustrate
from cooksight.station.oven import BusyError
from cooksight.web import chores
from cooksight.web.background import Task

LONGEST_QUEUE = 100


class Drawing(BaseModel):
    phase: Literal["waiting", "drawing", "failed"] = "waiting"
    redo: int | None = None
    ahead: int = Field(default=0, description="Recipes before it in the queue.")
    task: str | None = None
    progress: float = Field(default=0, description="Of that task.")
    note: str | None = None


@dataclass
class _Turn:
    folder: Path
    task: Task[None] | None = None
    cancelled: bool = False


class Drawings:
    def __init__(self, options: Illustrate) -> None:
        self.possible = all(map(find_spec, ("torch", "diffusers")))
        self._choices = options.model_dump()
        chosen(options.preset, options.model_dump(exclude={"preset"}))  # a mistyped one is refused now
        self._queue, self._states, self._lock = deque[_Turn](), dict[Path, Drawing](), threading.Condition()

    def state(self, folder: Path) -> Drawing | None:
        with self._lock:
            ahead = next((place for place, turn in enumerate(self._queue) if turn.folder == folder), 0)
            return self._states[folder].model_copy(update={"ahead": ahead}) if folder in self._states else None

    def add(self, folder: Path, redo: int | None) -> None:
        if not self.possible:
            raise CooksightError("drawing needs more: run pip install '.[illustrate]' where cooksight serves")
        with self._lock:
            if any(turn.folder == folder for turn in self._queue):
                raise BusyError("this recipe is being drawn already")
            if len(self._queue) >= LONGEST_QUEUE:
                raise BusyError(f"{LONGEST_QUEUE} recipes are waiting already")
            self._states[folder] = Drawing(redo=redo)
            self._queue.append(_Turn(folder))
            if len(self._queue) == 1:
                self._begin()

    def cancel(self, folder: Path) -> None:
        """Returns once nothing more will be written there."""
        with self._lock:
            if turn := next((turn for turn in self._queue if turn.folder == folder), None):
                if turn.task:
                    turn.cancelled = True
                    turn.task.kill()
                    self._lock.wait_for(lambda: all(each is not turn for each in self._queue))
                    return
                self._queue.remove(turn)
            self._states.pop(folder, None)

    def close(self) -> None:
        for turn in reversed(list(self._queue)):
            self.cancel(turn.folder)

    def _begin(self) -> None:
        turn = self._queue[0]
        state = self._states[turn.folder]
        turn.task, state.phase = Task(chores.draw, turn.folder, state.redo, self._choices), "drawing"
        threading.Thread(target=self._follow, args=(turn, turn.task, state), name="drawing", daemon=True).start()

    def _follow(self, turn: _Turn, task: Task[None], state: Drawing) -> None:
        failure = None
        try:
            task.result(vars(state).update)
        except CooksightError as error:
            failure = None if turn.cancelled else str(error)
        for draft in turn.folder.glob(f".{task.pid}-*"):
            draft.unlink()
        with self._lock:
            del self._states[self._queue.popleft().folder]
            if failure:
                self._states[turn.folder] = Drawing(phase="failed", note=failure)
            if self._queue:
                self._begin()
            self._lock.notify_all()
