"""Cook along: what a recipe's oven step, and the steps that continue it, ask of a cook."""

import hashlib
from dataclasses import dataclass, replace
from itertools import accumulate
from textwrap import shorten
from typing import Self

from cooksight.errors import CooksightError
from cooksight.oven.dishes import GOLDEN, Dish, any_dish
from cooksight.oven.guards import StageEnd, Timing
from cooksight.recipes.english import is_english
from cooksight.recipes.oven_steps.schema import Look, OvenInstruction
from cooksight.recipes.plans import Plan
from cooksight.recipes.recipe import Recipe

STATES: dict[Look | None, str] = {
    "just set": "basic",
    "bubbling": "basic",
    "lightly browned": "basic",
    "golden": "standard",
    "deeply browned": "extended",
    None: "standard",
}
MAX_LISTED_STEPS = 5
MAX_QUOTED_CHARACTERS = 150


@dataclass(frozen=True)
class Stage:
    number: int
    """Of the recipe step, from 1."""
    instruction: OvenInstruction


@dataclass(frozen=True)
class RecipeBake:
    """Consecutive oven steps that share one heating of the food, and therefore one time limit."""

    plan: Plan
    stages: tuple[Stage, ...]

    @classmethod
    def from_recipe(cls, recipe: Recipe | Plan, step_number: int | None) -> Self:
        """Return the bake that starts at `step_number`, or the recipe's only bake if that is None.

        Raises:
            CooksightError: The step is no oven step, or `step_number` is needed to choose one.
        """
        plan = recipe if isinstance(recipe, Plan) else Plan.of(recipe, [step.text for step in recipe.steps])
        stages = [Stage(number, step.oven) for number, step in enumerate(plan.steps, 1) if step.oven]
        if not stages:
            is_supported = is_english([step.text for step in plan.steps])
            reason = "no step bakes for a time or to a look" if is_supported else "oven steps are read only in English"
            raise CooksightError(f"{reason}: give --dish and --until in place of --recipe")
        remaining_stages = [stage for stage in stages if stage.number >= (step_number or 0)]
        bake_stages = []
        for stage in remaining_stages:
            bake_stages.append(stage)
            if not stage.instruction.continues:
                break
        if step_number is None:
            is_selected = bake_stages == stages and (len(stages) == 1 or all(s.instruction.minutes for s in stages))
        else:
            is_selected = bool(bake_stages) and bake_stages[0].number == step_number
        if not is_selected:
            choices = " or ".join(f"{stage.number} ({stage.instruction})" for stage in stages[:MAX_LISTED_STEPS])
            problem = "several steps use the oven" if step_number is None else f"step {step_number} is no oven step"
            raise CooksightError(f"{problem}: use --step {choices}")
        return cls(plan, tuple(bake_stages))

    @property
    def dish_name(self) -> str | None:
        return next((stage.instruction.dish for stage in reversed(self.stages) if stage.instruction.dish), None)

    @property
    def recipe_digest(self) -> str:
        """Equal for plans that differ only in captions and marks."""
        text = "\n".join([self.plan.title, *(step.text for step in self.plan.steps)])
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]

    def is_watchable(self, has_dish: bool = False) -> bool:
        """Return whether a camera can judge the end of the bake. `has_dish` is true if the user named a dish."""
        *earlier, last = (stage.instruction for stage in self.stages)
        if last.timer or not (last.look or self.dish_name or has_dish):
            return False
        # A cover hides the raw food, and an earlier stage that browns further would pass the target.
        target_doneness = GOLDEN[STATES[last.look]]
        return not any(
            instruction.timer == "covered" or (instruction.look and GOLDEN[STATES[instruction.look]] > target_doneness)
            for instruction in earlier
        )

    def needs_time(self, is_watched: bool, dish: Dish | None = None) -> bool:
        """Return whether the user must give the time limit. `dish` replaces the recipe's own."""
        *earlier, last = (stage.instruction for stage in self.stages)
        if last.continues or not all(instruction.minutes for instruction in earlier):
            return True
        if last.minutes:
            return False
        return last.needs_time or not is_watched or (dish or any_dish(self.dish_name)).generic

    def add_core_warning(self, dish: Dish) -> Dish:
        has_meat = any(stage.instruction.check_core for stage in self.stages)
        return replace(dish, check_core=dish.check_core or has_meat)

    def get_until(self, dish: Dish) -> str | float:
        state = STATES[self.stages[-1].instruction.look]
        return state if dish.has(state) else GOLDEN[state]

    def get_timing(self, is_watched: bool, dish: Dish, max_seconds: float | None) -> Timing | None:
        """Return the times of the whole bake, or None if only the look and the dish's limit decide.

        `max_seconds` is the user's limit. It replaces a timer's time, and steps without a time share what it leaves.

        Raises:
            CooksightError: `max_seconds` is None, and the recipe does not settle the time.
        """
        minute_ranges = [stage.instruction.minutes for stage in self.stages]
        last = self.stages[-1].instruction
        if is_watched and minute_ranges == [None] and (max_seconds or not (last.needs_time or last.continues)):
            return None
        if max_seconds is None and self.needs_time(is_watched, dish):
            raise CooksightError(f"{self.describe_missing_time()}: give --max-time")
        if max_seconds is None:
            untimed_seconds = 60 * dish.minutes
        else:
            stated_seconds = sum(60 * minutes[1] for minutes in minute_ranges if minutes)
            untimed_seconds = max(max_seconds - stated_seconds, 0) / max(minute_ranges.count(None), 1)
        shortest = [60 * minutes[0] if minutes else untimed_seconds for minutes in minute_ranges]
        longest = [60 * minutes[1] if minutes else untimed_seconds for minutes in minute_ranges]
        if is_watched and not minute_ranges[-1]:
            shortest[-1] = 0
        stage_ends = tuple(map(self._create_stage_end, self.stages[:-1], self.stages[1:], accumulate(shortest)))
        total_seconds = sum(longest) if is_watched else max_seconds or sum(longest)
        return Timing(sum(shortest), total_seconds, not is_watched, stage_ends)

    def describe_stages(self, is_watched: bool) -> str:
        description = " ".join(f"Step {stage.number}: {stage.instruction}." for stage in self.stages)
        return description if is_watched else f"{description} Running a timer."

    def _create_stage_end(self, stage: Stage, next_stage: Stage, seconds: float) -> StageEnd:
        text = shorten(self.plan.steps[stage.number].text, MAX_QUOTED_CHARACTERS, placeholder=" …")
        message = f"Check the food, then go on to step {stage.number + 1}. The heat stays on. “{text}”"
        return StageEnd(seconds, next_stage.number, message)

    def describe_missing_time(self) -> str:
        stage = next((stage for stage in self.stages if not stage.instruction.minutes), None)
        if stage is None:
            return f"step {self.stages[-1].number} leaves the heat on, and no later step ends it"
        problem = "has no clear time" if stage.instruction.needs_time else "states no time"
        scope = ", so the whole bake needs a limit" if len(self.stages) > 1 else ""
        return f"step {stage.number} {problem}{scope}"
