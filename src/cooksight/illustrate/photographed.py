"""Recipes with a picture for each step: as `illustrate` writes them, and as the RecipeGen and VGSI data sets come."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from cooksight import images
from cooksight.documents import as_text, read_text
from cooksight.errors import CooksightError, invalid_file
from cooksight.progress import Tell
from cooksight.recipes.planner import plan_recipe
from cooksight.recipes.plans import Plan
from cooksight.recipes.recipe import Line, Recipe

RECIPEGEN, VGSI = "steps.txt", "WikihowText_data.json"
MAX_MEGABYTES = 2
"""Of a steps.txt, or of one article."""


@dataclass(frozen=True)
class Photographed:
    name: str
    plan: Plan | None
    """None for a folder of pictures alone."""
    pictures: tuple[Path, ...]

    @property
    def mismatch(self) -> str | None:
        """Why its pictures and steps cannot be paired."""
        if not self.plan:
            return f"it has no {Plan.FILE} or {RECIPEGEN}"
        steps, found = len(self.plan.steps), len(self.pictures)
        return (
            None
            if steps == found
            else f"it has {found} picture{'s' * (found != 1)} for {steps} step{'s' * (steps > 1)}"
        )


class _Step(BaseModel):
    headline: str
    step_id: str


class _Method(BaseModel):
    steps: list[_Step]


class _Article(BaseModel):
    goal: str
    category_hierarchy: list[str] = []
    methods: list[_Method]


def read_photographed(root: Path, tell: Tell) -> list[Photographed]:
    """Every recipe in or under a folder. One that cannot be read is named and left out."""
    if not root.is_dir():
        raise CooksightError(f"{root} is not a folder" if root.exists() else f"{root} does not exist")
    found, faults = list[Photographed](), list[str]()
    for entry in _articles(root) if (root / VGSI).exists() else _folders(root):
        found.append(entry) if isinstance(entry, Photographed) else faults.append(str(entry))
    if not found:
        raise CooksightError(faults[0] if faults else f"{root} holds no recipes with step pictures")
    for fault in faults:
        tell(f"Left out: {fault}")
    return found


def _folders(root: Path) -> Iterator[Photographed | CooksightError]:
    for place, folders, _ in os.walk(root):
        folder = Path(place)
        folders[:] = [
            p.name for p in images.natural_order(folder / n for n in folders if n[0] != "." and n != "__MACOSX")
        ]
        name, pictures = folder.relative_to(root).as_posix(), images.pictures_in(folder)
        steps = [path for path in pictures if re.fullmatch(r"(step[-_ ]?)?[0-9]+", path.stem, re.IGNORECASE)]
        try:
            plan = _plan_in(folder)
        except CooksightError as error:
            yield error.bare()
            continue
        if pictures and (plan or not folders):
            yield Photographed(folder.resolve().name if name == "." else name, plan, tuple(steps or pictures))
        elif plan:
            yield CooksightError(f"{folder} has no pictures")


def _plan_in(folder: Path) -> Plan | None:
    if (folder / Plan.FILE).exists():
        return Plan.read(folder)
    if not (folder / RECIPEGEN).exists():
        return None
    lines = [
        line for each in read_text(folder / RECIPEGEN, MAX_MEGABYTES).splitlines() if (line := " ".join(each.split()))
    ]
    steps = [re.sub(r"^[0-9]+[.)、](?![0-9])\s*", "", line) for line in lines]
    titled = len(lines) > 1 and steps[0] == lines[0] and steps[1] != lines[1]
    return _planned(lines[0] if titled else folder.resolve().name, steps[titled:], folder / RECIPEGEN)


def _articles(root: Path) -> Iterator[Photographed | CooksightError]:
    """The paper's part of wikiHow: articles with "cook" in their goal or a category. Each method is a recipe."""
    pictures = {path.stem: path for path in root.glob("wiki_images/**/*") if path.suffix.lower() in images.SUFFIXES}
    with (root / VGSI).open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_MEGABYTES * 10**6 + 1), b""), 1):
            name = f"{root / VGSI}, line {number}"
            if "cook" not in (text := as_text(line, name, MAX_MEGABYTES)).lower():
                continue
            try:
                article = _Article.model_validate_json(text)
            except ValidationError as error:
                yield invalid_file(name, error)
                continue
            if "cook" in " ".join([article.goal, *article.category_hierarchy]).lower():
                yield from (_method(article, each, pictures, name) for each in article.methods if each.steps)


def _method(
    article: _Article, method: _Method, pictures: Mapping[str, Path], where: str
) -> Photographed | CooksightError:
    if not (steps := [step for step in method.steps if step.step_id in pictures]):
        return CooksightError(f"{where}: wiki_images has no picture of {method.steps[0].step_id}")
    try:
        plan = _planned(article.goal, [step.headline for step in steps], where)
    except CooksightError as error:
        return error.bare()
    return Photographed(steps[0].step_id.rpartition("_")[0], plan, tuple(pictures[step.step_id] for step in steps))


def _planned(title: str, steps: list[str], name: object) -> Plan:
    if not all(text.strip() for text in (title, *steps)):
        raise CooksightError(f"{name} has an empty step or title")
    return plan_recipe(Recipe(title, tuple(map(Line, steps))).checked(name), tell=lambda _: None)
