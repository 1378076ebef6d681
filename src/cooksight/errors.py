"""The errors that cooksight reports to a user as one line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class CooksightError(Exception):
    """Something the user can put right. The message names the cause."""

    def bare(self) -> "CooksightError":
        """To keep for later, without the traceback and all that its frames hold."""
        return CooksightError(str(self))


class NoFoodError(CooksightError):
    """A picture that is whole, and shows nothing to cook."""


class SizeLimitError(CooksightError):
    """An input exceeds a limit on its bytes, pixels, length or item count."""


def invalid_file(path: object, error: "ValidationError") -> CooksightError:
    """The first fault that pydantic found in a file, as one line."""
    fault = error.errors()[0]
    place = ": ".join(f"item {part + 1}" if isinstance(part, int) else part for part in fault["loc"])
    message = fault["msg"].removeprefix("Value error, ")
    return CooksightError(f"{path}: {place}: {message}" if place else f"{path}: {message}")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that installs what is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise CooksightError(
            f"this needs {error.name}: run pip install '.[{extra}]' in the cooksight folder"
        ) from error
