"""Generated looks against the real frames: the paper's tables 1 and 2, and its comparison grids."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from cooksight import images
from cooksight.evaluate.oven.drawers import Drawer
from cooksight.evaluate.oven.measures import square
from cooksight.evaluate.oven.similarity import of_several_dishes
from cooksight.evaluate.oven.ssim import ssim
from cooksight.images import Array
from cooksight.progress import Report
from cooksight.training.data import Cook, Pair
from cooksight.training.fid import Inception, frechet_distance
from cooksight.training.lpips import Lpips

GRID_ROWS = 6


def table(
    groups: Mapping[str, Sequence[Pair]], drawers: Sequence[Drawer], lpips: Lpips, inception: Inception, report: Report
) -> list[dict[str, Any]]:
    """A row for each group of pairs and each drawer."""
    pairs = list(dict.fromkeys(pair for group in groups.values() for pair in group))
    scores = np.zeros((len(pairs), 2, len(drawers)))

    def pictures() -> Iterator[Array]:
        for place, pair in enumerate(pairs):
            real, looks = square(pair.real), [square(drawer.draw(pair)) for drawer in drawers]
            scores[place] = lpips.distances([real], looks)[0], [ssim(real, look) for look in looks]
            yield from (real, *looks)
            report("looks", place + 1, len(pairs))

    features = inception.features(pictures()).reshape(len(pairs), 1 + len(drawers), -1)
    places, rows = {pair: place for place, pair in enumerate(pairs)}, []
    for name, group in groups.items():
        own = [places[pair] for pair in group]
        for column, drawer in enumerate(drawers):
            fid = frechet_distance(features[own, 0], features[own, 1 + column]) if len(own) > 1 else None
            figures = dict(zip(("lpips", "ssim"), scores[own, :, column].mean(axis=0).tolist(), strict=True))
            facts = {"set": name, "pairs": len(own), "method": drawer.name, "weights": drawer.weights}
            rows.append(facts | {"fid": fid} | figures)
    return rows


def grid(cooks: Sequence[Cook], drawers: Sequence[Drawer]) -> list[tuple[str, dict[str, str]]]:
    """For a few pairs, a title and each picture as a data URL. The states take turns."""
    rows = []
    for place, cook in enumerate(of_several_dishes(cooks, GRID_ROWS)):
        pair = Pair(cook, list(cook.marks)[(place + 1) % len(cook.marks)])
        pictures = {"Before": pair.raw, "Truth": pair.real} | {drawer.name: drawer.draw(pair) for drawer in drawers}
        rows.append((f"{cook.dish.name}, {pair.state}", {k: images.data_url(square(p)) for k, p in pictures.items()}))
    return rows
