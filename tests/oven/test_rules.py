import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooksight.oven.rules import Peak, Trend


def estimates(values, interval=30):
    trend = Trend()
    return [trend.add(index * interval, value) for index, value in enumerate(values)]


@given(st.integers(8, 400), st.floats(0.01, 600))
def test_a_steady_climb_is_followed_without_lag_at_any_frame_rate(count, interval):
    last = estimates(np.linspace(0, 0.4, count), interval)[-1]
    assert last.doneness == pytest.approx(0.4)
    assert last.seconds_until(0.8) == pytest.approx((count - 1) * interval)


@given(st.integers(1, 59), st.integers(0, 999))
def test_one_wrong_frame_moves_nothing(place, seed):
    values = np.random.default_rng(seed).uniform(0, 0.02, 60)
    values[place] = 1
    assert max(estimate.doneness for estimate in estimates(values)) < 0.1


def test_no_time_left_is_given_while_nothing_happens():
    assert estimates([0.0] * 20)[-1].seconds_until(0.5) is None


@given(st.integers(5, 60))
def test_the_peak_rule_stops_soon_after_the_peak_and_never_before(peak_at):
    peak = Peak()
    stop = [peak.passed(0.9 - 0.5 * abs(index - peak_at) / peak_at) for index in range(99)].index(True)
    assert peak_at < stop <= peak_at + 4


@given(st.integers(0, 999))
def test_noise_is_not_a_peak(seed):
    peak = Peak()
    assert not any(peak.passed(value) for value in np.random.default_rng(seed).normal(0.5, 0.005, 200))
