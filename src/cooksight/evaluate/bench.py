"""Our networks beside the oven paper's, timed in one run."""

import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from PIL import Image

from cooksight.images import Array
from cooksight.oven.models import Model
from cooksight.simulate.cooks import Simulation
from cooksight.training.graphs import to_onnx
from cooksight.training.nets.paper import PaperGenerator, PaperSimilarity

SIZE = 224


@dataclass(frozen=True)
class Timing:
    task: str
    ours_ms: float
    paper_ms: float

    @property
    def ratio(self) -> float:
        return self.paper_ms / self.ours_ms


class Untrained:
    """The paper's networks with random weights, in float32 on ONNX Runtime with every core."""

    def __init__(self, folder: Path) -> None:
        image = torch.zeros(1, 3, SIZE, SIZE)
        to_onnx(PaperGenerator(), {"image": image, "choice": torch.zeros(1, 3)}, ["look"], folder / "generator.onnx")
        to_onnx(PaperSimilarity(), {"image": image}, ["embedding"], folder / "similarity.onnx")
        self._generator = onnxruntime.InferenceSession(folder / "generator.onnx")
        self._similarity = onnxruntime.InferenceSession(folder / "similarity.onnx")

    def preview(self, image: Image.Image) -> list[Image.Image]:
        planes = _planes(image)
        looks = (self._generator.run(None, {"image": planes, "choice": row[None]})[0] for row in np.eye(3, dtype="f4"))
        return [Image.fromarray((look[0].transpose(1, 2, 0).clip(0, 1) * 255).astype(np.uint8)) for look in looks]

    def similarity(self, a: Image.Image, b: Image.Image) -> float:
        first, second = (self._similarity.run(None, {"image": _planes(image)})[0][0] for image in (a, b))
        return float(first @ second)


def bench(model: Model, rounds: int = 7) -> list[Timing]:
    """Median times from PIL image to result. The two sides take turns, so both meet the same machine."""
    with tempfile.TemporaryDirectory() as scratch:
        paper = Untrained(Path(scratch))
        (cook,) = Simulation(size=SIZE, frames=2).write(Path(scratch), 1)
        raw, burnt = (Image.open(path).convert("RGB") for path in sorted(cook.glob("0*.jpg")))
    tasks: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "three looks": (lambda: model.preview(raw, "baguettes"), lambda: paper.preview(raw)),
        "one comparison": (lambda: model.similarity(raw, burnt), lambda: paper.similarity(raw, burnt)),
    }
    timings = []
    for task, sides in tasks.items():
        turns = [[_milliseconds(side) for side in sides] for _ in range(rounds)]
        timings.append(Timing(task, *map(statistics.median, zip(*turns, strict=True))))
    return timings


def _milliseconds(work: Callable[[], object]) -> float:
    """The median of a fifth of a second of calls, after one that warms the caches."""
    work()
    times: list[float] = []
    while sum(times) < 0.2:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def _planes(image: Image.Image) -> Array:
    return np.asarray(image).transpose(2, 0, 1)[None].astype(np.float32, order="C") / 255
