import numpy as np
import pytest

import cooksight
from cooksight import images
from cooksight.oven.dishes import CORE_WARNING
from cooksight.oven.models.edge import EdgeModel
from cooksight.simulate.cooks import Simulation


@pytest.fixture
def guessing(monkeypatch):
    return lambda name: monkeypatch.setattr(EdgeModel, "recognise", lambda *_: name)


def test_a_dish_is_suggested_only_when_it_is_right(model):
    bakes = [Simulation(31, 160).bake(number) for number in range(96)]
    guesses = [(model.recognise(bake.film(0, 0)[0]), bake.dish.name) for bake in bakes]
    assert sum(guess == dish for guess, dish in guesses) >= 10
    assert sum(guess not in (None, dish) for guess, dish in guesses) <= 1


def test_what_is_no_food_gets_no_suggestion(model):
    noise = np.random.default_rng(0).integers(256, size=(90, 120, 3), dtype=np.uint8)
    assert {model.recognise(picture) for picture in (noise, 0 * noise, 0 * noise + 200)} == {None}


def test_a_preview_says_what_it_took_the_food_for(run, cook, guessing, tmp_path):
    guessing("meatballs")
    guessed = run("preview", cook / "0000.jpg", "--out", tmp_path / "guessed")
    assert "looks like meatballs" in guessed.err and guessed.out.endswith(f"{CORE_WARNING}\n")
    run("preview", cook / "0000.jpg", "--out", tmp_path / "named", "--dish", "meatballs")
    assert np.array_equal(*(images.read(tmp_path / name / "basic.png") for name in ("guessed", "named")))
    assert run("preview", cook / "0000.jpg", "--out", tmp_path, "--dish", "generic").err == ""


@pytest.mark.parametrize(
    ("guess", "dish", "target"), [("bread", None, 0.55), (None, None, 0.45), ("bread", "generic", 0.45)]
)
def test_a_watch_stops_at_the_state_of_the_dish_that_it_guessed(as_folder, frames, guessing, guess, dish, target):
    guessing(guess)
    *_, stop = cooksight.watch(as_folder(frames[:2]), dish)
    assert (stop.target_doneness, stop.as_json().get("guess")) == (target, None if dish else guess)


def test_a_guess_never_lengthens_a_time_limit(serve, frames, guessing):
    guessing("cheesecake")
    camera = serve(lambda _: (200, images.jpeg(frames[0]), {"Content-Type": "image/jpeg"}))
    with pytest.raises(cooksight.CooksightError, match="needs a time limit"):
        cooksight.watch(camera.url)
    with cooksight.watch(camera.url, max_time=2, interval=0.1) as live:
        limits, (*events, stop) = live.limits, live
    assert (stop.reason, stop.guess, live.limits) == ("max_time", "cheesecake", limits)
    assert stop.time < 10
    assert sum("looks like cheesecake" in getattr(event, "message", "") for event in events) == 1
