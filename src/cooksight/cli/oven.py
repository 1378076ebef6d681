"""The commands for an oven and its camera."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cooksight import outputs
from cooksight.cli import show
from cooksight.cli.options import ConfigFile, DishName, Json, ModelFolder, Pick, Provider
from cooksight.errors import CooksightError, needs_extra
from cooksight.oven.durations import clock, seconds
from cooksight.signals import on_ending

if TYPE_CHECKING:
    from cooksight.oven.cook import Cook
    from cooksight.oven.events import Event, StopEvent
    from cooksight.recipes.planner import Source
    from cooksight.station.config import Config

NOT_DONE = 3

Camera = Annotated[str | None, typer.Argument(help="Such as usb:0, pi:0 or a URL. Default: the configured camera.")]
MaxTime = Annotated[str | None, typer.Option(metavar="TIME", help="Stop at this time, such as 25m.")]
CropText = Annotated[str | None, typer.Option(metavar="L,T,W,H", help="The part of the view to use, in percent.")]
Interval = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="Between frames. Default: 10 for a camera, else the source's own or 30."),
]


def watch(
    source: Annotated[
        str | None, typer.Argument(help="A camera, recording, folder, GIF or video. Default: the configured camera.")
    ] = None,
    dish: DishName = None,
    until: Annotated[
        str | None,
        typer.Option(
            metavar="STATE|NUMBER|PHOTO", help="A state, a doneness or a photo of the look. Default: standard."
        ),
    ] = None,
    recipe: Annotated[
        str | None, typer.Option(metavar="FILE|URL", help="Take the dish, the look and the time limits from this.")
    ] = None,
    step: Annotated[int | None, typer.Option(metavar="N", help="The recipe's oven step, if it has several.")] = None,
    pick: Pick = None,
    interval: Interval = None,
    max_time: MaxTime = None,
    rule: Annotated[
        Literal["ladder", "peak"], typer.Option(help="Stop on arrival, or after the paper's similarity peak.")
    ] = "ladder",
    switch: Annotated[str | None, typer.Option(metavar="URL", help="Turn this off at the stop.")] = None,
    crop: CropText = None,
    carry_over: Annotated[
        str | None, typer.Option(metavar="TIME", help="How long food browns on after the stop. Default: 60s if live.")
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Write an HTML page about the cook.")] = None,
    as_json: Json = False,
    model: ModelFolder = None,
    provider: Provider = None,
    config: ConfigFile = None,
) -> None:
    """Watch an oven, or footage of one, until the food has the look you chose."""
    from cooksight.oven.report import Report, prepare_report_path
    from cooksight.station import watching

    wanted: Source | None = recipe
    if recipe and pick:
        from cooksight.recipes.readers import read_recipe

        wanted = read_recipe(recipe, pick)
    source, settings = _configured(source, config, needed=not recipe)
    settings = settings.model_copy(update={"model": model or settings.model, "provider": provider or settings.provider})
    if report:
        prepare_report_path(report, source, until, recipe)
    cook = watching.watch(
        source or None, dish, until, recipe=wanted, step=step, rule=rule, interval=interval, max_time=max_time,
        switch=switch, crop=crop, carry_over=carry_over, config=settings,
    )  # fmt: skip
    with cook:
        consumers: list[Callable[[Event], None]] = [show.event_as_json if as_json else show.event_as_text]
        if not cook.feed:
            consumers.append(show.create_monochrome_reporter())
        if report:
            outputs.prepare([report], cook.inputs)
            consumers.append(
                Report(report, "camera" if cook.feed else Path(source).resolve().name, cook.dish, rule).add
            )
        stop = _follow(cook, consumers)
        if cook.feed and sys.stdin.isatty() and (stop.reason != "cancelled" or stop.heat == "unconfirmed"):
            _remind(cook)
    if stop.reason != "done":
        raise typer.Exit(NOT_DONE)


def record(
    source: Camera = None,
    dish: Annotated[str | None, typer.Option(metavar="DISH", help="What is in the oven. It may be a new name.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: a new one among the past cooks.")] = None,
    interval: Interval = None,
    max_time: MaxTime = None,
    crop: CropText = None,
    config: ConfigFile = None,
) -> None:
    """Record a cook until Ctrl-C. It stops no oven."""
    from cooksight.oven.events import StopEvent
    from cooksight.station import watching

    source, settings = _configured(source, config)
    if out:
        outputs.prepare_folder(out)

    def tell(event: "Event") -> None:
        if not isinstance(event, StopEvent):
            show.event_as_text(event)

    with watching.record(
        source, dish, out=out, interval=interval, max_time=max_time, crop=crop, config=settings
    ) as cook:
        new = f" as a new dish, {cook.dish.name}" if cook.dish.checked_on == "nothing" else ""
        show.tell(f"Recording{new}. Nothing will stop the oven. Ctrl-C ends the recording.")
        stop = _follow(cook, [tell])
    if stop.recording:
        print(stop.recording, flush=True)
    if stop.warning:
        show.tell(stop.warning)
    if not stop.recording or stop.reason not in ("cancelled", "max_time"):
        show.tell(f"cooksight: {stop.outcome}.")
        raise typer.Exit(NOT_DONE)


def mark(
    recording: Annotated[Path, typer.Argument(help="A recording's folder.")],
    marks: Annotated[
        list[str] | None, typer.Argument(help="Such as basic=41 for a frame, standard=14m30s, or extended=none.")
    ] = None,
    own: Annotated[bool, typer.Option("--own", help="Allow states with names of your own, such as rare.")] = False,
) -> None:
    """Say where a recording reaches each state, for training."""
    from cooksight.oven.recordings import Recording

    cook, wanted = Recording.open(recording), dict[str, int | None]()
    for state, _, place in (each.lower().partition("=") for each in marks or ()):
        if not place:
            raise CooksightError(f"a mark is like basic=41 or standard=14m30s, not {state!r}")
        wanted[state] = None if place == "none" else int(place[:9]) if place.isdecimal() else cook.at(seconds(place))
    if wanted:
        (cook := cook.marked(wanted, own)).write(recording)
    for state, index in sorted(cook.states.items(), key=lambda item: item[1]):
        print(show.printable(f"{state:10}frame {index} at {clock(cook.frames[index].time)}, {cook.frames[index].file}"))
    if not cook.states:
        print(f"No marks yet, in {len(cook.frames)} frames.")


def camera(
    source: Camera = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the picture.")] = Path("camera.jpg"),
    crop: CropText = None,
    config: ConfigFile = None,
) -> None:
    """Check a camera's view for light, colour, blur, glare and food, and save its picture."""
    from cooksight import images
    from cooksight.oven.aim import check_view
    from cooksight.station.setup import Setup
    from cooksight.station.sources import is_camera

    source, settings = _configured(source, config)
    if out.suffix.lower() not in (".jpg", ".jpeg", ".png", ".webp"):
        raise CooksightError(f"name a .jpg, .png or .webp file to save the picture in, not {out}")
    outputs.prepare([out], [] if is_camera(source) else [Path(source)])
    setup = Setup(source, settings, None, crop=crop)
    picture = setup.snapshot() if is_camera(source) else setup.crop.apply(images.read(source))
    images.write(picture, out)
    for finding in check_view(setup.model, picture):
        print(f"{finding.topic:7}{'good' if finding.good else 'POOR':6}{finding.text}")
    print(f"Saved {out}.")


def serve(
    host: Annotated[str | None, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets a phone in, with a token.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help="Default: 8321.")] = None,
    qr: Annotated[bool, typer.Option("--qr", help="Only show the code that pairs a phone.")] = False,
    config: ConfigFile = None,
) -> None:
    """Serve the phone page, the HTTP API and Home Assistant."""
    from cooksight.station.config import read_config

    settings = read_config(config)
    web = settings.web.model_copy(update={k: v for k, v in (("host", host), ("port", port)) if v not in (None, "")})
    with needs_extra("serve"):
        import segno

        from cooksight.web import server

    def announce(url: str) -> None:
        token = server.token_for(web)
        print(url, flush=True)
        if token and (qr or sys.stdout.isatty()):
            segno.make(f"{url}#{token}").terminal(compact=True)
            print(f"Scan the code, or open {url}#{token}")
        elif token:  # a log is no place for it
            show.tell("To pair a phone, run this command again with --qr.")

    if qr:
        announce(server.page_url(web.host, web.port))
        return
    logging.basicConfig(format="%(message)s")
    server.serve(settings.model_copy(update={"web": web}), announce)


def _configured(source: str | None, path: Path | None, needed: bool = True) -> tuple[str, "Config"]:
    from cooksight.station.config import Config, read_config, usual_path
    from cooksight.station.sources import is_camera

    config = read_config(path) if path or not source or is_camera(source) else Config()
    if not (source := source or config.camera or "") and needed:
        raise CooksightError(f"name a source, or set a camera in {path or usual_path()}")
    return source, config


def _follow(cook: "Cook", consumers: Sequence[Callable[["Event"], None]]) -> "StopEvent":
    with on_ending(lambda number: cook.interrupt("cancelled" if number == signal.SIGINT else "signal")):
        try:
            for event in cook:
                for consume in consumers:
                    consume(event)
        except Exception:
            if not (cook.feed and cook.stop and cook.stop.cause == "error"):  # else the stop has named it
                raise
        return cook.cancel()


def _remind(cook: "Cook") -> None:
    def await_enter() -> None:
        heeded = time.monotonic() + 0.3  # what was typed during the cook answers nothing
        while os.read(sys.stdin.fileno(), 4096) and time.monotonic() < heeded:
            pass
        cook.acknowledge()

    threading.Thread(target=await_enter, daemon=True).start()
    with on_ending(lambda _: cook.acknowledge()):
        for reminder in cook.reminders():
            print(f"\a{reminder.message} Press Enter when you have.", file=sys.stderr, flush=True)
    if cook.stop and cook.stop.warning:
        show.tell(cook.stop.warning)
