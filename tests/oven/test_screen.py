import numpy as np
import pytest
import skimage.data

import cooksight
from cooksight import images
from cooksight.simulate.foil import foiled


@pytest.fixture(scope="module")
def foil(cook, frames):
    food = images.read(cook / "extras" / "food-0000.png", 256)[..., :1]
    return foiled(np.random.default_rng(0), np.dstack([frames[0], food]))[..., :3].copy()


@pytest.mark.parametrize("kind", ["empty", "foil", "fog", "white", "dark", "astronaut", "rocket", "page", "brick"])
def test_a_photo_without_food_is_turned_away(model, cook, frames, foil, kind):
    made = {
        "empty": cook / "extras" / "empty-oven.jpg",
        "foil": foil,
        "fog": images.resize(images.resize(frames[0], 4, 4), 256, 256),
        "white": np.ones((64, 64)),
        "dark": frames[0] // 10,
    }
    with pytest.raises(cooksight.NoFoodError, match="too dark" if kind == "dark" else "no food can be seen"):
        model.preview(made[kind] if kind in made else getattr(skimage.data, kind)(), "bread")


def test_the_command_writes_nothing_unless_it_is_told_to(run, cook, tmp_path):
    command = ["preview", cook / "extras" / "empty-oven.jpg", "--out", tmp_path / "out"]
    assert run(*command).refused("or add --anyway")
    assert not (tmp_path / "out").exists()
    assert run(*command, "--anyway").status == 0


def test_real_trays_are_drawn(model, real):
    assert all(model.preview(path) for path in (real / "trays").glob("*.jpg"))


def test_foil_is_not_judged(as_folder, frames, foil):
    darkening = [(foil * (1 - step / 40)).astype(np.uint8) for step in range(12)]
    *seen, end = cooksight.watch(as_folder([*frames[:6], *darkening]), dish="croissants")
    assert (end.reason, seen[-1].view) == ("source_ended", "no_food")
