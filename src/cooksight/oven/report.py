"""One self-contained page about a cook."""

import os
from pathlib import Path

from cooksight import images, outputs
from cooksight.oven.dishes import Dish
from cooksight.oven.durations import clock
from cooksight.oven.events import Event, FrameEvent, StopEvent
from cooksight.pages import render

MOST_POINTS = 1000


def prepare_report_path(path: Path, *arguments: str | None) -> None:
    """Check that the report may be written to `path`, before a model is loaded or a device is contacted.

    Each of `arguments` that names a file or a directory of frames is an input. The others are ignored.
    """
    inputs = [Path(argument) for argument in arguments if argument]
    frame_paths = [frame for directory in filter(os.path.isdir, inputs) for frame in images.pictures_in(directory)]
    outputs.prepare([path], [*inputs, *frame_paths])


class Report:
    """Takes a cook's events, and writes the page at the stop."""

    def __init__(self, path: Path, source: str, dish: Dish, rule: str) -> None:
        self._path = path
        self._facts = {"source": source, "dish": None if dish.generic else dish.name, "rule": rule}
        self._points: list[FrameEvent] = []
        self._latest: list[FrameEvent] = []
        self._seen, self._every = 0, 1

    def add(self, event: Event) -> None:
        if isinstance(event, StopEvent):
            self._write(event)
        if not isinstance(event, FrameEvent):
            return
        if self._seen % self._every == 0:
            self._points.append(event)
        self._seen, self._latest = self._seen + 1, [event]
        if len(self._points) > MOST_POINTS:
            self._points, self._every = self._points[::2], 2 * self._every

    def _write(self, stop: StopEvent) -> None:
        filters, points = {"clock": clock, "inline": images.data_url}, self._points + self._latest
        page = render("cooksight.oven", "report.html", filters, stop=stop, points=points, **self._facts)
        outputs.write_safely(self._path, page.encode(errors="replace"))
