"""Score the same-food check after a restart, and the night-mode check, on simulated cooks."""

from collections import Counter, defaultdict

import cv2
import numpy as np

import cooksight
from cooksight import images
from cooksight.oven.climb import Goal
from cooksight.oven.footage import Frame
from cooksight.oven.judge import Judge
from cooksight.oven.monochrome import is_monochrome
from cooksight.oven.resumption import PreviousFood
from cooksight.simulate.cooks import Simulation

COOK_COUNT = 96
SEED = 505
DONENESS_PER_FRAME = 0.0125
CRASH_FRAME_INDICES = (3, 12, 20, 32)
MAX_OUTAGE_DONENESS = 0.2
NIGHT_TINTS = {"gray": (1, 1, 1), "pink": (1.1, 0.85, 1.05), "green": (0.95, 1.03, 0.97)}


def render_frame(bake, doneness, angle=0.0):
    return bake.camera.capture(bake.scene.render(doneness, angle)[0])


def convert_to_night_mode(pixels, tint, rng):
    gray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)[..., None] * np.float32(tint)
    noisy = (gray + rng.normal(0, 4, pixels.shape)).clip(0, 255).astype(np.uint8)
    return images.decode(images.jpeg(noisy, 70), "frame", 480)


def main():
    model = cooksight.load()
    rng = np.random.default_rng(SEED)
    same_food_counts = defaultdict(Counter)
    monochrome_counts = Counter()
    for number in range(COOK_COUNT):
        bake = Simulation(SEED, 160).bake(number)
        other_bake = Simulation(SEED + 1, 160).bake(number)
        judge = Judge(model, Goal(bake.dish, 1.0))
        last_clear_frame = None
        for index in range(max(CRASH_FRAME_INDICES) + 1):
            doneness = index * DONENESS_PER_FRAME
            frame = Frame(index, 30 * index, render_frame(bake, doneness))
            if judge.see(frame).view == "clear":
                last_clear_frame = frame
            if index not in CRASH_FRAME_INDICES:
                continue
            monochrome_counts["color"] += is_monochrome(frame.pixels)
            for name, tint in NIGHT_TINTS.items():
                monochrome_counts[name] += is_monochrome(convert_to_night_mode(frame.pixels, tint, rng))
            later_doneness = doneness + rng.uniform(0, MAX_OUTAGE_DONENESS)
            views = {
                "the same tray": render_frame(bake, later_doneness),
                "the same tray, turned": render_frame(bake, later_doneness, np.pi + rng.uniform(-0.25, 0.25)),
                "a raw tray, laid out alike": render_frame(bake, 0),
                "a raw tray of another scene": render_frame(other_bake, 0),
            }
            for name, pixels in views.items():
                is_same = last_clear_frame and PreviousFood(judge, last_clear_frame).compare_frame(Frame(0, 0, pixels))
                same_food_counts[name][round(doneness, 2)] += bool(is_same)
    print(f"Taken for the same food, of {COOK_COUNT}, by the doneness at the crash:")
    for name, counts in same_food_counts.items():
        print(f"  {name}: {dict(counts)}")
    print(f"Taken for monochrome, of {COOK_COUNT * len(CRASH_FRAME_INDICES)}: {dict(monochrome_counts)}")


if __name__ == "__main__":
    main()
