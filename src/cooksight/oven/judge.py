"""Which frames to judge: choose the anchor, and hold judgement while the view is dark or disturbed."""

from collections import deque
from dataclasses import replace
from math import inf

from cooksight.oven import screen
from cooksight.oven.climb import Climb, Goal
from cooksight.oven.dishes import Dish
from cooksight.oven.events import FrameEvent, View
from cooksight.oven.footage import Frame
from cooksight.oven.lighting import Lighting
from cooksight.oven.models import Model
from cooksight.oven.monochrome import is_judgeable, is_monochrome
from cooksight.oven.sight import Glance

STILL_RAW = 0.12
"""Below this doneness, a lasting change of view means that the cook had not begun."""
FIRST_FRAMES = 6
"""After so many, a change of light alone does not move the anchor."""
SETTLING, MOST_SETTLING = 30.0, 4
"""A new view is taken for good once it has lasted so many seconds, or so many frames."""
FOGGED = 12
"""Frames after which steam is taken for fog on the glass, and a restless view for a time-lapse."""
COVERED = 0.06
"""Of a view that had been still."""
HIDDEN = 2.0
"""Food has been covered only if the screen's logit has fallen by so much from the anchor's."""


class Judge:
    """The anchor is the first steady frame that shows food. Dark and disturbed frames repeat the last verdict."""

    def __init__(self, model: Model, goal: Goal) -> None:
        self.model, self._goal, self.dish = model, goal, goal.dish
        self._least = -inf if goal.dish.name in model.manifest.adapted else screen.POSSIBLE
        """The screen's logit that a frame needs. The screen does not know an owner's own dishes."""
        self.climb: Climb | None = None
        self._lighting: Lighting | None = None
        self._verdict, self._gap = FrameEvent(0, 0), 0.0
        self._views: deque[Glance] = deque(maxlen=4)
        self._newcomers: list[tuple[Frame, Glance]] = []
        self._disturbed = 0
        """Frames since the last that was judged, but for dark ones."""

    @property
    def arrived(self) -> bool:
        return self.climb is not None and self.climb.arrived

    @property
    def guess(self) -> Dish | None:
        """The dish that was recognised."""
        return self.climb.dish if self.climb and self.climb.dish != self.dish else None

    @property
    def anchor_index(self) -> int | None:
        return self.climb.anchor.index if self.climb else None

    @property
    def doneness(self) -> float:
        return self._verdict.doneness

    @property
    def view(self) -> View:
        """The view of the last frame."""
        return self._verdict.view

    @property
    def target_doneness(self) -> float:
        return self.climb.target_doneness if self.climb else 1

    def see(self, frame: Frame) -> FrameEvent:
        glance, self._gap = Glance.at(frame.pixels), frame.time - self._verdict.time
        if not glance.lit:
            return self.repeat_verdict(frame, "dark")
        if is_monochrome(frame.pixels, glance):
            return self.repeat_verdict(frame, "monochrome")
        last, climb = self._views[-1] if self._views else glance, self.climb
        new_view = climb is None or not self._continues(glance, last) or glance.veiled(self._views[0])
        # Foil may hide the food and leave the rest of the view as it was.
        if not new_view and glance.covered(last) > COVERED and screen.food_logit(frame.pixels) < self._least:
            self._disturbed += 1
            return self.repeat_verdict(frame, "no_food")
        if new_view and (waiting := self._meet(frame, glance)):
            return self.repeat_verdict(frame, waiting)
        assert self.climb and self._lighting
        if self.climb is climb:
            frame = replace(frame, pixels=self._lighting.undone(frame.pixels, glance, last, new_view))
        self._views.append(glance)
        self._verdict = self.climb.step(frame, self._disturbed > 0)
        self._newcomers, self._disturbed = [], 0
        return self._verdict

    def food_has_gone(self, frame: Frame) -> bool:
        least = max(screen.LEAST_FOOD, 0.25 * self._lighting.food_share if self._lighting else 0)
        if not is_judgeable(frame.pixels):
            return False
        return bool(self.model.food_mask(frame.pixels).mean() < least or screen.food_logit(frame.pixels) < self._least)

    def _continues(self, glance: Glance, earlier: Glance) -> bool:
        """A view that has been still is held to that, for a while. A time-lapse changes all over at every frame."""
        still = len(self._views) > 2 and self._views[-1].covered(self._views[0]) < COVERED / 4
        still = still and self._disturbed < FOGGED and self._gap < SETTLING
        return glance.follows(earlier) and not (still and glance.covered(earlier) > COVERED)

    def _meet(self, frame: Frame, glance: Glance) -> View | None:
        """Take a new view for the cook's, or say why not yet."""
        self._disturbed += 1
        steady = self._newcomers and self._continues(glance, self._newcomers[-1][1])
        self._newcomers = [*(self._newcomers[-FOGGED:] if steady else ()), (frame, glance)]
        if self.climb and not self._settled():
            return "disturbed"
        moved = self.climb is None or glance.moved_from(self._views[-1])
        if (moved or glance.covered(self._views[-1]) > COVERED) and self.food_has_gone(frame):
            return "no_food"
        if not (self.climb and self._begun(self.climb.anchor, moved)):
            first, first_glance = self._newcomers[0]
            same = self.climb and glance.covered(first_glance) < COVERED and not first_glance.veiled(glance)
            anchor = first if same else frame
            self.climb, self._lighting = Climb(self.model, anchor, self._goal), Lighting(self.model, anchor.pixels)
            if self._least > -inf:
                self._least = min(screen.LIKELY, screen.food_logit(anchor.pixels) - HIDDEN)
        self._views.clear()
        return None

    def _settled(self) -> bool:
        (first, _), (last, glance) = self._newcomers[0], self._newcomers[-1]
        if glance.veiled(self._views[0]) and not glance.moved_from(self._views[-1]):
            return len(self._newcomers) >= FOGGED
        return len(self._newcomers) >= MOST_SETTLING or last.time - first.time >= SETTLING

    def _begun(self, anchor: Frame, moved: bool) -> bool:
        """Whether the cook was under way before the view changed."""
        if not moved and self._newcomers[0][0].index - anchor.index > FIRST_FRAMES:
            return True
        return self._verdict.doneness >= STILL_RAW or self._views[-1].moved_from(Glance.at(anchor.pixels))

    def repeat_verdict(self, frame: Frame, view: View) -> FrameEvent:
        """Repeat the last verdict for a frame that is not judged."""
        self._verdict = replace(self._verdict, index=frame.index, time=frame.time, view=view)
        return self._verdict
