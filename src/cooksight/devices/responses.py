"""Report a device response of an unexpected shape as one line."""

from collections.abc import Iterator
from contextlib import contextmanager

from cooksight.errors import CooksightError


@contextmanager
def translate_parse_errors(device_name: str) -> Iterator[None]:
    """Turn a failed lookup or conversion inside the block into a CooksightError."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise CooksightError(
            f"the answer of {device_name} is not what its maker documents: is it the right device?"
        ) from None
