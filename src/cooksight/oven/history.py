"""The directory of past cooks: list them, find one that a crash left, and keep within the disk budget."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from cooksight.errors import CooksightError
from cooksight.oven.recorder import ENDED_FILE, FRAME_FILE_PATTERN, LOCK_FILE, TARGET, Order, Recorder, claim
from cooksight.oven.recordings import JOURNAL, Recording

HEADROOM = 0.1
"""The share of the budget that is freed for a new cook."""
TIMESTAMP_FORMAT = "%Y-%m-%d-%H%M%S"
TIMESTAMP_PATTERN = r"[0-9]{4}-[0-9]{2}-[0-9]{2}-[0-9]{6}"

OvenFilter = Callable[[Order], bool]
"""Returns whether a cook ran on a given oven."""


class CookRunningError(CooksightError):
    """Another process is running a cook on the same oven."""


@dataclass(frozen=True)
class History:
    folder: Path
    budget: int
    """In bytes."""

    def orders(self) -> list[tuple[Path, Order]]:
        """Return each directory that has a valid cook.json, latest start first."""
        orders = []
        for file in self.folder.glob(f"*/{Order.FILE}"):
            with suppress(CooksightError):
                orders.append((file.parent, Order.read(file.parent)))
        return sorted(orders, key=lambda entry: (entry[1].started, entry[0]), reverse=True)

    def find(self, name: str) -> Path:
        for file in self.folder.glob(f"*/{Recording.FILE}"):
            if file.parent.name == name:
                return file.parent
        raise CooksightError(f"there is no cook named {name[:80]!r}")

    def begin(self, order: Order) -> Recorder:
        timestamp = datetime.fromtimestamp(order.started).strftime(TIMESTAMP_FORMAT)
        directories = (
            self.folder / f"{timestamp}{'x' * collisions}{_get_name_suffix(order)}" for collisions in count()
        )
        return Recorder(next(path for path in directories if not path.exists()), order, self._free_space())

    def list_interrupted(self, is_on_oven: OvenFilter) -> list[tuple[Path, Order]]:
        """Return the oven's cooks whose process died, latest start first.

        Raises:
            CookRunningError: A cook on the oven is still running.
        """
        unfinished = [
            (directory, order)
            for directory, order in self.orders()
            if is_on_oven(order) and not order.cause and not (directory / ENDED_FILE).exists()
        ]
        for directory, _ in unfinished:
            if _is_locked(directory):
                raise CookRunningError(f"another cooksight is watching this oven: see {directory}")
        return unfinished

    def open_interrupted(
        self, is_on_oven: OvenFilter, is_watched: bool, running_name: str | None = None
    ) -> Recorder | None:
        """Return the oven's last watched cook if its process died, and mark every other interrupted one as ended.

        With `is_watched` false, only cooks of `record` count: it ends no heat, so it leaves the others to be resumed.
        `running_name` names a cook that is known to be the last, even if the wall clock has been set back.

        Raises:
            CookRunningError: A cook on the oven is still running.
        """
        interrupted = self.list_interrupted(is_on_oven)
        if not interrupted:
            return None
        candidates = [directory for directory, _ in interrupted if directory.name == running_name]
        candidates += [path for path, order in self.orders() if order.watched == is_watched and is_on_oven(order)]
        recorder = None
        for directory, order in interrupted:
            if directory in candidates[:1]:
                recorder = Recorder(directory, order, self._free_space())
            elif is_watched or not order.watched:
                Recorder(directory, order, 0).finish("error")
        return recorder

    def end_damaged_cook(self) -> Path | None:
        """Mark the last cook as ended if a crash left it with an unreadable cook.json. Return its directory if so."""
        with suppress(OSError, ValueError):  # ValueError: there is no cook
            directory = max((file.parent for file in self.folder.glob(f"*/{Order.FILE}")), key=os.path.getmtime)
            is_finished = (directory / Recording.FILE).exists() and not (directory / JOURNAL).exists()
            if is_finished or (directory / ENDED_FILE).exists() or _is_locked(directory):
                return None
            try:
                Order.read(directory)
            except CooksightError:
                with suppress(OSError):
                    (directory / ENDED_FILE).touch()
                return directory
        return None

    def _free_space(self) -> int:
        """Delete evictable cooks, earliest start first, until HEADROOM is free. Return the free bytes."""
        orders = self.orders()
        sizes = {directory: _get_size(directory) for directory, _ in orders}
        free_bytes = self.budget - sum(sizes.values())
        for directory, order in reversed(orders):
            if free_bytes < HEADROOM * self.budget and _is_evictable(directory, order):
                _delete_own_files(directory)
                free_bytes += sizes[directory] - _get_size(directory)
        return free_bytes


def _get_name_suffix(order: Order) -> str:
    return f"-{order.dish or 'cook'}"


def _get_size(directory: Path) -> int:
    """Return the bytes of the frames in `directory`."""
    size = 0
    for file in directory.glob("*.jpg"):
        with suppress(OSError):
            size += file.stat().st_size if re.fullmatch(FRAME_FILE_PATTERN, file.name) else 0
    return size


def _is_evictable(directory: Path, order: Order) -> bool:
    """Return whether the cook is a finished, watched one that the user has neither renamed nor labelled."""
    has_generated_name = re.fullmatch(f"{TIMESTAMP_PATTERN}x*{re.escape(_get_name_suffix(order))}", directory.name)
    if not (order.watched and order.cause and has_generated_name) or directory.is_symlink():
        return False
    if not (directory / Recording.FILE).exists():
        return True
    try:
        recording = Recording.open(directory)
    except CooksightError:
        return False
    return not recording.states and all(frame.doneness is None and not frame.food_mask for frame in recording.frames)


def _delete_own_files(directory: Path) -> None:
    """Delete the files that the recorder wrote, and then the directories if they are empty."""
    with suppress(OSError, CooksightError):
        frames = Recording.open(directory).frames if (directory / Recording.FILE).exists() else []
        frame_names = [frame.file for frame in frames if re.fullmatch(FRAME_FILE_PATTERN, frame.file)]
        # cook.json goes last, so that a deletion that was interrupted is finished later.
        for name in (*frame_names, TARGET, JOURNAL, Recording.FILE, LOCK_FILE, ENDED_FILE, Order.FILE):
            (directory / name).unlink(missing_ok=True)
    for subdirectory in ((directory / TARGET).parent, directory):
        with suppress(OSError):
            subdirectory.rmdir()


def _is_locked(directory: Path) -> bool:
    try:
        with claim(directory):
            return False
    except OSError as error:  # a lock file that cannot be opened must not keep a cook from being resumed
        return isinstance(error, TimeoutError)
