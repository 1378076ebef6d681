"""Looks of one food from raw to burnt, embedded once, on which live frames are placed."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from cooksight.images import Array
from cooksight.oven.embedding import Embedding

RUNGS = np.linspace(0, 1, 11)
RUNG_SIZE = 256
LEAST_RISE = np.maximum(0.9 * RUNGS, RUNGS - 0.04)
LOOKS_SHARE = 0.75
"""Of a frame's place. The rest is the gauge's own reading, because looks have errors too."""

# The gauge learnt from simulated cooks. On real ones it can take rising for browning, and it misses browning that
# has tinted the whole oven. Plain colour has neither fault, but mistakes a warming lamp, so it only corrects.
COLOUR_SHARE, MOST_RAISED, MOST_LOWERED = 0.6, 0.04, 0.05
COLOUR_RUNGS = (RUNGS > 0.15) & (RUNGS < 0.65)  # before these food is pale, and after them it only darkens
LEAST_REDDENING = 0.8 * (RUNGS - 0.16)
FIRST_COLOUR, PALE, CHARRING = 0.03, 0.25, 0.6


class Ladder:
    def __init__(self, rungs: Sequence[Embedding], gauge: Callable[[Embedding], float]) -> None:
        """The lowest rung is the anchor itself, which cancels what this lamp and this food add to every frame."""
        self._gauge, self._anchor = gauge, rungs[0]
        self._gauged = _rising(map(gauge, rungs))
        reddening = np.maximum.accumulate([rung.redness - self._anchor.redness for rung in rungs])
        self._reddens = reddening[COLOUR_RUNGS][-1] > 3 * FIRST_COLOUR
        self._reddening = np.maximum(reddening, LEAST_REDDENING)[COLOUR_RUNGS]

    def place(self, frame: Embedding) -> float:
        """The doneness of the look that a picture matches. It is surest for one from the anchor's camera."""
        reading = self._gauge(frame)
        alone, among_looks = max(reading - self._gauged[0], 0), np.interp(reading, self._gauged, RUNGS)
        gauged = min(float(alone + LOOKS_SHARE * (among_looks - alone)), 1)
        reddening = frame.redness - self._anchor.redness
        if reddening > FIRST_COLOUR:
            coloured = float(np.interp(reddening, self._reddening, RUNGS[COLOUR_RUNGS]))
            return gauged + min(COLOUR_SHARE * max(coloured - gauged, 0), MOST_RAISED, gauged / 2)
        if self._reddens and PALE < gauged < CHARRING:
            return max(PALE, gauged - MOST_LOWERED)
        return gauged


def _rising(values: Iterable[float]) -> Array:
    """Where looks read almost alike, a little noise would pass for much cooking, so rungs are kept apart."""
    heights = np.maximum.accumulate(np.fromiter(values, float))
    return np.asarray(np.maximum(heights, heights[0] + LEAST_RISE) + 1e-6 * RUNGS)
