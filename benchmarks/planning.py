"""Score the reader and the offline planner against the model-labelled files in labels/.

Usage: planning.py RECIPES, a folder that holds public-domain-recipes/ and howtocook/. Prints JSON last.
"""

import json
import re
import sys
import tomllib
from pathlib import Path

import cooksight

LABELS = Path(__file__).with_name("labels")


def labels(name):
    return tomllib.loads((LABELS / name).read_text(encoding="utf-8"))


def reading(folder):
    """A recipe is right if its count of steps, and the start of its first and last, are."""
    right = []
    for name, (count, first, last) in labels("steps.toml").items():
        steps = [step.text for step in cooksight.read_recipe(folder / f"{name}.md").steps]
        right.append(len(steps) == count and steps[0].startswith(first) and steps[-1].startswith(last))
        if not right[-1]:
            print(f"{name}: {len(steps)} steps, not {count}")
    return {"recipes": len(right), "read_right": sum(right)}


def captions(folder):
    wanted = held = early = 0
    for name, steps in labels("visible.toml").items():
        plan = cooksight.plan_recipe(folder / "public-domain-recipes" / f"{name}.md")
        visible, first = [], {}
        for place, step in enumerate(steps):
            visible.append([each for word in step.split() for each in (visible[-1] if word == "=" else [word])])
            for word in visible[-1]:
                for one in word.lstrip("+").split("|"):
                    first.setdefault(one, place)
        for place, (step, foods) in enumerate(zip(plan.steps, visible, strict=True)):
            said = step.caption.replace(plan.title, "").lower()
            foods = [food for food in foods if not food.startswith("+")]
            missing = [food for food in foods if not re.search(food, said)]
            too_soon = [food for food, start in first.items() if start > place and re.search(rf"\b{food}", said)]
            wanted, held, early = wanted + len(foods), held + len(foods) - len(missing), early + len(too_soon)
            if missing or too_soon:
                print(f"{name} {place + 1}: missing {missing}, too soon {too_soon}")
    return {"visible": wanted, "held": held, "share_held": round(held / wanted, 3), "too_soon": early}


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(json.dumps(reading(Path(sys.argv[1])) | captions(Path(sys.argv[1]))))
