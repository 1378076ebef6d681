"""The user's own timer setting, through crashes and damaged files."""

import errno
import json
import os
from pathlib import Path

import pytest

from cooksight import CooksightError
from cooksight.devices.switches import open_switch
from cooksight.oven.timer_file import TimerFile

USER_SECONDS = 7200


@pytest.fixture(params=["tasmota", "shelly"])
def plug(request):
    """A plug on which the user has set a timer of `USER_SECONDS`."""
    plug = request.getfixturevalue(request.param)
    set_timer_seconds(plug, USER_SECONDS)
    return plug


def set_timer_seconds(plug, seconds):
    if hasattr(plug, "pulse"):
        plug.pulse = seconds + 100 if seconds else 0
    else:
        plug.config |= {"auto_off": seconds > 0, "auto_off_delay": float(seconds or 60)}


def get_timer_seconds(plug):
    if hasattr(plug, "pulse"):
        return max(plug.pulse - 100, 0)
    return plug.config["auto_off_delay"] if plug.config["auto_off"] else 0


def get_timer_path(plug, data_directory):
    data_directory.mkdir(exist_ok=True)
    return TimerFile(open_switch(plug.url), data_directory).path


def write_content(data):
    return lambda path: path.write_bytes(data)


def write_timer(timer, version=1):
    return write_content(json.dumps({"version": version, "timer": timer}).encode())


def create_directory(path):
    path.mkdir()
    (path / "notes.txt").write_text("mine")


DAMAGES = {
    "empty": write_content(b""),
    "truncated": write_content(b'{"version": 1, "timer": {"Pulse'),
    "not_utf8": write_content(b"\xff\xfe\x00\x80"),
    "list": write_content(b"[1]"),
    "nested": write_content(b"[" * 100_000),
    "huge": write_content(b" " * 2_000_000),
    "null_timer": write_timer(None),
    "no_keys": write_timer({}),
    "text_value": write_timer({"PulseTime": "0; Power on"}),
    "negative": write_timer({"PulseTime": -1}),
    "boolean": write_timer({"PulseTime": True}),
    "auto_on": write_timer({"auto_off": False, "auto_off_delay": 60, "auto_on": True}),
    "nan": write_timer({"auto_off": True, "auto_off_delay": float("nan")}),
    "newer": write_timer({"PulseTime": 0}, version=2),
    "directory": create_directory,
    "fifo": os.mkfifo,
    "symlink_loop": lambda path: path.symlink_to(path),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_damaged_file_does_not_stop_the_cut_off(make_cutoff, plug, data_directory, damage):
    make_cutoff(plug.url).prepare(1200)
    path = get_timer_path(plug, data_directory)
    path.unlink()
    DAMAGES[damage](path)
    cutoff = make_cutoff(plug.url)
    cutoff.prepare(600)
    (message,) = cutoff.read_alerts()
    assert "is lost" in message
    assert plug.on
    assert 0 < get_timer_seconds(plug) <= 630
    assert (cutoff.end(), plug.on, get_timer_seconds(plug)) == ("off", False, 0)
    assert not getattr(plug, "config", {}).get("auto_on")
    assert [entry.name.partition("-")[0] for entry in data_directory.iterdir()] == ["damaged"]


def test_unreadable_file_does_not_stop_the_cut_off(make_cutoff, tasmota, monkeypatch):
    open_path = Path.open

    def deny_reading(path, mode="r", *arguments, **options):
        if path.name.startswith("timer-"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return open_path(path, mode, *arguments, **options)

    make_cutoff(tasmota.url).prepare(1200)
    monkeypatch.setattr(Path, "open", deny_reading)
    cutoff = make_cutoff(tasmota.url)
    assert (cutoff.end(pauses=()), tasmota.on, tasmota.pulse) == ("off", False, 0)
    assert "is lost" in cutoff.read_alerts()[0]


def test_damaged_file_keeps_a_user_timer_that_is_on_the_plug(make_cutoff, plug, data_directory):
    get_timer_path(plug, data_directory).touch()
    cutoff = make_cutoff(plug.url)
    cutoff.prepare(1200)
    (message,) = cutoff.read_alerts()
    assert "(off after 2:00:00) is kept" in message
    assert (cutoff.end(), get_timer_seconds(plug)) == ("off", USER_SECONDS)


def test_armed_timer_is_recognized_whatever_the_limit(make_cutoff, plug, data_directory):
    make_cutoff(plug.url).prepare(1170)  # with the grace period, 20 whole minutes
    get_timer_path(plug, data_directory).write_bytes(b"")
    assert (make_cutoff(plug.url).end(), get_timer_seconds(plug)) == ("off", 0)


def test_user_timer_survives_repeated_crashes(make_cutoff, plug, data_directory):
    for seconds in (1200, 100, 2400):
        make_cutoff(plug.url).prepare(seconds)
    cutoff = make_cutoff(plug.url)
    cutoff.prepare(600)
    assert (cutoff.end(), get_timer_seconds(plug), cutoff.read_alerts()) == ("off", USER_SECONDS, [])
    assert list(data_directory.iterdir()) == []


@pytest.mark.parametrize("changed_seconds", [0, 120, 3600])
@pytest.mark.parametrize("is_prepared", [True, False])
def test_timer_changed_after_a_crash_is_kept(make_cutoff, plug, data_directory, changed_seconds, is_prepared):
    make_cutoff(plug.url).prepare(1200)
    set_timer_seconds(plug, changed_seconds)
    cutoff = make_cutoff(plug.url)
    if is_prepared:
        cutoff.prepare(1200)
    assert (cutoff.end(), get_timer_seconds(plug)) == ("off", changed_seconds)
    assert list(data_directory.iterdir()) == []


def test_file_without_armed_settings_is_restored(make_cutoff, plug, data_directory):
    is_tasmota = hasattr(plug, "pulse")
    timer = {"PulseTime": 9100} if is_tasmota else {"auto_off": True, "auto_off_delay": 9000.0}
    write_timer(timer)(get_timer_path(plug, data_directory))
    set_timer_seconds(plug, 300)
    cutoff = make_cutoff(plug.url)
    cutoff.prepare(1200)
    assert (cutoff.end(), get_timer_seconds(plug), cutoff.read_alerts()) == ("off", 9000, [])


@pytest.mark.parametrize(
    ("url", "expected_name"),
    [
        ("tasmota://admin:secret@plug?relay=2", "tasmota://plug relay 2"),
        ("shelly://plug?id=1", "shelly://plug id 1"),
        ("mqtt://broker/cmnd/home/oven/POWER2", "mqtt://broker/home/oven relay 2"),
    ],
)
def test_names_that_locate_saved_files_are_stable(url, expected_name):
    assert open_switch(url).name == expected_name


@pytest.mark.parametrize("cause", ["not_a_directory", "disk_full"])
def test_unsaved_user_timer_is_announced_and_restored(make_cutoff, plug, data_directory, monkeypatch, cause):
    def raise_disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    if cause == "disk_full":
        monkeypatch.setattr(os, "fsync", raise_disk_full)
    else:
        data_directory.touch()
    cutoff = make_cutoff(plug.url)
    cutoff.prepare(1200)
    (message,) = cutoff.read_alerts()
    assert "(off after 2:00:00) cannot be saved" in message
    assert 0 < get_timer_seconds(plug) <= 1230
    assert (cutoff.end(), get_timer_seconds(plug)) == ("off", USER_SECONDS)


def test_unsaved_leftover_lease_is_not_taken_for_the_user_timer(make_cutoff, tasmota, data_directory):
    data_directory.touch()
    make_cutoff(tasmota.url).prepare(1200)
    cutoff = make_cutoff(tasmota.url)
    cutoff.prepare(1200)
    assert "is lost" in cutoff.read_alerts()[0]
    assert (cutoff.end(), tasmota.pulse) == ("off", 0)


def test_resumed_cook_with_a_deleted_file_clears_the_lease(make_cutoff, tasmota, data_directory):
    make_cutoff(tasmota.url).prepare(1200)
    get_timer_path(tasmota, data_directory).unlink()
    cutoff = make_cutoff(tasmota.url)
    cutoff.prepare(900, resumed=True)
    assert "is lost" in cutoff.read_alerts()[0]
    assert (cutoff.end(), tasmota.pulse) == ("off", 0)


def test_rejected_cook_leaves_no_timer_running(make_cutoff, shelly):
    reply = shelly.reply
    shelly.reply = lambda path, query: None if shelly.config["auto_off"] and "Status" in path else reply(path, query)
    with pytest.raises(CooksightError, match="503"):
        make_cutoff(shelly.url).prepare(1200)
    shelly.skip(2000)
    assert (shelly.on, shelly.config["auto_off"]) == (True, False)


def test_end_without_prepare_retries_and_then_restores(make_cutoff, plug):
    make_cutoff(plug.url).prepare(1200)
    armed_seconds = get_timer_seconds(plug)
    cutoff = make_cutoff(plug.url)
    plug.down = True
    assert cutoff.end(pauses=()) == "unconfirmed"
    plug.down = False
    plug.stuck = True
    assert (cutoff.end(pauses=()), get_timer_seconds(plug)) == ("unconfirmed", armed_seconds)
    plug.stuck = False
    assert (cutoff.end(pauses=()), plug.on, get_timer_seconds(plug)) == ("off", False, USER_SECONDS)


def test_failed_restore_is_announced_and_retried(make_cutoff, tasmota):
    cutoff = make_cutoff(tasmota.url)
    cutoff.prepare(1200)
    reply = tasmota.reply
    tasmota.reply = lambda path, query: None if "PulseTime" in query["cmnd"] else reply(path, query)
    assert (cutoff.end(), tasmota.pulse) == ("off", 400)
    assert "timer is still set" in cutoff.read_alerts()[0]
    tasmota.reply = reply
    assert (cutoff.end(), tasmota.pulse) == ("off", 0)


@pytest.mark.parametrize("seconds", [0, -86_400])
def test_resumed_cook_past_its_limit_arms_the_grace_period(make_cutoff, plug, seconds):
    cutoff = make_cutoff(plug.url)
    cutoff.prepare(seconds, resumed=True)
    assert (get_timer_seconds(plug), cutoff.read_alerts()) == (30, [])
    plug.skip(31)
    assert not plug.on
    cutoff = make_cutoff(plug.url)
    cutoff.prepare(seconds, resumed=True)
    assert cutoff.read_alerts() == []  # no advice to turn the heat on
    assert (cutoff.end(), get_timer_seconds(plug)) == ("off", USER_SECONDS)
