"""A switch from its URL, and the HTTP switches that have no timer: a Home Assistant entity and a webhook."""

import re
import socket
from typing import Any

from cooksight.devices import http
from cooksight.devices.address import Address
from cooksight.devices.responses import translate_parse_errors
from cooksight.devices.shelly import Shelly
from cooksight.devices.tasmota import Tasmota, TasmotaOverMqtt
from cooksight.devices.topics import open_topic_switch
from cooksight.errors import CooksightError
from cooksight.oven.events import Heat
from cooksight.oven.switch import Switch

DOMAINS = ("switch", "input_boolean", "climate", "light", "fan")
"""Those in which `turn_off` cuts the power, and the state is then `off`."""
TURN_OFF_FEATURES = {"climate": 128, "fan": 16}
"""The bit of `supported_features` without which Home Assistant rejects `turn_off`."""


def open_switch(url: str, token: str | None = None) -> Switch:
    address = Address.parse(url, token)
    match address.scheme:
        case "tasmota":
            return Tasmota(address, address.number("relay", 1))
        case "shelly":
            return Shelly(address, address.number("id", 0))
        case "mqtt" | "mqtts":
            tasmota = re.fullmatch(r"([^#+\0]+)/(?i:power)([1-8]?)", address.path)
            if tasmota and "cmnd" in (levels := tasmota[1].split("/")) and not address.parts.query:
                return TasmotaOverMqtt(address, levels, int(tasmota[2] or 1))
            return open_topic_switch(address)
        case "homeassistant" | "homeassistants":
            return Entity(address)
        case "http" | "https":
            return Webhook(address)
    raise CooksightError(
        f"{address.name} is no switch: use tasmota://, shelly://, mqtt://, homeassistant:// or http://"
    )


class Entity(Switch):
    def __init__(self, address: Address) -> None:
        self._api, self._entity, self._headers = address.home_assistant()
        self._domain = self._entity.partition(".")[0]
        self.name = f"{address.name}/{self._entity}"
        if self._domain not in DOMAINS:
            raise CooksightError(f"{self.name} cannot be turned off: use an entity of {', '.join(DOMAINS)}")

    def check(self) -> bool | None:
        state, attributes = self._read_state()
        with translate_parse_errors(self.name):
            feature = TURN_OFF_FEATURES.get(self._domain)
            if feature and not attributes.get("supported_features", 0) & feature:
                raise CooksightError(
                    f"{self.name} cannot be turned off, because its supported_features lack TURN_OFF: "
                    "use the switch entity of its plug"
                )
        if not self._is_assumed(attributes):
            return state != "off"
        self.confirmation_warning = (
            f"{self.name} cannot confirm off: Home Assistant sets its state without hearing from a device. "
            "At the stop, check the oven yourself."
        )
        return None

    def turn_off(self) -> Heat:
        service = f"{self._api}/services/{self._domain}/turn_off"
        http.ask(self.name, "POST", service, headers=self._headers, json={"entity_id": self._entity})
        state, attributes = self._read_state()
        if state not in ("off", "unknown"):
            return "unconfirmed"
        return "sent" if self._is_assumed(attributes) else "off"

    def _read_state(self) -> tuple[str, dict[str, Any]]:
        """Return the state and the attributes. Only an assumed state may be `unknown`, as before any command."""
        with translate_parse_errors(self.name):
            entity = http.ask(self.name, "GET", f"{self._api}/states/{self._entity}", headers=self._headers)
            state = entity["state"]
            attributes = dict(entity.get("attributes") or {})
        if state == "unavailable" or (state == "unknown" and not self._is_assumed(attributes)):
            raise CooksightError(f"{self.name} is {state}")
        return state, attributes

    def _is_assumed(self, attributes: dict[str, Any]) -> bool:
        return self._domain == "input_boolean" or bool(attributes.get("assumed_state"))


class Webhook(Switch):
    """Calling it is the off, so the check only connects, and no state can be read back."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self.name = address.name
        self.confirmation_warning = (
            f"{self.name} is a webhook, so it cannot be tested before the cook and cannot confirm off. "
            "At the stop, check the oven yourself."
        )

    def check(self) -> None:
        parts = self._address.parts
        try:
            socket.create_connection(
                (parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)), 3
            ).close()
        except (OSError, UnicodeError):
            raise CooksightError(f"cannot reach {self.name}") from None

    def turn_off(self) -> Heat:
        with http.request(self.name, "POST", self._address.url, json={"heat": "off"}, auth=self._address.login):
            return "sent"
