"""The versioned JSON files that describe a recording, a model or a plan."""

from pathlib import Path
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from cooksight.errors import CooksightError, SizeLimitError, invalid_file
from cooksight.outputs import write_safely

MAX_MEGABYTES = 50


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Document(Part):
    """The one JSON file that describes a folder."""

    FILE: ClassVar[str]
    NEWEST: ClassVar[int] = 1

    version: int

    @field_validator("version")
    @classmethod
    def _known(cls, version: int) -> int:
        if not 1 <= version <= cls.NEWEST:
            raise ValueError(f"this cooksight reads up to version {cls.NEWEST}, not {version}: upgrade it")
        return version

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / cls.FILE
        return cls.parse(read_text(path, MAX_MEGABYTES), path)

    @classmethod
    def is_valid_file(cls, path: Path) -> bool:
        """Return whether `path` parses as this document type."""
        try:
            cls.parse(read_text(path, MAX_MEGABYTES), path)
        except CooksightError:
            return False
        return True

    @classmethod
    def parse(cls, text: str, name: object) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise invalid_file(name, error) from error

    def as_json(self) -> str:
        return self.model_dump_json(indent=1, exclude_none=True) + "\n"

    def write(self, folder: Path) -> None:
        write_safely(folder / self.FILE, self.as_json().encode())


def read_text(path: Path, megabytes: int) -> str:
    try:
        with path.open("rb") as file:
            return as_text(file.read(megabytes * 10**6 + 1), path, megabytes)
    except OSError as error:
        raise CooksightError(f"cannot read {path}: {error.strerror}") from error


def check_size(size: int, name: object, megabytes: int) -> None:
    if size > megabytes * 10**6:
        raise SizeLimitError(f"{name} is too large: the limit is {megabytes} MB")


def as_text(data: bytes, name: object, megabytes: int) -> str:
    check_size(len(data), name, megabytes)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise CooksightError(f"{name} is not UTF-8 text: save it as UTF-8") from error
