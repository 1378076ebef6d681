"""Trained models on ONNX Runtime, ours and the oven paper's, behind one interface."""

import os
from functools import cache
from pathlib import Path

from cooksight.errors import CooksightError
from cooksight.oven.graphs import Graphs
from cooksight.oven.manifest import BUNDLED, Manifest
from cooksight.oven.models.base import Model
from cooksight.oven.models.edge import EdgeModel
from cooksight.oven.models.paper import PaperModel

__all__ = ["Model", "assemble", "load"]


def load(folder: str | os.PathLike[str] | None = None, provider: str | None = None) -> Model:
    """The bundled model, or the one in a folder. `provider` is one of ONNX Runtime's, such as `cuda`."""
    if folder is None:
        return _bundled(provider)
    return assemble(Manifest.read(Path(folder)), Graphs(Path(folder), provider))


def assemble(manifest: Manifest, graphs: Graphs) -> Model:
    if manifest.preset == "pix2pix":
        raise CooksightError(f"{graphs.folder} is a Pix2Pix baseline, which only `cooksight evaluate oven` takes")
    return EdgeModel(manifest, graphs) if manifest.preset == "edge" else PaperModel(manifest, graphs, _bundled(None))


@cache
def _bundled(provider: str | None) -> Model:
    return load(BUNDLED, provider)
