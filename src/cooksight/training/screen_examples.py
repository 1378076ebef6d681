"""The pictures that the screen learns from."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from cooksight import images
from cooksight.errors import CooksightError
from cooksight.images import Array
from cooksight.oven import textures
from cooksight.oven.screen import SIZE
from cooksight.simulate.foil import foiled
from cooksight.simulate.library import Entry
from cooksight.training.data import Cook
from cooksight.training.framing import Framing, graded, lamplit, random_light

SHARES = {"food": 0.48, "other": 0.18, "cut_out": 0.06}
SHARES |= {"empty": 0.09, "bare": 0.06, "foil": 0.06, "useless": 0.05, "document": 0.02}
SMALLEST, ICON_BYTES = 100, 5000


def other_pictures(folder: Path) -> list[Array]:
    """Those in and below a folder, without icons and near copies."""
    found = dict[bytes, Array]()
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() in images.SUFFIXES and path.is_file() and path.stat().st_size > ICON_BYTES:
            with suppress(CooksightError):
                if min((picture := images.read(path, 224)).shape[:2]) >= SMALLEST:
                    found.setdefault((images.resize(picture, 3, 3) // 48).tobytes(), picture)
    if not found:
        raise CooksightError(f"{folder} holds no pictures")
    return list(found.values())


def examples(
    rng: Generator, photos: Sequence[Entry], cooks: Sequence[Cook], others: Sequence[Array]
) -> Iterator[tuple[Array, bool]]:
    """Food; other things; and the same kitchens and ovens empty, under foil, or not to be made out."""
    real = [photo for entry in photos if entry.state != "background" if (photo := entry.load()[0])]
    foods = [(255 * np.dstack([photo.pixels, photo.mask])).astype(np.uint8) for photo in real]
    bare = [(255 * square).astype(np.uint8) for photo in real if (square := photo.backdrop()) is not None]
    bare = [each for each in bare if len(each) > 90 and each.std() > 12]
    bare += [images.read(entry.path, 320) for entry in photos if entry.state == "background"] * 10
    empty = [(cook, cook.empty_oven) for cook in cooks if cook.empty_oven]
    while True:
        cook, kind = cooks[int(rng.integers(len(cooks)))], rng.choice(list(SHARES), p=list(SHARES.values()))
        picture = foods[rng.integers(len(foods))]
        if rng.random() < 0.5:
            picture = cook.with_food(int(rng.random() ** 3 * len(cook.files)))
        match kind:
            case "other":
                picture = others[int(rng.integers(len(others)))]
            case "cut_out":  # as many of the food photos are, or it learns that whatever lies on white is food
                picture = _cut_out(rng, others[int(rng.integers(len(others)))], foods[rng.integers(len(foods))])
            case "empty":
                picture = Cook.picture(*empty[rng.integers(len(empty))])
            case "bare":
                picture = bare[rng.integers(len(bare))]
            case "foil":
                picture = foiled(rng, picture)
            case "useless":
                picture = _useless(rng, picture[..., :3])
            case "document":
                picture = _document(rng)
        picture = np.dstack([picture, 0 * picture[..., 0]])[..., :4]
        lamp = random_light(rng, 0.3, 0.3 if rng.random() < 0.3 else 0.08)
        (picture,) = graded(rng, [Framing.random(rng, len(picture), lamp, 0.75, 10).show(picture)])
        if kind != "food" or picture[..., 3].mean() > 8:
            colour = picture[..., :3] if rng.random() > 0.04 else picture[..., [1, 1, 1]]
            if kind not in ("other", "cut_out") and rng.random() < 0.25:
                colour = textures.blur(lamplit(rng, colour), rng.uniform(0.3, 1.2))
            yield images.resize(np.ascontiguousarray(colour), SIZE, SIZE), kind == "food"


def _cut_out(rng: Generator, picture: Array, food: Array) -> Array:
    """On white, in the food's outline."""
    part = Framing.random(rng, SIZE, np.ones(3), 0.4, 20).show(picture)
    return np.where(images.resize(food, SIZE, SIZE)[..., 3:] > 127, part, np.uint8(255))


def _useless(rng: Generator, picture: Array) -> Array:
    """Fogged, far out of focus, or a camera's noise."""
    side, shape = len(picture), (len(picture), picture.shape[1])
    if rng.random() < 0.3:
        cells = rng.uniform(1, side)
        noise = np.dstack([textures.mottle(rng, shape, (cells, cells)) for _ in range(3)])
        return np.asarray((rng.uniform(20, 240, 3) + noise * rng.uniform(0, 70)).clip(0, 255), np.uint8)
    veil = rng.uniform(0, 0.9) * (rng.random() < 0.5)
    blurred = textures.blur(picture, side * rng.uniform(0.05, 0.2))
    return np.asarray(blurred * (1 - veil) + veil * rng.uniform(0, 255), np.uint8)


def _document(rng: Generator) -> Array:
    """Lines of print and boxes, as in a screenshot or a photo of the recipe."""
    page = np.full((320, 320, 3), rng.integers(200, 256, 3) if rng.random() < 0.7 else rng.integers(0, 80, 3), np.uint8)
    for _ in range(rng.integers(6)):
        corners, colour = rng.integers(320, size=(2, 2)).tolist(), rng.integers(256, size=3).tolist()
        cv2.rectangle(page, corners[0], corners[1], colour, int(rng.choice([-1, 1])))
    scale, ink = rng.uniform(0.25, 1), (255 - page[0, 0]).tolist()
    for row in range(20, rng.integers(40, 320), round(36 * scale)):
        words = "".join(rng.choice(list("etaoinshrdlu   "), rng.integers(5, 60)))
        cv2.putText(page, words, (10, row), cv2.FONT_HERSHEY_SIMPLEX, scale, ink, 1, cv2.LINE_AA)
    return page
