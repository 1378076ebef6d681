"""One cook on disk: frames, their times, the dish and state marks. See docs/recordings.md."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, StringConstraints, ValidationError, model_validator

from cooksight import images
from cooksight.documents import MAX_MEGABYTES, Document, Part, read_text
from cooksight.errors import CooksightError
from cooksight.images import Array
from cooksight.oven.dishes import STATE_NAME, any_dish
from cooksight.oven.durations import clock

DEFAULT_INTERVAL = 30.0
"""Seconds between pictures that carry no times: the oven paper's camera rate."""
JOURNAL = "frames.jsonl"
"""The frames of a cook that is still being recorded, or that a crash cut short."""


def _inside_folder(name: str) -> str:
    path = PureWindowsPath(name)  # splits at both kinds of slash
    if path.anchor or ".." in path.parts:
        raise ValueError(f"{name!r} is outside the recording's folder")
    return path.as_posix()


StateName = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]
FileName = Annotated[str, AfterValidator(_inside_folder)]


class RecordedFrame(Part):
    file: FileName
    time: float = Field(ge=0)
    doneness: float | None = Field(default=None, ge=0, le=1)
    food_mask: FileName | None = None
    skip: bool | None = None
    """Training leaves it out: it is dark or disturbed, or the food was not in yet."""

    def skipped(self, skip: bool) -> Self:
        return self.model_copy(update={"skip": skip or None})


class Recording(Document):
    FILE: ClassVar[str] = "recording.json"

    origin: Literal["real", "simulated"] = "real"
    dish: str | None = None
    states: dict[StateName, int] = Field(default_factory=dict)
    """The index of the frame at which each state is reached."""
    empty_oven: FileName | None = None
    frames: list[RecordedFrame] = Field(min_length=1)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for earlier, later in pairwise(self.frames):
            if later.time <= earlier.time:
                raise ValueError(f"the time of {later.file} is not after that of {earlier.file}")
        for state, index in self.states.items():
            if not 0 <= index < len(self.frames):
                raise ValueError(f"state {state!r} marks frame {index}, but frames run 0 to {len(self.frames) - 1}")
        return self

    @classmethod
    def open(cls, folder: Path) -> Self:
        """A folder with a recording.json, or a plain folder of pictures taken at the default interval."""
        if (folder / cls.FILE).exists():
            return cls._with_journal(folder) if (folder / JOURNAL).exists() else cls.read(folder)
        files = images.pictures_in(folder)
        if not files:
            raise CooksightError(f"{folder} holds no pictures")
        # Unchecked, because any name that the file system gave is good.
        frames = [RecordedFrame.model_construct(file=f.name, time=i * DEFAULT_INTERVAL) for i, f in enumerate(files)]
        return cls(version=cls.NEWEST, frames=frames)

    @classmethod
    def _with_journal(cls, folder: Path) -> Self:
        recording, frames = cls.read(folder), []
        for line in read_text(folder / JOURNAL, MAX_MEGABYTES).splitlines():
            with suppress(ValidationError):  # the line that a crash tore
                frames.append(RecordedFrame.model_validate_json(line))
        return recording.model_copy(update={"frames": recording.frames + frames[len(recording.frames) :]})

    def at(self, time: float) -> int:
        """The index of the frame nearest that time."""
        if time > self.frames[-1].time + DEFAULT_INTERVAL:
            raise CooksightError(f"the recording ends at {clock(self.frames[-1].time)}, before {clock(time)}")
        return int(np.abs([frame.time - time for frame in self.frames]).argmin())

    def marked(self, marks: Mapping[str, int | None], own: bool = False) -> Self:
        """With these states at these frames. None takes a mark away. With `own`, a state may have a new name."""
        levels = any_dish(self.dish).states
        for state, index in marks.items():
            if own:
                check_state_name(state)
            elif state not in (*levels, *self.states):
                raise CooksightError(f"{state[:40]!r} is not a state: use {', '.join(levels)}, or --own for a new one")
            if index is not None and not 0 < index < len(self.frames):
                raise CooksightError(f"a mark goes on a frame from 1 to {len(self.frames) - 1}, not {index}")
        states = {state: index for state, index in {**self.states, **marks}.items() if index is not None}
        for earlier, later in pairwise(state for state in levels if state in states):
            if states[earlier] >= states[later]:
                raise CooksightError(f"{earlier} must come before {later}")
        return self.model_copy(update={"states": states})

    def doneness(self, states: Mapping[str, float] | None = None) -> Array:
        """Each frame's doneness: as stated, else interpolated in time between the marks. NaN where unknown."""
        states = states or any_dish(self.dish).states
        first = next((index for index, frame in enumerate(self.frames) if not frame.skip), 0)
        known = {first: 0.0} | {index: states[state] for state, index in self.states.items() if state in states}
        known |= {index: frame.doneness for index, frame in enumerate(self.frames) if frame.doneness is not None}
        times = np.array([frame.time for frame in self.frames])
        indices = sorted(known)
        return np.asarray(np.interp(times, times[indices], [known[index] for index in indices], right=np.nan))


def check_state_name(state: str) -> None:
    if not re.fullmatch(STATE_NAME, state) or state in ("raw", "sheet") or state.isdecimal():
        raise CooksightError(f"{state[:60]!r} cannot name a state: use a few words, other than raw and sheet")


def recordings_in(folder: Path) -> list[Path]:
    """The recordings' folders directly inside a folder."""
    if not folder.is_dir():
        raise CooksightError(f"{folder} is not a folder")
    found = images.natural_order(p for p in folder.iterdir() if p.is_dir() and not p.name.startswith("."))
    if not found:
        raise CooksightError(f"{folder} holds no recordings: each is a folder inside it")
    return found
