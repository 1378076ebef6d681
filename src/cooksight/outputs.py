"""Writing results: whole or not at all, and never over an input or a file that cooksight did not write."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from cooksight.errors import CooksightError
from cooksight.markers import has_marker

OwnershipTest: TypeAlias = Callable[[Path], bool]
"""Returns whether cooksight wrote the regular file at a path."""


def is_own_file(path: Path, is_owned: OwnershipTest = has_marker) -> bool:
    """Return whether `path` is a file that cooksight wrote, and so may replace or delete. It writes no symlinks."""
    return not path.is_symlink() and path.is_file() and is_owned(path)


def is_replaceable(path: Path, is_owned: OwnershipTest = has_marker) -> bool:
    """Return whether `path` is unused or holds a file that cooksight wrote."""
    return not os.path.lexists(path) or is_own_file(path, is_owned)


def validate_output_paths(
    paths: Iterable[Path], inputs: Iterable[Path] = (), is_owned: OwnershipTest = has_marker
) -> None:
    """Check that writing to `paths` loses no file. Nothing on disk changes, so call it before any slow work.

    Raises:
        CooksightError: A path is a directory, one of `inputs`, a symlink, or a file for which `is_owned` is false.
    """
    used_paths = [path for path in paths if os.path.lexists(path)]
    for source in filter(os.path.isfile, inputs) if used_paths else ():
        for path in used_paths:
            if path.exists() and path.samefile(source):
                raise CooksightError(f"{path} is an input and would be overwritten: choose another place")
    for path in used_paths:
        if path.is_dir():
            raise CooksightError(f"cannot write {path}: it is a folder")
        if not is_own_file(path, is_owned):
            cause = "is a symbolic link" if path.is_symlink() else "was not written by cooksight, or has been edited"
            raise CooksightError(f"{path} {cause}: move or delete it, or choose another output path")


def validate_empty_directory(directory: Path) -> None:
    """Raise a CooksightError unless `directory` is absent or empty."""
    if directory.exists() and (directory.is_file() or any(directory.iterdir())):
        raise CooksightError(f"{directory} is there already: write into a new folder")


def prepare(outputs: Iterable[Path], inputs: Iterable[Path] = (), is_owned: OwnershipTest = has_marker) -> None:
    """Call `validate_output_paths`, then create the parent directories and check that they are writable."""
    outputs = list(outputs)
    validate_output_paths(outputs, inputs, is_owned)
    for folder in {output.parent for output in outputs}:
        prepare_folder(folder)


def prepare_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise CooksightError(f"cannot write to the folder {folder}: {cause}") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a draft to write. It takes the place of `path` only if the block ends well."""
    draft = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_safely(path: Path, data: bytes) -> None:
    """Whole or not at all, even through a power cut."""
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
