import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooksight import CooksightError, images
from cooksight.oven.dishes import DISHES
from cooksight.oven.recordings import Recording, recordings_in
from cooksight.simulate import heat
from cooksight.simulate.cooks import Simulation
from cooksight.simulate.foods import FOODS
from cooksight.simulate.scenes import TrayScene
from cooksight.simulate.view import View


def scene(dish, seed=1):
    rng = np.random.default_rng(seed)
    return TrayScene(rng, FOODS[dish], View(rng, 128), None, None)


def test_every_dish_is_recorded_from_raw_to_burnt(run, tmp_path):
    assert run("simulate", "--out", tmp_path, "--size", 96, "--frames", 16).status == 0
    recordings = {folder: Recording.open(folder) for folder in recordings_in(tmp_path)}
    assert [recording.dish for recording in recordings.values()] == list(DISHES)
    for folder, recording in recordings.items():
        doneness = recording.doneness()
        assert (recording.origin, doneness[0], doneness[-1]) == ("simulated", 0, 1)
        assert doneness[list(recording.states.values())] == pytest.approx(
            [*DISHES[recording.dish].states.values()], abs=0.08
        )
        raw, burnt = (
            images.read(folder / frame.file)[images.read(folder / frame.food_mask)[..., 0] > 200].mean()
            for frame in (recording.frames[0], recording.frames[-1])
        )
        assert burnt < 0.75 * raw, recording.dish


def test_a_seed_repeats(tmp_path):
    def last_frame(name, seed):
        (folder,) = Simulation(seed, size=64, frames=2).write(tmp_path / name, 1)
        return (folder / "0001.jpg").read_bytes()

    assert last_frame("a", 5) == last_frame("b", 5) != last_frame("c", 6)
    with pytest.raises(CooksightError, match="there already"):
        last_frame("a", 5)


@given(st.sampled_from(list(DISHES.values())), st.floats(175, 225), st.floats(0.6, 1.4))
def test_heat_hastens_a_cook_and_moisture_and_a_cold_start_delay_it(dish, celsius, moisture):
    def to_golden(**changes):
        times, doneness = heat.timeline(dish, heat.Oven(**{"celsius": celsius, "moisture": moisture} | changes))
        assert (np.diff(doneness) >= 0).all()
        return np.interp(0.5, doneness, times)

    assert (
        to_golden(celsius=celsius + 10) < to_golden() < min(to_golden(moisture=moisture + 0.3), to_golden(preheat=120))
    )


@pytest.mark.parametrize(
    ("dish", "least", "most"), [("choco-chip-cookie", 1.25, 3), ("bread", 1.08, 2), ("meatballs", 0.5, 0.93)]
)
def test_food_spreads_or_shrinks(dish, least, most):
    tray = scene(dish)
    assert least < tray.render(0.4)[1].sum() / tray.render(0)[1].sum() < most


def test_meat_whitens_before_it_browns():
    tray = scene("salmon-steak")
    raw, white, dark = (picture[food > 0.9, 1].mean() for picture, food in map(tray.render, (0, 0.2, 0.8)))
    assert dark < raw < white


def test_flat_food_browns_at_the_edge_first():
    tray = scene("buttermilk-biscuits")
    (before, _), (after, food) = tray.render(0.3), tray.render(0.5)
    inward = cv2.distanceTransform((food > 0.9).astype(np.uint8), cv2.DIST_L2, 3)
    kept = after[..., 1] / before[..., 1]
    assert kept[(inward > 0) & (inward < 3)].mean() < kept[inward > 0.6 * inward.max()].mean()
