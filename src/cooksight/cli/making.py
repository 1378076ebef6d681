"""The commands that make recordings and measure models."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cooksight.cli import show
from cooksight.cli.options import DishName, Json, ModelFolder, Out, Provider, Seed
from cooksight.errors import CooksightError, needs_extra
from cooksight.oven.dishes import DISHES, find_dish


def simulate(
    out: Out,
    recordings: Annotated[int, typer.Option(min=1, max=99_999, metavar="N", help="The dishes take turns.")] = 32,
    seed: Seed = 0,
    photos: Annotated[Path | None, typer.Option(metavar="DIR", help="Real food photos to cook as well.")] = None,
    dish: DishName = None,
    size: Annotated[int, typer.Option(min=64, max=1024, metavar="PX", help="The frames' width and height.")] = 224,
    frames: Annotated[
        int | None, typer.Option(min=2, max=10_000, metavar="N", help="Frames a cook. Default: one every 30 s.")
    ] = None,
    disturbed: Annotated[
        bool, typer.Option("--disturbed", help="Add doors, hands, steam and changes of light.")
    ] = False,
) -> None:
    """Write recordings of simulated cooks, from raw to burnt."""
    from cooksight.simulate.cooks import Simulation
    from cooksight.simulate.library import read_library

    dishes = [find_dish(dish)] if dish else list(DISHES.values())
    if dishes[0].name not in DISHES:
        raise CooksightError("the generic dish cannot be simulated: name a dish, or leave out --dish")
    library = read_library(photos) if photos else ()
    simulation = Simulation(seed, size, frames=frames, dishes=dishes, photos=library, disturbed=disturbed)
    with show.progress() as report:
        list(simulation.write(out, recordings, report))
    print(f"Wrote {recordings} simulated recording{'s' * (recordings > 1)} to {out}.")


def bench(model: ModelFolder = None, provider: Provider = None, as_json: Json = False) -> None:
    """Time our networks beside the oven paper's, at 224 px."""
    with needs_extra("train"):
        from cooksight.evaluate.bench import bench
        from cooksight.oven.models import load

    timings = bench(load(model, provider))
    if as_json:
        print(json.dumps([asdict(timing) | {"ratio": timing.ratio} for timing in timings]))
        return
    print(f"{'224 px, image to result':26}{'ours, int8':>12}{'paper, fp32':>14}{'faster':>9}")
    for timing in timings:
        print(f"{timing.task:26}{timing.ours_ms:9.2f} ms{timing.paper_ms:11.1f} ms{timing.ratio:8.1f}x")
    print("The paper's networks have random weights, which do not change their speed.")
