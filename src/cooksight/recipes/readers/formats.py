"""Tell what kind of file some bytes are, and read the recipes in them."""

import io
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePath
from typing import Any, BinaryIO, TypeAlias

from pydantic import ValidationError

from cooksight.documents import as_text, check_size
from cooksight.errors import CooksightError, invalid_file, needs_extra
from cooksight.recipes.plans import Plan
from cooksight.recipes.readers import archives, cooklang, managers, markdown, schema
from cooksight.recipes.recipe import MOST_LINES, Recipe, RecipeLimitError, check_count, check_lengths

Entry: TypeAlias = Recipe | Plan | CooksightError
"""One of a collection, or why it cannot be read."""
TEXT_MEGABYTES, JSON_MEGABYTES = 1, 5
_OTHER_FORMAT = re.compile(r"\s*(%pdf|\{\\rtf)|[^\0]*\0", re.IGNORECASE)
_PAGE = re.compile(rb"\s*(?:<!--.{0,2000}?-->\s*){0,9}<(?:!doctype|html|\?xml|head|meta|body|script)", re.I | re.S)
_JSON = re.compile(rb'\s*(?:\{(?![\\{%])|\[\s*[\[{"])')
_PHOTO = re.compile(rb'"[A-Za-z0-9+/=\\]{10000,}+"')


def in_file(file: BinaryIO, name: str) -> Iterator[Entry]:
    if not ((start := file.read(4)).startswith(archives.ZIP) and file.seekable()):
        yield from in_bytes(start + file.read(archives.MAX_MEGABYTES * 10**6), name)
        return
    for path, data in archives.Export(name).files(file):
        yield from [data] if isinstance(data, CooksightError) else in_bytes(data, f"{name}/{path}")


def in_bytes(data: bytes, name: str, charset: str | None = None, page: bool = False) -> Iterator[Entry]:
    """`name` is a path or an address, which may tell the format and stands in for a title."""
    if data.startswith(archives.ZIP):
        check_size(len(data), name, archives.MAX_MEGABYTES)
        yield from in_file(io.BytesIO(data), name)
        return
    try:
        readers = list(
            _readers(archives.gunzipped(data, name) if data.startswith(archives.GZIP) else data, name, charset, page)
        )
    except CooksightError as error:
        yield error.bare()
        return
    for reader in readers:
        yield tried(reader, name)


def tried(read: Callable[[], Recipe | Plan], name: object) -> Entry:
    try:
        found = read()
        return found.checked(name) if isinstance(found, Recipe) else found
    except RecursionError:
        return _too_deep(name)
    except ValidationError as error:
        return invalid_file(name, error)
    except RecipeLimitError as error:  # field parsers do not receive the source name
        return RecipeLimitError(name, error.detail)
    except CooksightError as error:
        return error.bare()


def parse(text: str, name: object = "the recipe", title: str = "Recipe", is_cooklang: bool = False) -> Recipe:
    """Markdown, plain text or Cooklang. `title` serves where the text has none."""
    if _OTHER_FORMAT.match(text):
        raise CooksightError(f"{name} is not a recipe file that cooksight reads: save the recipe's text as UTF-8")
    lines = re.sub(r"\x1b\[[0-9;]*m", "", text).splitlines()  # copied from a terminal, with its colours
    check_count(name, "lines", len(lines), MOST_LINES)
    check_lengths(name, lines)
    marked = sum(mark.startswith("@") for mark in cooklang.MARK.findall(text)) > 1
    recipe = (cooklang.read if is_cooklang or marked else markdown.read)(lines, title)
    if not recipe.steps:
        advice = "" if is_cooklang else ": number them, or put them under a heading such as Method"
        raise CooksightError(f"{name} has no steps{advice}" if text.strip() else f"{name} is empty")
    return recipe.checked(name)


def _readers(data: bytes, name: str, charset: str | None, page: bool) -> Iterator[Callable[[], Recipe | Plan]]:
    path, start = PurePath(name.encode(errors="replace").decode()), data[:30_000].removeprefix(b"\xef\xbb\xbf")
    suffix, title = path.suffix.lower(), re.sub(r"[-_\s]+", " ", path.stem).strip()
    title = title[:1].upper() + title[1:] if suffix else "Recipe"
    if suffix == ".json" or _JSON.match(start):
        yield from _json_readers(data, name, title)
    elif page or suffix in (".html", ".htm") or _PAGE.match(start):
        with needs_extra("recipes"):
            from cooksight.recipes.readers import web_page
        yield partial(web_page.read, data, name, title, charset)
    else:
        yield partial(parse, as_text(data, name, TEXT_MEGABYTES), name, title, suffix == ".cook")


def _json_readers(data: bytes, name: str, title: str) -> Iterator[Callable[[], Recipe | Plan]]:
    text = as_text(_PHOTO.sub(b'""', data), name, JSON_MEGABYTES)  # Paprika keeps its photos in the recipe
    try:
        found = json.loads(text, strict=False)
        for each in found if isinstance(found, list) and not any(schema.recipes_in(found)) else [found]:
            yield from _in_json(each, name, title)
    except RecursionError:
        raise _too_deep(name) from None
    except ValueError as error:
        raise CooksightError(f"{name} is not JSON: {error}") from None


def _in_json(data: Any, name: str, title: str) -> Iterator[Callable[[], Recipe | Plan]]:
    def read(one: dict[str, Any]) -> Recipe:
        return managers.read(one, title).recipe if managers.holds_one(one) else schema.read(one, title).recipe

    if isinstance(data, dict) and managers.holds_one(data):
        yield partial(read, data)
    elif recipes := list(schema.recipes_in(data)):
        yield from (partial(read, one) for one in recipes)
    elif isinstance(data, dict) and data.keys() & {"title", "steps"}:
        yield partial(Plan.parse, json.dumps(data), name)
    else:
        raise CooksightError(f"{name} holds no recipe: JSON must be a plan, schema.org, Mealie, Tandoor or Paprika")


def _too_deep(name: object) -> CooksightError:
    return CooksightError(f"{name} is nested too deeply: JSON may have a few hundred levels")
