"""Peers on loopback: real programs, and stand-ins for plugs and cameras that follow their makers' documents."""

import hashlib
import json
import os
import re
import shutil
import socket
import string
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit
from urllib.request import parse_http_list, parse_keqv_list

import httpx
import numpy as np
import pytest
from paho.mqtt.client import CallbackAPIVersion, Client

from cooksight import images

COOKSIGHT = str(Path(sys.executable).with_name("cooksight"))


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def needed(found, name):
    if not found:
        (pytest.fail if os.environ.get("REQUIRE_PEERS") else pytest.skip)(f"{name} is not installed: see `make peers`")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Program:
    def __init__(self, command, port):
        self.command, self.port = command, port
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, stderr=subprocess.DEVNULL)
        until(self._listens)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _listens(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


@pytest.fixture
def broker(tmp_path):
    """Mosquitto. `listen(topic, react)` gives a client whose `heard` holds what came."""
    mosquitto = needed(shutil.which("mosquitto", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin"), "mosquitto")
    port, clients = free_port(), []
    (tmp_path / "mosquitto.conf").write_text(f"listener {port} 127.0.0.1\nallow_anonymous true\n")
    program = Program([mosquitto, "-c", tmp_path / "mosquitto.conf"], port)

    def listen(topic, react=lambda *_: None):
        clients.append(client := Client(CallbackAPIVersion.VERSION2))
        client.heard, subscribed = [], []
        client.on_connect = lambda *_: client.subscribe(topic, 1)
        client.on_subscribe = lambda *_: subscribed.append(True)
        client.on_message = lambda _, __, m: (client.heard.append((m.topic, m.payload)), react(client, m))
        client.reconnect_delay_set(0.1, 0.2)
        client.connect("127.0.0.1", port)
        client.loop_start()
        until(lambda: subscribed)
        return client

    program.url, program.listen = f"mqtt://127.0.0.1:{port}", listen
    yield program
    for client in clients:
        client.disconnect()
        client.loop_stop()
    program.stop()


@pytest.fixture
def rtsp(tmp_path, frames):
    """GStreamer's RTSP server. `show(pixels)` changes its picture."""
    probe = "import gi; gi.require_version('GstRtspServer', '1.0')"
    needed(not subprocess.run(f'/usr/bin/python3 -c "{probe}"', shell=True).returncode, "GStreamer's RTSP server")
    picture, port = tmp_path / "view.jpg", free_port()
    images.write(frames[0], picture)
    program = Program(["/usr/bin/python3", Path(__file__).with_name("rtsp_server.py"), picture, str(port)], port)
    program.url, program.show = f"rtsp://127.0.0.1:{port}/oven", lambda pixels: images.write(pixels, picture)
    yield program
    program.stop()


@pytest.fixture
def camera(serve, frames):
    """A snapshot server on a bake that goes a frame further with each request, up to `limit`. `fault` replaces it."""
    rng = np.random.default_rng(0)

    def answer(_):
        if server.fault:
            return server.fault()
        server.place = min(server.place + 1, server.limit)
        noisy = frames[server.place] + rng.integers(-2, 3, frames[0].shape)
        return 200, images.jpeg(noisy.clip(0, 255).astype(np.uint8)), {"Content-Type": "image/jpeg"}

    server = serve(answer)
    server.place, server.limit, server.fault = -1, len(frames) - 1, None
    return server


class Plug:
    """A relay with a timer. `skip` moves its clock on."""

    def __init__(self):
        self._on, self._due, self._skipped = True, None, 0
        self.stuck = self.down = self.turned_on = False

    @property
    def on(self):
        return self._on and not (self._due and self._now >= self._due)

    @property
    def _now(self):
        return time.monotonic() + self._skipped

    def skip(self, seconds):
        self._skipped += seconds

    def switch(self, on):
        self.turned_on |= on
        self._on = on or self.stuck

    def answer(self, request):
        url = urlsplit(request.path)
        reply = None if self.down else self.reply(url.path, dict(parse_qsl(url.query)))
        return (503, b"", {}) if reply is None else (200, json.dumps(reply).encode(), {})


class TasmotaPlug(Plug):
    """Follows `support_command.ino` and `xdrv_02_9_mqtt.ino`. The oven is on `relay`; any other relay stays on."""

    pulse = 0
    mode = 3  # PowerOnState
    relay = 1
    relay_count = 1
    lock_mask = 0  # PowerLock
    state_texts = ("OFF", "ON", "TOGGLE", "HOLD")
    unknown_commands = ()
    always_indexes_power = False  # SetOption26 1
    replies_on_command_topic = False  # SetOption4 1
    requires_referer = False  # SetOption128 0
    password = None
    login_failure_status = 401  # 200 in older firmware

    def __init__(self):
        super().__init__()
        self.commands = []

    def answer(self, request):
        if self.requires_referer and "Referer" not in request.headers:
            request.connection.shutdown(socket.SHUT_RDWR)
            return 200, b"", {}
        if self.password and dict(parse_qsl(urlsplit(request.path).query)).get("password") != self.password:
            return self.login_failure_status, b'{"WARNING":"Need user=<username>&password=<password>"}', {}
        return super().answer(request)

    def reply(self, path, query):
        return self.command(*query["cmnd"].split()) if path == "/cm" else None

    def command(self, name, value=""):
        self.commands.append((name, value))
        name, digits = re.fullmatch(r"(\D+)(\d*)", name.upper()).groups()
        index = int(digits or 1)
        if name in self.unknown_commands:
            return {"Command": "Unknown"}
        if name in ("POWER", "POWERLOCK") and index > self.relay_count:
            return {"Command": "Error"}
        match name:
            case "POWERONSTATE":
                return {"PowerOnState": self.mode}
            case "POWERLOCK":
                return {"PowerLock": f"{self.lock_mask:0{self.relay_count}b}"}
            case "STATETEXT":
                return {f"StateText{index}": self.state_texts[index - 1]}
            case "PULSETIME":
                return {f"PulseTime{index}": self._set_pulse_time(index, value)}
            case "POWER":
                return self._set_power(index, value)
        return {"Command": "Unknown"}

    def connect(self, broker, full_topic):
        """Serve commands under `full_topic`, a FullTopic with %topic% filled in. Return the switch's URL."""
        reply_prefix = full_topic.replace("%prefix%", "stat")
        command_prefix = full_topic.replace("%prefix%", "cmnd") if "%prefix%" in full_topic else f"{full_topic}/cmnd"

        def handle_message(client, message):
            if self.down:
                return
            reply = self.command(message.topic.rpartition("/")[2], message.payload.decode())
            ((key, value),) = reply.items()
            is_power = re.fullmatch(r"POWER\d?", key)
            command_level = key if is_power else key.upper().rstrip(string.digits)
            level = command_level if self.replies_on_command_topic else "RESULT"
            client.publish(f"{reply_prefix}/{level}", json.dumps(reply))
            if is_power:
                client.publish(f"{reply_prefix}/{key}", value)

        broker.listen(f"{command_prefix}/#", handle_message)
        return f"{broker.url}/{command_prefix}/POWER"

    @property
    def _is_locked(self):
        return self.lock_mask >> (self.relay - 1) & 1

    def _set_pulse_time(self, index, value):
        if index != self.relay:
            return {"Set": 0, "Remaining": 0}
        if value and 0 <= int(value) < 65_536:
            self._on = self.on
            self.pulse = int(value)
            seconds = self.pulse - 100 if self.pulse > 111 else self.pulse / 10
            self._due = self._now + seconds if seconds and not self._is_locked else None
        return {"Set": self.pulse, "Remaining": self.pulse}

    def _set_power(self, index, value):
        if value and index == self.relay and not self._is_locked:
            # The worst case: a custom text for on or toggle takes precedence over the built-in words for off.
            is_custom_on = value.lower() in (text.lower() for text in self.state_texts[1:3])
            self.switch(is_custom_on or value.lower() not in ("off", "0", "false"))
        key = f"POWER{index}" if self.relay_count > 1 or self.always_indexes_power else "POWER"
        return {key: self.state_texts[self.on or index != self.relay]}


class ShellyPlug(Plug):
    """Follows the Gen2 RPC reference, with the digest authentication of firmware 2.0 if `password` is set."""

    counts_from_switch_on = False
    clock_offset_seconds = 0
    password = None
    throttled_request_count = 0  # this many more requests get 429

    def __init__(self):
        super().__init__()
        self.config = {"id": 0, "auto_on": False, "auto_off": False, "auto_off_delay": 60.0}
        self.nonce_counts = {}
        self._timer_status = {}

    def start_timer(self, duration_seconds):
        self._due = self._now + duration_seconds
        self._timer_status = {"timer_started_at": self._unix_time, "timer_duration": duration_seconds}

    def answer(self, request):
        if self.throttled_request_count:
            self.throttled_request_count -= 1
            return 429, b"", {}
        if self.password and not self._is_authorized(request):
            nonce = f"nonce{len(self.nonce_counts)}=="
            self.nonce_counts[nonce] = 0
            challenge = f'Digest qop="auth", realm="shelly", nonce="{nonce}", algorithm=SHA-256'
            return 401, b"", {"WWW-Authenticate": challenge}
        return super().answer(request)

    def reply(self, path, query):
        if path == "/rpc/Sys.GetStatus":
            return {"unixtime": int(self._unix_time)}
        assert query["id"] == "0"
        if path == "/rpc/Switch.Set":
            self.switch(query["on"] != "false" or "toggle_after" in query)
            return {"was_on": True}
        if path == "/rpc/Switch.SetConfig":
            self._on = self.on
            self.config |= json.loads(query["config"])
            if not self.counts_from_switch_on:
                self._due = None
                if self.config["auto_off"]:
                    self.start_timer(self.config["auto_off_delay"])
            return {"restart_required": False}
        status = {"id": 0, "output": self.on} | (self._timer_status if self._due and self.on else {})
        return {"/rpc/Switch.GetConfig": self.config, "/rpc/Switch.GetStatus": status}.get(path)

    @property
    def _unix_time(self):
        return time.time() + self._skipped + self.clock_offset_seconds

    def _is_authorized(self, request):
        def hash_fields(*values):
            return hashlib.sha256(":".join(values).encode()).hexdigest()

        fields = parse_keqv_list(parse_http_list(request.headers.get("Authorization", "").removeprefix("Digest ")))
        nonce = fields.get("nonce")
        if nonce not in self.nonce_counts or int(fields["nc"], 16) <= self.nonce_counts[nonce]:
            return False
        self.nonce_counts[nonce] = int(fields["nc"], 16)
        login_hash = hash_fields("admin", "shelly", self.password)
        request_hash = hash_fields("GET", request.path)
        return fields["response"] == hash_fields(
            login_hash, nonce, fields["nc"], fields["cnonce"], "auth", request_hash
        )


def _plugged(plug, scheme, serve):
    plug.server = serve(plug.answer)
    plug.url = plug.server.url.replace("http", scheme)
    yield plug
    assert not plug.turned_on


@pytest.fixture
def tasmota(serve):
    yield from _plugged(TasmotaPlug(), "tasmota", serve)


@pytest.fixture
def shelly(serve):
    yield from _plugged(ShellyPlug(), "shelly", serve)


@pytest.fixture
def tasmota_on_mqtt(broker):
    plug = TasmotaPlug()
    plug.url = plug.connect(broker, "%prefix%/oven")
    yield plug
    assert not plug.turned_on


@pytest.fixture
def launch():
    """Starts a cooksight command in a process of its own."""
    processes = []

    def start(*arguments, **options):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen([COOKSIGHT, *map(str, arguments)], **streams | options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def station(launch, camera, tasmota, tmp_path):
    """Starts `cooksight serve` on that camera and plug, and gives a client of it."""

    def start(more="", *arguments):
        devices = f'camera = "{camera.url}"\nswitch = "{tasmota.url}"\ninterval = 0.05\ncarry_over = 0\n'
        (tmp_path / "cooksight.toml").write_text(f'{devices}recordings = "cooks"\n{more}')
        process = launch("serve", "--config", tmp_path / "cooksight.toml", "--port", 0, *arguments)
        url = process.stdout.readline().strip()
        assert url, process.stderr.read()
        client = httpx.Client(base_url=url, trust_env=False, timeout=20)
        client.process, client.status = process, lambda: client.get("api/cook").json()
        return client

    return start
