"""What survives a restart of `serve` or `watch`. The plug fixtures fail any test in which an "on" is sent."""

import json
import os
import random
import signal
import time

import httpx
import numpy as np
import pytest
from peers import until

import cooksight
from cooksight import images
from cooksight.oven.recorder import Order
from cooksight.simulate.cooks import Simulation
from cooksight.station.config import Web, data_folder
from cooksight.station.sources import get_url_digest
from cooksight.station.status import Status, StatusFile
from cooksight.station.watching import record
from cooksight.web.server import token_for


def make_plan(tmp_path, *steps):
    path = tmp_path / "recipe.md"
    path.write_text("\n".join(["# Stew", *(f"{number}. {step}" for number, step in enumerate(steps, 1))]))
    return cooksight.plan_recipe(path)


def wait_for_alarm(oven):
    until(lambda: oven.status.phase == "calling")
    return oven.status


def show_image(camera, pixels):
    rng = np.random.default_rng(0)

    def respond():
        noisy = (pixels + rng.integers(-2, 3, pixels.shape)).clip(0, 255).astype(np.uint8)
        return 200, images.jpeg(noisy), {}

    camera.fault = respond


@pytest.mark.parametrize(("has_switch", "advice"), [(True, "The heat is off."), (False, "Turn the oven off.")])
def test_a_cook_ended_by_a_signal_alarms_after_every_restart_until_acknowledged(
    start_oven, config, camera, has_switch, advice
):
    camera.limit = 3
    config = config.model_copy(update={"switch": config.switch if has_switch else None})
    oven = start_oven(config)
    oven.start("croissants", "standard")
    for _ in range(2):
        oven.close()
        oven = start_oven(config)
        assert (oven.status.phase, oven.status.cause) == ("calling", "signal")
        assert oven.status.alarm == f"Check the food. {advice}"
    events = []
    oven.publisher.listeners.append(events.append)
    until(lambda: any(event and event.alarm for event in events))
    oven.acknowledge()
    oven.close()
    assert start_oven(config).status == Status()


@pytest.mark.parametrize("is_acknowledged", [False, True])
def test_an_unconfirmed_switch_is_retried_after_a_restart(start_oven, config, camera, tasmota, is_acknowledged):
    camera.limit = 3
    tasmota.pulse = 9000
    oven = start_oven(config)
    oven.start("croissants", "standard")
    tasmota.down = True
    oven.cancel()
    assert "MAY STILL BE ON" in wait_for_alarm(oven).alarm
    if is_acknowledged:
        oven.acknowledge()
    oven.close()

    oven = start_oven(config.model_copy(update={"camera": "usb:7"}))
    assert oven.status.heat == "unconfirmed"
    assert oven.status.alarm == (None if is_acknowledged else oven.status.advice)
    tasmota.down = False
    until(lambda: oven.status.heat == "off")
    assert (tasmota.on, tasmota.pulse, oven.status.advice) == (False, 9000, "Check the food. The heat is off.")


def test_a_refused_start_or_a_snapshot_leaves_the_alarm_standing(start_oven, config, camera, tasmota):
    camera.limit = 3
    oven = start_oven(config)
    oven.start("croissants", "standard")
    tasmota.down = True
    oven.cancel()
    wait_for_alarm(oven)
    oven.snapshot()
    oven.cancel()
    with pytest.raises(cooksight.CooksightError, match="503"):
        oven.start("croissants", "standard")
    assert (oven.status.phase, oven.status.heat) == ("calling", "unconfirmed")
    tasmota.down = False
    until(lambda: oven.status.alarm == "Check the food. The heat is off.")


def test_the_alarm_for_food_that_was_never_visible_does_not_dismiss_itself(start_oven, config, camera, cook):
    show_image(camera, images.read(cook / "extras" / "empty-oven.jpg", 256))
    oven = start_oven(config.model_copy(update={"switch": None}))
    oven.start("croissants", "standard", "0.3s")
    wait_for_alarm(oven)
    request_count = len(camera.requests)
    until(lambda: len(camera.requests) > request_count + 6)
    assert oven.status.alarm == "Check the food. Turn the oven off."


def test_a_timer_without_a_switch_goes_on_after_sigterm(launch, tmp_path):
    def start_server():
        process = launch("serve", "--port", 0)
        return process, httpx.Client(base_url=process.stdout.readline().strip(), trust_env=False, timeout=60)

    process, client = start_server()
    (name,) = client.post("api/recipes", content="# Stew\n1. Cover and bake for 2 hours.").json()["names"]
    before = client.post(f"api/recipes/{name}/steps/1/cook").json()
    process.terminate()
    assert process.wait() == 0
    after = start_server()[1].get("api/cook").json()
    assert (after["phase"], after["timer"], after["cook"], after["max_time"]) == ("cooking", True, before["cook"], 7200)
    assert after["time"] > before["time"]


def test_a_timer_with_a_switch_ends_the_heat_at_a_signal_and_says_so_after_the_restart(
    start_oven, config, tasmota, tmp_path
):
    oven = start_oven(config)
    oven.follow(make_plan(tmp_path, "Cover and bake the chicken for 2 hours."), 1)
    oven.close()
    status = start_oven(config).status
    assert (tasmota.on, status.alarm) == (False, "Check the food. The heat is off.")
    assert "core temperature" in status.warning


def test_a_crashed_cook_resumes_whatever_the_other_recordings_are_named(
    start_oven, simulate_crash, config, camera, tasmota, truth
):
    def record_into(name):
        with record(camera.url, out=config.recordings / name, config=config) as recording:
            next(recording)

    record_into("first")
    crash = simulate_crash(config)
    record_into("second")
    camera.limit = len(truth) - 1
    status = wait_for_alarm(start_oven(config))
    assert (status.cook, status.reason, status.anchor, tasmota.on) == (crash.directory.name, "done", 0, False)


def test_a_crashed_cook_of_format_version_1_resumes(start_oven, simulate_crash, config, camera):
    crash = simulate_crash(config, 0.1)
    version_1 = {"version": 1, "started": time.time(), "camera": get_url_digest(camera.url), "dish": "croissants"}
    version_1 |= {"watched": True, "doneness": 0.45, "guess": False, "rule": "ladder", "max_time": 1620.0}
    version_1["timing"] = {"shortest": 900.0, "longest": 1200.0, "timer": False}
    (crash.directory / Order.FILE).write_text(json.dumps(version_1))
    status = start_oven(config).status
    assert (status.phase, status.cook, status.target, status.max_time) == ("cooking", crash.directory.name, 0.45, 1620)


def test_a_crashed_cook_on_another_camera_has_its_switch_turned_off(
    start_oven, simulate_crash, config, tasmota, monkeypatch
):
    monkeypatch.setattr("cooksight.oven.guards.FIRST_PICTURE", 0.1)
    simulate_crash(config, 0.1)
    status = wait_for_alarm(start_oven(config.model_copy(update={"camera": None})))
    assert (status.cause, tasmota.on) == ("camera_lost", False)


@pytest.mark.parametrize("content", [b"", b"\xff\x00"], ids=["empty", "binary"])
@pytest.mark.parametrize("name", ["cook.json", "recording.json", "frames.jsonl", "extras/target.jpg", "status"])
def test_no_damaged_state_file_stops_the_cut_off(start_oven, simulate_crash, config, tasmota, frames, name, content):
    crash = simulate_crash(config, 0.02, until=frames[-1], max_time="10m")
    order = Order.read(crash.directory)
    order.model_copy(update={"started": order.started - 601}).write(crash.directory)
    for frame_file in crash.directory.glob("*.jpg"):
        os.utime(frame_file, (order.started - 601,) * 2)
    StatusFile(data_folder(), order.camera, order.switch).save_status(
        Status(phase="cooking", cook=crash.directory.name)
    )
    (next(data_folder().glob("status-*")) if name == "status" else crash.directory / name).write_bytes(content)
    status = wait_for_alarm(start_oven(config))
    assert (status.alarm, tasmota.on) == ("Check the food. The heat is off.", False)


def test_a_cook_of_watch_with_a_damaged_order_has_its_heat_ended_once(start_oven, simulate_crash, config, tasmota):
    (simulate_crash(config, 0.02).directory / Order.FILE).write_bytes(b"")
    oven = start_oven(config)
    assert (oven.status.alarm, tasmota.on) == ("Check the food. The heat is off.", False)
    oven.acknowledge()
    oven.close()
    assert start_oven(config).status == Status()


@pytest.mark.parametrize("content", [b"", b" \n", b"\xff\x00"])
def test_a_damaged_token_is_replaced(content):
    data_folder().mkdir(parents=True)
    (data_folder() / "token").write_bytes(content)
    token = token_for(Web(host="0.0.0.0"))
    assert len(token) >= 16
    assert token_for(Web(host="0.0.0.0")) == token


@pytest.fixture
def new_trays(frames):
    other_layout = Simulation(3, 256, dishes=[cooksight.find_dish("croissants")]).bake(0).film(0, 0)[0]
    return {"same layout": frames[0], "other layout": other_layout}


@pytest.mark.parametrize("tray", ["same layout", "other layout"])
def test_watch_starts_a_new_cook_for_a_new_tray(simulate_crash, config, camera, new_trays, tray):
    crash = simulate_crash(config)
    show_image(camera, new_trays[tray])
    with cooksight.watch(None, "croissants", config=config) as cook:
        assert "new cook" in next(cook).message
        event = next(cook)
        assert (event.index, event.doneness) == (0, 0)
        assert cook.recorder.folder != crash.directory
    assert Order.read(crash.directory).cause == "error"


def test_watch_resumes_for_a_tray_that_was_only_turned(simulate_crash, config, camera, frames):
    crash = simulate_crash(config)
    show_image(camera, frames[camera.limit + 1][::-1, ::-1])
    with cooksight.watch(None, "croissants", config=config) as cook:
        assert cook.recorder.folder == crash.directory


def test_serve_ends_a_resumed_cook_whose_food_was_replaced(start_oven, simulate_crash, config, camera, tasmota, frames):
    simulate_crash(config)
    show_image(camera, frames[0])
    status = wait_for_alarm(start_oven(config))
    assert (status.reason, status.cause, tasmota.on) == ("stalled", "other_food", False)


def test_a_resumed_cook_that_never_saw_raw_food_alarms_and_ends_at_the_usual_time(
    start_oven, simulate_crash, config, tasmota
):
    crash = simulate_crash(config, 0.02)
    order = Order.read(crash.directory)
    order.model_copy(update={"started": order.started - 18 * 60}).write(crash.directory)
    (crash.directory / "recording.json").unlink()
    status = wait_for_alarm(start_oven(config))
    assert (status.cause, tasmota.on) == ("unjudged", False)
    assert any("not seen raw" in notice for notice in status.notices), status.notices


@pytest.mark.parametrize("seed", range(int(os.environ.get("KILL_TEST_SEEDS", 3))))
def test_after_kills_at_random_points_the_heat_ends_or_an_alarm_stands(station, camera, tasmota, seed):
    """Each kill follows a random request of the server to the camera or the plug, so some strike during the stop."""

    def count_requests():
        return len(camera.requests) + len(tasmota.server.requests)

    def wait_for_requests(server, count):
        total = count_requests() + count
        until(lambda: count_requests() >= total or server.status()["phase"] != "cooking")

    rng = random.Random(seed)
    server = station()
    server.post("api/cook", json={"dish": "croissants", "until": "basic"})
    is_plug_stuck = rng.random() < 0.3
    tasmota.stuck = is_plug_stuck
    for kill_signal in (signal.SIGKILL, rng.choice([signal.SIGKILL, signal.SIGTERM, signal.SIGINT])):
        wait_for_requests(server, rng.randrange(25))
        server.process.send_signal(kill_signal)
        server.process.wait()
        server = station()
    status = until(lambda: (status := server.status())["phase"] != "cooking" and status)
    assert status["phase"] == "calling"
    assert ("MAY STILL BE ON" in status["alarm"], tasmota.on) == (is_plug_stuck, is_plug_stuck), status
    assert not tasmota.turned_on
