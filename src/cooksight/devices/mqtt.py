"""Connections to an MQTT broker."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from cooksight.devices.address import Address
from cooksight.errors import CooksightError

TIMEOUT = 3.0
"""Seconds to wait for a device's reply."""
BROKER_TIMEOUT_SECONDS = 3.0
POLL_INTERVAL_SECONDS = 0.05

Reply = TypeVar("Reply")


def client(broker: Address) -> tuple[Client, str, int]:
    """A client that is ready to connect, with the host and port to connect it to."""
    if broker.scheme not in ("mqtt", "mqtts"):
        raise CooksightError(f"{broker.name} is no broker: use mqtt:// or mqtts://")
    made, secure = Client(CallbackAPIVersion.VERSION2), broker.scheme == "mqtts"
    made.connect_timeout = BROKER_TIMEOUT_SECONDS
    if broker.login:
        made.username_pw_set(*broker.login)
    if secure:
        made.tls_set()
    return made, broker.parts.hostname or "", broker.parts.port or (8883 if secure else 1883)


@dataclass(frozen=True)
class Message:
    topic: str
    payload: str
    is_retained: bool

    def parse_object(self) -> dict[str, Any] | None:
        """Return the payload as a JSON object, or None if it is not one."""
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(self.payload), dict):
                return value
        return None


class Session:
    """One short connection, so that a restart of the broker leaves nothing stale."""

    def __init__(self, connection: Client, broker_name: str, topic_filters: Sequence[str]) -> None:
        self._connection = connection
        self._broker_name = broker_name
        self._topic_filters = topic_filters
        self._messages: list[Message] = []
        self._reply_start_index = 0
        self._subscription_count = 0
        connection.on_message = self._store_message
        connection.on_subscribe = self._count_subscription

    def subscribe(self) -> None:
        """Subscribe, and wait for the broker's acknowledgment."""
        expected_count = self._subscription_count + 1
        self._wait_for_broker(self._connection.is_connected)
        self._connection.subscribe([(topic_filter, 1) for topic_filter in self._topic_filters])
        self._wait_for_broker(lambda: self._subscription_count >= expected_count)

    def get_latest(self, topic: str) -> Message | None:
        """Return the last message on `topic`. A live message takes precedence over a retained one."""
        if self._subscription_count == 1:
            self.subscribe()  # its acknowledgment follows the retained messages of the first subscription
        messages = [message for message in self._messages if message.topic == topic]
        messages = [message for message in messages if not message.is_retained] or messages
        return messages[-1] if messages else None

    def publish(self, topic: str, payload: str) -> None:
        """Publish, and wait until the broker has it. Earlier messages no longer count as replies."""
        self._reply_start_index = len(self._messages)
        self._wait_for_broker(self._connection.publish(topic, payload, qos=1).is_published)

    def wait_for_reply(self, parse_reply: Callable[[Message], Reply | None]) -> Reply | None:
        """Return the first result of `parse_reply` that is not None, or None after `TIMEOUT`.

        It is given each message since the last `publish`, except retained ones, which may be of any age.
        """

        def find_reply() -> Reply | None:
            messages = (message for message in self._messages[self._reply_start_index :] if not message.is_retained)
            return next((reply for reply in map(parse_reply, messages) if reply is not None), None)

        self.wait_until(lambda: find_reply() is not None)
        return find_reply()

    def wait_until(self, condition: Callable[[], bool], timeout_seconds: float | None = None) -> bool:
        """Process messages until `condition` holds. Return False after `timeout_seconds`, by default `TIMEOUT`."""
        deadline = time.monotonic() + (timeout_seconds or TIMEOUT)
        while not condition():
            if time.monotonic() > deadline:
                return False
            if self._connection.loop(POLL_INTERVAL_SECONDS):
                raise CooksightError(f"{self._broker_name} closed the connection: check the user name and password")
        return True

    def _wait_for_broker(self, condition: Callable[[], bool]) -> None:
        if not self.wait_until(condition, BROKER_TIMEOUT_SECONDS):
            raise CooksightError(f"{self._broker_name} did not answer in time")

    def _store_message(self, _client: Client, _user_data: object, message: MQTTMessage) -> None:
        self._messages.append(Message(message.topic, message.payload.decode(errors="replace"), bool(message.retain)))

    def _count_subscription(self, *_: object) -> None:
        self._subscription_count += 1


@contextmanager
def open_session(broker: Address, topic_filters: Sequence[str]) -> Iterator[Session]:
    """Connect and subscribe to `topic_filters`. A network error inside the block becomes a CooksightError."""
    connection, host, port = client(broker)
    session = Session(connection, broker.name, topic_filters)
    try:
        connection.connect(host, port)
        session.subscribe()
        yield session
    except (OSError, UnicodeError) as error:
        raise CooksightError(f"cannot reach {broker.name}: {getattr(error, 'strerror', None) or 'no answer'}") from None
    finally:
        connection.disconnect()
