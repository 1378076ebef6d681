"""Live simulated cooks, calm and disturbed, scored on the doneness that the food has after carry-over.

They run through the cook loop with its guards, a frame every 10 s, on a simulated clock. Training never saw them.
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import cv2
import numpy as np

import cooksight
from cooksight.oven.climb import CARRY_OVER, Goal
from cooksight.oven.cook import Cook
from cooksight.oven.feed import LIVE_INTERVAL, Feed
from cooksight.oven.footage import Crop
from cooksight.oven.guards import Limits
from cooksight.oven.judge import Judge
from cooksight.simulate.cooks import Simulation


class Rig:
    """A camera and a clock on a simulated bake."""

    trouble = ""

    def __init__(self, bake):
        self.bake, self.time = bake, 0.0

    def now(self):
        return self.time

    def wait(self, _):
        self.time += LIVE_INTERVAL

    def ask(self):
        pass

    def take(self):
        return self.bake.film(self.time, round(self.bake.doneness(self.time), 2))[0]


def one_cook(job):
    seed, number, disturbed, carry_over = job
    cv2.setNumThreads(1)
    rng, bake = np.random.default_rng([seed, number, 2]), Simulation(seed, 160, disturbed=disturbed).bake(number)
    target, rig = float(rng.choice(list(bake.dish.states.values()))), Rig(bake)
    judge = Judge(cooksight.load(), Goal(bake.dish, target, carry_over=carry_over))
    *_, stop = Cook(Feed(rig, LIVE_INTERVAL, rig, Crop()), judge, Limits.live(bake.dish, LIVE_INTERVAL))
    final = bake.final_doneness(stop.time, cooling=rng.uniform(240, 600), wait=rng.uniform(20, 90))
    return stop.cause, target, bake.doneness(stop.time), final


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cooks", type=int, default=500)
    parser.add_argument("--seed", type=int, default=404)
    parser.add_argument("--carry-over", type=float, default=CARRY_OVER)
    options, medians = parser.parse_args(), []
    for disturbed in (False, True):
        jobs = [(options.seed, number, disturbed, options.carry_over) for number in range(options.cooks)]
        with ProcessPoolExecutor() as pool:
            causes, target, at_stop, final = map(np.array, zip(*pool.map(one_cook, jobs, chunksize=4), strict=True))
        error, shares = final - target, (at_stop / target)[causes == "done"]
        medians.append(np.median(np.abs(error)))
        print(f"{'disturbed' if disturbed else 'calm'}: {dict(Counter(causes.tolist()))}")
        print(f"  final error: median {medians[-1]:.3f}, signed {np.median(error):+.3f},", end=" ")
        print(f"9 in 10 within {np.quantile(np.abs(error), 0.9):.3f}; carried over {np.median(final - at_stop):.3f}")
        print(f"  called done below half the target: {(shares < 0.5).sum()}; the least was {shares.min():.0%} of it")
    print(f"disturbed against calm: {medians[1] / medians[0]:.2f}x")


if __name__ == "__main__":
    main()
