"""The end of the heat: check the switch, keep its own timer armed, turn it off and confirm that it is."""

import atexit
import queue
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from cooksight.errors import CooksightError
from cooksight.oven.events import AlertEvent, Heat
from cooksight.oven.plug_timer import PlugTimer
from cooksight.oven.switch import Switch, TimerSwitch

LEASE = 300.0
"""Seconds that a timer is set to if it can be restarted."""
RENEWAL = 30.0
"""Seconds between restarts of such a timer, or between checks of a switch without one."""
SETTINGS_CHECK_INTERVAL_SECONDS = 120.0  # a restart already shows that the plug answers, so its check is rarer
GRACE = 30.0
"""Seconds that the plug's timer allows beyond the time limit."""
HUNG = 60.0
"""Seconds without a heartbeat from the cook, after which the heat is cut without it."""
PAUSES = (0.5, 1.0, 2.0, 4.0)
"""Seconds between attempts to turn off."""
ALARM_FAILURE_COUNT = 2


class Cutoff:
    def __init__(self, switch: Switch, directory: Path) -> None:
        """`directory` holds the user's timer setting while cooksight's is on the plug, in case of a crash."""
        self._switch = switch
        self._timer = (
            PlugTimer(switch, directory, LEASE, self._queue_notice) if isinstance(switch, TimerSwitch) else None
        )
        self._alerts: queue.SimpleQueue[AlertEvent] = queue.SimpleQueue()
        self._sent_messages: set[str] = set()
        self._ending = threading.Event()
        # Separate locks, so that off is never queued behind a slow check.
        self._end_lock = threading.Lock()
        self._timer_lock = threading.Lock()
        self._last_heartbeat = time.monotonic()
        self._deadline = time.monotonic()
        self._last_check = time.monotonic()
        self._is_prepared = False
        self.heat: Heat | None = None
        self.trouble = ""

    def prepare(self, seconds: float, resumed: bool = False) -> None:
        """Check the switch and arm its timer for a cook with `seconds` left, which may be zero or negative.

        Raises:
            CooksightError: The switch is unreachable or unsafe. If `resumed` is true the oven is already on,
                so an alarm is queued instead.
        """
        self._deadline = time.monotonic() + seconds
        try:
            self._check_and_arm(resumed)
        except Exception as error:
            if resumed:
                self._queue_alarm(error)
            elif isinstance(error, CooksightError):
                raise
            else:
                raise CooksightError(self._format_error(error)) from error
        atexit.register(self.end)  # for a program that ends in the middle of its loop

    def start(self) -> None:
        self._last_heartbeat = time.monotonic()
        threading.Thread(target=self._run_watchdog, name="cutoff", daemon=True).start()

    def renew(self) -> Iterator[AlertEvent]:
        """Record the cook's heartbeat, and yield the alerts that were queued since the last one."""
        self._last_heartbeat = time.monotonic()
        while not self._alerts.empty():
            yield self._alerts.get()

    def end(self, pauses: tuple[float, ...] | None = None) -> Heat:
        """Turn off, retrying after each of `pauses`, then restore the user's timer. Never raises; needs no `prepare`.

        Unless off is confirmed, the plug's timer stays armed and a later call tries again.
        """
        self._ending.set()
        atexit.unregister(self.end)
        with self._end_lock:
            for pause in (0, *(PAUSES if pauses is None else pauses)):
                if self.heat in ("off", "sent"):
                    break
                time.sleep(pause)
                self._turn_off()
            if self.heat == "off":
                self._restore_timer()
            return self.heat or "unconfirmed"

    def _turn_off(self) -> None:
        try:
            heat = self._switch.turn_off()
            self.trouble = f"{self._switch.name} did not report off" if heat == "unconfirmed" else ""
        except Exception as error:
            heat = "unconfirmed"
            self.trouble = self._format_error(error)
        self.heat = heat

    def _check_and_arm(self, resumed: bool) -> None:
        name = self._switch.name
        if self._switch.check() is False and self._get_limit_seconds() > 0:
            self._queue_notice(f"{name} is off. cooksight never turns heat on: do that yourself.")
        if self._switch.confirmation_warning:
            self._queue_notice(self._switch.confirmation_warning)
        if self._timer:
            with self._timer_lock:
                if not self._ending.is_set():
                    limit_seconds = self._get_limit_seconds()
                    self._timer.arm_timer(limit_seconds, limit_seconds + GRACE, resumed)
        else:
            self._queue_notice(f"{name} has no timer: if cooksight dies, nothing ends the heat.")
        self._is_prepared = True

    def _get_limit_seconds(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    def _restore_timer(self) -> None:
        try:
            with self._timer_lock:
                if self._timer:
                    self._timer.restore_timer()
        except Exception as error:
            self._queue_notice(
                f"cooksight's timer is still set on the plug, and may cut the heat early until the next cook has put "
                f"yours back: {self._format_error(error)}"
            )

    def _run_watchdog(self) -> None:
        """Check the switch every `RENEWAL` seconds until the end. Turn it off if the heartbeat stops."""
        failure_count = 0
        while not self._ending.wait(RENEWAL):
            if self._is_hung():
                while self.end() == "unconfirmed" and self._is_hung():
                    time.sleep(RENEWAL)
                return
            try:
                self._refresh_switch()
                failure_count = 0
            except Exception as error:
                failure_count += 1
                if failure_count == ALARM_FAILURE_COUNT and not self._ending.is_set():
                    self._queue_alarm(error)

    def _is_hung(self) -> bool:
        return time.monotonic() - self._last_heartbeat > HUNG

    def _refresh_switch(self) -> None:
        if not self._is_prepared:
            self._check_and_arm(resumed=True)
        elif self._timer and self._timer.needs_refresh:
            self._refresh_timer(self._timer)
        else:
            self._switch.check()

    def _refresh_timer(self, timer: PlugTimer) -> None:
        try:
            if time.monotonic() - self._last_check >= SETTINGS_CHECK_INTERVAL_SECONDS:
                self._switch.check()
                self._last_check = time.monotonic()
        finally:  # a failed check must not let the lease expire in the middle of the cook
            with self._timer_lock:
                if not self._ending.is_set():
                    timer.refresh_timer(self._get_limit_seconds() + GRACE)

    def _queue_notice(self, message: str) -> None:
        """Queue `message` unless it was queued before."""
        if message not in self._sent_messages:
            self._sent_messages.add(message)
            self._alerts.put(AlertEvent(message))

    def _queue_alarm(self, error: Exception) -> None:
        self._alerts.put(AlertEvent(f"The switch cannot be relied on: {self._format_error(error)}", alarm=True))

    def _format_error(self, error: Exception) -> str:
        """Return one line. An unexpected exception gives only its type, because its text may hold a password."""
        if isinstance(error, CooksightError):
            return str(error)
        return f"unexpected {type(error).__name__} from {self._switch.name}"
