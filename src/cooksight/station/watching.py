"""Watch or record a cook, from Python."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from cooksight.errors import CooksightError
from cooksight.images import Picture
from cooksight.oven.cook import Cook
from cooksight.oven.dishes import any_dish
from cooksight.oven.durations import seconds
from cooksight.oven.models import Model
from cooksight.oven.rules import RuleName
from cooksight.station.config import Config
from cooksight.station.setup import Schedule, Setup
from cooksight.station.sources import is_camera, reject_mistyped_url
from cooksight.station.targets import create_target, read_until

if TYPE_CHECKING:
    from cooksight.recipes.planner import Source


def watch(
    source: str | os.PathLike[str] | None,
    dish: str | None = None,
    until: float | Picture | None = None,
    *,
    recipe: "Source | None" = None,
    step: int | None = None,
    rule: RuleName = "ladder",
    interval: float | None = None,
    max_time: float | str | None = None,
    model: Model | None = None,
    switch: str | None = None,
    crop: str | None = None,
    carry_over: float | str | None = None,
    config: Config | None = None,
) -> Cook:
    """Watch a camera, recording, folder, GIF or video until a state, a doneness or the look of a photo.

    What is not given comes from the `recipe`'s oven `step`. One that gets a timer needs no source.
    With `source` None, the camera is that of `config`.
    """
    if rule not in get_args(RuleName):
        raise CooksightError(f"the rule is ladder or peak, not {rule!r}")
    setup = Setup(source, config, model, interval=interval, switch=switch, crop=crop, carry_over=carry_over)
    limit = None if max_time is None else seconds(max_time)
    target_look = None if until is None else read_until(until, setup.model.dishes)
    if recipe is not None:
        from cooksight.recipes.readers import as_recipe  # other cooks need not wait for these imports
        from cooksight.station.along import RecipeBake

        cook = setup.follow(RecipeBake.from_recipe(as_recipe(recipe), step), dish, target_look, rule, limit)
    elif step is not None:
        raise CooksightError("--step goes with --recipe")
    else:
        cook = setup.create_watched_cook(dish, "standard" if target_look is None else target_look, rule, limit)
    cook.inputs = [*cook.inputs, *(Path(each) for each in (until, recipe) if isinstance(each, str | os.PathLike))]
    return cook


def record(
    source: str,
    dish: str | None = None,
    *,
    out: Path | None = None,
    interval: float | None = None,
    max_time: float | str | None = None,
    crop: str | None = None,
    config: Config | None = None,
) -> Cook:
    """Record a camera until the time limit or an interrupt. The dish may be a new one. Nothing is switched."""
    reject_mistyped_url(source)
    if not is_camera(source):
        raise CooksightError("record needs a live camera: a folder of pictures is a recording already")
    setup = Setup(source, config, None, interval=interval, crop=crop)
    known = any_dish(dish, setup.model.manifest.own_dishes)
    return setup.live(create_target(known, None), Schedule(3 * 3600 if max_time is None else seconds(max_time)), out)
