"""The openly licensed photos that the bundled model learns from. Their states and kinds are model-labelled."""

import csv
import io
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import httpx
from pydantic import TypeAdapter

from cooksight import images, outputs
from cooksight.errors import CooksightError
from cooksight.progress import Report
from cooksight.simulate.library import INDEX

HOST = "https://raw.githubusercontent.com"
LONGEST = 384


class Listed(NamedTuple):
    file: str
    state: str
    kind: str
    path: str
    """In the source's repository."""


@dataclass(frozen=True)
class Source:
    name: str
    repository: str
    commit: str
    licence: str
    credit: str
    photos: list[Listed]


def sources() -> list[Source]:
    return TypeAdapter(list[Source]).validate_json(Path(__file__).with_suffix(".json").read_bytes())


def gather(wanted: Sequence[Source], folder: Path, copies: Path | None, report: Report, host: str = HOST) -> None:
    """Fill a photo library with SOURCE/FILE for each listed photo: from `copies` if given, or else downloaded."""
    listed = [(source, photo, f"{source.name}/{photo.file}") for source in wanted for photo in source.photos]
    rows = [("path", "state", "kind"), *((name, photo.state, photo.kind) for _, photo, name in listed)]
    csv.writer(index_text := io.StringIO()).writerows(rows)
    index_bytes = index_text.getvalue().encode()

    def has_only_listed_rows(path: Path) -> bool:
        return set(path.read_bytes().splitlines()) <= set(index_bytes.splitlines())

    outputs.validate_output_paths([folder / INDEX], is_owned=has_only_listed_rows)
    outputs.prepare(folder / name for *_, name in listed if not (folder / name).exists())
    with httpx.Client(base_url=host, timeout=60, follow_redirects=True) as client:
        for count, (source, photo, name) in enumerate(listed, 1):
            if not (folder / name).exists():
                with outputs.replacing(folder / name) as draft:
                    if copies:
                        shutil.copyfile(copies / name, draft)
                    else:
                        _download(client, f"{source.repository}/{source.commit}/{quote(photo.path)}", draft)
            report("photos", count, len(listed))
    outputs.write_safely(folder / INDEX, index_bytes)


def _download(client: httpx.Client, address: str, path: Path) -> None:
    try:
        path.write_bytes(client.get(address).raise_for_status().content)
    except httpx.HTTPError as error:
        raise CooksightError(
            f"cannot download {client.base_url.join(address)}: run again to go on from here"
        ) from error
    images.write(images.read(path, LONGEST), path)
