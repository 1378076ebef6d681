"""What a recipe asks of the oven in one step."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field, field_validator

from cooksight.documents import Part

MAX_MINUTES = 6000

Look: TypeAlias = Literal["just set", "bubbling", "lightly browned", "golden", "deeply browned"]
TimerReason: TypeAlias = Literal["covered", "skewer", "thermometer", "touch"]
ActionName: TypeAlias = Literal["turn", "uncover", "cover", "set_temperature", "add"]
Minutes = Annotated[float, Field(gt=0, le=MAX_MINUTES)]
Celsius = Annotated[int, Field(ge=30, le=600)]

TIMER_EXPLANATIONS: dict[TimerReason, str] = {
    "covered": "the dish is covered",
    "skewer": "it is judged by a skewer",
    "thermometer": "it is judged by a thermometer",
    "touch": "it is judged by touch, smell or its inside",
}


class OvenAction(Part):
    """Something that the cook does while the food is in the oven."""

    action: ActionName
    at_minutes: Minutes
    """Heated time since the start of the step."""
    celsius: Celsius | None = None
    """The new temperature of `set_temperature`. None for the grill."""


class OvenInstruction(Part):
    dish: str | None = Field(default=None, max_length=60)
    celsius: Celsius | None = None
    """At the start of the step, for an oven without a fan."""
    minutes: tuple[Minutes, Minutes] | None = None
    """The shortest and the longest heated time."""
    look: Look | None = None
    timer: TimerReason | None = None
    """Why no camera can judge it."""
    continues: bool = False
    """The next oven step keeps the food in the hot oven, so this step must not end the heat."""
    actions: tuple[OvenAction, ...] = ()
    check_core: bool = False
    """Raw meat, poultry or fish is cooked."""
    needs_time: bool = False
    """The step's time is ambiguous, so `minutes` is None and the user must give the time."""

    @field_validator("minutes")
    @classmethod
    def _validate_order(cls, minutes: tuple[float, float] | None) -> tuple[float, float] | None:
        if minutes and minutes[0] > minutes[1]:
            raise ValueError(f"the shortest time comes first, but {minutes[0]:g} is more than {minutes[1]:g}")
        return minutes

    @property
    def unwatchable(self) -> str | None:
        """Why a camera cannot end this step, or None if it can."""
        if self.timer:
            return TIMER_EXPLANATIONS[self.timer]
        return None if self.look or self.dish else "the recipe names no look"

    def get_default_fields(self) -> set[str]:
        """Return the names of the fields that have their default value."""
        return {name for name, field in type(self).model_fields.items() if getattr(self, name) == field.default}

    def __str__(self) -> str:
        settings = []
        if self.dish:
            settings.append(self.dish)
        if self.celsius:
            settings.append(f"{self.celsius} °C")
        if self.minutes:
            settings.append(" to ".join(f"{minutes:g}" for minutes in dict.fromkeys(self.minutes)) + " min")
        if self.look:
            settings.append(f"until {self.look}")
        parts = [", ".join(settings)] if settings else []
        if self.needs_time:
            parts.append("the time is unclear, so you must give it")
        if self.continues:
            parts.append("the bake goes on in the next oven step")
        if self.unwatchable:
            parts.append(f"cannot be watched: {self.unwatchable}")
        return "; ".join(parts)
