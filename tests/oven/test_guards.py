from hypothesis import given
from hypothesis import strategies as st

from cooksight.oven.dishes import DISHES
from cooksight.oven.events import FrameEvent
from cooksight.oven.guards import Guards, Limits

LIMITS = Limits.live(DISHES["croissants"], 10)


def first_trip(see, target=0.45):
    """`see` gives the doneness and view at a time, or None for no frame. The cook ends at its target."""
    guards = Guards(LIMITS, 0)
    for time in range(0, 100_000, 10):
        frame = (seen := see(time)) and FrameEvent(0, time, doneness=seen[0], view=seen[1])
        if cause := guards.check(time, frame, target):
            return cause, time
        if seen and target <= seen[0] < target + 0.01:
            break
    return None


def test_each_guard_names_its_reason():
    assert first_trip(lambda time: (time / 20_000, "clear")) == ("max_time", 2760)
    assert first_trip(lambda time: (0.1, "clear") if time <= 100 else None) == ("camera_lost", 150)
    assert first_trip(lambda time: (0.1, "clear" if time <= 100 else "dark")) == ("dark", 410)
    assert first_trip(lambda time: (0.1, "clear" if time <= 100 else "disturbed")) == ("blocked", 410)
    assert first_trip(lambda time: (0.1, "clear" if time <= 100 else "no_food")) == ("max_time", 2760)
    assert first_trip(lambda _: (0.35, "clear")) == ("unchanging", 550)
    assert first_trip(lambda _: (0.0, "clear")) == ("unchanging", 1210)
    assert first_trip(lambda time: (0.3 + time / 100, "clear")) == ("past_target", 30)


@given(st.integers(60, 240), st.integers(20, 300), st.integers(0, 900), st.booleans())
def test_a_cycling_lamp_and_a_slow_preheat_stop_nothing(dark, lit, preheat, empty):
    def see(time):
        view = "no_food" if empty and time < preheat else "clear"
        return min(max(time - preheat, 0) / 2400, 0.45), view if time % (dark + lit) < lit else "dark"

    assert first_trip(see) is None


@given(st.lists(st.none() | st.tuples(st.floats(0, 0.4), st.sampled_from(["clear", "dark", "disturbed"])), min_size=1))
def test_no_cook_outlasts_its_limit(pattern):
    assert first_trip(lambda time: pattern[time // 10 % len(pattern)])[1] <= LIMITS.time
