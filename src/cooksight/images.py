"""Any picture in, upright 8-bit sRGB out."""

import base64
import io
import os
import re
import struct
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from cooksight.errors import CooksightError, SizeLimitError
from cooksight.markers import MARKER
from cooksight.outputs import replacing

Array: TypeAlias = NDArray[Any]
Picture: TypeAlias = str | os.PathLike[str] | Image.Image | Array

MAX_PIXELS = 120_000_000
MAX_BYTES = 300_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF")
SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".gif", ".bmp", ".tif", ".tiff"}
_ENCODER_OPTIONS: dict[str, Any] = {"quality": 90, "compress_level": 1}
_JPEG_START_OF_SCAN = b"\xff\xda"

register_heif_opener()


def read(picture: Picture, longest: int | None = None) -> Array:
    """A path, PIL image or array as uint8 (height, width, 3) RGB, shrunk to at most `longest` pixels a side."""
    if isinstance(picture, Image.Image):
        pixels = _from_image(picture)
    elif isinstance(picture, np.ndarray):
        pixels = _from_array(picture)
    else:
        with opened(Path(picture)) as image:
            pixels = _drafted(image, longest)
    if not pixels.size:
        raise CooksightError("the picture has no pixels")
    return shrink(pixels, longest) if longest else pixels


def decode(data: bytes, name: str, longest: int) -> Array:
    """The same for the bytes of a file."""
    with _decoding(io.BytesIO(data), name) as image:
        return shrink(_drafted(image, longest), longest)


def check(path: Path) -> tuple[int, int]:
    """Decode a file as cheaply as shows that it is whole. Returns a width and height in its proportions."""
    with opened(path) as image:
        image.draft("L", (1, 1))
        image.load()
        return image.size


def shrink(pixels: Array, longest: int) -> Array:
    height, width = pixels.shape[:2]
    scale = longest / max(height, width)
    return pixels if scale >= 1 else resize(pixels, max(1, round(width * scale)), max(1, round(height * scale)))


def resize(pixels: Array, width: int, height: int) -> Array:
    """Resize without aliasing. OpenCV averages exact halves many times faster than other ratios, so halve first."""
    while True:
        rows, columns = pixels.shape[:2]
        across, down = 1 + (columns >= 2 * width), 1 + (rows >= 2 * height)
        if across == down == 1:
            return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_LINEAR)
        even = pixels[: rows - rows % down, : columns - columns % across]
        pixels = cv2.resize(even, (columns // across, rows // down), interpolation=cv2.INTER_LINEAR)


def write(picture: Image.Image | Array, path: Path, *, marked: bool = True) -> None:
    """Save a picture in the format that the suffix names. If `marked`, its metadata lets a later run replace it."""
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = MARKER
    with replacing(path) as draft:
        image.save(draft, exif=exif if marked else b"", **_ENCODER_OPTIONS)


def has_unmarked_encoding(path: Path) -> bool:
    """Return whether `path` is encoded exactly as `write` encodes a PNG or JPEG without the marker.

    Another program could use the same encoder options, so combine this with evidence from the file's directory.
    """
    encoded = io.BytesIO()
    try:
        with opened(path) as image:
            if image.format not in ("PNG", "JPEG") or image.mode not in ("RGB", "L"):
                return False
            Image.fromarray(np.asarray(image)).save(encoded, image.format, **_ENCODER_OPTIONS)
    except CooksightError:
        return False
    if image.format == "PNG":
        return path.read_bytes() == encoded.getvalue()
    # JPEG is lossy, so only the segments before the scan data can be compared.
    return path.read_bytes().startswith(encoded.getvalue().partition(_JPEG_START_OF_SCAN)[0])


def jpeg(picture: Image.Image | Array, quality: int = 90) -> bytes:
    file = io.BytesIO()
    (picture if isinstance(picture, Image.Image) else Image.fromarray(picture)).save(file, "JPEG", quality=quality)
    return file.getvalue()


def data_url(picture: Image.Image | Array) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(jpeg(picture, 88)).decode()


def pictures_in(folder: Path) -> list[Path]:
    """A folder's pictures in natural order, leaving out hidden files."""
    return natural_order(p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES and not p.name.startswith("."))


def natural_order(paths: Iterable[Path]) -> list[Path]:
    """Sorted as people count: frame-2 before frame-10, whatever the letter case or suffix."""

    def key(path: Path) -> tuple[list[str | int], str]:
        parts = re.split(r"([0-9]+)", path.stem.casefold())
        return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name

    return sorted(paths, key=key)


def check_size(name: object, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise _too_large(name)


def _too_large(name: object) -> SizeLimitError:
    return SizeLimitError(f"{name} is too large: the limit is {MAX_PIXELS // 10**6} megapixels")


def check_file(path: Path) -> None:
    if not path.is_file():
        raise CooksightError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    if path.stat().st_size == 0:
        raise CooksightError(f"{path} is empty")


def opened(path: Path) -> AbstractContextManager[Image.Image]:
    """A picture file within the limits. A failure to decode it inside the block becomes one clear line."""
    return _decoding(path, path)


@contextmanager
def _decoding(file: Path | io.BytesIO, name: object) -> Iterator[Image.Image]:
    try:
        if isinstance(file, Path):
            check_file(file)
            if file.stat().st_size > MAX_BYTES:
                raise SizeLimitError(f"{name} is too large: the limit is {MAX_BYTES // 10**6} MB")
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(file, formats=FORMATS)
        with image:
            check_size(name, *image.size)
            yield image
    except Image.DecompressionBombError as error:
        raise _too_large(name) from error
    except UnidentifiedImageError as error:
        raise CooksightError(f"{name} is not a picture, or is cut off: use JPEG, PNG, WebP or HEIC") from error
    except (OSError, EOFError, SyntaxError, ValueError, RuntimeError, IndexError, struct.error) as error:
        cause = getattr(error, "strerror", None) or "it is cut off or damaged"
        raise CooksightError(f"cannot read {name}: {cause}") from error


def _drafted(image: Image.Image, longest: int | None) -> Array:
    if longest and max(image.size) > longest:  # a JPEG then decodes at a half, quarter or eighth
        scale = longest / max(image.size)
        image.draft(None, (max(1, round(image.width * scale)), max(1, round(image.height * scale))))
    return _from_image(image)


def _from_image(image: Image.Image) -> Array:
    image.load()
    profile = image.info.get("icc_profile")
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey instead of scaling it
        return _from_array(np.asarray(image).clip(0, 65535).astype(np.uint16))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    if profile and image.mode in ("RGB", "CMYK"):
        image = _to_srgb(image, profile)
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _to_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    """Phones save Display P3, whose numbers make a crust look paler than it is."""
    try:
        converted = ImageCms.profileToProfile(
            image, ImageCms.ImageCmsProfile(io.BytesIO(profile)), ImageCms.createProfile("sRGB"), outputMode="RGB"
        )
    except (ImageCms.PyCMSError, OSError):  # viewers ignore a profile that does not fit its picture
        return image
    return converted or image


def _from_array(array: Array) -> Array:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.ndim != 2 and (array.ndim != 3 or array.shape[2] not in (3, 4)):
        raise CooksightError(f"a picture array is (height, width) with 1, 3 or 4 channels, not {array.shape}")
    if array.dtype == np.uint16:
        array = (array >> 8).astype(np.uint8)
    elif array.dtype.kind == "f" and np.all((array >= 0) & (array <= 1)):
        array = np.rint(array * 255).astype(np.uint8)
    elif array.dtype != np.uint8:
        raise CooksightError(f"a picture array is uint8, uint16 or floats from 0 to 1, not this {array.dtype} one")
    if array.ndim == 3 and array.shape[2] == 3:
        return np.ascontiguousarray(array)
    return _from_image(Image.fromarray(array))
