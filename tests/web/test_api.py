import socket
import threading

import httpx
import pytest
from peers import until

from cooksight import images
from cooksight.station.config import Web
from cooksight.web.server import token_for

TOKEN = "a-token-of-some-length"


def test_previews(station, frames):
    server = station()
    preview = server.post("api/previews?dish=salmon-steak", content=images.jpeg(frames[0])).json()
    assert [look["state"] for look in preview["looks"]] == ["basic", "standard", "extended"]
    assert "core temperature" in preview["warning"]
    pale, dark = (server.get(f"api/previews/{preview['id']}?doneness={level}").content for level in (0.1, 0.9))
    assert images.decode(pale, "", 99).mean() > images.decode(dark, "", 99).mean()
    assert len(server.post("api/previews/camera").json()["looks"]) == 3
    assert "not a picture" in server.post("api/previews", content=b"hello").json()["detail"]
    assert {"/api/previews", "/api/cook", "/api/cooks"} <= set(server.get("openapi.json").json()["paths"])


def test_a_cook_is_kept_marked_and_repeated_while_twenty_pages_watch(station, camera, tasmota, truth):
    server, over = station(), threading.Event()

    def page():
        while not over.wait(0.2):
            server.get("api/cook"), server.get("api/cook/live.jpg")

    pages = [threading.Thread(target=page, daemon=True) for _ in range(20)]
    [each.start() for each in pages]
    server.post("api/cook", json={"dish": "croissants", "until": 0.55})
    assert server.post("api/cook", json={"dish": "croissants"}).status_code == 409
    until(lambda: server.status()["phase"] == "calling")
    over.set()
    [each.join() for each in pages]
    assert (server.status()["alarm"], tasmota.on) == ("Take it out. The heat is off.", False)
    (past,) = server.get("api/cooks").json()
    assert truth[past["frames"] - 1] == pytest.approx(0.55, abs=0.08)
    server.post("api/cook/acknowledge")
    until(lambda: server.status()["phase"] == "ended")

    path, camera.place, camera.limit = f"api/cooks/{past['name']}", -1, 3
    assert server.patch(f"{path}/states", json={"basic": 9}).json() == {"basic": 9}
    assert server.patch(f"{path}/states", json={"standard": 5}).status_code == 400
    assert server.get(f"{path}/frames/9").headers["content-type"] == "image/jpeg"
    assert server.get("api/cooks/%2e%2e/frames/0").status_code == 400
    again = server.post(f"{path}/again").json()
    assert (again["dish"], again["target"], again["phase"]) == ("croissants", 0.55, "cooking")
    server.delete("api/cook")
    until(lambda: server.status()["reason"] == "cancelled")


def test_what_the_gate_refuses(station, camera):
    server, wish = station(), {"dish": "croissants"}
    for headers in (
        {"Origin": "https://example.org"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "example.org"},
    ):
        assert server.post("api/cook", json=wish, headers=headers).status_code == 403
    for device in ("camera", "switch"):
        assert server.post("api/cook", json=wish | {device: camera.url}).status_code == 422
    assert server.post("api/cook", content=iter([b"{}"])).status_code == 411
    assert server.post("api/cook", json={"dish": "x" * 40_000}).status_code == 413
    assert server.post("api/cook", json={}).status_code == 400
    with socket.create_connection(("127.0.0.1", server.base_url.port), 10) as upload:  # before any of its body
        upload.sendall(b"POST /api/previews HTTP/1.1\r\nHost: localhost\r\nContent-Length: 30000001\r\n\r\n")
        assert upload.recv(12) == b"HTTP/1.1 413"
    assert (server.status()["phase"], camera.requests) == ("idle", [])


def test_a_token_guards_the_api_and_stays_out_of_the_log(station, monkeypatch):
    monkeypatch.setenv("TOKEN", TOKEN)
    server = station('[web]\ntoken = "${TOKEN}"')
    assert server.get("api/cook").status_code == 401
    assert server.get("api/cook", headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert httpx.get(server.base_url, trust_env=False).status_code == 200
    assert "HttpOnly" in server.post("api/session", headers={"Authorization": f"Bearer {TOKEN}"}).headers["set-cookie"]
    assert server.get("api/cook").status_code == 200
    server.process.terminate()
    assert TOKEN not in "".join(server.process.communicate())


def test_any_other_address_gets_a_lasting_token_and_a_code(run, own_folders):
    assert token_for(Web()) is None
    token = token_for(Web(host="0.0.0.0"))
    assert (own_folders / "data/cooksight/token").stat().st_mode & 0o077 == 0
    shown = run("serve", "--host", "0.0.0.0", "--qr").out
    assert f"/#{token}" in shown
    assert "▀" in shown
