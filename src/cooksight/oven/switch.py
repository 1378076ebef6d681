"""The interface that each switch implements. No method can turn the heat on."""

from typing import ClassVar, TypeAlias

from cooksight.oven.events import Heat

TimerConfig: TypeAlias = dict[str, bool | int | float]
"""A plug's auto-off settings, under the plug's own keys."""


class Switch:
    """Each method returns within seconds, or raises CooksightError."""

    name: str
    """Holds no secret. Its hash names the saved timer file, so it must not change for a given URL."""
    confirmation_warning: str | None = None
    """After `check`: a sentence for the cook if it did not prove that off can be sent and confirmed."""

    def check(self) -> bool | None:
        """Return whether the relay is on, or None if that is unknown, without changing it.

        Raises:
            CooksightError: The switch is unreachable or unsafe.
        """
        raise NotImplementedError

    def turn_off(self) -> Heat:
        """Send off and read the state back. Does not depend on an earlier `check`."""
        raise NotImplementedError


class TimerSwitch(Switch):
    """A plug with an auto-off timer, which ends the heat if cooksight dies."""

    RESTARTS_TIMER: ClassVar[bool] = False
    """Whether `write_timer` restarts the countdown."""
    DISABLED_TIMER: ClassVar[TimerConfig]

    def build_timer(self, seconds: int) -> TimerConfig:
        """Return the settings that turn the relay off after `seconds`."""
        raise NotImplementedError

    def get_timer_seconds(self, config: TimerConfig) -> float:
        """Return the delay that `config` sets, or 0 if it disables the timer.

        Raises:
            ValueError: `config` holds any key or value other than a valid timer setting.
        """
        raise NotImplementedError

    def read_timer(self) -> TimerConfig:
        raise NotImplementedError

    def write_timer(self, config: TimerConfig) -> None:
        raise NotImplementedError

    def read_remaining_seconds(self, configured_seconds: float) -> float | None:
        """Return the seconds of heat that the timer still allows, or None if the relay is on with no countdown."""
        return configured_seconds
