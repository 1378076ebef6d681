import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooksight import CooksightError, read_config
from cooksight.oven.durations import clock, seconds


@given(
    st.integers(0, 9), st.integers(0, 99), st.integers(1, 99), st.sampled_from(["{}h{}m{}s", " {} Hours {} min {} sec"])
)
def test_units_add_up(hours, minutes, second, form):
    assert seconds(form.format(hours, minutes, second)) == 3600 * hours + 60 * minutes + second


@pytest.mark.parametrize("text", ["25", "", "0m", "-5m", "1h30", "1,5h", "5 days"])
def test_what_is_ambiguous_is_refused(text):
    with pytest.raises(CooksightError):
        seconds(text)


def test_clock():
    assert [clock(time) for time in (0, 59.6, 3845)] == ["0:00", "1:00", "1:04:05"]


@pytest.mark.parametrize("duration", [0, 0.0, "0", "0.0", " 00 ", "0s", "0m", "0 Min", "0.0h", "0h0m0s"])
def test_zero_is_valid_in_any_spelling_except_as_a_time_limit(duration, tmp_path):
    assert seconds(duration, zero=True) == 0
    config_path = tmp_path / "cooksight.toml"
    config_path.write_text(f"carry_over = {duration!r}")
    assert read_config(config_path).carry_over == 0
    with pytest.raises(CooksightError, match="above zero"):
        seconds(duration)


@pytest.mark.parametrize("duration", [-1, float("nan"), float("inf"), "", ".", "10", "-1m"])
def test_allowing_zero_accepts_no_other_invalid_duration(duration):
    with pytest.raises(CooksightError):
        seconds(duration, zero=True)


def test_watch_accepts_zero_minutes_for_carry_over_but_not_for_max_time(run, as_folder, frames):
    directory = as_folder(frames[:2])
    assert run("watch", directory, "--carry-over", "0m", "--json").events[-1]["reason"] == "source_ended"
    assert run("watch", directory, "--max-time", "0m").refused("above zero")
