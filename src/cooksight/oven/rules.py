"""When to stop. A rule sees only times and numbers."""

from collections import deque
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

RuleName: TypeAlias = Literal["ladder", "peak"]


@dataclass(frozen=True)
class Estimate:
    doneness: float
    rate: float
    """Doneness a second."""

    def seconds_until(self, target: float) -> float | None:
        """None while the food changes too little to tell."""
        if self.doneness >= target:
            return 0.0
        return (target - self.doneness) / self.rate if self.rate > 0 and self.doneness > 0.05 else None


class Trend:
    """Doneness with the noise taken out and no lag put in: a line through recent frames, fitted by medians."""

    FEWEST, MOST, SHARE = 5, 40, 0.15

    def __init__(self) -> None:
        self._points: deque[tuple[float, float]] = deque(maxlen=self.MOST)
        self._count = 0

    def add(self, time: float, doneness: float) -> Estimate:
        self._points.append((time, doneness))
        self._count += 1
        times, values = np.array(self._points)[-max(self.FEWEST, round(self._count * self.SHARE)) :].T
        if len(times) < self.FEWEST:  # too few to outvote one wrong frame
            return Estimate(float(values[-2:].min()), 0)
        first, second = np.triu_indices(len(times), 1)
        rate = float(np.median((values[second] - values[first]) / (times[second] - times[first])))
        fitted = float(np.median(values + rate * (time - times)))
        return Estimate(min(max(fitted, 0), float(values.max())), rate)


class Peak:
    """The paper's rule: smooth the similarity to the chosen look, and stop once a peak lies inside the window."""

    SMOOTHING, FRAMES_PAST = 3, 2
    RISE, FALL = 0.03, 0.01  # what sets a peak apart from noise

    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=self.SMOOTHING)
        self._first: float | None = None
        self._best, self._since_best = 0.0, 0

    def passed(self, similarity: float) -> bool:
        self._recent.append(similarity)
        smooth = sum(self._recent) / len(self._recent)
        self._first = smooth if self._first is None else self._first
        self._since_best = 0 if smooth >= self._best else self._since_best + 1
        self._best = max(self._best, smooth)
        risen = self._best - self._first >= self.RISE
        return risen and self._since_best >= self.FRAMES_PAST and self._best - smooth >= self.FALL
