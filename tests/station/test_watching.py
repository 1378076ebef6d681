import os
import pty
import shutil
import signal
import time

import pytest
from peers import until

import cooksight
from cooksight import CooksightError, images
from cooksight.oven import cook as loop
from cooksight.oven.recordings import JOURNAL, Recording
from cooksight.station.config import Config, read_config


def live(camera, **options):
    return cooksight.watch(camera.url, "croissants", interval=0.01, **options)


def finished(camera, **options):
    camera.place = -1
    with live(camera, **options) as cook:
        return list(cook)[-1]


def test_a_live_cook_needs_a_limit_and_keeps_it(run, camera):
    assert run("watch", camera.url).refused("--dish, or --max-time")
    camera.limit = 0
    watch = run("watch", camera.url, "--max-time", "0.5s")
    assert watch.status == 3
    assert "time limit" in watch.out
    assert "Turn the oven off." in watch.out


def test_carry_over_stops_a_live_cook_earlier(camera):
    assert finished(camera).index < finished(camera, carry_over=0).index


def test_reminders_repeat_until_the_food_has_gone(camera, cook, monkeypatch):
    monkeypatch.setattr(loop, "REMINDER", 0.05)
    empty, calls = images.read(cook / "extras" / "empty-oven.jpg", 256), []
    with live(camera) as watched:
        list(watched)
        for reminder in watched.reminders():
            calls.append(reminder.message)
            if len(calls) == 3:
                camera.fault = lambda: (200, images.jpeg(empty, 60 + len(camera.requests) % 30), {})
    assert calls[:3] == ["Take it out. Turn the oven off."] * 3


def test_a_terminal_rings_until_enter(launch, camera):
    keys, terminal = pty.openpty()
    process = launch("watch", camera.url, "--dish", "croissants", "--interval", 0.01, stdin=terminal)
    os.write(keys, b"typed during the cook\n")
    assert process.stderr.readline().startswith("\aTake it out.")
    time.sleep(1)
    assert process.poll() is None
    os.write(keys, b"\n")
    assert process.wait(20) == 0


def test_record_and_mark_a_new_dish(launch, run, camera, cook, tmp_path):
    empty = images.jpeg(images.read(cook / "extras" / "empty-oven.jpg", 256))
    camera.fault = lambda: setattr(camera, "fault", None) or (200, empty, {})
    process = launch("record", camera.url, "--dish", "Cardamom Buns", "--interval", 0.02, "--out", tmp_path / "r")
    until(lambda: camera.place > 25)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0
    assert run("mark", tmp_path / "r", "basic=12", "Standard=20", "extended=22").status == 0
    assert run("mark", tmp_path / "r", "extended=none").out.count("frame") == 2
    for marks, cause in [("basic=21", "before standard"), ("crisp=3", "not a state"), ("basic=9h", "ends at")]:
        assert run("mark", tmp_path / "r", marks).refused(cause)
    recording = Recording.open(tmp_path / "r")
    assert (recording.dish, recording.states) == ("cardamom-buns", {"basic": 12, "standard": 20})
    assert [frame.skip for frame in recording.frames[:3]] == [True, None, None]
    assert recording.doneness()[[1, 12]].tolist() == [0, 0.32]
    assert run("record", camera.url, "--out", tmp_path / "r").refused("there already")


def test_a_torn_journal_loses_only_its_last_line(camera, tmp_path):
    with live(camera) as cook:
        for _ in range(5):
            next(cook)
        crashed = shutil.copytree(cook.recorder.folder, tmp_path / "crashed")
    with (crashed / JOURNAL).open("a") as journal:
        journal.write('\n{"file": "000')
    assert len(Recording.open(crashed).frames) == 5


def test_the_disk_budget_drops_only_unmarked_cooks(camera, tmp_path):
    marked, plain = (finished(camera, config=Config(recordings=tmp_path)).recording for _ in range(2))
    Recording.open(marked).marked({"basic": 5}).write(marked)
    (tmp_path / "mine").mkdir()
    used = sum(file.stat().st_size for file in tmp_path.rglob("*.jpg"))
    stop = finished(camera, config=Config(recordings=tmp_path, disk_megabytes=0.8 * used / 1e6))
    assert (stop.reason, marked.exists(), (tmp_path / "mine").exists()) == ("done", True, True)
    assert plain == stop.recording or not plain.exists()
    assert sum(file.stat().st_size for file in tmp_path.rglob("*.jpg")) <= 0.8 * used


def test_the_configured_switch_serves_only_the_configured_camera(run, camera, tasmota, cook, tmp_path, monkeypatch):
    monkeypatch.setenv("PLUG", "p@ss/word")
    switch = tasmota.url.replace("//", "//admin:${PLUG}@")
    text = f'camera = "{camera.url}"\r\nswitch = "{switch}"\r\ninterval = 0.01\r\n'
    (file := tmp_path / "c.toml").write_text(text, encoding="utf-8-sig")
    assert run("watch", cook, "--config", file).status == 0
    assert not tasmota.server.requests
    watch = run("watch", "--dish", "croissants", "--config", file, "--report", tmp_path / "r.html")
    assert (watch.status, tasmota.on) == (0, False)
    assert "password=p%40ss%2Fword" in tasmota.server.requests[0].path
    assert "word" not in watch.out + watch.err + repr(read_config(file))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('camra = "usb:0"', "camra"),
        ("camera = usb:0", "not TOML"),
        ('camera = "${NOT_SET}"', "NOT_SET"),
        ("carry_over = 60", "units"),
        ('[web]\ntoken = "secret"', "token"),
        ("version = 2", "version"),
    ],
)
def test_a_bad_configuration_names_its_cause(tmp_path, text, cause):
    (tmp_path / "c.toml").write_text(text)
    with pytest.raises(CooksightError, match=cause) as refusal:
        read_config(tmp_path / "c.toml")
    assert "secret" not in str(refusal.value)
