import time
from types import SimpleNamespace

import pytest

from cooksight import CooksightError
from cooksight.devices import shelly as shelly_module


@pytest.fixture
def login_url(shelly):
    shelly.password = "secret"
    return shelly.url.replace("//", "//admin:secret@")


@pytest.fixture
def sleep_durations(monkeypatch):
    durations = []
    monkeypatch.setattr(shelly_module, "time", SimpleNamespace(sleep=durations.append, time=time.time))
    return durations


def test_one_digest_nonce_serves_the_whole_cook(make_cutoff, shelly, login_url):
    cutoff = make_cutoff(login_url)
    cutoff.prepare(1200)
    assert (cutoff.end(), shelly.on, len(shelly.nonce_counts)) == ("off", False, 1)


def test_throttled_off_is_retried_with_a_new_nonce(make_cutoff, shelly, login_url, sleep_durations):
    cutoff = make_cutoff(login_url)
    cutoff.prepare(1200)
    shelly.throttled_request_count = 1
    assert (cutoff.end(pauses=()), shelly.on, len(shelly.nonce_counts)) == ("off", False, 2)
    assert [seconds > 2 for seconds in sleep_durations] == [True]


def test_endless_throttling_is_reported(make_cutoff, shelly, login_url, sleep_durations):
    shelly.throttled_request_count = 100
    with pytest.raises(CooksightError, match="429"):
        make_cutoff(login_url).prepare(1200)
    assert len(sleep_durations) == shelly_module.MAX_THROTTLE_RETRIES


def test_expired_nonce_is_replaced(make_cutoff, shelly, login_url):
    cutoff = make_cutoff(login_url)
    cutoff.prepare(1200)
    shelly.nonce_counts.clear()
    assert (cutoff.end(pauses=()), shelly.on) == ("off", False)


@pytest.mark.parametrize("clock_offset_seconds", [0, -86_400])
@pytest.mark.parametrize(
    ("duration_seconds", "elapsed_seconds", "expected"),
    [
        (7230, 0, "the heat stays on for 2:00:"),
        (630, 0, "will end the heat in 10:"),
        (1230, 900, "will end the heat in 5:"),
    ],
)
def test_running_timer_that_does_not_match_the_cook_is_reported(
    make_cutoff, shelly, clock_offset_seconds, duration_seconds, elapsed_seconds, expected
):
    shelly.counts_from_switch_on = True
    shelly.clock_offset_seconds = clock_offset_seconds
    shelly.start_timer(duration_seconds)
    shelly.skip(elapsed_seconds)
    cutoff = make_cutoff(shelly.url)
    cutoff.prepare(1200)
    (message,) = cutoff.read_alerts()
    assert expected in message
    assert shelly.on


def test_running_timer_that_matches_the_cook_is_accepted(make_cutoff, shelly):
    shelly.counts_from_switch_on = True
    shelly.start_timer(1830)
    shelly.skip(600)
    cutoff = make_cutoff(shelly.url)
    cutoff.prepare(1200, resumed=True)
    assert cutoff.read_alerts() == []


def test_shorter_user_timer_that_is_not_running_is_reported(make_cutoff, shelly):
    shelly.config |= {"auto_off": True, "auto_off_delay": 600.0}
    cutoff = make_cutoff(shelly.url)
    cutoff.prepare(1200)
    timer_message, countdown_message = cutoff.read_alerts()
    assert "10:00" in timer_message
    assert "next switch-on" in countdown_message
    assert shelly.config["auto_off_delay"] == 600
