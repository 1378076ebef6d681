"""Checks that `train oven` and `export` replace only files that cooksight wrote in a model directory."""

from collections.abc import Iterable
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from safetensors import SafetensorError, safe_open

from cooksight import images, outputs
from cooksight.errors import CooksightError
from cooksight.markers import has_marker
from cooksight.oven import manifest
from cooksight.oven.manifest import Manifest, Preset
from cooksight.training import checkpoints
from cooksight.training.splits import SplitFile

TRAINING_DIRECTORY = "training"
_GRAPH_FILES: dict[Preset, Iterable[str]] = {
    "edge": manifest.GRAPHS,
    "paper": (manifest.GENERATOR, manifest.SIMILARITY),
    "pix2pix": (),
}
_FIRST_OUTPUT_NAMES = {"food", "fields", "readings", "doneness", "look", "embedding"}
_MODULE_NAME_SETS = (
    {"encoder", "painter", "similarity", "gauge"},
    {"generator", "similarity"},
    {"generator"},
    {"generators"},
)
_SAMPLE_SHEET_PATTERN = "*-" + 6 * "[0-9]" + ".jpg"


def validate_export_outputs(directory: Path, preset: Preset) -> None:
    """Raise a CooksightError if exporting a model of `preset` would replace a file of the user's."""
    outputs.validate_output_paths([directory / Manifest.FILE], is_owned=Manifest.is_valid_file)
    outputs.validate_output_paths([directory / name for name in _GRAPH_FILES[preset]], is_owned=_is_exported_graph)


def validate_training_outputs(directory: Path, preset: Preset) -> None:
    """Raise a CooksightError if training into `directory` would replace another model or a file of the user's."""
    training_directory = directory / TRAINING_DIRECTORY
    checkpoints.validate_directory(training_directory)
    validate_export_outputs(directory, preset)
    outputs.validate_output_paths([directory / manifest.WEIGHTS], is_owned=_is_weights_file)
    outputs.validate_output_paths([directory / SplitFile.FILE], is_owned=SplitFile.is_valid_file)
    outputs.validate_output_paths(training_directory.glob(_SAMPLE_SHEET_PATTERN), is_owned=_is_sample_sheet)
    has_model = any((directory / name).exists() for name in (Manifest.FILE, manifest.WEIGHTS))
    if has_model and not (training_directory / checkpoints.FILE).exists():
        raise CooksightError(f"{directory} holds a model already: train into a new folder")


def _is_exported_graph(path: Path) -> bool:
    try:
        graph = onnx.load(path, load_external_data=False).graph
    except DecodeError:
        return False
    return bool(graph.output) and graph.output[0].name in _FIRST_OUTPUT_NAMES


def _is_weights_file(path: Path) -> bool:
    try:
        with safe_open(path, "pt") as file:
            tensor_names = file.keys()
    except SafetensorError:
        return False
    return {name.partition(".")[0] for name in tensor_names} in _MODULE_NAME_SETS


def _is_sample_sheet(path: Path) -> bool:
    """Version 0.1.0 wrote no marker. Its sheets are recognized by their encoding and by the log beside them."""
    return has_marker(path) or (path.with_name(checkpoints.LOG_FILE).exists() and images.has_unmarked_encoding(path))
