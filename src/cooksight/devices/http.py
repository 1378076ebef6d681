"""Requests that end in time, stay small, and fail in words that hold no secret."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import httpx

from cooksight.errors import CooksightError

TIMEOUT = 3.0
MAX_MEGABYTES = 20

_trust = cache(httpx.create_ssl_context)


@contextmanager
def request(name: str, method: str, url: str, timeout: float = TIMEOUT, **options: Any) -> Iterator[httpx.Response]:
    """A successful response, unread. Devices are on the local network, so no proxy is asked."""
    try:
        with httpx.stream(method, url, timeout=timeout, trust_env=False, verify=_trust(), **options) as response:
            if response.status_code in (401, 403):
                raise LoginRefusedError(f"{name} refused the password or token")
            if not response.is_success:
                error_class = ThrottledError if response.status_code == 429 else CooksightError
                raise error_class(
                    f"{name} answered {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
                )
            yield response
    except httpx.TimeoutException as error:
        error_class = NoResponseError if isinstance(error, httpx.ReadTimeout) else CooksightError
        raise error_class(f"{name} did not answer in time") from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        cause = error if isinstance(error, httpx.NetworkError) else "it does not speak HTTP"
        is_dropped = isinstance(error, httpx.ReadError | httpx.RemoteProtocolError)
        error_class = NoResponseError if is_dropped else CooksightError
        raise error_class(f"cannot reach {name}: {cause}") from None


def body(name: str, response: httpx.Response, seconds: float = TIMEOUT) -> bytes:
    data, deadline = bytearray(), time.monotonic() + seconds
    for chunk in response.iter_bytes():
        data += chunk
        if len(data) > MAX_MEGABYTES * 10**6 or time.monotonic() > deadline:
            raise CooksightError(f"the answer of {name} has no end")
    return bytes(data)


def ask(name: str, method: str, url: str, **options: Any) -> Any:
    with request(name, method, url, **options) as response:
        data = body(name, response)
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        error_class = CooksightError if data else NoResponseError
        raise error_class(f"{name} did not answer in JSON: is it the right device?") from None


class LoginRefusedError(CooksightError):
    pass


class NoResponseError(CooksightError):
    """The device accepted the connection, but sent no response or an empty one."""


class ThrottledError(CooksightError):
    """The device answered 429."""
