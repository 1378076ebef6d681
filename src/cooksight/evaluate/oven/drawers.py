"""Whatever draws a look of a pair's raw frame: a model, a fixed tint, or a folder of pictures made elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from cooksight import images
from cooksight.errors import CooksightError
from cooksight.images import Array
from cooksight.oven import crust
from cooksight.oven.models import Model, load
from cooksight.simulate.browning import depth_at
from cooksight.training.data import LONGEST, Pair
from cooksight.training.nets import open_nets
from cooksight.training.team import team
from cooksight.training.unquantised import in_float32


@dataclass(frozen=True)
class Drawer:
    name: str
    draw: Callable[[Pair], Array]
    weights: int | None = None


def of_model(name: str, folder: Path, provider: str | None, unquantised: bool) -> list[Drawer]:
    """Its graphs, as users run them, and if asked the same in float32. Pix2Pix has only its PyTorch weights."""
    nets = open_nets(folder)
    weights = nets.generator_weights
    if nets.manifest.preset == "pix2pix":
        nets.to(team().device)
        return [Drawer(name, lambda pair: nets.look(pair.raw, pair.cook.dish, pair.doneness), weights)]
    models = {name: load(folder, provider)}
    if unquantised:
        models[f"{name}, float32"] = in_float32(nets)
    return [Drawer(label, partial(_look, model), weights) for label, model in models.items()]


def tint(pair: Pair) -> Array:
    """The colour of crust at that doneness, over the whole picture."""
    return np.asarray(cv2.transform(pair.raw, np.diag(crust.TABLE[round(depth_at(pair.doneness) * crust.STEPS)])))


def of_folder(folder: Path, pairs: Sequence[Pair]) -> Drawer:
    """It holds RECORDING/STATE.png, or any other format, for every pair."""
    found: dict[Pair, Path | None] = {}
    for pair in pairs:
        inside = images.pictures_in(folder / pair.cook.name) if (folder / pair.cook.name).is_dir() else []
        found[pair] = next((path for path in inside if path.stem.strip().lower() == pair.state), None)
    if missing := [pair for pair, path in found.items() if not path]:
        first = folder / missing[0].cook.name / missing[0].state
        raise CooksightError(f"{len(missing)} of {len(pairs)} pictures are missing, such as {first}.png")
    return Drawer(folder.resolve().name, lambda pair: images.read(found[pair] or folder, LONGEST))


def _look(model: Model, pair: Pair) -> Array:
    return next(model.looks(pair.raw, pair.cook.dish, [pair.doneness]))
