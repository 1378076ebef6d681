"""The file that holds the user's timer setting while cooksight's is on the plug."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from pydantic import ConfigDict

from cooksight import outputs
from cooksight.documents import Document, read_text
from cooksight.errors import CooksightError
from cooksight.oven.switch import TimerConfig, TimerSwitch

MAX_MEGABYTES = 1


class SavedTimer(Document):
    model_config = ConfigDict(strict=True)

    timer: TimerConfig
    """The user's setting."""
    armed: list[TimerConfig] | None = None
    """The settings that cooksight has written to the plug since. Older files do not have them."""


class TimerFile:
    def __init__(self, switch: TimerSwitch, directory: Path) -> None:
        self._switch = switch
        self.path = directory / f"timer-{hashlib.sha256(switch.name.encode()).hexdigest()[:12]}.json"

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def is_writable(self) -> bool:
        try:
            outputs.prepare_folder(self.path.parent)
        except CooksightError:
            return False
        return True

    def read_setting(self) -> SavedTimer | None:
        """Return the file's content, or None if it is missing, unreadable or not a valid setting for this plug."""
        with suppress(CooksightError, OSError, ValueError):
            if self.path.is_file():  # opening a FIFO would block
                saved = SavedTimer.parse(read_text(self.path, MAX_MEGABYTES), self.path)
                self._switch.get_timer_seconds(saved.timer)
                return saved
        return None

    def write_setting(self, saved: SavedTimer) -> None:
        """Replace the file atomically. Raises CooksightError if it cannot be written."""
        outputs.prepare_folder(self.path.parent)
        try:
            self._quarantine_if_damaged()
            outputs.write_safely(self.path, saved.as_json().encode())
        except OSError as error:
            raise CooksightError(f"cannot write {self.path}: {error.strerror}") from error

    def delete_setting(self) -> None:
        """Remove the file if possible. One that remains is harmless, because `armed` no longer matches the plug."""
        with suppress(OSError):
            self._quarantine_if_damaged()
            self.path.unlink(missing_ok=True)

    def _quarantine_if_damaged(self) -> None:
        """Rename an invalid entry, which may be a directory or a newer version's file, so that nothing is deleted."""
        if self.exists() and self.read_setting() is None:
            self.path.rename(self.path.with_name(f"damaged-{time.time_ns()}-{self.path.name}"))
