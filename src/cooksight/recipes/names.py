"""File names for recipes and their pictures, which are safe in every shell and on every system."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count

_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt).")


def picture(step: int) -> str:
    """Steps count from 0 here, and from 1 in what users see."""
    return f"step-{step + 1:02}.png"


def slugify_title(title: str) -> str:
    """Return the lower-case words of `title` joined by hyphens, in at most 50 characters."""
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in _normalize_text(title)).split()
    return "-".join(words)[:50].strip("-") or "recipe"


def of_titles(titles: Iterable[str], reserved_names: Iterable[str] = ()) -> Iterator[str]:
    """Yield each title's slug, with a number appended where the slug is used or is in `reserved_names`."""
    taken, numbers = set(map(_normalize_text, reserved_names)), dict[str, Iterator[int]]()
    for title in titles:
        name = stem = slugify_title(title)
        while _normalize_text(name) in taken or _DEVICE.fullmatch(name):
            name = f"{stem}-{next(numbers.setdefault(stem, count(2)))}"
        taken.add(_normalize_text(name))
        yield name


def _normalize_text(text: str) -> str:
    """Some file systems ignore letter case and Unicode normalization in names."""
    return unicodedata.normalize("NFKC", text).casefold()
