import cv2
import numpy as np
import pytest

import cooksight
from cooksight import images
from cooksight.oven.dishes import DISHES
from cooksight.oven.events import FrameEvent
from cooksight.oven.guards import Guards, Limits, Timing
from cooksight.oven.monochrome import is_monochrome
from cooksight.station.config import Config, GuardTimes

USUAL_SECONDS = 60 * DISHES["croissants"].minutes
TINTS = {"gray": (1, 1, 1), "pink": (1.1, 0.85, 1.05), "green": (0.95, 1.03, 0.97)}


def to_night_mode(pixels, tint=(1, 1, 1), seed=0):
    gray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)[..., None] * np.float32(tint)
    return (gray + np.random.default_rng(seed).normal(0, 4, pixels.shape)).clip(0, 255).astype(np.uint8)


def find_first_stop(get_view, limits=None):
    guards = Guards(limits or Limits.live(DISHES["croissants"], 10), 0)
    for time in range(0, 10_000, 10):
        if cause := guards.check(time, FrameEvent(0, time, doneness=time / 10_000, view=get_view(time)), 0.45):
            return cause, time
    return None


@pytest.mark.parametrize("tint", TINTS)
def test_night_mode_is_monochrome_in_any_tint(frames, tint):
    night_frames = [images.decode(images.jpeg(to_night_mode(frame, TINTS[tint]), 70), "", 480) for frame in frames[::8]]
    assert [is_monochrome(frame) for frame in night_frames] == [True] * len(night_frames)


def test_no_simulated_color_frame_is_monochrome(recordings):
    assert [path for path in recordings.rglob("0*.jpg") if is_monochrome(images.read(path))] == []


def test_pale_food_on_a_black_tray_is_not_monochrome(frames, model):
    food_mask = model.food_mask(frames[0])[..., None]
    cream_food = to_night_mode(frames[0], (1, 0.98, 0.9))
    assert not is_monochrome((food_mask * cream_food + (1 - food_mask) * 25).astype(np.uint8))


def test_monochrome_footage_is_not_judged_and_ends_at_the_usual_time(run, as_folder, frames):
    result = run("watch", as_folder(map(to_night_mode, frames)), "--dish", "croissants", "--interval", 60, "--json")
    *frame_events, stop = result.events
    assert {event["view"] for event in frame_events} == {"monochrome"}
    assert (stop["reason"], stop["cause"], stop["time"]) == ("stalled", "unjudged", USUAL_SECONDS)
    assert result.err.startswith("Frame 0 cannot be judged")


def test_a_live_cook_alarms_at_its_first_monochrome_frame(camera, tasmota, frames):
    camera.fault = lambda: (200, images.jpeg(to_night_mode(frames[25], seed=len(camera.requests))), {})
    config = Config(switch=tasmota.url, interval=0.01, guards=GuardTimes(unseen="0.2s"))
    with cooksight.watch(camera.url, "croissants", config=config) as cook:
        alert, *_, stop = cook
    assert (alert.alarm, stop.cause, tasmota.on) == (True, "unjudged", False)
    assert "night mode" in alert.message
    assert "18:00" in alert.message


def test_the_usual_time_holds_while_the_view_is_monochrome():
    assert find_first_stop(lambda _: "monochrome") == ("unjudged", USUAL_SECONDS)
    assert find_first_stop(lambda time: "clear" if time < 300 else "monochrome") == ("unjudged", USUAL_SECONDS)
    assert find_first_stop(lambda time: "clear" if time < 1500 else "monochrome") == ("unjudged", 1520)
    assert find_first_stop(lambda time: "monochrome" if time % 200 else "dark") == ("unjudged", USUAL_SECONDS)
    recipe_limits = Limits.live(DISHES["croissants"], 10).following(Timing(1200, 1500))
    assert find_first_stop(lambda _: "monochrome", recipe_limits) == ("unjudged", 1500)


def test_color_lifts_the_usual_time_only_if_the_raw_food_was_seen():
    assert find_first_stop(lambda time: "monochrome" if 300 < time < 900 else "clear")[0] == "max_time"
    assert find_first_stop(lambda time: "monochrome" if time % 500 == 0 else "clear")[0] == "max_time"
    assert find_first_stop(lambda time: "monochrome" if time < 600 else "clear") == ("unjudged", USUAL_SECONDS)


def test_the_camera_check_and_a_target_photo_reject_night_mode(run, cook, frames, tmp_path):
    images.write(to_night_mode(frames[25]), tmp_path / "night.png")
    assert "colour POOR  black and white" in run("camera", tmp_path / "night.png", "--out", tmp_path / "a.jpg").out
    assert "colour good" in run("camera", cook / "0000.jpg", "--out", tmp_path / "b.jpg").out
    assert run("watch", cook, "--until", tmp_path / "night.png").refused("black and white")
