"""Read recipes and plans from a file, a folder, an export, an address or standard input."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from cooksight.errors import CooksightError
from cooksight.progress import Tell
from cooksight.recipes import names
from cooksight.recipes.plans import Plan
from cooksight.recipes.readers import archives, formats
from cooksight.recipes.readers.formats import Entry
from cooksight.recipes.recipe import Recipe

STANDARD_INPUT = "-"
MOST_RECIPES = 20_000
COLLECTION_MARK = ".illustrated"
"""An empty file in the folder that a collection was drawn into."""


def read_recipe(source: str | os.PathLike[str], pick: str | None = None) -> Recipe | Plan:
    """The one recipe of a source. `pick` is words from its title, where there are several."""
    return only(read_recipes(source, pick))


def as_recipe(source: str | os.PathLike[str] | Recipe | Plan) -> Recipe | Plan:
    return source if isinstance(source, Recipe | Plan) else read_recipe(source)


def read_recipes(source: str | os.PathLike[str], pick: str | None = None) -> list[Entry]:
    """Every recipe of a source, or those that `pick` names. One that cannot be read is there as its error."""
    return picked(gathered(_entries(os.fspath(source)), source), pick)


def picked(entries: Sequence[Entry], pick: str | None) -> list[Entry]:
    if pick is None:
        return list(entries)
    titled = [(entry.title.casefold(), entry) for entry in entries if not isinstance(entry, CooksightError)]
    wanted = " ".join(pick.casefold().split())
    if found := [e for title, e in titled if title == wanted] or [e for title, e in titled if wanted in title]:
        return list(found)
    raise CooksightError(f"no recipe there has {pick!r} in its title")


def gathered(entries: Iterator[Entry], name: object) -> list[Entry]:
    if not (found := list(islice(entries, MOST_RECIPES + 1))):
        raise CooksightError(f"{name} holds no recipe files")
    if len(found) > MOST_RECIPES:
        raise CooksightError(f"{name} holds too many recipes: the limit is {MOST_RECIPES}")
    if len(found) == 1 and isinstance(found[0], CooksightError):
        raise found[0]
    return found


def only(entries: list[Entry]) -> Recipe | Plan:
    if not (recipes := readable(entries, lambda _: None)):
        raise CooksightError(str(entries[0]))
    if len(entries) > 1:
        titles = ", ".join(repr(entry.title[:40]) for entry in recipes[:3])
        raise CooksightError(f"there are {len(entries)} recipes, such as {titles}: choose one with --pick TITLE")
    return recipes[0]


def readable(entries: list[Entry], tell: Tell) -> list[Recipe | Plan]:
    for entry in entries:
        if isinstance(entry, CooksightError):
            tell(f"Left out: {entry}")
    return [entry for entry in entries if not isinstance(entry, CooksightError)]


def refuse_unread(failed: int, total: int) -> None:
    """For the end of a collection's work, so that a script can tell."""
    if failed:
        raise CooksightError(f"{failed} of {total} recipes were left out, and the rest are done")


def albums_in(path: Path) -> list[Path]:
    """The folders of pictures that it is, or that a collection was drawn into."""
    if os.path.exists(path / COLLECTION_MARK):  # noqa: PTH110 - a long address would make a Path raise
        return [folder for folder in sorted(path.iterdir()) if _is_album(folder)]
    return [folder] if _is_album(folder := path.parent if path.name == Plan.FILE else path) else []


def is_address(source: object) -> bool:
    return isinstance(source, str) and bool(re.match(r"\s*https?://\S*\s*$", source, re.IGNORECASE))


def _entries(source: str) -> Iterator[Entry]:
    if source == STANDARD_INPUT:
        yield from formats.in_bytes(sys.stdin.buffer.read(archives.MAX_MEGABYTES * 10**6 + 1), "standard input")
    elif is_address(source):
        from cooksight.recipes import fetching, servers  # a file need not wait for an HTTP client

        if hosted := servers.find(source):
            yield formats.tried(lambda: hosted.read().recipe, hosted.name)
        else:
            page = fetching.fetch(source)
            yield from formats.in_bytes(page.data, page.name, page.charset, page.is_html)
    elif Path(source).is_dir():
        for path in _files(Path(source)):
            try:
                yield from gathered(_in_file(path), path)
            except CooksightError as error:
                yield error.bare()
    else:
        yield from _in_file(Path(source))


def _in_file(path: Path) -> Iterator[Entry]:
    try:
        with path.open("rb") as file:
            yield from formats.in_file(file, str(path))
    except OSError as error:
        raise CooksightError(f"cannot read {path}: {error.strerror}") from error


def _files(folder: Path) -> Iterator[Path]:
    """A folder of pictures stands for its plan. Those within a folder of recipes were made from them."""
    if albums := albums_in(folder):
        yield from (album / Plan.FILE for album in albums)
        return
    for place, folders, files in os.walk(folder):
        folders[:] = sorted(n for n in folders if n[0] != "." and n != "__MACOSX" and not _is_output(Path(place, n)))
        paths = (Path(place, name) for name in sorted(files) if archives.is_recipe_file(name))
        yield from (path for path in paths if path.is_file())


def _is_album(folder: Path) -> bool:
    return all(os.path.exists(folder / name) for name in (Plan.FILE, names.picture(0)))  # noqa: PTH110


def _is_output(folder: Path) -> bool:
    return _is_album(folder) or (folder / COLLECTION_MARK).exists()
