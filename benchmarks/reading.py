"""Score the readers on real pages, and the oven marks on real steps, and time a collection against its size."""

import argparse
import json
import re
import shutil
import tempfile
import time
import tomllib
from itertools import cycle, islice
from pathlib import Path

import cooksight
from cooksight.recipes.oven_steps.extractor import extract_oven_instructions
from cooksight.recipes.oven_steps.schema import OvenInstruction
from cooksight.recipes.readers import read_recipes
from cooksight.recipes.readers.outline import unlabelled
from cooksight.recipes.recipe import LONGEST_TEXT, Line, Recipe

LABELS = Path(__file__).parent / "labels"


def letters(text):
    return re.sub(r"[\W\d_]+", "", unlabelled(text).casefold())


def pages(recipes):
    """Whether each page's steps are right, by recipe-scrapers' reading without the lines that are labelled headings.

    They must be the same text, in the same pieces. A method of one paragraph may be split, and a page without steps
    must be refused.
    """
    headings, right = tomllib.loads((LABELS / "headings.toml").read_text(encoding="utf-8")), {}
    for page in sorted((recipes / "recipe-scrapers").glob("*.html")):
        listed = json.loads(page.with_suffix(".json").read_bytes()).get("instructions_list") or []
        wanted = [letters(line) for n, line in enumerate(listed, 1) if n not in headings.get(page.stem, ())]
        try:
            found = [letters(step.text) for step in cooksight.read_recipe(page).steps]
        except cooksight.CooksightError:
            found = []
        right[page.stem] = list(filter(None, wanted)) == (["".join(found)] if len(wanted) == 1 else found)
    return right


def oven_steps(recipes):
    """For each labelled step, what was marked wrongly. A temperature may be 5 degrees off."""
    faults = {}
    for file, title, number, *minutes, celsius, look, timer in tomllib.loads((LABELS / "oven.toml").read_text())[
        "steps"
    ]:
        step = cooksight.plan_recipe(cooksight.read_recipe(recipes / file, title or None)).steps[number - 1]
        bake = step.oven or OvenInstruction()
        wrong = {
            "time": list(bake.minutes or (0, 0)) != minutes,
            "temperature": abs((bake.celsius or 0) - celsius) > 5,
            "look": (bake.look or "") != look,
            "timer": (bake.timer or "") != timer,
        }
        faults[f"{Path(file).stem} {number}: {bake}"] = [name for name, is_wrong in wrong.items() if is_wrong]
    return faults


def collection_seconds(recipes, count):
    files = [path for kind in ("cooklang-recipes", "public-domain-recipes") for path in (recipes / kind).rglob("*.*")]
    files = [path for path in sorted(files) if path.suffix in (".cook", ".md")][:50]
    with tempfile.TemporaryDirectory() as folder:
        for number, path in enumerate(islice(cycle(files), count)):
            shutil.copyfile(path, Path(folder, f"{number}{path.suffix}"))
        start = time.perf_counter()
        for recipe in read_recipes(folder):
            if not isinstance(recipe, Exception):
                cooksight.plan_recipe(recipe, tell=lambda _: None)
        return time.perf_counter() - start


def measure_worst_step_seconds() -> float:
    """Return the longest time that planning takes on one repetitive step at the length limit."""
    durations = []
    for fragment in ("1 ", "1-", "1 h ", "(", "not the ", "180c/", "9 min per kg, ", "if a, bake 5 min. ", "then "):
        text = f"Bake {fragment * LONGEST_TEXT}"[:LONGEST_TEXT]
        start = time.perf_counter()
        extract_oven_instructions(Recipe(text, (Line(text),), (Line(text),)))
        durations.append(time.perf_counter() - start)
    return max(durations)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", type=Path)
    folder = parser.parse_args().recipes
    faults = oven_steps(folder)
    print(*(f"  {name} ({', '.join(wrong)})" for name, wrong in faults.items() if wrong), sep="\n")
    print(
        f"oven steps: {sum(not set(wrong) - {'timer'} for wrong in faults.values())} of {len(faults)} right,", end=" "
    )
    print(f"and {sum('timer' not in wrong for wrong in faults.values())} rightly said to be watchable or not")
    right = pages(folder)
    print(f"pages: {sum(right.values())} of {len(right)} right; not {', '.join(n for n in right if not right[n])}")
    few, many = (collection_seconds(folder, count) for count in (100, 1000))
    print(f"read and planned: 100 recipes in {few:.2f} s, 1,000 in {many:.2f} s, {many / few:.1f} times as long")
    print(f"slowest repetitive step of {LONGEST_TEXT} characters: {measure_worst_step_seconds():.2f} s")
