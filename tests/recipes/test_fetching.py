import gzip
import socket

import pytest

import cooksight
from cooksight import CooksightError
from cooksight.recipes import fetching

PAGE = "<h1>Œufs</h1><h2>Method</h2><ol><li>Sauté.</li><li>Serve.</li></ol>"


def test_a_page_is_followed_unpacked_and_read_in_its_stated_charset(serve):
    headers = {"Content-Type": "text/html; charset=windows-1252", "Content-Encoding": "gzip"}
    page = (200, gzip.compress(PAGE.encode("cp1252")), headers)
    server = serve(lambda request: page if request.path == "/eggs" else (302, b"", {"Location": "/eggs"}))
    recipe = cooksight.read_recipe(f"{server.url}/old")
    assert (recipe.title, recipe.steps[0].text) == ("Œufs", "Sauté.")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((403, b"", {}), "answered 403"),
        ((302, b"", {"Location": "/"}), "redirects"),
        ((302, b"", {"Location": "ftp://127.0.0.1/"}), "must be like"),
        ((200, iter(lambda: b"x" * 10**5, None), {}), "5 MB"),
        ((200, gzip.compress(bytes(10**7)), {"Content-Encoding": "gzip"}), "5 MB"),
    ],
)
def test_a_refusal_names_its_cause_and_no_secret(run, serve, answer, cause):
    result = run("plan", serve(lambda _: answer).url.replace("//", "//me:secret@") + "/a?key=secret")
    assert result.refused(cause)
    assert "secret" not in result.err


def test_which_addresses_are_private():
    private = "127.0.0.1 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fe80::1 fd00::1 fec0::1"
    wrapped = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not any(map(fetching.is_public, f"{private} {wrapped}".split()))
    assert all(map(fetching.is_public, ["93.184.216.34", "2606:2800:220:1::1"]))


def test_no_hop_reaches_a_private_address(serve, monkeypatch):
    """One loopback address plays a public one, and no other is ever connected to."""
    inside, real = serve(lambda _: (200, PAGE.encode(), {})), socket.getaddrinfo
    to_inside = (302, b"", {"Location": f"http://inside.test:{inside.server_port}/"})
    outside = serve(lambda request: to_inside if request.path == "/away" else (200, PAGE.encode(), {}))
    answers, asked = {"outside.test": ["127.0.0.1"], "inside.test": ["::1"], "both.test": ["127.0.0.1", "::1"]}, []

    def resolve(host, port, *rest, **more):
        asked.append(host)
        return [found for address in answers.get(host, [host]) for found in real(address, port, *rest, **more)]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(fetching, "is_public", "127.0.0.1".__eq__)
    site = f"outside.test:{outside.server_port}"
    assert fetching.fetch(f"http://{site}/", public_only=True).data == PAGE.encode()
    assert (outside.requests[0].headers["Host"], asked.count("outside.test")) == (site, 1)
    for address in (f"http://{site}/away", f"http://both.test:{inside.server_port}/"):
        with pytest.raises(CooksightError, match="private network"):
            fetching.fetch(address, public_only=True)
    assert not inside.requests
