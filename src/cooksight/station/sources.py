"""Tell cameras from footage, and recognize one camera under its different names."""

import hashlib
import os
import re
import socket
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, unquote, urlsplit

from cooksight.errors import CooksightError

DEFAULT_PORTS = {"http": 80, "https": 443, "rtsp": 554, "rtsps": 322, "homeassistant": 8123, "homeassistants": 443}
ESP32_STREAM = (81, "stream")  # the port and path on which an ESP32-CAM streams what /capture shows

_CAMERA = re.compile(r"[a-zA-Z]{2,}://|(usb|pi):[0-9]*$|/dev/(video|v4l)")
_LOCAL_CAMERA = re.compile(r"(usb:|pi:|/dev/video)(?://)?([0-9]{0,2})")
_MISTYPED_URL = re.compile(r"\W*(?:rtsps?|https?|homeassistants?)\W|[^:]*:.*@|[^?]*\?.*=", re.IGNORECASE | re.DOTALL)
_PRESENTATION_PARAMETER = re.compile(
    r"(login)?(user\w*|usr|use|pass\w*|pas|pwd)|token|key|auth|action|[wh]|width|height|resolution|quality|fps"
)
"""Query parameters that do not select a camera."""


@dataclass(frozen=True)
class _Endpoint:
    host: str
    port: int | None = None
    path: str = ""
    parameters: tuple[tuple[str, str], ...] = ()


def is_camera(source: object) -> bool:
    return isinstance(source, str) and bool(_CAMERA.match(source))


def reject_mistyped_url(source: object) -> None:
    """Raise CooksightError if `source` is neither a camera nor a file, but resembles a URL.

    The message does not quote `source`, because it may hold a password.
    """
    text = str(source)
    if not is_camera(source) and _MISTYPED_URL.match(text) and not os.path.lexists(text):
        raise CooksightError("the source is neither a file nor a camera: a camera's URL starts with rtsp:// or http://")


def get_url_digest(url: str) -> str:
    """Return a digest of `url` without its credentials, for files that must not reveal a password."""
    return _get_digest(re.sub(r"//.*@|(pass\w*|pwd|token|key)=[^&]*", "", url))


def get_camera_digest(source: str) -> str:
    """Return a digest that is equal for every spelling of one camera's address. Host names are not resolved."""
    endpoint = _parse_endpoint(source)
    return _get_digest(f"{endpoint.host} {endpoint.port} {endpoint.path} {endpoint.parameters}")


def is_same_camera(first: str, second: str) -> bool:
    """Return whether two sources name one camera. Hosts are resolved only if all else is equal."""
    first_endpoint = _parse_endpoint(first)
    second_endpoint = _parse_endpoint(second)
    if first_endpoint == second_endpoint:
        return True
    if first_endpoint.port is None or replace(first_endpoint, host=second_endpoint.host) != second_endpoint:
        return False
    return bool(_resolve_host(first_endpoint.host) & _resolve_host(second_endpoint.host))


def _parse_endpoint(source: str) -> _Endpoint:
    source = os.path.realpath(source) if source.startswith("/dev/") else source.strip()
    if match := _LOCAL_CAMERA.fullmatch(source):
        return _Endpoint(f"{'pi' if match[1] == 'pi:' else 'usb'}:{int(match[2] or 0)}")
    try:
        parts = urlsplit(source)
        port = parts.port or DEFAULT_PORTS.get(parts.scheme)
    except ValueError:
        return _Endpoint(get_url_digest(source))
    path = unquote(parts.path).strip("/")
    if (port, path) == ESP32_STREAM:
        port = DEFAULT_PORTS["http"]
        path = "capture"
    parameters = [pair for pair in parse_qsl(parts.query) if not _PRESENTATION_PARAMETER.fullmatch(pair[0].lower())]
    return _Endpoint(parts.hostname or "", port, get_url_digest(path), tuple(sorted(parameters)))


def _resolve_host(host: str) -> set[object]:
    try:
        return {address[0] for *_, address in socket.getaddrinfo(host, None)}
    except (OSError, UnicodeError):
        return set()


def _get_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
