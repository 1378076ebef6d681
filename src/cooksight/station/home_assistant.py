"""The oven as a Home Assistant device, by MQTT discovery."""

import json
import logging
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import Any, get_args

from paho.mqtt.client import MQTTMessage

from cooksight.devices import mqtt
from cooksight.devices.address import Address
from cooksight.errors import CooksightError
from cooksight.oven.dishes import GENERIC
from cooksight.oven.events import AlertEvent, Event, Reason, StopEvent
from cooksight.station.config import HomeAssistant
from cooksight.station.oven import Oven

log = logging.getLogger("cooksight")


class Bridge:
    def __init__(self, oven: Oven, settings: HomeAssistant) -> None:
        self._oven, self._settings, self._base = oven, settings, f"cooksight/{settings.id}"
        states = dict.fromkeys(state for dish in (GENERIC, *oven.model.dishes) for state in dish.states)
        self._options = {"dish": [dish.name for dish in oven.model.dishes], "doneness": list(states)}
        self._chosen = {"dish": self._options["dish"][0], "doneness": "standard"}
        self._sent: dict[str, bytes] = {}
        self._starter = ThreadPoolExecutor(1)  # checking a switch takes seconds, which a cancel must not wait for
        broker = Address.parse(settings.broker)
        self._name = broker.name
        self._client, *self._place = mqtt.client(broker)
        self._client.will_set(f"{self._base}/availability", "offline", 1, retain=True)
        self._client.reconnect_delay_set(1, 10)
        self._client.max_queued_messages_set(200)
        self._client.on_connect, self._client.on_message = self._connected, self._heard

    def open(self) -> None:
        """It connects in the background, and again whenever the broker comes back."""
        self._oven.publisher.listeners.append(self._changed)
        self._client.connect_async(*self._place)  # type: ignore[arg-type]
        self._client.loop_start()

    def close(self) -> None:
        if self._client.is_connected():
            self._client.publish(f"{self._base}/availability", "offline", 1, retain=True).wait_for_publish(2)
        self._client.disconnect()
        self._client.loop_stop()

    def discovery(self) -> dict[str, object]:
        base, unique = self._base, f"cooksight_{self._settings.id}"

        def state(field: str) -> dict[str, str]:
            return {"state_topic": f"{base}/state", "value_template": f"{{{{ value_json.{field} }}}}"}

        def command(name: str) -> dict[str, str]:
            return {"command_topic": f"{base}/set/{name}"}

        entities: dict[str, tuple[str, dict[str, Any]]] = {
            **{
                name: ("select", {"options": each, **state(name), **command(name)})
                for name, each in self._options.items()
            },
            **{name: ("button", command(name)) for name in ("start", "cancel", "acknowledge")},
            "status": ("sensor", state("status")),
            "progress": ("sensor", {"unit_of_measurement": "%", **state("progress")}),
            "time_left": ("sensor", {"unit_of_measurement": "s", "device_class": "duration", **state("time_left")}),
            "alarm": ("binary_sensor", {"device_class": "problem", **state("alarm")}),
            **{
                name: ("image", {"image_topic": f"{base}/{name}", "content_type": "image/jpeg"})
                for name in ("live", "target")
            },
            "event": ("event", {"state_topic": f"{base}/event", "event_types": [*get_args(Reason), "alarm"]}),
        }
        components = {
            name: {
                "platform": platform,
                "name": name.replace("_", " ").capitalize(),
                "unique_id": f"{unique}_{name}",
                "default_entity_id": f"{platform}.{unique}_{name}",
                **more,
            }
            for name, (platform, more) in entities.items()
        }
        return {
            "device": {"identifiers": [unique], "name": self._settings.name, "manufacturer": "cooksight"},
            "origin": {"name": "cooksight", "sw_version": version("cooksight")},
            "availability_topic": f"{base}/availability",
            "components": components,
        }

    def _connected(self, _: object, __: object, ___: object, reason: Any, ____: object) -> None:
        if reason.is_failure:
            log.error("%s refused the connection: %s", self._name, reason)
            return
        self._client.subscribe([(f"{self._base}/set/+", 1), (f"{self._settings.prefix}/status", 1)])
        self._announce()

    def _announce(self) -> None:
        topic = f"{self._settings.prefix}/device/cooksight_{self._settings.id}/config"
        self._client.publish(topic, json.dumps(self.discovery()), 1, retain=True)
        self._client.publish(f"{self._base}/availability", "online", 1, retain=True)
        self._sent = {}
        self._changed(None)

    def _heard(self, _: object, __: object, message: MQTTMessage) -> None:
        if message.retain:  # an old press must not start a cook
            return
        name, payload = message.topic.rpartition("/")[2], message.payload.decode(errors="replace")
        if message.topic == f"{self._settings.prefix}/status":
            if payload == "online":
                self._announce()
        elif payload in self._options.get(name, ()):
            self._chosen[name] = payload
            self._changed(None)
        elif payload == "PRESS" and name == "start":
            self._starter.submit(self._start, self._chosen["dish"], self._chosen["doneness"])
        elif payload == "PRESS" and name == "cancel":
            self._oven.cancel()
        elif payload == "PRESS" and name == "acknowledge":
            self._oven.acknowledge()

    def _start(self, dish: str, state: str) -> None:
        try:
            self._oven.start(dish, state)
        except CooksightError as error:
            refusal = AlertEvent(f"The cook did not start: {error}", alarm=True)
            self._oven.publisher.update_status(refusal, alarm=refusal.message)

    def _changed(self, event: Event | None) -> None:
        status = self._oven.status
        ended = " ".join(filter(None, (status.outcome and f"{status.outcome}.", status.advice, status.warning)))
        words = (status.alarm if status.alarm != status.advice else None) or ended or status.phase.capitalize()
        state = self._chosen | {
            "status": words[-255:],
            "progress": round(100 * status.progress),
            "time_left": None if status.eta is None else round(status.eta),
            "alarm": "ON" if status.alarm else "OFF",
        }
        for name, payload in {"state": json.dumps(state).encode(), **self._oven.publisher.pictures}.items():
            if self._sent.get(name) != payload:
                self._sent[name] = payload
                self._client.publish(f"{self._base}/{name}", payload, retain=True)
        if isinstance(event, StopEvent):  # only this is queued through a restart of the broker
            self._client.publish(f"{self._base}/event", json.dumps({"event_type": event.reason, "message": ended}), 1)
        elif isinstance(event, AlertEvent) and event.alarm:
            self._client.publish(f"{self._base}/event", json.dumps({"event_type": "alarm", "message": event.message}))
