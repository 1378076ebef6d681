"""A folder of food photos for `simulate --photos`. See docs/simulator.md."""

import csv
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from cooksight import images
from cooksight.errors import CooksightError
from cooksight.images import Array
from cooksight.simulate.photos import Photo

INDEX = "index.csv"
MASK_SUFFIX = ".mask.png"
STATES = ("raw", "cooked", "other", "background")
LONGEST = 512


@dataclass(frozen=True)
class Entry:
    path: Path
    state: str | None = None
    kind: str = "other"

    @property
    def mask_path(self) -> Path:
        return self.path.with_name(self.path.stem + MASK_SUFFIX)

    def load(self) -> tuple[Photo | None, bool]:
        """The photo, or None if it shows no food, and whether it is a cut-out."""
        pixels = images.read(self.path, LONGEST)
        mask = cut_out_mask(pixels)
        is_cut_out = mask is not None
        if self.mask_path.exists():
            mask = images.resize(images.read(self.mask_path)[..., 0], *pixels.shape[1::-1]) / np.float32(255)
        elif mask is None:
            from cooksight.oven.models import load

            mask = load().food_mask(pixels)
        if (mask > 0.5).mean() < 0.03:
            return None, is_cut_out
        red, green, _ = pixels[mask > 0.5].mean(axis=0)
        cooked = self.state == "cooked" if self.state else 0.5 * red < green < 0.8 * red
        return Photo(pixels / np.float32(255), mask, cooked), is_cut_out


def read_library(folder: Path) -> list[Entry]:
    """The photos that the folder's index lists or, without one, every photo in and below the folder."""
    if not folder.is_dir():
        raise CooksightError(f"{folder} is not a folder of photos")
    if (folder / INDEX).exists():
        entries = _read_index(folder / INDEX)
    else:
        folders = [folder, *sorted(path for path in folder.rglob("*") if path.is_dir())]
        entries = [Entry(p) for each in folders for p in images.pictures_in(each) if not p.name.endswith(MASK_SUFFIX)]
    if all(entry.state == "background" for entry in entries):
        raise CooksightError(f"{folder} holds no photos of food")
    return entries


def cut_out_mask(pixels: Array) -> Array | None:
    """Where the food is, if the photo has been cut out on white or on nothing."""
    white = (pixels.min(axis=2) > 243).astype(np.uint8)
    if np.concatenate([white[0], white[-1], white[:, 0], white[:, -1]]).mean() < 0.8:
        return None
    food = cv2.morphologyEx(1 - white, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    return cv2.erode(food, np.ones((5, 5), np.uint8)).astype(np.float32)


def _read_index(path: Path) -> list[Entry]:
    try:
        lines = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
    except (UnicodeDecodeError, csv.Error) as error:
        raise CooksightError(f"cannot read {path}: save it as CSV in UTF-8") from error
    rows = [(number, [cell.strip() for cell in row]) for number, row in enumerate(lines, 1) if "".join(row).strip()]
    header = [name.lower() for name in rows[0][1]] if rows else []
    if "path" not in header:
        raise CooksightError(f"{path} must start with the header path,state,kind, separated by commas")
    entries = []
    for number, cells in rows[1:]:
        row = dict(zip(header, cells, strict=False))
        photo, state = path.parent / row.get("path", "").replace("\\", "/"), row.get("state", "").lower()
        if state and state not in STATES:
            raise CooksightError(f"{path}, line {number}: the state {state!r} is not one of {', '.join(STATES)}")
        if not photo.is_file():
            raise CooksightError(f"{path}, line {number}: there is no photo {photo}")
        entries.append(Entry(photo, state or None, row.get("kind", "").lower() or "other"))
    return entries
