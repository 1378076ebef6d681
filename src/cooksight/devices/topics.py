"""Switches with an MQTT command topic and a state topic: any device, zigbee2mqtt and ESPHome."""

import re

from cooksight.devices import mqtt
from cooksight.devices.address import Address
from cooksight.errors import CooksightError
from cooksight.oven.events import Heat
from cooksight.oven.switch import Switch

OFF_PAYLOADS = ("OFF", "off", "0", "false")
ON_PAYLOADS = ("on", "1", "true")


def open_topic_switch(broker: Address) -> Switch:
    """Choose the class by the shape of the topics. Each falls back to a plain topic if the device is another make."""
    options = broker.options(state="", payload="OFF")
    command_topic = broker.path
    state_topic = options["state"]
    payload = options["payload"]
    if (
        not (command_topic and state_topic)
        or state_topic == command_topic
        or re.search(r"[#+\0]", command_topic + state_topic)
    ):
        raise CooksightError(f"name a command topic and a state topic: {broker.name}/oven/set?state=oven/state")
    if payload not in OFF_PAYLOADS:
        raise CooksightError(f"cooksight only turns off: the payload is one of {', '.join(OFF_PAYLOADS)}")
    esphome = re.fullmatch(r"((.+)/(?:switch|fan)/[^/]+)/command", command_topic)
    # `homeassistant/status` is the availability of Home Assistant, not of a device under that prefix.
    if esphome and state_topic == f"{esphome[1]}/state" and esphome[2] != "homeassistant":
        return EspHomeSwitch(broker, state_topic, payload, topic_prefix=esphome[2])
    if zigbee := re.fullmatch(r"(.+)/set(?:/(state\w*))?", command_topic):
        return Zigbee2MqttSwitch(broker, state_topic, payload, target_topic=zigbee[1], attribute=zigbee[2] or "state")
    return TopicSwitch(broker, state_topic, payload)


class TopicSwitch(Switch):
    """A device that cannot be queried. Only a new message on its state topic confirms off."""

    def __init__(self, broker: Address, state_topic: str, payload: str) -> None:
        self._broker = broker
        self._state_topic = state_topic
        self._state_key = "state"
        self._payload = payload
        self._topic_filters = [state_topic]
        self.name = f"{broker.name}/{broker.path}"

    def check(self) -> bool | None:
        with mqtt.open_session(self._broker, self._topic_filters) as session:
            is_on = self._query_state(session)
        self.confirmation_warning = None
        if is_on is None:
            self.confirmation_warning = (
                f"{self.name} cannot be checked before the cook: only its broker answered. "
                "If the device does not confirm off at the stop, an alarm calls you."
            )
        return is_on

    def turn_off(self) -> Heat:
        with mqtt.open_session(self._broker, self._topic_filters) as session:
            return "off" if self._send_off(session) else "unconfirmed"

    def _query_state(self, session: mqtt.Session) -> bool | None:
        """Return whether a live device is on, or None if that cannot be established."""
        return None

    def _send_off(self, session: mqtt.Session) -> bool:
        """Return whether off was confirmed."""
        session.publish(self._broker.path, self._payload)
        return self._wait_for_off(session)

    def _wait_for_off(self, session: mqtt.Session) -> bool:
        return bool(session.wait_for_reply(lambda message: self._parse_state(message) is False or None))

    def _parse_state(self, message: mqtt.Message | None) -> bool | None:
        """Return whether `message` reports on, or None if it holds no state of this relay."""
        if message is None or message.topic != self._state_topic:
            return None
        fields = message.parse_object()
        text = str(message.payload if fields is None else fields.get(self._state_key)).strip().lower()
        return text in ON_PAYLOADS if text in ON_PAYLOADS + OFF_PAYLOADS else None


class Zigbee2MqttSwitch(TopicSwitch):
    """Commands go to `<device>[/<endpoint>]/set[/<attribute>]`, and `get` in place of `set` reads from the device."""

    def __init__(self, broker: Address, state_topic: str, payload: str, target_topic: str, attribute: str) -> None:
        super().__init__(broker, state_topic, payload)
        self._target_topic = target_topic
        self._attribute = attribute
        parent_topic, _, endpoint = target_topic.rpartition("/")
        self._state_key = f"{attribute}_{endpoint}" if parent_topic == state_topic else attribute
        levels = target_topic.split("/")
        # The base topic and the device's name may each have several levels.
        self._bridge_topics = ["/".join([*levels[:count], "bridge/state"]) for count in range(1, len(levels))]
        self._topic_filters += self._bridge_topics
        self._is_detected = "zigbee2mqtt" in levels
        self._was_probed = False

    def _detect_bridge(self, session: mqtt.Session) -> bool:
        self._is_detected = self._is_detected or any(session.get_latest(topic) for topic in self._bridge_topics)
        return self._is_detected

    def _query_state(self, session: mqtt.Session) -> bool | None:
        if not self._detect_bridge(session) and self._was_probed:
            return None
        self._was_probed = True
        reply = self._request_state(session)
        if reply is None:
            if self._is_detected:
                raise CooksightError(
                    f"{self.name} did not report its state: check that the plug and zigbee2mqtt are running, and "
                    f"that its state topic is {self._state_topic}"
                )
            return None
        if reply.parse_object():
            self._is_detected = True
        is_on = self._parse_state(reply)
        if is_on is None:
            relay_keys = self._find_relay_keys(reply)
            raise CooksightError(
                f"{self.name} reports {', '.join(relay_keys)}, not {self._state_key}: name the oven's relay, "
                f"as in {self._state_topic}/set/{relay_keys[0]}"
            )
        return is_on

    def _send_off(self, session: mqtt.Session) -> bool:
        if not self._detect_bridge(session):
            return super()._send_off(session)
        session.publish(self._broker.path, "OFF")  # it rejects `0` and `false`
        self._wait_for_off(session)  # that report is optimistic, and optional, so the relay is read as well
        return self._parse_state(self._request_state(session)) is False

    def _request_state(self, session: mqtt.Session) -> mqtt.Message | None:
        """Read from the device, and return the first new message with the state of any of its relays."""

        def select_reply(message: mqtt.Message) -> mqtt.Message | None:
            has_state = self._parse_state(message) is not None or self._find_relay_keys(message)
            return message if has_state else None

        session.publish(f"{self._target_topic}/get", f'{{"{self._attribute}": ""}}')
        return session.wait_for_reply(select_reply)

    def _find_relay_keys(self, message: mqtt.Message) -> list[str]:
        """Return keys such as `state_l1`."""
        fields = message.parse_object() or {}
        return sorted(key for key, value in fields.items() if key.startswith("state_") and value in ("ON", "OFF"))


class EspHomeSwitch(TopicSwitch):
    """It publishes its state, retained, only on connecting and on a change. That state counts while it is connected."""

    def __init__(self, broker: Address, state_topic: str, payload: str, topic_prefix: str) -> None:
        super().__init__(broker, state_topic, payload)
        self._status_topic = f"{topic_prefix}/status"
        # The prefix is the node's name unless configured otherwise. With `discover_ip`, the default, it answers a ping.
        self._ping_topic = f"esphome/ping/{topic_prefix}"
        self._discover_topic = f"esphome/discover/{topic_prefix}"
        self._topic_filters += [self._status_topic, self._discover_topic]
        self._supports_ping: bool | None = None

    def _query_state(self, session: mqtt.Session) -> bool | None:
        is_connected = self._check_connection(session)
        if is_connected is False:
            raise CooksightError(f"{self.name} is offline: check its power and its Wi-Fi")
        return self._parse_state(session.get_latest(self._state_topic)) if is_connected else None

    def _send_off(self, session: mqtt.Session) -> bool:
        if not (session.get_latest(self._status_topic) or session.get_latest(self._discover_topic)):
            return super()._send_off(session)
        session.publish(self._broker.path, "OFF")  # it rejects `0` and `false`
        if self._parse_state(session.get_latest(self._state_topic)) is not False:
            return self._wait_for_off(session)
        is_connected = self._check_connection(session)
        message = session.get_latest(self._state_topic)
        is_current = is_connected or (message is not None and not message.is_retained)
        return is_current and self._parse_state(message) is False

    def _check_connection(self, session: mqtt.Session) -> bool | None:
        """Return whether the node is connected: by a ping if it supports one, else by its status. None if unknown."""
        if session.get_latest(self._discover_topic):
            self._supports_ping = True
        if self._supports_ping is not False:
            session.publish(self._ping_topic, "")
            if session.wait_for_reply(lambda message: message.topic == self._discover_topic or None):
                self._supports_ping = True
                return True
            if self._supports_ping:
                return False
            self._supports_ping = False
        status = session.get_latest(self._status_topic)
        return {"online": True, "offline": False}.get(status.payload) if status else None
