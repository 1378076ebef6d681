"""The cut-off when a switch fails in an unexpected way."""

import threading

import pytest
from peers import until

from cooksight import CooksightError
from cooksight.devices.tasmota import Tasmota
from cooksight.oven import cutoff as cutoff_module


@pytest.fixture(autouse=True)
def shorten_renewal_interval(monkeypatch):
    monkeypatch.setattr(cutoff_module, "RENEWAL", 0.01)


def raise_runtime_error(*_):
    raise RuntimeError("password=secret")


def test_unexpected_error_before_the_cook_is_one_line(make_cutoff, tasmota, monkeypatch):
    monkeypatch.setattr(Tasmota, "check", raise_runtime_error)
    with pytest.raises(CooksightError, match=rf"^unexpected RuntimeError from {tasmota.url}$"):
        make_cutoff(tasmota.url).prepare(1200)


def test_resumed_cook_raises_an_alarm_and_arms_the_timer_later(make_cutoff, tasmota, monkeypatch):
    cutoff = make_cutoff(tasmota.url)
    with monkeypatch.context() as patch:
        patch.setattr(Tasmota, "check", raise_runtime_error)
        cutoff.prepare(1200, resumed=True)
    assert [alert.alarm for alert in cutoff.renew()] == [True]
    cutoff.start()
    until(lambda: tasmota.pulse == 400)
    assert (cutoff.end(), tasmota.pulse) == ("off", 0)


def test_watchdog_survives_an_unexpected_error(make_cutoff, tasmota, monkeypatch):
    cutoff = make_cutoff(tasmota.url)
    cutoff.prepare(1200)
    monkeypatch.setattr(Tasmota, "write_timer", raise_runtime_error)
    cutoff.start()
    (alert,) = until(lambda: list(cutoff.renew()))
    assert alert.alarm
    assert "secret" not in alert.message
    monkeypatch.setattr(cutoff_module, "HUNG", 0)
    until(lambda: cutoff.heat == "off")
    assert (cutoff.end(), tasmota.on) == ("off", False)


def test_watchdog_retries_off_while_the_cook_is_hung(make_cutoff, tasmota, monkeypatch):
    monkeypatch.setattr(cutoff_module, "HUNG", 0)
    monkeypatch.setattr(cutoff_module, "PAUSES", ())
    cutoff = make_cutoff(tasmota.url)
    cutoff.prepare(1200)
    tasmota.down = True
    cutoff.start()
    until(lambda: cutoff.heat == "unconfirmed")
    tasmota.down = False
    until(lambda: tasmota.pulse == 0)
    assert (cutoff.heat, tasmota.on) == ("off", False)


def test_unexpected_error_at_the_stop_is_retried(make_cutoff, tasmota, monkeypatch):
    cutoff = make_cutoff(tasmota.url)
    with monkeypatch.context() as patch:
        patch.setattr(Tasmota, "turn_off", raise_runtime_error)
        assert cutoff.end(pauses=()) == "unconfirmed"
    assert cutoff.trouble == f"unexpected RuntimeError from {tasmota.url}"
    assert (cutoff.end(pauses=()), tasmota.on) == ("off", False)


def test_off_does_not_wait_for_a_blocked_refresh(make_cutoff, tasmota, monkeypatch):
    blocked = threading.Event()
    released = threading.Event()
    cutoff = make_cutoff(tasmota.url)
    cutoff.prepare(1200)
    write_timer = Tasmota.write_timer

    def block_write(switch, config):
        blocked.set()
        released.wait(60)
        write_timer(switch, config)

    monkeypatch.setattr(Tasmota, "write_timer", block_write)
    cutoff.start()
    until(blocked.is_set)
    thread = threading.Thread(target=cutoff.end)
    thread.start()
    until(lambda: not tasmota.on)
    released.set()
    thread.join()
    assert (cutoff.heat, tasmota.pulse) == ("off", 0)


def test_power_lock_set_during_the_cook_raises_an_alarm(make_cutoff, tasmota, monkeypatch):
    monkeypatch.setattr(cutoff_module, "SETTINGS_CHECK_INTERVAL_SECONDS", 0)
    cutoff = make_cutoff(tasmota.url)
    cutoff.prepare(1200)
    tasmota.lock_mask = 1
    cutoff.start()
    (alert,) = until(lambda: list(cutoff.renew()))
    assert alert.alarm
    assert "PowerLock" in alert.message
    assert tasmota.commands.count(("PulseTime1", "400")) >= 3  # refreshed despite both failed checks
    assert cutoff.end(pauses=()) == "unconfirmed"


def test_user_timer_survives_a_crash_after_the_lease_was_shortened(make_cutoff, tasmota, monkeypatch):
    tasmota.pulse = 9000
    cutoff = make_cutoff(tasmota.url)
    cutoff.prepare(200)
    monkeypatch.setattr(cutoff_module, "GRACE", -100)
    cutoff.start()
    until(lambda: tasmota.pulse <= 200)
    with monkeypatch.context() as patch:
        patch.setattr(Tasmota, "turn_off", raise_runtime_error)
        assert cutoff.end(pauses=()) == "unconfirmed"
    with cutoff._timer_lock:  # no refresh is in flight
        assert (make_cutoff(tasmota.url).end(), tasmota.pulse) == ("off", 9000)
