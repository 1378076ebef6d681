"""The one simulated cook that `cooksight demo` shows."""

import tempfile
from pathlib import Path

from cooksight import images, outputs
from cooksight.errors import CooksightError
from cooksight.oven.dishes import DISHES
from cooksight.oven.recordings import Recording
from cooksight.simulate.cooks import EMPTY_OVEN, Simulation

DISH = "croissants"
SEED = 30
_IMAGE_PATTERNS = ("0[0-9][0-9][0-9].jpg", "extras/food-0[0-9][0-9][0-9].png", EMPTY_OVEN)


def write_demo_cook(out: Path) -> tuple[Path, Path]:
    """The recording's folder and its first frame. An earlier demo is written over, and nothing else is."""
    directory = out / "simulated-cook"
    _validate_directory(directory)
    outputs.prepare_folder(directory / "extras")
    with tempfile.TemporaryDirectory(dir=directory, prefix=".demo-") as temporary_directory:
        staged = Simulation(SEED, size=448, dishes=[DISHES[DISH]]).write_one(Path(temporary_directory), 0)
        # recording.json goes first, because it identifies the images after an interruption.
        for path in (staged / Recording.FILE, *_find_images(staged)):
            path.replace(directory / path.relative_to(staged))
    return directory, directory / Recording.read(directory).frames[0].file


def _validate_directory(directory: Path) -> None:
    document_path = directory / Recording.FILE
    outputs.validate_output_paths([document_path], is_owned=Recording.is_valid_file)
    has_recording = document_path.exists() or (directory.is_dir() and images.pictures_in(directory))
    if has_recording and Recording.open(directory).origin != "simulated":
        raise CooksightError(f"{directory} holds pictures of your own: run the demo in another folder")
    outputs.validate_output_paths(_find_images(directory), is_owned=images.has_unmarked_encoding)


def _find_images(directory: Path) -> list[Path]:
    return sorted(path for pattern in _IMAGE_PATTERNS for path in directory.glob(pattern))
