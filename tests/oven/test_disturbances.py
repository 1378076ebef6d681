import numpy as np
import pytest

from cooksight.oven.climb import Goal
from cooksight.oven.dishes import DISHES
from cooksight.oven.footage import Frame
from cooksight.oven.judge import Judge
from cooksight.oven.recordings import Recording
from cooksight.simulate.cooks import Simulation
from cooksight.simulate.disturbances import KINDS, Disturbance

CROISSANTS = Simulation(33, 160, dishes=[DISHES["croissants"]])


def doneness_at_the_stop(model, kind=None, seed=0):
    bake, times = CROISSANTS.bake(0), np.arange(0, 3000, 10.0)
    start = next(time for time in times if bake.doneness(time) > 0.25)
    bake.disturbances = [Disturbance(np.random.default_rng(seed), kind, start)] if kind else []
    judge = Judge(model, Goal(bake.dish, 0.55))
    for index, time in enumerate(times):
        judge.see(Frame(index, time, bake.film(time, round(bake.doneness(time), 2))[0]))
        if judge.arrived:
            break
    assert judge.anchor_index == 0
    return bake.doneness(time)


@pytest.mark.parametrize("kind", KINDS)
def test_judgement_holds_through(model, kind):
    calm = doneness_at_the_stop(model)
    assert [doneness_at_the_stop(model, kind, seed) for seed in (0, 1)] == pytest.approx([calm] * 2, abs=0.1)


def test_food_browns_on_after_the_heat_is_cut():
    bake = CROISSANTS.bake(0)
    quick, slow = (bake.final_doneness(600, cooling=400, wait=wait) for wait in (10, 200))
    assert bake.doneness(600) < quick < slow < bake.doneness(900)


def test_disturbed_recordings_keep_their_spoilt_frames_from_training(run, tmp_path):
    assert run("simulate", "--out", tmp_path, "--recordings", 3, "--size", 64, "--disturbed").status == 0
    skips = [frame.skip for folder in tmp_path.iterdir() for frame in Recording.open(folder).frames]
    assert 0 < skips.count(True) < len(skips) / 2
