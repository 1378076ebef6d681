"""A recipe with one visual caption for each step, as a file that people edit."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Self

from pydantic import Field, StringConstraints

from cooksight.documents import Document, Part
from cooksight.recipes.oven_steps.extractor import extract_oven_instructions
from cooksight.recipes.oven_steps.provenance import CHECKSUMS_PATTERN, SavedInstruction, refresh_instructions
from cooksight.recipes.oven_steps.schema import OvenInstruction
from cooksight.recipes.recipe import LONGEST_TEXT, MOST_INGREDIENTS, MOST_STEPS, Line, Recipe

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_TEXT)]


class Ingredient(Part):
    text: Text
    section: Text | None = None


class Step(Part):
    text: Text
    """What the cook reads."""
    caption: Text
    """What the model draws."""
    section: Text | None = None
    oven: OvenInstruction | None = None
    oven_checksums: str | None = Field(default=None, pattern=CHECKSUMS_PATTERN, max_length=500)
    """Of the values that were generated for `oven`. Without it, `oven` is the user's."""


class StoredPlan(Document):
    """A plan as its file has it, which is much quicker to read. Its oven instructions must not drive a cook."""

    FILE: ClassVar[str] = "plan.json"
    NEWEST: ClassVar[int] = 2

    version: int = 1
    title: Text
    ingredients: tuple[Ingredient, ...] = Field((), max_length=MOST_INGREDIENTS)
    steps: tuple[Step, ...] = Field(min_length=1, max_length=MOST_STEPS)


class Plan(StoredPlan):
    """Every plan is upgraded to the newest version, and its unedited oven instructions are refreshed, on creation."""

    def model_post_init(self, context: object) -> None:
        recipe = self._build_recipe()
        generated = extract_oven_instructions(recipe)
        saved = [SavedInstruction(step.oven, step.oven_checksums) for step in self.steps]
        # Checksums identify a newer plan whose `version` was left out.
        if self.version == 1 and not any(step.oven_checksums for step in self.steps):
            from cooksight.recipes.oven_steps.version1 import recover_provenance

            saved = recover_provenance(recipe, [step.oven for step in self.steps], generated)
        refreshed = refresh_instructions(saved, generated)
        steps = tuple(
            step.model_copy(update={"oven": instruction, "oven_checksums": checksums})
            for step, (instruction, checksums) in zip(self.steps, refreshed, strict=True)
        )
        self.__dict__.update(version=self.NEWEST, steps=steps)  # the model is frozen

    @classmethod
    def of(cls, recipe: Recipe, captions: Sequence[str]) -> Self:
        return cls(
            version=cls.NEWEST,
            title=recipe.title,
            ingredients=tuple(Ingredient(text=line.text, section=line.section or None) for line in recipe.ingredients),
            steps=tuple(
                Step(text=line.text, caption=caption, section=line.section or None)
                for line, caption in zip(recipe.steps, captions, strict=True)
            ),
        )

    def is_of(self, recipe: Recipe) -> bool:
        """Whatever has become of its captions and oven marks."""
        return recipe == self._build_recipe()

    def as_json(self) -> str:
        """Omit the fields of oven instructions that have their default value."""
        defaults = {i: {"oven": step.oven.get_default_fields()} for i, step in enumerate(self.steps) if step.oven}
        return self.model_dump_json(indent=1, exclude_none=True, exclude={"steps": defaults}) + "\n"

    def _build_recipe(self) -> Recipe:
        return Recipe(
            self.title,
            tuple(Line(step.text, step.section) for step in self.steps),
            tuple(Line(food.text, food.section) for food in self.ingredients),
        )
