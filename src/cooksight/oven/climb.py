"""A cook as measured from one anchor: place each frame on the ladder, and say when the food has arrived."""

from dataclasses import dataclass, replace

from cooksight.images import Array
from cooksight.oven.dishes import Dish
from cooksight.oven.events import FrameEvent
from cooksight.oven.footage import Frame
from cooksight.oven.models import Model
from cooksight.oven.rules import Estimate, Peak, RuleName, Trend

NEAR_ENOUGH = 0.025
"""In doneness. The ladder is less exact than this, and food that is stopped early can go back in."""
CARRY_OVER, MOST_CARRIED = 60.0, 0.15
"""Food browns on for about so many seconds after the heat is cut. At most this share of the target is left to that."""
FLIPPED = 0.08
"""Food that reads this much paler after a disturbance has been turned over."""
MOST_BRIDGED = 0.2
"""Of a jump in doneness across a disturbance, at most this much is put down to the disturbance."""
RISEN = 0.3
"""Rising and spreading alone can read almost this high, so no allowance brings a stop below it."""


@dataclass(frozen=True)
class Goal:
    dish: Dish
    until: float | Array | None
    """A doneness, or a photo of the look. None never arrives."""
    rule: RuleName = "ladder"
    carry_over: float = 0
    guess: bool = False
    """No dish was named, so the model may recognise one. That sets the looks and the states, and no limit."""
    state: str | None = None
    """The name that `until` was given by."""

    def recognised(self, model: Model, anchor: Array) -> "Goal":
        dish = model.dish(name) if self.guess and (name := model.recognise(anchor)) else self.dish
        if self.state is None:
            return replace(self, dish=dish)
        return replace(self, dish=dish, until=dish.doneness(self.state)) if dish.has(self.state) else self

    def render_image(self, model: Model, anchor: Array) -> Array:
        """Return the target's photo, or else the look of the raw food in `anchor` at the target's doneness."""
        until = 1.0 if self.until is None else self.until
        return next(model.looks(anchor, self.dish, [until])) if isinstance(until, float) else until


class Climb:
    def __init__(self, model: Model, anchor: Frame, goal: Goal) -> None:
        goal = goal.recognised(model, anchor.pixels)
        self.anchor, self.arrived, self.dish = anchor, False, goal.dish
        self._model, self._goal, self._place = model, goal, model.ladder(anchor.pixels, goal.dish)
        self._trend, self._peak = Trend(), Peak() if goal.rule == "peak" else None
        until = 1.0 if goal.until is None else goal.until
        self.target = goal.render_image(model, anchor.pixels)
        self._wanted = model.embed(self.target)
        self.target_doneness = until if isinstance(until, float) else self._place(self._wanted)
        self._estimate, self._time, self._offset = Estimate(0, 0), anchor.time, 0.0

    def estimate_doneness(self, pixels: Array) -> float:
        """Return the doneness of one image against the anchor, without adding it to the trend."""
        return self._place(self._model.embed(pixels))

    def step(self, frame: Frame, disturbed: bool = False) -> FrameEvent:
        """`disturbed` says that the view has been so since the last step."""
        seen = self._model.embed(frame.pixels)
        place, similarity = self._place(seen), seen.similarity(self._wanted)
        if disturbed:
            self._bridge(frame.time, place)
        estimate = self._trend.add(frame.time, min(max(place + self._offset, 0), 1))
        self._estimate, self._time = estimate, frame.time
        near = self.target_doneness - NEAR_ENOUGH
        carried = min(max(estimate.rate, 0) * self._goal.carry_over, MOST_CARRIED * self.target_doneness)
        stop_at = max(near - carried, min(near, RISEN))
        arrived = self._peak.passed(similarity) if self._peak else estimate.doneness >= stop_at - 1e-6
        self.arrived = arrived and self._goal.until is not None
        progress = min(1.0, estimate.doneness / stop_at) if stop_at > 0 else 1.0
        eta = estimate.seconds_until(stop_at)
        return FrameEvent(frame.index, frame.time, similarity, progress, eta, estimate.doneness)

    def _bridge(self, time: float, place: float) -> None:
        """Food reads differently from another side or in another light, but neither cooks it."""
        last, gap = self._estimate, time - self._time
        likely = last.doneness + max(last.rate, 0) * gap
        most = max(likely, last.doneness + gap / (60 * self._goal.dish.minutes))
        self._offset = max(min(0, most - place, max(self._offset, likely - place)), -MOST_BRIDGED)
        if place < last.doneness - FLIPPED:
            self._trend, self._peak = Trend(), self._peak and Peak()
