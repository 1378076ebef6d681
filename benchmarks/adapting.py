"""Adapt the bundled model to a simulated oven and dish that it has never seen, and score it on new cooks there.

The ten recordings carry only what an owner would give: frames, times and three marks.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import cooksight
from cooksight import images
from cooksight.oven.dishes import Dish, any_dish
from cooksight.oven.recordings import RecordedFrame, Recording
from cooksight.simulate import heat, shapes
from cooksight.simulate.bake import Bake
from cooksight.simulate.camera import Camera
from cooksight.simulate.foods import Food
from cooksight.simulate.scenes import TrayScene
from cooksight.simulate.view import View
from cooksight.training.reading import read_cooks
from cooksight.training.trial import stop_error

CASES = {
    "beetroot-buns": (Food("bread", ((205, 120, 140),), radius=(0.12, 0.2), spread=1.1, rise=1.4, browns=0.7), 11),
    "matcha-scones": (Food("pastry", ((170, 195, 120),), outline=shapes.slab, radius=(0.12, 0.2), browns=0.6), 12),
}
"""A food that the simulator's dishes do not include, and the seed of its oven's view, lamp and camera."""


def record(name, folder, number):
    (food, oven_seed), rng, dish = CASES[name], np.random.default_rng([99, number]), Dish(name, 16)

    def scene(rng):
        return TrayScene(rng, (food,), View(np.random.default_rng(oven_seed), 224), None, None)

    camera = Camera(np.random.default_rng(oven_seed), *scene(np.random.default_rng(oven_seed)).render(0), gentle=False)
    bake = Bake(dish, scene(rng), heat.Oven(rng.uniform(190, 215), 0, rng.uniform(0.8, 1.3)), camera)
    times = [time for time in np.arange(0, bake.seconds, 20).tolist() if bake.doneness(time) < 0.8]
    doneness = np.array([bake.doneness(time) for time in times])
    folder.mkdir(parents=True)
    frames = [RecordedFrame(file=f"{index}.jpg", time=time) for index, time in enumerate(times)]
    for frame, level in zip(frames, doneness.tolist(), strict=True):
        images.write(bake.film(frame.time, level)[0], folder / frame.file)
    states = {state: int(np.abs(doneness - level).argmin()) for state, level in any_dish(name).states.items()}
    Recording(version=1, dish=name, states=states, frames=frames).write(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dish", choices=CASES)
    name = parser.parse_args().dish
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(30):
            record(name, Path(scratch, "own" if number < 10 else "new", str(number)), number)
        command = ["train", "oven", "own", "--from", "default", "--out", "model"]
        subprocess.run([Path(sys.executable).with_name("cooksight"), *command], cwd=scratch, check=True)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        new = read_cooks(Path(scratch, "new"))
        before, after = (stop_error(cooksight.load(model), new) for model in (None, Path(scratch, "model")))
    print(f"{name}: {(used.ru_utime + used.ru_stime) / 60:.1f} CPU minutes.", end=" ")
    print(
        f"On 20 new cooks, stops missed by {before:.0f} s before and {after:.0f} s after: {after / before:.2f} of it."
    )


if __name__ == "__main__":
    main()
