"""Download a recipe's page, within limits of size and time."""

import ipaddress
import socket
import time
from dataclasses import dataclass
from importlib.metadata import version

import httpx

from cooksight.documents import check_size
from cooksight.errors import CooksightError
from cooksight.recipes.readers.archives import gunzipped

MAX_MEGABYTES, MOST_REDIRECTS, SECONDS = 5, 5, 30
HEADERS = {"Accept-Encoding": "gzip", "User-Agent": f"Mozilla/5.0 (compatible; cooksight/{version('cooksight')})"}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


@dataclass(frozen=True)
class Page:
    data: bytes
    name: str
    charset: str | None
    is_html: bool


def fetch(address: str, public_only: bool = False) -> Page:
    """`public_only` is for an address that someone else has given: no hop of it may reach a private network."""
    url, deadline = url_of(address), time.monotonic() + SECONDS
    try:
        # A proxy would look the name up again for itself.
        with httpx.Client(headers=HEADERS, timeout=SECONDS / 2, trust_env=not public_only) as client:
            for _ in range(MOST_REDIRECTS + 1):
                request = _pinned(client, url) if public_only else client.build_request("GET", url)
                response = client.send(request, stream=True)
                if not response.has_redirect_location:
                    break
                response.close()
                url = url_of(str(url.join(response.headers["location"])))
            else:
                raise CooksightError(f"{name_of(url)} redirects more than {MOST_REDIRECTS} times")
            if not response.is_success:
                advice = "save the page from your browser, or paste its recipe"
                raise CooksightError(f"{name_of(url)} answered {response.status_code}: {advice}")
            is_html = "html" in response.headers.get("content-type", "")
            return Page(body(response, name_of(url), deadline), name_of(url), response.charset_encoding, is_html)
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError):
        raise CooksightError(f"cannot reach {name_of(url)}: check the address and the connection") from None


def url_of(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address.strip())
        if url.scheme in ("http", "https") and url.host and (url.port or 0) <= 65535:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise CooksightError("a recipe's address must be like https://example.com/recipe")


def name_of(url: httpx.URL) -> str:
    """Without the login and the query, which may be secret."""
    return url.netloc.decode() + url.path[:200].rstrip("/")


def body(response: httpx.Response, name: str, deadline: float) -> bytes:
    """It is unpacked here, since httpx puts no bound on that."""
    data = bytearray()
    for chunk in response.iter_raw():
        data += chunk
        check_size(len(data), name, MAX_MEGABYTES)
        if time.monotonic() > deadline:
            raise CooksightError(f"{name} took more than {SECONDS} seconds")
    packed = response.headers.get("content-encoding", "").lower() == "gzip"
    return gunzipped(bytes(data), name, MAX_MEGABYTES) if packed else bytes(data)


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):  # some carry an IPv4 address, and lead there
        ip = ip.ipv4_mapped or ip.sixtofour or (ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip)
    return ip.is_global and not (ip.is_multicast or ip.is_reserved or getattr(ip, "is_site_local", False))


def _pinned(client: httpx.Client, url: httpx.URL) -> httpx.Request:
    """A request to the very address that was checked, so that the name cannot be pointed elsewhere meanwhile."""
    host = url.raw_host.decode()
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    if not all(map(is_public, addresses)):
        raise CooksightError(f"{host} is on a private network, which this page does not fetch from: paste the recipe")
    headers, extensions = {"Host": url.netloc.decode()}, {"sni_hostname": host}
    client.cookies.clear()  # they would be kept by address, which sites share
    return client.build_request("GET", url.copy_with(host=addresses[0]), headers=headers, extensions=extensions)
