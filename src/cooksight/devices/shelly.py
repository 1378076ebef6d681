"""A Shelly plug of Gen2 or later, over HTTP RPC. No command here can close a relay."""

import json
import threading
import time
from contextlib import suppress
from typing import Any, ClassVar

import httpx

from cooksight.devices import http
from cooksight.devices.address import Address
from cooksight.devices.responses import translate_parse_errors
from cooksight.errors import CooksightError
from cooksight.oven.events import Heat
from cooksight.oven.switch import TimerConfig, TimerSwitch

THROTTLE_WAIT_SECONDS = 2.2  # firmware 2.0 answers 429 for 2 s when it has no free nonce
MAX_THROTTLE_RETRIES = 2
MAX_DELAY_SECONDS = 2**31
TIMER_KEYS = ("auto_off", "auto_off_delay")


class Shelly(TimerSwitch):
    """Its timer may count only from switch-on, so it is set once, to the whole time limit."""

    DISABLED_TIMER: ClassVar[TimerConfig] = {"auto_off": False, "auto_off_delay": 60}

    def __init__(self, address: Address, channel: int) -> None:
        self._address = address
        self._channel = channel
        self._auth = self._create_auth()
        self._auth_lock = threading.Lock()  # the nonce count must rise in the order of the requests
        self.name = f"{address.name} id {channel}" if channel else address.name

    def check(self) -> bool:
        with translate_parse_errors(self.name):
            if self._call_switch("GetConfig").get("auto_on"):
                raise CooksightError(f"{self.name} has auto_on set, which would turn the heat back on: unset it")
            return bool(self._call_switch("GetStatus")["output"])

    def turn_off(self) -> Heat:
        self._call_switch("Set", on=False)
        with translate_parse_errors(self.name):
            return "off" if self._call_switch("GetStatus")["output"] is False else "unconfirmed"

    def build_timer(self, seconds: int) -> TimerConfig:
        return {"auto_off": True, "auto_off_delay": seconds}

    def get_timer_seconds(self, config: TimerConfig) -> float:
        is_enabled = config.get("auto_off")
        delay = config.get("auto_off_delay", 0)
        is_valid_delay = type(delay) in (int, float) and 0 <= delay < MAX_DELAY_SECONDS
        if config.keys() - TIMER_KEYS or not isinstance(is_enabled, bool) or not is_valid_delay:
            raise ValueError("expected only a Boolean auto_off and an auto_off_delay in seconds")
        if is_enabled and "auto_off_delay" not in config:
            raise ValueError("expected an auto_off_delay with auto_off")
        return delay if is_enabled else 0

    def read_timer(self) -> TimerConfig:
        with translate_parse_errors(self.name):
            device_config = self._call_switch("GetConfig")
            config = {key: device_config[key] for key in TIMER_KEYS if device_config[key] is not None}
            self.get_timer_seconds(config)
        return config

    def write_timer(self, config: TimerConfig) -> None:
        self._call_switch("SetConfig", config=config)

    def read_remaining_seconds(self, configured_seconds: float) -> float | None:
        with translate_parse_errors(self.name):
            status = self._call_switch("GetStatus")
            if not status["output"]:
                return configured_seconds
            if status.get("timer_started_at") is None:
                return None
            duration = float(status.get("timer_duration") or configured_seconds)
            elapsed = self._read_clock() - float(status["timer_started_at"])
        # Outside this range the two clocks disagree, and only the duration is known.
        return duration - elapsed if 0 <= elapsed <= duration else duration

    def _read_clock(self) -> float:
        """Return the plug's Unix time, or the host's if the plug has none."""
        with suppress(CooksightError), translate_parse_errors(self.name):
            return float(self._call_method("Sys.GetStatus")["unixtime"])
        return time.time()

    def _create_auth(self) -> httpx.DigestAuth | None:
        login = self._address.login
        return httpx.DigestAuth("admin", login[1]) if login else None

    def _call_switch(self, method: str, **parameters: object) -> Any:
        return self._call_method(f"Switch.{method}", id=self._channel, **parameters)

    def _call_method(self, method: str, **parameters: object) -> Any:
        """Call an RPC method, reusing the digest nonce. After a 429, wait and retry with a new one."""
        url = f"http://{self._address.host}/rpc/{method}"
        query = {name: json.dumps(value, separators=(",", ":")) for name, value in parameters.items()}
        retry_count = 0
        with self._auth_lock:
            while True:
                try:
                    return http.ask(self.name, "GET", url, params=query, auth=self._auth)
                except http.ThrottledError:
                    self._auth = self._create_auth()
                    if retry_count == MAX_THROTTLE_RETRIES:
                        raise
                retry_count += 1
                time.sleep(THROTTLE_WAIT_SECONDS)
