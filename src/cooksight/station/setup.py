"""Put a cook together: its source, goal, limits, switch and recording."""

import os
import time
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from cooksight import outputs
from cooksight.errors import CooksightError
from cooksight.images import Array
from cooksight.oven.climb import CARRY_OVER, Goal
from cooksight.oven.cook import Cook
from cooksight.oven.cutoff import Cutoff
from cooksight.oven.dishes import Dish, any_dish
from cooksight.oven.durations import seconds
from cooksight.oven.feed import LIVE_INTERVAL, Camera, Clock, Feed, NoCamera
from cooksight.oven.footage import Crop, Footage, Frame, open_footage
from cooksight.oven.guards import FIRST_PICTURE, Limits, Timing
from cooksight.oven.judge import Judge
from cooksight.oven.models import Model
from cooksight.oven.monochrome import is_judgeable
from cooksight.oven.recorder import Order, Recorder
from cooksight.oven.rules import RuleName
from cooksight.station import sources
from cooksight.station.config import Config, data_folder
from cooksight.station.targets import Until, create_target, restore_target

if TYPE_CHECKING:
    from cooksight.devices.cameras import LiveCamera
    from cooksight.station.along import RecipeBake

SAME_COOK = 600.0
"""The same command goes on with a cook that died no more than so many seconds ago."""
LONGEST_COOK = 12 * 3600.0
UNUSED_SWITCH_NOTICE = (
    "No switch will be used: the configured switch belongs to another camera. Turn the oven off yourself."
)
NEW_FOOD_NOTICE = "The food of the interrupted cook is no longer in view, so this is a new cook from raw."


@dataclass(frozen=True)
class Schedule:
    """What limits a cook's time."""

    max_seconds: float | None = None
    """None for the dish's own limit."""
    timing: Timing | None = None
    recipe_digest: str | None = None


class Setup:
    """An oven's settings. Those of the configuration serve every live camera, unless it names another camera."""

    def __init__(
        self,
        source: str | os.PathLike[str] | None,
        config: Config | None,
        model: Model | None,
        *,
        interval: float | None = None,
        switch: str | None = None,
        crop: str | None = None,
        carry_over: float | str | None = None,
    ) -> None:
        """With `source` None, the configured camera is used, if there is one."""
        if interval is not None and not 0 < interval <= 86_400:
            raise CooksightError(f"the interval must be above 0 seconds and at most a day, not {interval:g}")
        self._config = config or Config()
        source = source or self._config.camera
        self._source = str(source or "")
        sources.reject_mistyped_url(source or "")
        self._footage = Path(source) if source and not sources.is_camera(source) else None
        configured_camera = self._config.camera or self._source
        if self._footage:
            is_configured = self._source == self._config.camera
        else:
            is_configured = sources.is_same_camera(self._source, configured_camera)
        defaults = self._config if is_configured else Config()
        self.model = model or self._config.open_model()
        self.crop = Crop.parse(crop or defaults.crop)
        self._interval = interval or defaults.interval
        self._carry_over = defaults.carry_over if carry_over is None else seconds(carry_over, zero=True)
        self._switch = switch or (None if self._footage else defaults.switch)
        self.camera_digest = sources.get_camera_digest(configured_camera if is_configured else self._source)
        self.switch_digest = sources.get_url_digest(self._switch) if self._switch else None

    def is_on_oven(self, order: Order) -> bool:
        """Return whether a recorded cook used this camera or this switch."""
        return self._is_on_camera(order) or (order.switch is not None and order.switch == self.switch_digest)

    def camera(self) -> "LiveCamera":
        from cooksight.devices.cameras import open_camera  # footage need not wait for these imports

        if not self._source:
            raise CooksightError("there is no camera: name one in the configuration file")
        return open_camera(self._source, os.environ.get("HASS_TOKEN"))

    def snapshot(self) -> Array:
        with closing(self.camera()) as camera:
            return self.crop.apply(camera.picture(FIRST_PICTURE))

    def cutoff(self) -> Cutoff | None:
        if not self._switch:
            return None
        from cooksight.devices.switches import open_switch

        return Cutoff(open_switch(self._switch, os.environ.get("HASS_TOKEN")), data_folder())

    def create_watched_cook(
        self, dish_name: str | None, until: Until, rule: RuleName, max_seconds: float | None
    ) -> Cook:
        """Return a cook that ends at `until`. Without `dish_name`, the dish may be recognized."""
        dish, is_unnamed = self._find_dish(dish_name)
        return self._create_cook(create_target(dish, until, rule, is_unnamed), Schedule(max_seconds))

    def follow(
        self,
        bake: "RecipeBake",
        dish_name: str | None = None,
        until: Until | None = None,
        rule: RuleName = "ladder",
        max_seconds: float | None = None,
    ) -> Cook:
        """Return the cook of a recipe's bake: a timer if it cannot be watched. The arguments override the recipe."""
        is_watchable = bake.is_watchable(has_dish=bool(dish_name))
        is_watched = until is not None or (is_watchable and bool(self._source))
        if is_watchable and not is_watched and max_seconds is None and bake.needs_time(is_watched=False):
            raise CooksightError(f"there is no camera, and {bake.describe_missing_time()}: give --max-time")
        dish, is_unnamed = self._find_dish(dish_name or bake.dish_name)
        dish = bake.add_core_warning(dish)
        timing = bake.get_timing(is_watched, dish, max_seconds)
        if is_watched and until is None:
            until = bake.get_until(dish)
        schedule = Schedule(max_seconds or (timing.limit if timing else None), timing, bake.recipe_digest)
        cook = self._create_cook(create_target(dish, until, rule, is_unnamed), schedule)
        cook.notices.insert(0, bake.describe_stages(is_watched))
        return cook

    def live(self, goal: Goal, schedule: Schedule, out: Path | None = None) -> Cook:
        """Return a new live cook, or the same one that a crash interrupted if its food is still in the oven."""
        is_timer = bool(schedule.timing and schedule.timing.timer)
        camera = None if is_timer else self.camera()
        order = self._create_order(goal, schedule, is_watched=goal.until is not None or is_timer)
        if out:
            outputs.validate_empty_directory(out)
        history = self._config.history
        cutoff = self.cutoff() if order.watched else None
        interrupted = history.open_interrupted(self.is_on_oven, order.watched)
        is_same_command = interrupted is not None and not out and self._is_same_command(interrupted, order)
        if interrupted and is_same_command:
            cook = self._assemble_cook(goal, camera or NoCamera(), cutoff, interrupted)
            if self._has_same_food(cook, camera) if camera else interrupted.elapsed < order.max_time:
                _prepare_resumed_cutoff(cutoff, interrupted)
                return cook
            if camera:
                camera.close()
                camera = self.camera()
        if interrupted:
            interrupted.release_lock()
        if cutoff:
            cutoff.prepare(order.max_time)
        if interrupted:  # only now that the new cook has taken the switch over
            interrupted.finish("error")
        recorder = Recorder(out, order, history.budget) if out else history.begin(order)
        if not (goal.until is None or isinstance(goal.until, float)):
            recorder.keep_target(goal.until)
        cook = self._assemble_cook(goal, camera or NoCamera(), cutoff, recorder)
        if camera and is_same_command:
            cook.notices.append(NEW_FOOD_NOTICE)
        return cook

    def resume(self, running_name: str | None = None) -> Cook | None:
        """Return the watched cook that a crash left, however old: its guards will end the heat if it is too late.

        `running_name` names the cook that was last known to run.

        Raises:
            CookRunningError: Another process is running a cook on this oven.
            CooksightError: The cook's files are too damaged to go on. It is marked as ended.
        """
        recorder = self._config.history.open_interrupted(self.is_on_oven, True, running_name)
        if not recorder:
            if directory := self._config.history.end_damaged_cook():
                raise CooksightError(f"{directory / Order.FILE} is damaged")
            return None
        try:
            goal = restore_target(self.model, recorder.folder, recorder.order)
            has_camera = goal.until is not None and self._source and self._is_on_camera(recorder.order)
            camera = self.camera() if has_camera else NoCamera("the cook's camera is not the configured one")
            cutoff = self.cutoff()
        except CooksightError:
            recorder.finish("error")
            raise
        _prepare_resumed_cutoff(cutoff, recorder)
        return self._assemble_cook(goal, camera, cutoff, recorder)

    @cached_property
    def _opened_footage(self) -> Footage | None:
        return open_footage(self._footage, self._interval) if self._footage else None

    def _find_dish(self, name: str | None) -> tuple[Dish, bool]:
        """Return the named dish or else the recording's, and whether neither names one."""
        recorded_name = self._opened_footage.dish if self._opened_footage else None
        if name is None and recorded_name:
            return any_dish(recorded_name, self.model.manifest.own_dishes), False
        return self.model.dish(name), name is None

    def _create_cook(self, goal: Goal, schedule: Schedule) -> Cook:
        footage = self._opened_footage
        if footage is None:
            return self.live(goal, schedule)
        limits = Limits.for_footage(goal.dish, schedule.max_seconds or inf).following(schedule.timing)
        judge = Judge(self.model, replace(goal, carry_over=self._carry_over or 0))
        frames = (replace(frame, pixels=self.crop.apply(frame.pixels)) for frame in footage.frames)
        if cutoff := self.cutoff():
            cutoff.prepare(min(limits.time, Limits.live(goal.dish, LIVE_INTERVAL).time))
        return Cook(frames, judge, limits, cutoff, inputs=footage.files)

    def _create_order(self, goal: Goal, schedule: Schedule, is_watched: bool) -> Order:
        if schedule.max_seconds is None and goal.dish.generic:
            raise CooksightError("a live cook needs a time limit: give --dish, or --max-time")
        if schedule.max_seconds and schedule.max_seconds > LONGEST_COOK:
            raise CooksightError(f"a live cook lasts at most {LONGEST_COOK / 3600:g} hours")
        return Order(
            version=Order.NEWEST,
            started=time.time(),
            camera=self.camera_digest,
            switch=self.switch_digest if is_watched else None,
            recipe=schedule.recipe_digest,
            dish=None if goal.dish.generic else goal.dish.name,
            check_core=goal.dish.check_core,
            watched=is_watched,
            doneness=goal.until if isinstance(goal.until, float) else None,
            state=goal.state,
            guess=goal.guess,
            rule=goal.rule,
            max_time=schedule.max_seconds or Limits.live(goal.dish, LIVE_INTERVAL).time,
            timing=schedule.timing,
        )

    def _is_on_camera(self, order: Order) -> bool:
        return order.camera in (self.camera_digest, sources.get_url_digest(self._source))  # the second is version 1's

    def _is_same_command(self, interrupted: Recorder, order: Order) -> bool:
        is_recent = interrupted.idle < SAME_COOK
        return is_recent and self._is_on_camera(interrupted.order) and interrupted.order.has_same_request(order)

    def _has_same_food(self, cook: Cook, camera: "LiveCamera") -> bool:
        """Return whether the oven holds what it did at the crash. If that cannot be told yet, `cook` checks later."""
        previous_food = cook.restore_from_recording()
        try:
            frame = Frame(0, 0, self.crop.apply(camera.picture(FIRST_PICTURE)))
        except CooksightError:
            return True
        if cook.frame is None or not is_judgeable(frame.pixels):
            return True
        if cook.judge.food_has_gone(frame):
            return cook.judge.view == "no_food"
        return bool(previous_food and previous_food.compare_frame(frame))

    def _assemble_cook(self, goal: Goal, camera: Camera, cutoff: Cutoff | None, recorder: Recorder) -> Cook:
        interval = self._interval or LIVE_INTERVAL
        order = recorder.order
        guard_times = self._config.guards
        limits = replace(Limits.live(goal.dish, interval), time=order.max_time)
        if not order.watched:
            limits = Limits(time=limits.time, no_frame=limits.no_frame)
        if order.watched and guard_times.unchanging:
            limits = replace(limits, pale=guard_times.unchanging, coloured=guard_times.unchanging)
        if order.watched and guard_times.unseen:
            limits = replace(limits, unseen=guard_times.unseen, monochrome=guard_times.unseen)
        feed = Feed(camera, interval, Clock(recorder.elapsed), self.crop, len(recorder.earlier))
        goal = replace(goal, carry_over=CARRY_OVER if self._carry_over is None else self._carry_over)
        cook = Cook(feed, Judge(self.model, goal), limits.following(order.timing), cutoff, recorder)
        if order.watched and self._config.switch and not cutoff:
            cook.notices.append(UNUSED_SWITCH_NOTICE)
        return cook


def _prepare_resumed_cutoff(cutoff: Cutoff | None, recorder: Recorder) -> None:
    if cutoff:
        cutoff.prepare(recorder.order.max_time - recorder.elapsed, resumed=True)
