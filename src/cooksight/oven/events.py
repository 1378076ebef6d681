"""What a cook reports as it goes. The terminal, JSON, the report, the page and MQTT all read this one stream."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal, TypeAlias

from PIL import Image

Reason: TypeAlias = Literal["done", "source_ended", "max_time", "camera_lost", "stalled", "cancelled", "error"]
Cause: TypeAlias = Literal[
    "done", "past_target", "source_ended", "max_time", "camera_lost", "dark", "blocked", "unchanging", "cancelled",
    "signal", "error", "timer", "unjudged", "other_food",
]  # fmt: skip
View: TypeAlias = Literal["clear", "dark", "disturbed", "no_food", "monochrome"]
Heat: TypeAlias = Literal["off", "sent", "unconfirmed"]
"""`sent` is all that a switch can say if it has no state to read back."""

CAUSES: dict[Cause, tuple[Reason, str]] = {
    "done": ("done", "The food has the look you chose"),
    "past_target": ("done", "The food has browned past the look you chose"),
    "source_ended": ("source_ended", "The footage ended before the food was done"),
    "max_time": ("max_time", "The time limit came before the food was done"),
    "timer": ("max_time", "The recipe's time is up"),
    "camera_lost": ("camera_lost", "The camera gave no new picture"),
    "dark": ("stalled", "The view stayed dark"),
    "blocked": ("stalled", "The food could not be seen"),
    "unchanging": ("stalled", "The food stopped changing"),
    "unjudged": ("stalled", "The camera could not judge the food"),
    "other_food": ("stalled", "After a restart, the camera no longer saw the same food"),
    "cancelled": ("cancelled", "Cancelled before the food was done"),
    "signal": ("cancelled", "cooksight was shut down before the food was done"),
    "error": ("error", "An error ended the watch before the food was done"),
}
MONOCHROME_DETAIL = "the view is black and white, as in a camera's night mode"
ADVICE: dict[Heat | None, str] = {
    "off": "The heat is off.",
    "sent": "The switch was told to turn off: check that it did.",
    "unconfirmed": "THE HEAT MAY STILL BE ON: turn the oven off yourself.",
    None: "Turn the oven off.",
}


@dataclass(frozen=True)
class FrameEvent:
    event: ClassVar[str] = "frame"

    index: int
    time: float
    similarity: float = 0.0
    """CIS of the frame and the target."""
    progress: float = 0.0
    """From 0 at the anchor to 1 at the stop."""
    eta: float | None = None
    """Seconds left, or None while that cannot be told."""
    doneness: float = 0.0
    view: View = "clear"
    """Unless it is clear, the figures are those of the last frame that was."""

    def as_json(self) -> dict[str, object]:
        return {
            "event": self.event,
            "index": self.index,
            "time": round(self.time, 3),
            "similarity": round(self.similarity, 4),
            "progress": round(self.progress, 4),
            "eta": None if self.eta is None else round(self.eta, 1),
            "doneness": round(self.doneness, 4),
            "view": self.view,
        }


@dataclass(frozen=True)
class AlertEvent:
    """Something to tell the cook. An alarm needs them at the oven."""

    event: ClassVar[str] = "alert"

    message: str
    alarm: bool = False

    def as_json(self) -> dict[str, object]:
        return {"event": self.event, "message": self.message, "alarm": self.alarm}


@dataclass(frozen=True)
class StopEvent:
    event: ClassVar[str] = "stop"

    index: int
    time: float
    cause: Cause
    detail: str = ""
    """What the camera or the error said."""
    heat: Heat | None = None
    """None without a switch."""
    live: bool = False
    anchor_index: int | None = None
    """None if no frame showed food."""
    target_doneness: float | None = None
    guess: str | None = None
    """The dish that was recognised, where none was named."""
    warning: str | None = None
    recording: Path | None = None
    anchor: Image.Image | None = field(default=None, repr=False)
    target: Image.Image | None = field(default=None, repr=False)
    frame: Image.Image | None = field(default=None, repr=False)

    @property
    def reason(self) -> Reason:
        """Food is not safely done while the heat may be on."""
        reason = CAUSES[self.cause][0]
        return "error" if reason == "done" and self.heat == "unconfirmed" else reason

    @property
    def outcome(self) -> str:
        unseen = self.anchor_index is None and self.cause in ("source_ended", "max_time") and not self.detail
        outcome = "No lit frame showed food" if unseen else CAUSES[self.cause][1]
        return f"{outcome} ({self.detail})" if self.detail else outcome

    @property
    def advice(self) -> str:
        """What someone at the oven should do now."""
        food = "Take it out." if CAUSES[self.cause][0] == "done" else "Check the food."
        return f"{food} {ADVICE[self.heat]}"

    def as_json(self) -> dict[str, object]:
        record = {"event": self.event, "index": self.index, "time": round(self.time, 3), "reason": self.reason}
        more = {name: getattr(self, name) for name in ("detail", "heat", "recording", "guess", "warning")}
        record |= {"cause": self.cause, "anchor": self.anchor_index}
        return record | {name: str(value) for name, value in more.items() if value}


Event: TypeAlias = FrameEvent | AlertEvent | StopEvent
