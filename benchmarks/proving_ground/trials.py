"""Draw unseen recipes with each method, through cooksight's own sampler, and read the pictures back."""

import json
import random
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import fmean, stdev

import numpy as np
from PIL import Image, ImageDraw

from cooksight import images
from cooksight.illustrate.drawing import Studio
from cooksight.illustrate.settings import METHODS, Settings
from cooksight.progress import unreported
from cooksight.recipes.plans import Plan
from cooksight.training.lora import fitting
from proving_ground import kitchen, pictures
from proving_ground.models import TEXT_TOKENS

LENGTHS, SEEDS, RECIPES = (3, 6, 10), 3, 8
PAPER = {"blend": 0.1, "context_weight": 0.2}
TRIALS = {
    **METHODS,
    "no-planner, no-cscc": METHODS["no-planner"] | METHODS["no-cscc"],
    **{f"blend {share}": {"blend": share} for share in (0, 0.2, 0.3, 0.5)},
    **{f"context {share}": {"context_weight": share} for share in (0.5, 1)},
    "lora": {"lora": True},
}
FAST_MODES = {
    "text-tokens": {"text_tokens": 1},
    "blend-until 0.25": {"blend_until": 0.25},
    "cache 0.2": {"cache": 0.2},
    "quantise": {"quantise": True},
    "compile": {"compile": True},
}


def settings_for(folder: Path, **choices) -> Settings:
    lora = str(folder / "lora") if choices.pop("lora", None) else None
    fixed = {"size": pictures.SIZE, "text_tokens": TEXT_TOKENS, "device": "cpu", "precision": "float32"}
    return Settings(str(folder), steps=12, lora=lora, **fixed, **PAPER).but(**choices)


def drawn(settings: Settings, plans: list[Plan], seeds: int) -> list[list[np.ndarray]]:
    """For each seed and plan, its pictures. No two plans share their noise."""
    studio = Studio(settings, [len(plan.steps) for plan in plans], lambda _: None)
    prompts, found = [studio.read(plan, range(len(plan.steps)), unreported) for plan in plans], []
    for seed in range(seeds):
        found.append([])
        for place, each in enumerate(prompts):
            studio.settings = replace(studio.settings, seed=1000 * seed + place)
            latents = studio.denoise(each, range(len(each.steps)), {}, unreported)
            found[-1].append(np.stack([picture for _, picture in studio.decode(latents, unreported)]))
    return found


def single_captions(folder: Path, count: int = 200) -> float:
    """The share of captions, none of them seen in training, that are drawn right alone: vessel, foods and cuts."""
    seen = kitchen.lessons()
    known = {step.caption for dish in seen for step in dish.plan.steps}
    dishes = kitchen.unseen(10, 3 * count, seen)
    new = {s.caption: (s, scene) for d in dishes for s, scene in zip(d.plan.steps, d.scenes, strict=True)}
    steps, scenes = zip(*[each for caption, each in new.items() if caption not in known][:count], strict=True)
    plans = [Plan(title="Warm carrot", steps=[step]) for step in steps]
    read = [pictures.read(each[0]) for each in drawn(settings_for(folder, **METHODS["alone"]), plans, 1)[0]]
    return fmean(pictures.is_right(a, b) and a.vessel == b.vessel for a, b in zip(read, scenes, strict=True))


def scores(dishes: list[kitchen.Dish], series: list[np.ndarray]) -> dict[str, float]:
    """Continuity is how often an ingredient has the same clean cut as in the last step that should show it."""
    marks = {"accuracy": [], "continuity": [], "open cuts": [], "table": []}
    for dish, each in zip(dishes, series, strict=True):
        steps = [(pictures.read(picture), scene) for picture, scene in zip(each, dish.scenes, strict=True)]
        marks["accuracy"] += [pictures.is_right(*step) for step in steps]
        marks["table"] += [a.table == b.table for (a, _), (b, _) in pairwise(steps)]
        for food, cut in dish.scenes[-1].foods.items():
            cuts = [seen.foods.get(food) for seen, scene in steps if food in scene.foods]
            kept = [a == b and a in kitchen.CUTS for a, b in pairwise(cuts)]
            marks["continuity"] += kept
            marks["open cuts"] += kept * (cut is None)
    return {name: 100 * fmean(found) for name, found in marks.items() if found}


def teach_lora(folder: Path, steps: int) -> fitting.Trained:
    """On 150 of the training recipes, each photographed on one table with one cut for each ingredient."""
    rng = random.Random(3)
    for number, dish in enumerate(kitchen.lessons(150)):
        (place := folder / "photos" / str(number)).mkdir(parents=True, exist_ok=True)
        dish.plan.write(place)
        look = pictures.chance_look(rng)
        for step, scene in enumerate(dish.scenes, 1):
            images.write(pictures.draw(scene, look, rng), place / f"step-{step:02}.png")
    return fitting.train([folder / "photos"], folder / "lora", settings_for(folder), fitting.Schedule(steps, rate=1e-3))


def run(folder: Path, names: list[str]) -> None:
    """Each trial's pictures are kept, so a run can go on or be added to."""
    seen = kitchen.lessons()
    dishes = [dish for length in LENGTHS for dish in kitchen.unseen(length, RECIPES, seen)]
    edges, results, kept = np.cumsum([len(dish.scenes) for dish in dishes])[:-1], {}, {}
    (folder / "trials").mkdir(exist_ok=True)
    print(f"{folder.name:22}accuracy at {LENGTHS} steps, then continuity; open cuts; table; change from full, of 255")
    for name in dict.fromkeys(["full", *(n for n in names if folder.name == "flux1" or "cache" not in n)]):
        file, began = folder / "trials" / f"{name}.npy", time.process_time()
        if not file.exists():
            every = drawn(settings_for(folder, **(TRIALS | FAST_MODES)[name]), [dish.plan for dish in dishes], SEEDS)
            np.save(file, [np.concatenate(each) for each in every])
        kept[name] = np.load(file)
        series = [np.split(each, edges) for each in kept[name]]
        parts = [slice(at, at + RECIPES) for at in range(0, len(dishes), RECIPES)]
        by_length = [scores(dishes[part] * SEEDS, [s for each in series for s in each[part]]) for part in parts]
        by_seed = [scores(dishes, each) for each in series]
        results[name] = row = {
            "by_length": dict(zip(LENGTHS, by_length, strict=True)),
            "mean": {key: fmean(each[key] for each in by_seed) for key in by_seed[0]},
            "deviation": {key: stdev(each[key] for each in by_seed) for key in by_seed[0]},
            "change": float(np.abs(kept[name].astype(int) - kept["full"]).mean()),
        }
        cells = [f"{each[key]:4.0f}" for key in ("accuracy", "continuity") for each in by_length]
        cells += [f"  {key} {row['mean'][key]:5.1f} ±{row['deviation'][key]:3.1f}" for key in row["mean"]]
        print(f"{name:22}{''.join(cells)} {row['change']:6.2f}  ({time.process_time() - began:.0f} s)", flush=True)
    (folder / "results.json").write_text(json.dumps(results, indent=1))
    shown = next(n for n, dish in enumerate(dishes) if len(dish.scenes) == 10 and None in dish.scenes[4].foods.values())
    rows = {name: np.split(each[0], edges)[shown] for name, each in kept.items()}
    grid(dishes[shown], rows).save(folder / "grid.png")


def grid(dish: kitchen.Dish, rows: dict[str, np.ndarray]) -> Image.Image:
    rng, margin, side = random.Random(0), 130, pictures.SIZE + 2
    look = pictures.chance_look(rng)
    rows = {"a right answer": [pictures.draw(scene, look, rng) for scene in dish.scenes]} | rows
    sheet = Image.new("RGB", (margin + side * len(dish.scenes), side * len(rows)), "white")
    for down, (name, row) in enumerate(rows.items()):
        ImageDraw.Draw(sheet).text((4, side * (down + 0.5)), name, "black", anchor="lm", font_size=12)
        for across, picture in enumerate(row):
            sheet.paste(Image.fromarray(picture), (margin + side * across, side * down))
    return sheet
