"""The recipe files in an export. They are unpacked into memory, so no name in one can reach the disk."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import BinaryIO

from cooksight.documents import check_size
from cooksight.errors import CooksightError, SizeLimitError
from cooksight.recipes.recipe import check_count

ZIP, GZIP = (b"PK\3\4", b"PK\5\6"), b"\x1f\x8b"
SUFFIXES = frozenset(".md .markdown .txt .cook .html .htm .json .zip .paprikarecipe .paprikarecipes".split())
MAX_MEGABYTES, UNPACKED_MEGABYTES, MOST_FILES, DEEPEST = 30, 1000, 50_000, 2
"""Of one file and of all that are read, unpacked; of files in an archive; of archives within archives."""


def is_recipe_file(name: str) -> bool:
    path = PurePosixPath(name)
    hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)
    return path.suffix.lower() in SUFFIXES and not hidden and path.stem.lower() not in ("readme", "license", "licence")


def gunzipped(data: bytes, name: object, megabytes: int = MAX_MEGABYTES) -> bytes:
    check_size(int.from_bytes(data[-4:], "little"), f"{name}, unpacked,", megabytes)  # as it states, which is quicker
    try:
        unpacked = zlib.decompressobj(wbits=31).decompress(data, megabytes * 10**6 + 1)
    except zlib.error:
        raise CooksightError(f"{name} is damaged") from None
    check_size(len(unpacked), f"{name}, unpacked,", megabytes)
    return unpacked


class Export:
    def __init__(self, name: object) -> None:
        self._name, self._bytes, self._files = name, 0, 0

    def files(self, file: BinaryIO, above: str = "", depth: int = 1) -> Iterator[tuple[str, bytes | CooksightError]]:
        """Each one's path and content, or why it cannot be had. Limits on the whole are raised."""
        if depth > DEEPEST:
            raise CooksightError(
                f"{self._name} is nested too deeply: the limit is {DEEPEST} archives, one in the other"
            )
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            yield above, CooksightError(f"{self._name}/{above}".rstrip("/") + " is a damaged archive: export it again")
            return
        members = [member for member in archive.infolist() if is_recipe_file(member.filename)]
        self._spend(sum(member.file_size for member in members), len(archive.infolist()))
        for member in members:
            path = above + member.filename
            packed = b""
            try:
                packed = self._read(archive, member, f"{self._name}/{path}")
                data = gunzipped(packed, f"{self._name}/{path}") if packed.startswith(GZIP) else packed
            except CooksightError as error:
                if packed and isinstance(error, SizeLimitError):  # gzip output is not part of member.file_size
                    self._spend(MAX_MEGABYTES * 10**6, 0)
                yield path, error.bare()
                continue
            self._spend(len(data) - len(packed), 0)
            yield from self.files(io.BytesIO(data), f"{path}/", depth + 1) if data.startswith(ZIP) else [(path, data)]

    def _spend(self, size: int, files: int) -> None:
        self._bytes, self._files = self._bytes + size, self._files + files
        check_size(self._bytes, f"{self._name}, unpacked,", UNPACKED_MEGABYTES)
        check_count(self._name, "files", self._files, MOST_FILES)

    def _read(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
        check_size(member.file_size, name, MAX_MEGABYTES)
        # Python puts no bound on what the other methods unpack at a time.
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise CooksightError(f"{name} has a password or an unusual compression: unpack it first")
        try:
            with archive.open(member) as file:
                return file.read(member.file_size + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
            raise CooksightError(f"{name} is damaged") from None
