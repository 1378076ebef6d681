"""A Tasmota plug, over HTTP or MQTT. No command here can close a relay."""

import re
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote, urlencode

from cooksight.devices import http, mqtt
from cooksight.devices.address import Address
from cooksight.devices.responses import translate_parse_errors
from cooksight.errors import CooksightError
from cooksight.oven.events import Heat
from cooksight.oven.switch import TimerConfig, TimerSwitch

OFF_PAYLOADS = ("off", "0", "false")
UNSAFE_POWER_ON_STATES = {4: "it ignores off", 5: "its timer turns it on"}
PULSE_TIME_OFFSET = 100
MIN_PULSE_TIME_IN_SECONDS = 112  # lower values count tenths of a second
MAX_PULSE_TIME = 65_535


class StateTexts(NamedTuple):
    """`StateText1` to `StateText3`, in that order."""

    off: str = "OFF"
    on: str = "ON"
    toggle: str = "TOGGLE"

    def choose_off_payload(self) -> str:
        """Return a payload that means off and is not the plug's text for on or toggle."""
        return next(payload for payload in OFF_PAYLOADS if payload not in (self.on.lower(), self.toggle.lower()))


class Tasmota(TimerSwitch):
    RESTARTS_TIMER = True
    DISABLED_TIMER: ClassVar[TimerConfig] = {"PulseTime": 0}

    def __init__(self, address: Address, relay: int, base_name: str | None = None) -> None:
        self._address = address
        self._relay = relay
        self._index_suffix = str(relay) if relay > 1 else ""
        self._state_texts: StateTexts | None = None
        base_name = base_name or address.name
        self.name = f"{base_name} relay {relay}" if relay > 1 else base_name

    def check(self) -> bool:
        with translate_parse_errors(self.name):
            mode = int(self._send_command("PowerOnState"))
        if effect := UNSAFE_POWER_ON_STATES.get(mode):
            raise CooksightError(f"{self.name} has PowerOnState {mode}, under which {effect}: set PowerOnState 0")
        texts = self._read_state_texts()
        is_on = self._read_power(texts)
        if self._read_power_lock(texts):
            raise CooksightError(
                f"{self.name} has PowerLock set, under which it ignores off and its timer: set PowerLock{self._relay} 0"
            )
        return is_on

    def turn_off(self) -> Heat:
        texts = StateTexts()
        try:
            texts = self._state_texts or self._read_state_texts()
        finally:  # off is sent even if the texts cannot be read
            self._send_command(f"Power{self._index_suffix}", texts.choose_off_payload())
        return "unconfirmed" if self._read_power(texts) else "off"

    def build_timer(self, seconds: int) -> TimerConfig:
        return {"PulseTime": min(max(seconds + PULSE_TIME_OFFSET, MIN_PULSE_TIME_IN_SECONDS), MAX_PULSE_TIME)}

    def get_timer_seconds(self, config: TimerConfig) -> float:
        value = config.get("PulseTime")
        if len(config) != 1 or type(value) is not int or not 0 <= value <= MAX_PULSE_TIME:
            raise ValueError(f"expected only PulseTime, from 0 to {MAX_PULSE_TIME}")
        return value / 10 if value < MIN_PULSE_TIME_IN_SECONDS else value - PULSE_TIME_OFFSET

    def read_timer(self) -> TimerConfig:
        return self._send_pulse_time()

    def write_timer(self, config: TimerConfig) -> None:
        if self._send_pulse_time(str(config["PulseTime"])) != config:
            raise CooksightError(f"{self.name} did not accept PulseTime{self._relay} {config['PulseTime']}")

    def _send_pulse_time(self, payload: str = "") -> TimerConfig:
        """Return the setting, from `{"Set": 400, "Remaining": 400}` or from an older reply that starts with it."""
        value = self._send_command(f"PulseTime{self._relay}", payload)
        if isinstance(value, dict):
            value = value.get("Set", value)
        with translate_parse_errors(self.name):
            config: TimerConfig = {"PulseTime": int(re.findall(r"[0-9]+", str(value))[0])}
            self.get_timer_seconds(config)
        return config

    def _read_state_texts(self) -> StateTexts:
        texts = []
        for index, default in enumerate(StateTexts(), start=1):
            text = self._send_command(f"StateText{index}")
            texts.append(default if text is None else str(text))
        self._state_texts = StateTexts(*texts)
        return self._state_texts

    def _read_power(self, texts: StateTexts) -> bool:
        """Return whether the relay is on."""
        state = self._send_command(f"Power{self._index_suffix}")
        if state is None:
            raise CooksightError(f"{self.name} is not a relay of that plug: check the relay number")
        if texts.off == texts.on or str(state) not in (texts.off, texts.on):
            self._state_texts = None  # read them again at the next attempt
            raise CooksightError(
                f"{self.name} does not report off and on distinctly: set StateText1 OFF and StateText2 ON"
            )
        return str(state) == texts.on

    def _read_power_lock(self, texts: StateTexts) -> bool:
        """Return whether the relay is locked. Firmware before 13.4.0.4 has no lock."""
        value = self._send_command(f"PowerLock{self._index_suffix}")
        if value is None:
            return False
        if re.fullmatch(r"[01]+", str(value)):  # one bit for each relay, with relay 1 last
            return str(value)[-self._relay :].startswith("1")
        return str(value) not in (texts.off, StateTexts().off)

    def _send_command(self, command: str, payload: str = "") -> Any:
        """Return the value in the reply, or None if the firmware lacks `command` or its index."""
        reply = self._request_reply(command, payload)
        with translate_parse_errors(self.name):
            key = find_reply_key(command, reply)
            return None if key == "Command" else reply[key]

    def _request_reply(self, command: str, payload: str) -> Any:
        query = {"cmnd": f"{command} {payload}".strip()}
        if login := self._address.login:
            query = {"user": login[0] or "admin", "password": login[1]} | query
        try:
            reply = http.ask(self.name, "GET", f"http://{self._address.host}/cm?{urlencode(query, quote_via=quote)}")
        except http.NoResponseError:
            raise CooksightError(
                f"{self.name} sent no answer: if it is running, set SetOption128 1 in its console to allow commands"
            ) from None
        warning = str(reply.get("WARNING", "")).lower() if isinstance(reply, dict) else ""
        if "weblog" in warning:
            raise CooksightError(f"{self.name} does not report results over HTTP: set WebLog 2")
        if warning:  # older firmware rejects a login with status 200, in its own language
            raise http.LoginRefusedError(f"{self.name} refused the password: put the right login before its host")
        return reply


def find_reply_key(command: str, reply: dict[str, Any]) -> str | None:
    """Return the key of `reply` that answers `command`. It is `Command` if the plug rejected the command."""
    name = command.lower()
    # An omitted index means 1, and is reported under SetOption26 1. PowerLock is reported without its index.
    expected_keys = (name, f"{name}1", re.sub(r"(?<=powerlock)[0-9]", "", name), "command")
    return next((key for key in reply if key.lower() in expected_keys), None)


class TasmotaOverMqtt(Tasmota):
    def __init__(self, broker: Address, levels: list[str], relay: int) -> None:
        """`levels` are those of the command topic before the command. One of them is `cmnd`."""
        prefix_index = levels.index("cmnd")
        name_levels = levels[1:] if prefix_index == 0 else levels
        super().__init__(broker, relay, "/".join([broker.name, *name_levels]))
        self._command_prefix = "/".join(levels)
        # Replies come on RESULT, or on the command's name under SetOption4 1.
        self._reply_filters = ["/".join([*levels[:prefix_index], "stat", *levels[prefix_index + 1 :], "+"])]
        if prefix_index == len(levels) - 1:  # a FullTopic without %prefix% has `cmnd` appended for commands only
            self._reply_filters.append("/".join([*levels[:prefix_index], "+"]))

    def _request_reply(self, command: str, payload: str) -> Any:
        def parse_reply(message: mqtt.Message) -> dict[str, Any] | None:
            reply = message.parse_object()
            level = message.topic.rpartition("/")[2]
            if reply is None and level.startswith("POWER"):
                reply = {level: message.payload}
            if reply and (key := find_reply_key(command, reply)):
                is_reply_topic = level == "RESULT" or key.upper().startswith(level.upper())
                return reply if is_reply_topic or key == "Command" else None
            return None

        with mqtt.open_session(self._address, self._reply_filters) as session:
            session.publish(f"{self._command_prefix}/{command}", payload)
            reply = session.wait_for_reply(parse_reply)
        if reply is None:
            raise CooksightError(f"{self.name} did not answer in time")
        return reply
