"""Run the oven, the page and the Home Assistant bridge until a signal comes."""

import os
import secrets
import socket
from collections.abc import Callable
from contextlib import ExitStack

import psutil
import uvicorn

from cooksight import outputs
from cooksight.errors import CooksightError
from cooksight.signals import on_ending
from cooksight.station.config import Config, Web, data_folder
from cooksight.station.home_assistant import Bridge
from cooksight.station.oven import Oven
from cooksight.web.app import make_app
from cooksight.web.drawings import Drawings
from cooksight.web.gate import LOOPBACK


def token_for(web: Web) -> str | None:
    """Beyond loopback there is always one. It is made once and kept, so that a phone stays paired."""
    if web.token or web.host in LOOPBACK:
        return web.token
    file = data_folder() / "token"
    token = file.read_text(errors="replace").strip() if file.exists() else ""
    if not (token and token.isascii() and token.isprintable()):  # missing, or damaged by a power cut
        token = secrets.token_urlsafe(24)
        outputs.prepare_folder(file.parent)
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as new:
            new.write(token)
    return token


def page_url(host: str, port: int) -> str:
    if host in ("0.0.0.0", "::"):
        cards = (each for card in psutil.net_if_addrs().values() for each in card if each.family == socket.AF_INET)
        host = next((each.address for each in cards if not each.address.startswith("127.")), socket.gethostname())
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(config: Config, ready: Callable[[str], None]) -> None:
    web = config.web
    try:
        listener = socket.create_server(
            (web.host, web.port), family=socket.AF_INET6 if ":" in web.host else socket.AF_INET
        )
    except OSError as error:
        raise CooksightError(f"cannot listen on {web.host}, port {web.port}: {error.strerror}") from None
    oven, drawings = Oven(config), Drawings(config.illustrate)
    options = uvicorn.Config(
        lambda: make_app(oven, drawings, token_for(web)),
        factory=True,
        log_level="error",
        lifespan="off",
        ws="none",
        limit_concurrency=200,
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(options)

    def leave(_: int) -> None:
        server.should_exit = True

    with on_ending(leave), ExitStack() as stack:
        stack.callback(drawings.close)
        if config.home_assistant:
            bridge = Bridge(oven, config.home_assistant)
            bridge.open()
            stack.callback(bridge.close)
        stack.callback(oven.close)
        oven.resume()
        options.load()  # after the resume, so that a failure here ends the heat too
        ready(page_url(web.host, listener.getsockname()[1]))
        server.run([listener])
