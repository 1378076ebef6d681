"""What the page, the API and Home Assistant show of the oven, and the file that keeps it through a restart."""

import logging
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import BaseModel, Field

from cooksight import outputs
from cooksight.documents import MAX_MEGABYTES, Document, read_text
from cooksight.errors import CooksightError
from cooksight.oven.events import Cause, Heat, Reason, View

log = logging.getLogger("cooksight")


class Status(BaseModel):
    phase: Literal["idle", "cooking", "calling", "ended"] = Field(
        default="idle", description="`calling` awaits the cook."
    )
    cook: str | None = Field(default=None, description="The name of its recording.")
    dish: str | None = None
    frame: int | None = None
    anchor: int | None = None
    time: float = 0
    max_time: float | None = None
    timer: bool = Field(default=False, description="Only the time decides, and there are no frames.")
    view: View | None = None
    progress: float = 0
    eta: float | None = None
    target: float | None = None
    curve: list[tuple[float, float]] = Field(default=[], description="Seconds and doneness.")
    notices: list[str] = []
    alarm: str | None = Field(default=None, description="Stands until it is acknowledged, even through a restart.")
    reason: Reason | None = None
    cause: Cause | None = None
    heat: Heat | None = None
    outcome: str | None = None
    advice: str | None = None
    warning: str | None = None

    @property
    def is_pending(self) -> bool:
        """True while the heat may be on, or the user has not acknowledged the outcome."""
        return self.phase in ("cooking", "calling") or self.heat == "unconfirmed"


class SavedStatus(Document):
    FILE: ClassVar[str] = "status-*.json"

    switch: str | None = None
    """The digest of the switch's URL."""
    status: Status


class StatusFile:
    """Exists only while its oven's status is pending. No method raises, because none may stop a cut-off."""

    def __init__(self, directory: Path, camera_digest: str, switch_digest: str | None) -> None:
        self._path = directory / SavedStatus.FILE.replace("*", camera_digest)
        self._switch_digest = switch_digest

    def load_status(self) -> Status | None:
        """Return the saved status, or None if nothing was pending. A damaged file counts as a running cook."""
        for path in (self._path, *self._path.parent.glob(SavedStatus.FILE)):
            try:
                if not path.exists():
                    continue
                saved = SavedStatus.parse(read_text(path, MAX_MEGABYTES), path)
                # The switch identifies an oven whose camera has been reconfigured.
                if path == self._path or (saved.switch and saved.switch == self._switch_digest):
                    path.replace(self._path)
                    return saved.status
            except (CooksightError, OSError) as error:
                if path == self._path:
                    log.error("the saved status is damaged: %s", error)
                    return Status(phase="cooking")
        return None

    def save_status(self, status: Status) -> None:
        try:
            if status.is_pending:
                outputs.prepare_folder(self._path.parent)
                saved = SavedStatus(version=SavedStatus.NEWEST, switch=self._switch_digest, status=status)
                outputs.write_safely(self._path, saved.as_json().encode())
            else:
                self._path.unlink(missing_ok=True)
        except (CooksightError, OSError) as error:
            log.error("the status will not survive a restart: %s", error)
