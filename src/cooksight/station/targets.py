"""The only constructors of a cook's target, for every interface."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from cooksight import images
from cooksight.errors import CooksightError
from cooksight.images import Array, Picture
from cooksight.oven.climb import Goal
from cooksight.oven.dishes import Dish, any_dish
from cooksight.oven.footage import FRAME_SIZE
from cooksight.oven.judge import STILL_RAW
from cooksight.oven.models import Model
from cooksight.oven.monochrome import is_monochrome
from cooksight.oven.recorder import TARGET, Order
from cooksight.oven.recordings import Recording
from cooksight.oven.rules import RuleName

Until = str | float | Array
"""A state's name, a doneness from 0 to 1, or the RGB pixels of a photo of the look. It is never a path."""


def read_until(until: float | Picture, dishes: Iterable[Dish]) -> Until:
    """Return `until` with a photo, or the path of one, replaced by its pixels.

    A number, or a state of one of `dishes`, is never taken for the name of a file.
    """
    if isinstance(until, int | float):
        return until
    if isinstance(until, str) and Path(until).suffix.lower() not in images.SUFFIXES:
        is_state_or_number = any(dish.has(until) for dish in dishes) or until.replace(".", "", 1).isdecimal()
        if is_state_or_number or not os.path.isfile(until):  # noqa: PTH113
            return until
    pixels = images.read(until, FRAME_SIZE)
    if is_monochrome(pixels):
        raise CooksightError("the photo of the look is black and white: browning can be matched only in colour")
    return pixels


def create_target(dish: Dish, until: Until | None, rule: RuleName = "ladder", auto_detect_dish: bool = False) -> Goal:
    """Return the target of a new cook. With `until` None, no look ends the cook.

    With `auto_detect_dish`, a state's name resolves to the doneness that it has for the recognized dish.

    Raises:
        CooksightError: `until` is neither a state of `dish` nor a doneness from 0 to 1.
    """
    if until is None:
        return Goal(dish, None)
    if isinstance(until, np.ndarray):
        return Goal(dish, until, rule, guess=auto_detect_dish)
    state = until.strip().lower() if isinstance(until, str) and dish.has(until) else None
    return Goal(dish, dish.doneness(until), rule, guess=auto_detect_dish, state=state)


def restore_target(model: Model, directory: Path, order: Order) -> Goal:
    """Return the target that the cook recorded in `directory` was started with.

    Raises:
        CooksightError: The target was a photo, and its file cannot be read.
    """
    dish = any_dish(order.dish, model.manifest.own_dishes)
    dish = replace(dish, check_core=dish.check_core or order.check_core)
    if not order.watched or (order.timing and order.timing.timer):
        return create_target(dish, None)
    until: Until | None = order.state if order.state and dish.has(order.state) else order.doneness
    return create_target(dish, images.read(directory / TARGET) if until is None else until, order.rule, order.guess)


def create_repeat_target(model: Model, directory: Path, order: Order) -> Goal:
    """Return the target that repeats a past cook: its own, unless the user stopped it at a look of their choice.

    Raises:
        CooksightError: The cook has neither.
    """
    target = restore_target(model, directory, order)
    was_stopped_on_purpose = order.stopped_by_user or (not order.watched and order.cause == "max_time")
    if was_stopped_on_purpose and order.reached is not None and order.reached >= STILL_RAW:
        return create_target(target.dish, min(order.reached, 1), auto_detect_dish=order.guess)
    if target.until is None:
        raise CooksightError("that cook has no look to repeat: choose one for a new cook")
    return target


def render_target(model: Model, directory: Path, target: Goal) -> Array:
    """Return the RGB pixels of `target`, drawn on the raw food of the cook recorded in `directory`."""
    frames = Recording.open(directory).frames
    anchor_frame = next((frame for frame in frames if not frame.skip), frames[0])
    anchor = images.read(directory / anchor_frame.file, FRAME_SIZE)
    return target.recognised(model, anchor).render_image(model, anchor)
