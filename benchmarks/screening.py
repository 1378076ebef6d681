"""How many of each folder's pictures `preview` turns away. Usage: screening.py DIR..."""

import sys
from pathlib import Path

import cooksight
from cooksight import images
from cooksight.oven import screen


def turned_away(model, path):
    try:
        screen.check(images.read(path, 1024), model.food_mask)
    except cooksight.NoFoodError:
        return True
    return False


if __name__ == "__main__":
    for folder in map(Path, sys.argv[1:]):
        refused = [turned_away(cooksight.load(), path) for path in images.pictures_in(folder)]
        print(f"{folder.name:20}{sum(refused):5} of {len(refused)}, {sum(refused) / len(refused):.1%}")
