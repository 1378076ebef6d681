"""What every evaluation leaves: tables for the terminal and the page alike, and the figures as JSON."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cooksight import outputs
from cooksight.oven.durations import clock
from cooksight.pages import render

PAGE, FIGURES = "report.html", "results.json"
_OVEN_RESULT_KEYS = {"version", "origin", "recordings", "left_out", "model"}
_STEP_RESULT_KEYS = {"version", "judgements", "failed_judgements", "by_length", "recipes"}


class Table(NamedTuple):
    key: str
    title: str
    note: str
    rows: list[list[str]]
    """The first is the header."""


def number(value: float | None, places: int) -> str:
    return "" if value is None else f"{value:.{places}f}"


def prepare_output_directory(directory: Path) -> None:
    """Create `directory`, and raise a CooksightError if `write` would replace a file of the user's."""
    outputs.validate_output_paths([directory / FIGURES], is_owned=_is_results_file)
    outputs.prepare([directory / PAGE])


def write(folder: Path, template: str, results: Mapping[str, Any], **shown: object) -> None:
    prepare_output_directory(folder)  # a file may have been added during the evaluation
    page = render("cooksight.evaluate", template, {"clock": clock}, results=results, **shown)
    outputs.write_safely(folder / PAGE, page.encode(errors="replace"))
    outputs.write_safely(folder / FIGURES, json.dumps(results, indent=1).encode())


def _is_results_file(path: Path) -> bool:
    try:
        results = json.loads(path.read_bytes())
    except ValueError:
        return False
    return isinstance(results, dict) and (results.keys() >= _OVEN_RESULT_KEYS or results.keys() >= _STEP_RESULT_KEYS)
