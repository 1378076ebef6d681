"""The state of a training run on disk, and the log beside it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from cooksight import outputs
from cooksight.errors import CooksightError

FILE, VERSION = "checkpoint.pt", 2
LOG_FILE = "log.jsonl"
SECONDS_BETWEEN = 120
_MAX_LOG_LINE_BYTES = 10_000


def validate_directory(directory: Path) -> None:
    """Raise a CooksightError if the checkpoint or the log in `directory` is not cooksight's."""
    outputs.validate_output_paths([directory / FILE], is_owned=_is_checkpoint)
    outputs.validate_output_paths([directory / LOG_FILE], is_owned=_is_log)


@dataclass(frozen=True)
class Checkpoints:
    folder: Path
    identity: Mapping[str, str]
    """What a run must share with a checkpoint to go on from it, each part as a user would name it."""

    def load(self) -> dict[str, Any]:
        """Empty where there is none yet."""
        path = self.folder / FILE
        if not path.exists():
            return {}
        saved: dict[str, Any] = _load_file(path)
        if saved["version"] > VERSION:
            raise CooksightError(f"{path} is from a newer cooksight: upgrade it")
        if other := [was for name, was in saved["identity"].items() if was != self.identity.get(name)]:
            raise CooksightError(f"{path} is from a run with {', '.join(other)}: resume with that, or change --out")
        return saved

    def save(self, state: dict[str, Any]) -> None:
        with outputs.replacing(self.folder / FILE) as draft, draft.open("wb") as file:
            torch.save(state | {"version": VERSION, "identity": dict(self.identity)}, file)

    def log(self, **figures: object) -> None:
        rounded = {name: round(value, 4) if isinstance(value, float) else value for name, value in figures.items()}
        with (self.folder / LOG_FILE).open("a", encoding="utf-8") as log:
            print(json.dumps(rounded), file=log)


def _load_file(path: Path, device: str = "cpu") -> Any:
    try:
        return torch.load(path, map_location=device, weights_only=True)
    except Exception as error:  # torch passes on whatever its unpickler raises
        raise CooksightError(f"{path} is damaged or is not cooksight's: move or delete it to start again") from error


def _is_checkpoint(path: Path) -> bool:
    state = _load_file(path, "meta")
    return isinstance(state, dict) and state.keys() >= {"version", "identity"}


def _is_log(path: Path) -> bool:
    with path.open("rb") as file:
        first_line = file.readline(_MAX_LOG_LINE_BYTES)
    try:
        entry = json.loads(first_line)
    except ValueError:
        return False
    keys = list(entry) if isinstance(entry, dict) else []
    return keys[:3] == ["lesson", "step", "seconds"] or keys in (["step", "loss"], ["step", "held_out_loss"])
