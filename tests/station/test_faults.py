"""The fault table in docs/faults.md, row by row. The plug fixtures fail any test in which an "on" is sent."""

import errno
import json
import os
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from peers import until

import cooksight
from cooksight import images
from cooksight.oven import cutoff
from cooksight.oven.judge import Judge
from cooksight.oven.recordings import Recording
from cooksight.station.config import Config, GuardTimes

LIVE = ("--dish", "croissants", "--interval", 0.05, "--carry-over", 0, "--json")


def cook_with(camera, plug, fault, **guards):
    """The events of a live cook in which `fault` strikes after frame 10."""
    config, events = Config(guards=GuardTimes(**guards)), []
    with cooksight.watch(camera.url, "croissants", interval=0.02, switch=plug.url, config=config) as cook:
        for event in cook:
            events.append(event)
            if event.event == "frame" and event.index == 10:
                fault()
    return events


def nothing_lost(folder, count):
    frames = Recording.open(Path(folder)).frames
    return len(frames) >= count and all(images.read(Path(folder, frame.file)).size for frame in frames)


def alarms(events):
    return [event.message for event in events if event.event == "alert" and event.alarm]


def noise():
    return images.jpeg(np.random.default_rng().integers(0, 255, (4, 4, 3), np.uint8).repeat(64, 0).repeat(64, 1))


@pytest.mark.parametrize(
    ("answer", "cause", "words"),
    [
        pytest.param(lambda _: (503, b"", {}), "camera_lost", "503", id="lost"),
        pytest.param(
            lambda _: (200, (time.sleep(1) or b"." for _ in range(9)), {}), "camera_lost", "answer", id="hung"
        ),
        pytest.param(lambda frame: (200, images.jpeg(frame), {}), "camera_lost", "repeats one picture", id="frozen"),
        pytest.param(lambda frame: (200, images.jpeg(frame * 0), {}), "dark", "dark", id="dark"),
        pytest.param(lambda _: (200, b"<html>", {}), "camera_lost", "not a picture", id="rubbish"),
        pytest.param(lambda _: (200, noise(), {}), "blocked", "not be seen", id="scrambled"),
    ],
)
def test_camera(camera, tasmota, frames, answer, cause, words):
    stop = cook_with(camera, tasmota, lambda: setattr(camera, "fault", lambda: answer(frames[11])), unseen="3s")[-1]
    assert (stop.cause, stop.heat, tasmota.on) == (cause, "off", False)
    assert words in stop.outcome
    assert nothing_lost(stop.recording, 11)


def test_food_that_stops_changing(camera, tasmota):
    stop = cook_with(camera, tasmota, lambda: setattr(camera, "limit", 11), unchanging="2s")[-1]
    assert (stop.reason, stop.cause, tasmota.on) == ("stalled", "unchanging", False)


@pytest.mark.parametrize("fault", ["down", "stuck"])
def test_switch(camera, tasmota, monkeypatch, fault):
    monkeypatch.setattr(cutoff, "PAUSES", (0.01, 0.01))
    events = cook_with(camera, tasmota, lambda: setattr(tasmota, fault, True))
    assert (events[-1].reason, events[-1].cause, events[-1].heat) == ("error", "done", "unconfirmed")
    assert "MAY STILL BE ON" in alarms(events)[-1]
    assert nothing_lost(events[-1].recording, events[-1].index + 1)
    tasmota.skip(301)
    assert not tasmota.on


def test_broker_restart(camera, broker, tasmota_on_mqtt):
    stop = cook_with(camera, tasmota_on_mqtt, lambda: (broker.stop(), broker.start()))[-1]
    assert (stop.reason, stop.heat, tasmota_on_mqtt.on) == ("done", "off", False)
    assert nothing_lost(stop.recording, stop.index + 1)


def test_disk_full(camera, tasmota, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    events = cook_with(camera, tasmota, lambda: monkeypatch.setattr(os, "fsync", full))
    assert (events[-1].reason, tasmota.on) == ("done", False)
    assert "No space left" in alarms(events)[0]
    assert nothing_lost(events[-1].recording, 11)


@pytest.mark.parametrize("jump", [-86_400, 86_400])
def test_clock_jump(camera, tasmota, monkeypatch, jump):
    wall = time.time
    stop = cook_with(camera, tasmota, lambda: monkeypatch.setattr(time, "time", lambda: wall() + jump))[-1]
    assert (stop.reason, tasmota.on) == ("done", False)
    assert 0 < stop.time < 600
    assert nothing_lost(stop.recording, stop.index + 1)


def test_an_error_of_our_own(run, camera, tasmota, monkeypatch):
    see = Judge.see
    monkeypatch.setattr(Judge, "see", lambda judge, frame: see(judge, frame) if frame.index < 5 else 1 / 0)
    watch = run("watch", camera.url, *LIVE, "--switch", tasmota.url)
    assert (watch.status, watch.events[-1]["reason"], tasmota.on) == (3, "error", False)
    assert nothing_lost(watch.events[-1]["recording"], 5)


def after_frame(process, index):
    while (event := json.loads(process.stdout.readline()))["index"] < index:
        pass
    return event


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_signal(launch, camera, tasmota, ending):
    camera.limit = 12
    process = launch(
        "watch", camera.url, *LIVE, "--switch", tasmota.url, preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL)
    )
    after_frame(process, 10)
    process.send_signal(ending)
    stop = json.loads(process.stdout.readlines()[-1])
    assert (process.wait(), stop["reason"], tasmota.on, tasmota.pulse) == (3, "cancelled", False, 0)
    assert nothing_lost(stop["recording"], 11)


def test_a_reader_that_goes_away(launch, camera, tasmota):
    camera.limit = 12
    process = launch("watch", camera.url, *LIVE, "--switch", tasmota.url)
    after_frame(process, 3)
    process.stdout.close()
    process.wait()
    process.stdout = None
    assert not tasmota.on


@pytest.mark.parametrize("kind", ["tasmota", "shelly"])
def test_kill_9_and_no_restart(request, launch, camera, own_folders, kind):
    camera.limit, plug = 12, request.getfixturevalue(kind)
    process = launch("watch", camera.url, *LIVE, "--switch", plug.url, "--max-time", "20m")
    after_frame(process, 10)
    process.kill()
    assert process.wait() and plug.on
    plug.skip(301 if kind == "tasmota" else 1231)
    assert not plug.on
    assert nothing_lost(*own_folders.glob("data/cooksight/cooks/*"), 11)


def test_kill_9_and_a_restart(launch, run, camera, tasmota, truth):
    camera.limit, tasmota.pulse = int(np.searchsorted(truth, 0.3)), 9000
    command = ("watch", camera.url, *LIVE, "--switch", tasmota.url)
    process = launch(*command)
    last = after_frame(process, camera.limit + 2)
    assert run(*command).refused("another cooksight")
    process.kill()
    process.wait()
    camera.limit = len(truth) - 1
    first, *_, stop = run(*command).events
    assert first["index"] > last["index"] and first["time"] > last["time"]
    assert (stop["reason"], stop["anchor"], tasmota.on, tasmota.pulse) == ("done", 0, False, 9000)
    assert truth[camera.place] == pytest.approx(0.45, abs=0.08)
    assert nothing_lost(stop["recording"], stop["index"] + 1)


def test_a_server_resumes_by_itself_and_ends_the_heat_when_it_is_stopped(station, camera, tasmota):
    camera.limit, first = 12, station()
    name = first.post("api/cook", json={"dish": "croissants"}).json()["cook"]
    until(lambda: (first.status()["frame"] or 0) > 10)
    first.process.kill()
    first.process.wait()
    second = station()
    until(lambda: (second.status()["frame"] or 0) > 10)
    assert (second.status()["cook"], second.status()["anchor"], tasmota.on) == (name, 0, True)
    second.process.terminate()
    assert (second.process.wait(), tasmota.on, tasmota.pulse) == (0, False, 0)
