"""A step's picture on disk. It carries the settings that drew it, so that it can be redrawn to match."""

import re
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngInfo

from cooksight import images
from cooksight.documents import Document
from cooksight.errors import CooksightError
from cooksight.illustrate.lora import Lora
from cooksight.illustrate.settings import Settings
from cooksight.outputs import is_own_file

KEYWORD = "cooksight"


class Record(Document):
    NEWEST: ClassVar[int] = 2
    """Version 1 lacks the settings from `lora` on, which were all at their defaults."""

    settings: Settings


def as_recorded(settings: Settings) -> Settings:
    """A picture gets shared, so it keeps no path, and nothing about the machine."""
    model, lora = "" if settings.folder else settings.model, settings.lora and Lora.at(settings.lora).digest
    return replace(settings, model=model, lora=lora, device="auto", precision="auto", compile=False)


def write(picture: Image.Image, settings: Settings, path: Path) -> None:
    record = Record(version=Record.NEWEST, settings=as_recorded(settings))
    notes = PngInfo()
    notes.add_text(KEYWORD, record.as_json())
    picture.save(path, "PNG", pnginfo=notes, compress_level=3)


def settings_of(path: Path) -> Settings | None:
    """None for a picture that cooksight did not draw. The model is empty where it came from a folder."""
    with images.opened(path) as picture:
        text = picture.info.get(KEYWORD)
    return Record.parse(text, path).settings if text else None


def read(path: Path, size: int) -> Image.Image:
    return ImageOps.fit(Image.fromarray(images.read(path, 2 * size)), (size, size))


def beyond(folder: Path, steps: int) -> list[Path]:
    """Pictures that cooksight drew for a longer recipe."""
    numbered = ((path, re.fullmatch(r"step-([0-9]+)\.png", path.name)) for path in folder.iterdir())
    return [path for path, found in numbered if found and int(found[1]) > steps and is_own_file(path, has_settings)]


def has_settings(path: Path) -> bool:
    """Return whether `path` is a step picture that cooksight drew."""
    try:
        return settings_of(path) is not None
    except CooksightError:
        return False
