"""From a model's PyTorch weights to its graphs, which are compared with PyTorch before they are kept."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from cooksight import images, outputs
from cooksight.errors import CooksightError
from cooksight.images import Array
from cooksight.oven import manifest
from cooksight.oven.dishes import GENERIC, Dish, any_dish
from cooksight.oven.embedding import evidence
from cooksight.oven.manifest import Manifest
from cooksight.oven.models import Model, load
from cooksight.oven.models.edge import EdgeModel
from cooksight.simulate.cooks import Simulation
from cooksight.training.data import Cook
from cooksight.training.framing import stack
from cooksight.training.graphs import operators, to_hybrid, to_int8
from cooksight.training.model_files import validate_export_outputs
from cooksight.training.nets import open_nets
from cooksight.training.nets.base import Nets
from cooksight.training.nets.edge import EdgeNets
from cooksight.training.nets.layers import settle, standardise
from cooksight.training.nets.paper import PaperNets
from cooksight.training.reading import read_cooks
from cooksight.training.unquantised import in_float32

CALIBRATION_COOKS, COMPARISON_COOKS = 96, {"edge": 16, "paper": 4}
LIMITS = {"look_error": 4.0, "similarity_error": 0.05, "doneness_error": 0.04}
"""Mean absolute differences from PyTorch: in levels of 255, in CIS and in doneness."""


@dataclass(frozen=True)
class Export:
    errors: dict[str, float]
    sizes: dict[str, int]
    operators: dict[str, list[str]]
    """The last two by graph."""


@torch.no_grad()
def export(folder: Path, cooks: Sequence[Cook] = ()) -> Export:
    """Write a model's graphs. It calibrates and compares on `cooks`, or else on simulated ones."""
    validate_export_outputs(folder, Manifest.read(folder).preset)
    nets = open_nets(folder)
    if not isinstance(nets, EdgeNets | PaperNets):
        raise CooksightError(f"{folder} is a Pix2Pix baseline, which has no graphs")
    settle(nets)
    outputs.prepare_folder(folder)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".export-") as scratch:
        draft, compared = Path(scratch), COMPARISON_COOKS[nets.manifest.preset]
        if not cooks:
            list(Simulation(frames=5, size=160).write(draft / "cooks", 4 * compared))
            cooks = read_cooks(draft / "cooks")
        cooks = [cooks[index] for index in np.random.default_rng(0).permutation(len(cooks))]
        graphs = _edge(nets, cooks[:CALIBRATION_COOKS], draft) if isinstance(nets, EdgeNets) else _paper(nets, draft)
        nets.manifest.write(draft)
        errors = compare(nets, load(draft), cooks[-compared:])
        for name, error in errors.items():
            if not error <= LIMITS[name]:
                raise CooksightError(f"the graphs were not kept: their {name} is {error}, over {LIMITS[name]}")
        paths = [(draft / graph).replace(folder / graph) for graph in graphs]
    nets.manifest.model_copy(update={"export": errors}).write(folder)
    return Export(errors, {p.name: p.stat().st_size for p in paths}, {p.name: operators(p) for p in paths})


@torch.no_grad()
def compare(nets: Nets, exported: Model, cooks: Sequence[Cook]) -> dict[str, float]:
    """The whole runtime path, host code included, against PyTorch in float32."""
    errors, sizes, exact = defaultdict(list), nets.manifest, in_float32(nets)
    for cook in cooks:
        raw, cooked, dish = cook.frame(0), cook.frame(len(cook.files) // 2), _as_learnt(cook, exported)
        photo = images.resize(raw, *[sizes.generator_size] * 2)
        look = next(exported.looks(photo, dish, [dish.standard])).astype(int)
        errors["look_error"].append(np.abs(look - nets.look(photo, dish, dish.standard)).mean())
        if isinstance(nets, EdgeNets) and isinstance(exported, EdgeModel):
            first, second = (nets.similarity.see(_squares([p], sizes.similarity_size)) for p in (raw, cooked))
            gauged = nets.gauge.read(first, second, nets.codes([dish]))
            read = exported.doneness(exported.embed(raw), exported.embed(cooked), dish)
            errors["doneness_error"].append(read - float(gauged))
        if sizes.similarity_size:
            errors["similarity_error"].append(exported.similarity(raw, cooked) - exact.similarity(raw, cooked))
    return {name: round(float(np.abs(errors[name]).mean()), 4) for name in LIMITS if name in errors}


def _as_learnt(cook: Cook, model: Model) -> Dish:
    return any_dish(cook.dish.name, model.manifest.own_dishes)


def _edge(nets: EdgeNets, cooks: Sequence[Cook], folder: Path) -> Sequence[str]:
    rng, sizes, dishes = np.random.default_rng(0), nets.manifest, [GENERIC, *(cook.dish for cook in cooks[1:])]
    photos = standardise(_squares([cook.frame(0) for cook in cooks], sizes.generator_size))
    anchors = _squares([cook.frame(0) for cook in cooks], sizes.similarity_size)
    frames = _squares([cook.frame(int(rng.integers(len(cook.files)))) for cook in cooks], sizes.similarity_size)
    _, fine, coarse = nets.encoder(photos)
    to_int8(nets.encoder, {"image": photos}, ["food", "fine", "coarse"], folder / manifest.ENCODER)
    painted = {"fine": fine, "coarse": coarse, "condition": nets.conditions(dishes, np.linspace(0, 1, len(cooks)))}
    to_int8(nets.painter, painted, ["fields"], folder / manifest.PAINTER)
    seen = ["readings", "food", "traits", "appearance", "dishes", "details"]
    to_int8(nets.similarity, {"image": standardise(frames)}, seen, folder / manifest.SIMILARITY)
    pairs = torch.cat(evidence(nets.similarity.see(anchors), nets.similarity.see(frames)), dim=1)
    to_int8(nets.gauge, {"evidence": pairs, "dish": nets.codes(dishes)}, ["doneness"], folder / manifest.GAUGE)
    return manifest.GRAPHS


def _paper(nets: PaperNets, folder: Path) -> Sequence[str]:
    image, choice = torch.zeros(1, 3, *[nets.manifest.generator_size] * 2), torch.zeros(1, len(nets.manifest.choices))
    to_hybrid(nets.generator, {"image": image, "choice": choice}, ["look"], folder / manifest.GENERATOR)
    if not nets.similarity:
        return [manifest.GENERATOR]
    to_hybrid(nets.similarity, {"image": image}, ["embedding"], folder / manifest.SIMILARITY)
    return [manifest.GENERATOR, manifest.SIMILARITY]


def _squares(pictures: Sequence[Array], size: int) -> Tensor:
    return stack([images.resize(picture, size, size) for picture in pictures], torch.device("cpu"))
