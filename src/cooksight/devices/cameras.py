"""Live cameras. Each is read by a thread of its own that reconnects, so that no read can hold up a cook."""

import re
import select
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeAlias

import av
import cv2
import httpx

from cooksight import images
from cooksight.devices import http
from cooksight.devices.address import Address
from cooksight.errors import CooksightError
from cooksight.images import Array

LONGEST = 1280
"""Pixels a side that are kept, so that a crop stays sharp."""
TIMEOUT, PAUSE = 5.0, 0.5
ESP32_BUFFERED = 4

Shot: TypeAlias = Callable[[], Array]
"""Decodes a picture. Most are never looked at."""
Reader: TypeAlias = Callable[[Callable[[], bool]], Iterator[Shot]]
"""One connection's shots. It takes a function that waits until a picture is wanted, and is false at the close."""


class LiveCamera:
    def __init__(self, name: str, reader: Reader) -> None:
        self.name, self.trouble = name, ""
        self._reader = reader
        self._shot: Shot | None = None
        self._wanted, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._read, name="camera", daemon=True)

    def ask(self) -> None:
        self._shot = None
        self._wanted.set()
        if not self._thread.ident:
            self._thread.start()

    def take(self) -> Array | None:
        shot, self._shot = self._shot, None
        if shot is None:
            return None
        try:
            picture = shot()
        except (CooksightError, av.FFmpegError):
            self.trouble = f"{self.name} sends something that is not a picture"
            threading.Timer(PAUSE, self._wanted.set).start()
            return None
        self.trouble = ""
        return picture

    def picture(self, seconds: float) -> Array:
        """Wait for a new one."""
        self.ask()
        deadline = time.monotonic() + seconds
        while (picture := self.take()) is None:
            if time.monotonic() > deadline:
                raise CooksightError(self.trouble or f"{self.name} gave no picture")
            time.sleep(0.02)
        return picture

    def close(self) -> None:
        self._closed.set()
        self._wanted.set()
        if self._thread.ident:
            self._thread.join(1.5)

    def _turn(self) -> bool:
        self._wanted.wait()
        return not self._closed.is_set()

    def _read(self) -> None:
        while not self._closed.is_set():
            try:
                for shot in self._reader(self._turn):
                    if self._closed.is_set():
                        return
                    self._wanted.clear()
                    self._shot = shot
                self.trouble = f"{self.name} ended its stream"
            except CooksightError as error:
                self.trouble = str(error)
            except Exception as error:  # FFmpeg's own words would repeat the password
                self.trouble = f"cannot read {self.name}: {getattr(error, 'strerror', None) or type(error).__name__}"
            self._closed.wait(PAUSE)


def open_camera(source: str, token: str | None = None) -> LiveCamera:
    """It connects when it is first asked for a picture."""
    if local := re.fullmatch(r"(usb|pi):(?://)?([0-9]{0,2})", source):
        number = int(local[2] or 0)
        if local[1] == "pi" and not shutil.which("rpicam-vid"):
            raise CooksightError("a Raspberry Pi camera needs rpicam-vid: run sudo apt install rpicam-apps")
        return LiveCamera(source, partial(_pi if local[1] == "pi" else _usb, number))
    if source.startswith("/dev/"):
        return LiveCamera(source, partial(_usb, source))
    address = Address.parse(source, token)
    if address.scheme in ("rtsp", "rtsps"):
        return LiveCamera(address.name, partial(_rtsp, address.parts.geturl()))
    if address.scheme in ("http", "https"):
        return LiveCamera(address.name, _Web(address.name, address.url, {}, address.login))
    if address.scheme in ("homeassistant", "homeassistants"):
        api, entity, headers = address.home_assistant()
        return LiveCamera(address.name, _Web(address.name, f"{api}/camera_proxy/{entity}", headers, None))
    raise CooksightError(f"{address.name} is no camera: use usb:0, pi:0, rtsp://, http:// or homeassistant://")


class _Web:
    """A snapshot URL or an MJPEG stream: its answer says which."""

    def __init__(self, name: str, url: str, headers: dict[str, str], login: tuple[str, str] | None) -> None:
        self._name, self._url, self._headers = name, url, headers
        self._logins = [httpx.BasicAuth(*login), httpx.DigestAuth(*login)] if login else [None]

    def __call__(self, turn: Callable[[], bool]) -> Iterator[Shot]:
        name, stale = self._name, ESP32_BUFFERED * self._url.partition("?")[0].endswith("/capture")
        while turn():
            for _ in range(1 + stale):
                try:
                    with http.request(
                        name, "GET", self._url, TIMEOUT, headers=self._headers, auth=self._logins[0]
                    ) as response:
                        if response.headers.get("content-type", "").lower().startswith("multipart/"):
                            yield from _jpegs(response.iter_bytes(), name)
                            return
                        data = http.body(name, response, TIMEOUT)
                except http.LoginRefusedError:
                    self._logins.reverse()
                    raise
            yield partial(images.decode, data, name, LONGEST)


def _jpegs(chunks: Iterable[bytes], name: str) -> Iterator[Shot]:
    parser, pending = av.CodecContext.create("mjpeg", "r"), 0
    for chunk in chunks:
        pending += len(chunk)
        for packet in parser.parse(chunk):
            data, pending = bytes(packet), 0
            yield partial(images.decode, data[max(data.find(b"\xff\xd8"), 0) :], name, LONGEST)
        if pending > http.MAX_MEGABYTES * 10**6:
            raise CooksightError(f"{name} sends something that is not a picture")


def _rtsp(url: str, _: object) -> Iterator[Shot]:
    """Every frame is decoded: a stream that is not drained falls behind."""
    with av.open(url, options={"rtsp_transport": "tcp", "analyzeduration": "500000"}, timeout=TIMEOUT) as stream:
        for packet in stream.demux(video=0):
            with suppress(av.InvalidDataError):  # until the first key frame
                for frame in packet.decode():
                    if isinstance(frame, av.VideoFrame) and not frame.is_corrupt:
                        yield partial(_pixels, frame)


def _pixels(frame: av.VideoFrame) -> Array:
    return images.shrink(frame.to_ndarray(format="rgb24"), LONGEST)


def _usb(device: int | str, _: object) -> Iterator[Shot]:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture = cv2.VideoCapture(device)
    try:
        while (read := capture.read())[0]:
            yield partial(cv2.cvtColor, read[1], cv2.COLOR_BGR2RGB)
    finally:
        capture.release()
    raise CooksightError(f"cannot read the USB camera {device}: is it plugged in, and not in use?")


def _pi(number: int, _: object) -> Iterator[Shot]:
    options = f"--camera {number} --timeout 0 --nopreview --codec mjpeg --quality 90 --width 1280 --height 960"
    command = ["rpicam-vid", *options.split(), "--framerate", "5", "--flush", "--output", "-"]
    with subprocess.Popen(command, bufsize=0, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:

        def chunk() -> bytes:
            assert process.stdout
            return process.stdout.read(1 << 16) if select.select([process.stdout], [], [], TIMEOUT)[0] else b""

        try:
            yield from _jpegs(iter(chunk, b""), "rpicam-vid")
        finally:
            process.kill()
    raise CooksightError("rpicam-vid gives no picture: try rpicam-hello --list-cameras")
