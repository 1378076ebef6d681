"""What ends a cook that the look has not ended. Guards are handed the time, and know no device."""

from dataclasses import dataclass, replace
from math import inf

from cooksight.oven.dishes import Dish
from cooksight.oven.events import Cause, FrameEvent

FIRST_PICTURE = 10.0
"""Seconds that a camera has to connect."""
CHANGE, COLOURED = 0.02, 0.3
"""In doneness: the least that counts as change, and where food that is being heated no longer rests."""

PAST_TARGET = 0.12
MAX_UNOBSERVED_START_SECONDS = 120.0  # food that is first judged later than this may already have browned
MIN_MONOCHROME_FRAMES = 3  # in a row, so that one night-mode frame of a color camera ends no cook


@dataclass(frozen=True)
class StageEnd:
    """A point in a bake of several recipe steps at which the user is called and the heat stays on."""

    seconds: float
    """From the start of the bake."""
    next_step: int
    """The number of the recipe step that follows, from 1."""
    message: str


@dataclass(frozen=True)
class Timing:
    """A recipe's time for a cook, in seconds."""

    shortest: float
    longest: float
    timer: bool = False
    """The time alone decides."""
    stage_ends: tuple[StageEnd, ...] = ()

    @property
    def last_stage_start(self) -> float:
        return self.stage_ends[-1].seconds if self.stage_ends else 0

    @property
    def limit(self) -> float:
        """Ovens differ, so a look is given longer to come."""
        return self.longest if self.timer else 1.25 * self.longest + min(self.longest, 120)


@dataclass(frozen=True)
class Limits:
    """In seconds, but for `past_target`. Footage has none unless they are given."""

    time: float = inf
    no_frame: float = inf
    unseen: float = inf
    """Of a view that is dark or blocked. A lamp that follows the thermostat comes back sooner."""
    pale: float = inf
    """Without change, before the food has coloured. A cold oven must heat, and a wet surface must dry."""
    coloured: float = inf
    past_target: float = inf
    earliest: float = 0
    """The look ends no cook before this: a crust can brown while the middle is raw."""
    unjudged: float = inf
    """The time limit while the view is monochrome, or after the raw food was missed."""
    monochrome: float = inf
    """Of a monochrome view."""
    timing: Timing | None = None

    @property
    def timer(self) -> Timing | None:
        return self.timing if self.timing and self.timing.timer else None

    @classmethod
    def for_footage(cls, dish: Dish, max_seconds: float) -> "Limits":
        return cls(time=max_seconds, unjudged=_get_usual_seconds(dish))

    @classmethod
    def live(cls, dish: Dish, interval: float) -> "Limits":
        usual = 60 * dish.minutes
        return cls(
            time=2 * usual + min(usual, 600),
            no_frame=max(4 * interval, 2),
            unseen=300,
            pale=max(usual, 1200),
            coloured=max(usual / 2, 360),
            past_target=PAST_TARGET,
            unjudged=_get_usual_seconds(dish),
        )

    def following(self, timing: Timing | None) -> "Limits":
        if timing is None:
            return self
        if timing.timer:
            return Limits(time=self.time, timing=timing)
        # What a recipe bakes for hours rests for longer between changes.
        return replace(
            self,
            pale=max(self.pale, timing.longest),
            coloured=max(self.coloured, timing.longest / 2),
            past_target=PAST_TARGET,
            earliest=(timing.last_stage_start + timing.shortest) / 2,
            unjudged=timing.longest,
            timing=timing,
        )


def _get_usual_seconds(dish: Dish) -> float:
    """Return infinity for the generic dish, whose only known time is the user's limit."""
    return inf if dish.generic else 60 * dish.minutes


class Guards:
    def __init__(self, limits: Limits, start: float, missed_raw_food: bool = False) -> None:
        """`missed_raw_food` is true if the food has been heated unobserved, so that its anchor will not be raw."""
        self._limits = limits
        self._missed_raw_food = missed_raw_food
        self._monochrome_start: float | None = None
        self._monochrome_count = 0
        self._frame_due = start + (FIRST_PICTURE if limits.no_frame < inf else inf)
        self._seen = self._changed = start
        self._level: float | None = None

    def check(self, time: float, frame: FrameEvent | None, target: float) -> Cause | None:
        """Call it as time passes, with each new frame. Returns why the heat must end."""
        if time >= self._limits.time:
            return "timer" if self._limits.timer and time >= self._limits.timer.longest else "max_time"
        if self._is_unjudged_too_long(time, frame):
            return "unjudged"
        if frame is None:
            return "camera_lost" if time > self._frame_due else None
        self._frame_due = time + self._limits.no_frame
        if frame.view == "clear":
            return self._check_food(time, frame.doneness, target)
        if frame.view in ("no_food", "monochrome"):  # not in yet, under foil or in night mode: only time can tell
            self._seen = self._changed = time
            return None
        if time - self._seen > self._limits.unseen:
            return "dark" if frame.view == "dark" else "blocked"
        return None

    def _is_unjudged_too_long(self, time: float, frame: FrameEvent | None) -> bool:
        if frame and frame.view == "monochrome":
            self._monochrome_count += 1
            if self._monochrome_start is None:
                self._monochrome_start = time
        monochrome_seconds = 0 if self._monochrome_start is None else time - self._monochrome_start
        has_judged = self._level is not None
        if not has_judged and monochrome_seconds > MAX_UNOBSERVED_START_SECONDS:
            self._missed_raw_food = True
        if frame and frame.view == "clear":
            self._monochrome_start = None
            self._monochrome_count = 0
        is_monochrome = self._monochrome_count >= (MIN_MONOCHROME_FRAMES if has_judged else 1)
        if is_monochrome and monochrome_seconds > self._limits.monochrome:
            return True
        return (is_monochrome or self._missed_raw_food) and time >= self._limits.unjudged

    def _check_food(self, time: float, doneness: float, target: float) -> Cause | None:
        self._seen = time
        timing = self._limits.timing
        is_last_stage = timing is None or time >= timing.last_stage_start
        if is_last_stage and doneness > target + self._limits.past_target:
            return "past_target"
        # Noise goes both ways, but only food that is turned over gets much paler.
        if self._level is None or not -3 * CHANGE < doneness - self._level < CHANGE:
            self._level, self._changed = doneness, time
        patience = self._limits.coloured if self._level >= COLOURED else self._limits.pale
        return "unchanging" if time - self._changed > patience else None
