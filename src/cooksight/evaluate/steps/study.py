"""Score a folder of step pictures: each recipe, each length of recipe, and all together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from cooksight import images, outputs
from cooksight.chat import ChatServer
from cooksight.errors import CooksightError
from cooksight.evaluate.steps.judge import Judge
from cooksight.illustrate.photographed import Photographed, read_photographed
from cooksight.progress import Report, Tell, to_log, unreported
from cooksight.recipes import names

PARTS = ("faithfulness", "consistency", "judge")
CLIP, EMBEDDER = "openai/clip-vit-base-patch16", "facebook/dinov2-large"
VERSION = 1
LONGEST, THUMBNAIL, MOST_SHOWN = 1024, 160, 100
FIGURES = (
    "goal_faithfulness", "step_faithfulness", "consistency", "reference_consistency", "consistency_gap",
    "step_count_difference", "judged_faithfulness", "ingredient_accuracy", "usability",
    "usability_size", "usability_clarity", "usability_variety", "usability_completeness", "usability_count",
)  # fmt: skip


@dataclass(frozen=True)
class Study:
    folder: Path
    reference: Path | None = None
    """Real photos of the same recipes."""
    only: Sequence[str] = ()
    clip: str = CLIP
    embedder: str = EMBEDDER
    judge: ChatServer | None = None
    report: Report = unreported
    tell: Tell = to_log
    thumbnails: list[list[str]] | None = field(default_factory=list)
    """Filled for the first recipes, unless it is None."""

    def run(self) -> dict[str, Any]:
        if unknown := set(self.only) - set(PARTS):
            raise CooksightError(f"--only takes {', '.join(PARTS)}, not {min(unknown)!r}")
        if "judge" in self.only and not self.judge:
            raise CooksightError("--only judge needs --judge URL")
        parts, pairs = self.only or PARTS, self._pairs()
        judge = Judge(self.judge) if self.judge and "judge" in parts else None
        clip = embedder = None
        if {"faithfulness", "consistency"} & set(parts):
            from cooksight.evaluate.steps.encoders import Clip, Embedder

            clip = Clip(self.clip) if "faithfulness" in parts else None
            embedder = Embedder(self.embedder) if "consistency" in parts else None
        rows, failures, asked = [], [], 0
        for done, (recipe, real) in enumerate(pairs):
            self.report("scoring recipes", done, len(pairs))
            try:
                pictures, photos = (
                    [images.read(p, LONGEST) for p in each.pictures] if each else [] for each in (recipe, real)
                )
            except CooksightError as error:
                failures.append(f"{recipe.name}: {error}")
                continue
            plan, paired = recipe.plan, not recipe.mismatch
            row: dict[str, Any] = {"name": recipe.name, "title": plan and plan.title}
            row |= {"steps": len(plan.steps if plan else pictures), "pictures": len(pictures)}
            if real:
                row["step_count_difference"] = abs(len(pictures) - len(photos))
            if (clip or judge) and not paired:
                failures.append(f"{recipe.name}: its steps are not scored one by one, as {recipe.mismatch}")
            if clip and plan:
                texts = [step.text for step in plan.steps]
                scores = clip.scores(pictures, texts) if paired else clip.scores(pictures[-1:], texts[-1:])
                row |= {"goal_faithfulness": scores[-1], "step_faithfulness": fmean(scores) if paired else None}
            if embedder:
                row |= {"consistency": embedder.spread(pictures), "reference_consistency": embedder.spread(photos)}
            if judge and plan:
                verdict = judge.verdict(plan, pictures, paired)
                row, asked = row | verdict.figures, asked + verdict.asked
                row["failed_judgements"] = len(verdict.failures)
                failures += [f"{recipe.name}, {failure}" for failure in verdict.failures]
            rows.append(row | means([row]))
            if self.thumbnails is not None and len(rows) <= MOST_SHOWN:
                self.thumbnails.append([images.data_url(images.shrink(picture, THUMBNAIL)) for picture in pictures])
        if not rows:
            raise CooksightError(failures[0])
        lengths = defaultdict(list)
        for row in sorted(rows, key=lambda row: row["steps"]):
            lengths[row["steps"]].append(row)
        return {
            "version": VERSION,
            "clip": clip and Path(self.clip).name,
            "embedder": embedder and Path(self.embedder).name,
            **means(rows),
            "judgements": asked,
            "failed_judgements": sum(row.get("failed_judgements", 0) for row in rows),
            "failures": failures,
            "by_length": [{"steps": steps, "recipes": len(same), **means(same)} for steps, same in lengths.items()],
            "recipes": [{name: value for name, value in row.items() if value is not None} for row in rows],
        }

    def write_plans(self, folder: Path) -> int:
        """One for each recipe, for `illustrate` or another system to draw. Returns how many."""
        outputs.validate_empty_directory(folder)
        plans = [recipe.plan for recipe in read_photographed(self.folder, self.tell) if recipe.plan]
        outputs.prepare_folder(folder)
        for name, plan in zip(names.of_titles(plan.title for plan in plans), plans, strict=True):
            outputs.write_safely(folder / f"{name}.json", plan.as_json().encode())
        return len(plans)

    def _pairs(self) -> list[tuple[Photographed, Photographed | None]]:
        """A reference is the recipe with the same steps, or else with the same name. It lends a missing plan."""
        recipes = read_photographed(self.folder, self.tell)
        real = read_photographed(self.reference, self.tell) if self.reference else []
        planned = [(each.plan.title, each) for each in real if each.plan]
        known: dict[object, Photographed] = dict(
            zip(names.of_titles(t for t, _ in planned), (e for _, e in planned), strict=True)
        )
        known |= {each.name: each for each in real} | {_words(each): each for _, each in planned}
        pairs = [(each, known.get(_words(each)) or known.get(each.name)) for each in recipes]
        alone = [recipe.name for recipe, found in pairs if not found]
        if self.reference and len(alone) == len(pairs):
            raise CooksightError(f"no recipe in {self.reference} has the steps or the name of one in {self.folder}")
        if self.reference and alone:
            self.tell(f"{len(alone)} of the recipes have no reference photos, such as {alone[0]}.")
        return [
            (replace(recipe, plan=recipe.plan or (found.plan if found else None)), found) for recipe, found in pairs
        ]


def _words(recipe: Photographed) -> tuple[str, ...]:
    return (recipe.plan.title, *(step.text for step in recipe.plan.steps)) if recipe.plan else ()


def means(rows: Sequence[dict[str, Any]]) -> dict[str, float]:
    """Over the recipes that have each figure. The gap is the paper's: between the means, of recipes that have both."""
    found = {name: fmean(v) for name in FIGURES if (v := [row[name] for row in rows if row.get(name) is not None])}
    both = [row for row in rows if None not in (row.get("consistency"), row.get("reference_consistency"))]
    if both:
        found["consistency_gap"] = abs(fmean(row["consistency"] - row["reference_consistency"] for row in both))
    return {name: found[name] for name in FIGURES if name in found}
