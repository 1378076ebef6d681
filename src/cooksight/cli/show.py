"""Results on standard output, and progress on standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cooksight.oven.dishes import suggestion
from cooksight.oven.durations import clock
from cooksight.progress import Report

if TYPE_CHECKING:
    from cooksight.oven.events import Event

SECONDS_BETWEEN_LOG_LINES = 30


def printable(text: str) -> str:
    """A file's name or a recipe may hold line ends or terminal codes."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def tell(line: str) -> None:
    print(printable(line), file=sys.stderr)


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table's lines, with the first column on the left and the others on the right."""
    first, *rest = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [printable("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], rest)])) for row in rows]


def utf8(text: str) -> None:
    """Whatever the console's code page, so that a plan that is redirected to a file reads back."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()


def event_as_json(event: "Event") -> None:
    from cooksight.oven.events import AlertEvent

    if isinstance(event, AlertEvent):
        event_as_text(event)
    if not isinstance(event, AlertEvent) or event.alarm:
        print(json.dumps(event.as_json()), flush=True)


def event_as_text(event: "Event") -> None:
    from cooksight.oven.events import AlertEvent, StopEvent

    if isinstance(event, StopEvent):
        _status("")
        print(
            printable(
                f"{event.outcome}: stopped at {clock(event.time)}{f', frame {event.index}' * (event.cause != 'timer')}."
            )
        )
        saved = event.recording and f"Saved as {event.recording}."
        guess = event.guess and not event.live and suggestion(event.guess)
        for line in filter(None, (guess, saved, (event.heat or event.live) and event.advice, event.warning)):
            print(line, flush=True)
    elif isinstance(event, AlertEvent):
        _status("")
        print("\aALARM: " * event.alarm + printable(event.message), file=sys.stderr, flush=True)
    else:
        left = "" if event.eta is None else f"  about {clock(event.eta)} left"
        left += "" if event.view == "clear" else f"  ({event.view.replace('_', ' ')})"
        _status(f"{clock(event.time)}  [{'#' * round(20 * event.progress):-<20}] {event.progress:4.0%}{left}")


def create_monochrome_reporter() -> Callable[["Event"], None]:
    """Return an event consumer that reports the first monochrome frame of footage, which yields no alerts."""
    from cooksight.oven.events import MONOCHROME_DETAIL, FrameEvent

    has_reported = False

    def report_monochrome(event: "Event") -> None:
        nonlocal has_reported
        if isinstance(event, FrameEvent) and event.view == "monochrome" and not has_reported:
            has_reported = True
            _status("")
            tell(f"Frame {event.index} cannot be judged: {MONOCHROME_DETAIL}.")

    return report_monochrome


def _status(line: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{line:70}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def progress() -> Iterator[Report]:
    """A bar for each task on a terminal, and a line now and then in a log."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    tasks: dict[str, TaskID] = {}
    starts: dict[str, tuple[float, int]] = {}
    logged, terminal = time.monotonic(), sys.stderr.isatty()
    with Progress(
        console=Console(stderr=True, quiet=not terminal), disable=not terminal, speed_estimate_period=600
    ) as bars:

        def report(task: str, done: int, total: int) -> None:
            nonlocal logged
            if task not in tasks:
                tasks[task] = bars.add_task(task, total=total, completed=done)
                starts[task] = time.monotonic(), done
            bars.update(tasks[task], completed=done)
            if not terminal and time.monotonic() - logged > SECONDS_BETWEEN_LOG_LINES:
                logged = time.monotonic()
                since, first = starts[task]
                left = (
                    f", about {clock((logged - since) * (total - done) / (done - first))} left" if done > first else ""
                )
                tell(f"{task}: {done} of {total}{left}")

        yield report
