"""A photo's looks and their sheet, as files."""

from collections.abc import Iterable
from pathlib import Path

from PIL import Image

from cooksight import images, outputs
from cooksight.errors import CooksightError
from cooksight.markers import has_marker
from cooksight.oven.dishes import Dish
from cooksight.oven.models.base import LOOK_SIZE, Model
from cooksight.oven.sheet import has_sheet_layout, sheet
from cooksight.workers import at_once

SHEET_FILE = "sheet.png"


def validate_preview_paths(directory: Path, stems: Iterable[str], inputs: Iterable[Path] = ()) -> list[Path]:
    """Return the paths of `STEM.png` for each of `stems` and of the sheet, after checking that they may be written."""
    paths = [*(directory / f"{stem}.png" for stem in stems), directory / SHEET_FILE]
    outputs.validate_output_paths(paths, inputs, _is_preview)
    return paths


def write_previews(
    model: Model, photo: Path, name: str | None, out: Path, wanted: str | None = None, anyway: bool = False
) -> tuple[Dish, list[Path]]:
    """One PNG for each state of the dish, or for the one doneness, and then sheet.png."""
    pixels = images.read(photo, LOOK_SIZE)
    dish = model.dish(name or model.recognise(pixels))
    doneness = None if wanted is None else dish.doneness(wanted)
    levels = dict(dish.states) if doneness is None else {"your choice": doneness}
    names = list(levels) if doneness is None else [f"doneness-{doneness:g}"]
    paths = validate_preview_paths(out, names, [photo])
    looks = model.screened_looks(pixels, dish, levels.values(), anyway)
    outputs.prepare_folder(out)
    page = sheet(pixels, dict(zip(levels, zip(levels.values(), looks, strict=True), strict=True)), dish)
    pictures = dict(zip(paths, [*map(Image.fromarray, looks), page], strict=True))
    at_once(lambda path: images.write(pictures[path], path), paths)  # compressing takes longer than drawing
    return dish, paths


def _is_preview(path: Path) -> bool:
    """Version 0.1.0 wrote no marker. Its previews are recognized by their encoding and by the sheet beside them."""
    return has_marker(path) or (_is_sheet(path.with_name(SHEET_FILE)) and images.has_unmarked_encoding(path))


def _is_sheet(path: Path) -> bool:
    try:
        with images.opened(path) as image:
            return has_sheet_layout(image)
    except CooksightError:
        return False
