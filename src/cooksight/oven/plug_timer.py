"""Arm a plug's auto-off timer for a cook, and restore the user's own setting afterwards."""

import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cooksight.errors import CooksightError
from cooksight.oven.durations import clock
from cooksight.oven.switch import TimerConfig, TimerSwitch
from cooksight.oven.timer_file import SavedTimer, TimerFile

COUNTDOWN_TOLERANCE_SECONDS = 5.0
MAX_ARMED_HISTORY = 32


class PlugTimer:
    def __init__(
        self, switch: TimerSwitch, directory: Path, lease_seconds: float, on_message: Callable[[str], None]
    ) -> None:
        """A timer that can be restarted is set to at most `lease_seconds`. `on_message` gets lines for the cook."""
        self._switch = switch
        self._file = TimerFile(switch, directory)
        self._lease_seconds = lease_seconds
        self._on_message = on_message
        self._saved: SavedTimer | None = None

    @property
    def needs_refresh(self) -> bool:
        """Whether `refresh_timer` must be called before the lease expires."""
        return self._saved is not None and self._switch.RESTARTS_TIMER

    def arm_timer(self, limit_seconds: float, max_seconds: float, resumed: bool) -> None:
        """Set the timer to end the heat within `max_seconds`, unless the user's own is below `limit_seconds`.

        If this raises and the cook is not `resumed`, the cook is rejected, so the previous setting is written back.
        """
        switch = self._switch
        current = switch.read_timer()
        saved = self._find_saved(current, resumed)
        current_seconds = switch.get_timer_seconds(current)
        if saved is None and 0 < current_seconds < limit_seconds:
            self._discard_saved()
            self._on_message(
                f"The timer that is set on {switch.name} may end the heat, within {clock(current_seconds)}. "
                "If you do not want that, clear it on the plug."
            )
            self._report_countdown(current_seconds, 0, max_seconds)
            return
        timer_seconds = self._choose_timer_seconds(max_seconds)
        target = switch.build_timer(timer_seconds)
        if saved:
            self._save_user_timer(saved.timer, saved.armed or [current], target)
        else:
            self._save_user_timer(current, [], target)
        try:
            switch.write_timer(target)
            if not switch.RESTARTS_TIMER:
                self._report_countdown(timer_seconds, limit_seconds, max_seconds)
        except Exception:
            if not resumed:
                with suppress(CooksightError):
                    switch.write_timer(current)
            raise

    def refresh_timer(self, max_seconds: float) -> None:
        """Restart the countdown that `arm_timer` began, so that it ends within `max_seconds`."""
        if self._saved:
            target = self._switch.build_timer(self._choose_timer_seconds(max_seconds))
            self._save_user_timer(self._saved.timer, self._saved.armed or [], target)
            self._switch.write_timer(target)

    def restore_timer(self) -> None:
        """Write the user's setting back, unless they have changed the timer since. Call it only with the relay off."""
        if self._saved is None and not self._file.exists():
            return
        if saved := self._find_saved(self._switch.read_timer(), resumed=False):
            self._switch.write_timer(saved.timer)
        self._discard_saved()

    def _find_saved(self, current: TimerConfig, resumed: bool) -> SavedTimer | None:
        """Return what to restore if cooksight set the plug's `current` timer, or None if the user did."""
        if saved := self._saved or self._file.read_setting():
            is_armed = self._is_in_armed_range(current) if saved.armed is None else current in saved.armed
            return saved if is_armed else None
        if self._file.exists():
            cause = f"{self._file.path} is damaged"
            if not self._looks_armed(current):
                self._on_message(
                    f"{cause}, so the timer setting now on {self._switch.name} ({self._format_timer(current)}) "
                    "is kept as yours."
                )
                return None
        elif self._is_full_lease(current) and (resumed or not self._file.is_writable()):
            cause = "it was not saved"
        else:
            return None
        self._on_message(
            f"Your own timer setting for {self._switch.name} is lost, because {cause}. The timer that is on it now "
            f"({self._format_timer(current)}) is cleared once the heat is off: set yours again then."
        )
        return SavedTimer(version=SavedTimer.NEWEST, timer=self._switch.DISABLED_TIMER)

    def _choose_timer_seconds(self, max_seconds: float) -> int:
        """Return the delay to set. One that is set only once is never whole minutes, for `_looks_armed`."""
        if self._switch.RESTARTS_TIMER:
            return math.ceil(min(max_seconds, self._lease_seconds))
        seconds = math.ceil(max_seconds)
        return seconds if seconds % 60 else seconds - 1

    def _is_in_armed_range(self, config: TimerConfig) -> bool:
        max_seconds = self._lease_seconds if self._switch.RESTARTS_TIMER else math.inf
        return 0 < self._switch.get_timer_seconds(config) <= max_seconds

    def _looks_armed(self, config: TimerConfig) -> bool:
        """Return whether `_choose_timer_seconds` can have produced `config`."""
        seconds = self._switch.get_timer_seconds(config)
        return self._is_in_armed_range(config) and self._choose_timer_seconds(seconds) == seconds

    def _is_full_lease(self, config: TimerConfig) -> bool:
        return self._switch.RESTARTS_TIMER and self._switch.get_timer_seconds(config) == self._lease_seconds

    def _save_user_timer(self, user_timer: TimerConfig, armed: list[TimerConfig], target: TimerConfig) -> None:
        """Record the user's setting and `target` before `target` is written, so that a crash loses neither."""
        if target not in armed:
            armed = [*armed, target][-MAX_ARMED_HISTORY:]
        self._saved = SavedTimer(version=SavedTimer.NEWEST, timer=user_timer, armed=armed)
        if self._file.read_setting() == self._saved:
            return
        try:
            self._file.write_setting(self._saved)
        except CooksightError as error:  # the cook still needs its timer
            self._on_message(
                f"Your own timer setting for {self._switch.name} ({self._format_timer(user_timer)}) cannot be saved: "
                f"{error}. If cooksight dies, put it back yourself, or the plug's timer will cut later cooks short."
            )

    def _discard_saved(self) -> None:
        self._saved = None
        self._file.delete_setting()

    def _report_countdown(self, configured_seconds: float, min_seconds: float, max_seconds: float) -> None:
        """Say what will happen unless the running countdown ends between `min_seconds` and `max_seconds` from now."""
        name = self._switch.name
        remaining_seconds = self._switch.read_remaining_seconds(configured_seconds)
        if remaining_seconds is None:
            self._on_message(f"The timer of {name} starts at its next switch-on: turn it off and on.")
        elif remaining_seconds < min_seconds - COUNTDOWN_TOLERANCE_SECONDS:
            self._on_message(
                f"An earlier timer is running on {name} and will end the heat in {clock(remaining_seconds)}, before "
                "the time limit: turn it off and on to restart the timer."
            )
        elif remaining_seconds > max_seconds + COUNTDOWN_TOLERANCE_SECONDS:
            self._on_message(
                f"An earlier timer is running on {name}. If cooksight dies, the heat stays on for "
                f"{clock(remaining_seconds)}, past the time limit: turn it off and on to restart the timer."
            )

    def _format_timer(self, config: TimerConfig) -> str:
        seconds = self._switch.get_timer_seconds(config)
        return f"off after {clock(seconds)}" if seconds else "no timer"
