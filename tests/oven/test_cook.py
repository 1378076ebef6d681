import numpy as np
import pytest

import cooksight
from cooksight import images
from cooksight.oven.dishes import DISHES

STATES = DISHES["croissants"].states


def stop(source, **options):
    return list(cooksight.watch(source, "croissants", **options))[-1]


def lit(frame, gains):
    return (frame * np.array(gains)).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(("until", "doneness"), [*STATES.items(), (0.55, 0.55), ("0.55", 0.55)])
def test_the_ladder_stops_near_the_true_doneness(cook, truth, until, doneness):
    end = stop(cook, until=until)
    assert end.reason == "done"
    assert truth[end.index] == pytest.approx(doneness, abs=0.08)


def test_progress_and_time_left(cook):
    *events, end = cooksight.watch(cook)
    assert [event.index for event in events] == list(range(end.index + 1))
    assert (events[0].progress, events[0].eta) == (0, None)
    assert (events[-1].progress, events[-1].eta) == (1, 0)
    near = events[-5]
    assert 0.4 < near.eta / (end.time - near.time) < 2.5


def test_the_peak_rule_stops_later_than_the_ladder(cook, truth):
    end = stop(cook, rule="peak")
    assert end.reason == "done"
    assert end.index > stop(cook).index
    assert truth[end.index] < STATES["standard"] + 0.25


@pytest.mark.parametrize("light", [(1, 1, 1), (0.9, 0.95, 1.1)])
def test_like_last_time(cook, frames, truth, light):
    wanted = int(np.abs(truth - 0.6).argmin())
    end = stop(cook, until=lit(frames[wanted][:, ::-1], light))
    assert end.reason == "done"
    assert truth[end.index] == pytest.approx(0.6, abs=0.1)


@pytest.mark.parametrize("before", ["dark", "empty", "door open"])
def test_the_anchor_is_the_first_steady_frame_with_food(as_folder, cook, frames, before):
    lead = {
        "dark": lit(frames[0], 0.04),
        "empty": images.read(cook / "extras" / "empty-oven.jpg", 256),
        "door open": lit(frames[0], (0.6, 0.7, 1.2)),
    }[before]
    end = stop(as_folder([lead] * 4 + frames))
    assert end.anchor_index == 4
    assert end.index == stop(as_folder(frames, "plain")).index + 4


def test_a_dark_or_blocked_view_stops_nothing(as_folder, frames):
    disturbed = list(frames)
    disturbed[9:12] = [lit(frames[9], 0.03)] * 3
    disturbed[15] = frames[-1][::-1]
    assert abs(stop(as_folder(disturbed)).index - stop(as_folder(frames, "plain")).index) <= 1


def test_a_tray_taken_out_early_is_not_done(as_folder, frames, truth):
    gone = np.full_like(frames[0], (90, 50, 20))
    assert stop(as_folder(frames[: np.searchsorted(truth, 0.2)] + [gone] * 8)).reason == "source_ended"


def test_a_lamp_that_dims_and_warms_is_not_browning(as_folder, frames):
    dimming = [lit(frames[0], 1 - share * np.array([0.25, 0.3, 0.4])) for share in np.linspace(0, 1, 25)]
    assert stop(as_folder(dimming), until="basic").reason == "source_ended"


def test_footage_without_food_says_so(as_folder):
    end = stop(as_folder([np.full((64, 64, 3), 90, np.uint8)] * 5))
    assert (end.reason, end.anchor_index, end.outcome) == ("source_ended", None, "No lit frame showed food")


def test_the_time_limit(cook):
    end = stop(cook, max_time="2m")
    assert (end.reason, end.time) == ("max_time", 120)


def test_a_broken_frame_gives_a_stop_and_then_the_error(as_folder, frames):
    folder = as_folder(frames[:5])
    (folder / "frame3.jpg").write_bytes(b"")
    events = []
    with pytest.raises(cooksight.CooksightError, match=r"frame3\.jpg is empty"):
        events.extend(cooksight.watch(folder))
    assert (events[-1].reason, events[-1].index) == ("error", 2)
