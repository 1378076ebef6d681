"""Switches with a command topic and a state topic."""

import json
import re

import pytest
from peers import until

from cooksight import CooksightError
from cooksight.devices.switches import open_switch


def publish_retained(client, topic, payload):
    client.publish(topic, payload, qos=1, retain=True).wait_for_publish()


class Zigbee2MqttPlug:
    """Follows `lib/extension/publish.ts` and the `on_off` converter, for a device named `oven`."""

    def __init__(self, broker, base_topic="zigbee2mqtt", keys=("state",)):
        self.states = dict.fromkeys(keys, "ON")
        self.is_reachable = True
        self.is_stuck = False
        self._topic = f"{base_topic}/oven"
        self._broker_url = broker.url
        self.client = broker.listen(f"{self._topic}/#", self._handle_message)
        publish_retained(self.client, f"{base_topic}/bridge/state", '{"state":"online"}')

    def build_url(self, command="set", options=""):
        return f"{self._broker_url}/{self._topic}/{command}?state={self._topic}{options}"

    def _handle_message(self, client, message):
        match = re.fullmatch(rf"{self._topic}(?:/(l\d))?/(get|set)(?:/(.+))?", message.topic)
        if not match or not self.is_reachable:
            return
        endpoint, action, attribute = match.groups()
        payload = message.payload.decode()
        fields = json.loads(payload) if payload.startswith("{") else {attribute or "state": payload}
        ((key, value),) = fields.items()
        if endpoint:
            key = f"{key}_{endpoint}"
        if action == "get":
            client.publish(self._topic, json.dumps(self.states))
        elif value.lower() in ("on", "off", "toggle"):
            state = "OFF" if value.lower() == "off" else "ON"
            client.publish(self._topic, json.dumps(self.states | {key: state}))  # optimistic
            if not self.is_stuck:
                self.states[key] = state


class EspHomePlug:
    """Follows `mqtt_switch.cpp`, `switch.cpp` and `mqtt_client.cpp`, for a node named `oven`."""

    def __init__(self, broker, state, supports_ping=True):
        self.state = state
        self.is_reachable = True
        self.url = f"{broker.url}/oven/switch/relay/command?state=oven/switch/relay/state"
        self._supports_ping = supports_ping
        self.client = broker.listen("#", self._handle_message)
        publish_retained(self.client, "oven/status", "online")
        publish_retained(self.client, "oven/switch/relay/state", state)
        if supports_ping:
            publish_retained(self.client, "esphome/discover/oven", '{"name":"oven"}')

    def _handle_message(self, client, message):
        if not self.is_reachable:
            return
        if message.topic == "esphome/ping/oven" and self._supports_ping:
            client.publish("esphome/discover/oven", '{"name":"oven"}', retain=True)
        requested = message.payload.decode().upper()
        if message.topic == "oven/switch/relay/command" and requested in ("ON", "OFF") and requested != self.state:
            self.state = requested
            client.publish("oven/switch/relay/state", self.state, retain=True)


@pytest.mark.parametrize(("base_topic", "payload"), [("zigbee2mqtt", "0"), ("home/zigbee", "false")])
def test_zigbee2mqtt_is_queried_and_sent_a_payload_that_it_accepts(make_cutoff, broker, base_topic, payload):
    plug = Zigbee2MqttPlug(broker, base_topic)
    url = plug.build_url(options=f"&payload={payload}")
    cutoff = make_cutoff(url)
    cutoff.prepare(1200)
    (message,) = cutoff.read_alerts()
    assert "has no timer" in message
    assert (f"{base_topic}/oven/get", b'{"state": ""}') in plug.client.heard
    assert plug.states == {"state": "ON"}
    assert (make_cutoff(url).end(pauses=()), plug.states) == ("off", {"state": "OFF"})


def test_unreachable_zigbee2mqtt_device_is_rejected_and_unconfirmed(make_cutoff, broker, shorten_reply_timeout):
    plug = Zigbee2MqttPlug(broker, "home/zigbee")
    publish_retained(plug.client, "home/zigbee/oven", '{"state":"OFF"}')
    plug.is_reachable = False
    shorten_reply_timeout()
    with pytest.raises(CooksightError, match="did not report its state"):
        make_cutoff(plug.build_url()).prepare(1200)
    assert make_cutoff(plug.build_url()).end(pauses=()) == "unconfirmed"


def test_optimistic_zigbee2mqtt_report_confirms_nothing(broker):
    plug = Zigbee2MqttPlug(broker)
    plug.is_stuck = True
    assert open_switch(plug.build_url()).turn_off() == "unconfirmed"


@pytest.mark.parametrize("command", ["l2/set", "set/state_l2", "l2/set/state"])
def test_zigbee2mqtt_endpoint_is_read_by_its_own_key(broker, command):
    plug = Zigbee2MqttPlug(broker, keys=("state_l1", "state_l2"))
    plug.states["state_l1"] = "OFF"
    switch = open_switch(plug.build_url(command))
    assert switch.check() is True
    assert (switch.turn_off(), plug.states["state_l2"]) == ("off", "OFF")


def test_zigbee2mqtt_device_with_several_relays_needs_one_named(broker):
    plug = Zigbee2MqttPlug(broker, keys=("state_l1", "state_l2"))
    with pytest.raises(CooksightError, match="as in zigbee2mqtt/oven/set/state_l1"):
        open_switch(plug.build_url()).check()


def test_esphome_is_checked_and_sent_a_payload_that_it_accepts(make_cutoff, broker):
    plug = EspHomePlug(broker, "ON")
    cutoff = make_cutoff(f"{plug.url}&payload=0")
    cutoff.prepare(1200)
    (message,) = cutoff.read_alerts()
    assert "has no timer" in message
    assert plug.state == "ON"
    assert (cutoff.end(pauses=()), plug.state) == ("off", "OFF")


@pytest.mark.parametrize("supports_ping", [True, False])
def test_esphome_that_is_already_off_is_confirmed(make_cutoff, broker, shorten_reply_timeout, supports_ping):
    plug = EspHomePlug(broker, "OFF", supports_ping)
    if not supports_ping:
        shorten_reply_timeout()
    assert make_cutoff(plug.url).end(pauses=()) == "off"


@pytest.mark.parametrize(("supports_ping", "status"), [(True, "online"), (False, "offline")])
def test_retained_off_of_a_dead_esphome_confirms_nothing(
    make_cutoff, broker, shorten_reply_timeout, supports_ping, status
):
    plug = EspHomePlug(broker, "OFF", supports_ping)
    plug.is_reachable = False
    publish_retained(plug.client, "oven/status", status)
    shorten_reply_timeout()
    with pytest.raises(CooksightError, match="is offline"):
        make_cutoff(plug.url).prepare(1200)
    assert make_cutoff(plug.url).end(pauses=()) == "unconfirmed"


@pytest.mark.parametrize(
    ("command_topic", "state_topic"),
    [("oven/power", "oven/state"), ("oven/set", "oven/state"), ("oven/switch/a/command", "oven/switch/a/state")],
)
def test_plain_topic_announces_that_it_cannot_be_checked(
    make_cutoff, broker, shorten_reply_timeout, command_topic, state_topic
):
    device = broker.listen(command_topic)
    publish_retained(device, state_topic, "OFF")
    shorten_reply_timeout()
    cutoff = make_cutoff(f"{broker.url}/{command_topic}?state={state_topic}&payload=0")
    cutoff.prepare(1200)
    assert "cannot be checked before the cook" in cutoff.read_alerts()[0]
    assert device.heard == []
    assert cutoff.end(pauses=()) == "unconfirmed"
    assert until(lambda: device.heard) == [(command_topic, b"0")]
