import json
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from peers import free_port, until

import cooksight
from cooksight import CooksightError
from cooksight.devices.switches import open_switch
from cooksight.oven import cutoff


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(cutoff, "PAUSES", (0.01,))


def messages(events):
    return " ".join(event.message for event in events if event.event == "alert")


@pytest.mark.parametrize("kind", ["tasmota", "shelly", "tasmota_on_mqtt"])
def test_a_plug_is_armed_turned_off_and_restored(request, cook, kind):
    plug = request.getfixturevalue(kind)

    def timer():
        return dict(plug.config) if kind == "shelly" else plug.pulse

    owners, events = timer(), cooksight.watch(cook, switch=plug.url)
    assert (plug.on, timer() != owners) == (True, True)
    *_, stop = events
    assert (stop.reason, stop.heat, plug.on, timer()) == ("done", "off", False, owners)


def test_the_heat_is_off_before_the_last_frame_is_told(cook, tasmota):
    seen = [
        (event.progress, tasmota.on) for event in cooksight.watch(cook, switch=tasmota.url) if event.event == "frame"
    ]
    assert [on for _, on in seen] == [True] * (len(seen) - 1) + [False]


def test_leaving_the_loop_ends_the_heat(cook, tasmota):
    with cooksight.watch(cook, switch=tasmota.url) as events:
        next(events)
    assert not tasmota.on


def test_a_program_that_crashes_in_its_loop_ends_the_heat(cook, tasmota):
    script = f"import cooksight; cook = cooksight.watch({str(cook)!r}, switch={tasmota.url!r}); next(cook); 1 / 0"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 1
    assert (tasmota.on, tasmota.pulse) == (False, 0)


def test_the_timer_is_renewed_while_the_cook_lives_and_the_heat_is_cut_if_it_hangs(cook, tasmota, monkeypatch):
    monkeypatch.setattr(cutoff, "RENEWAL", 0.02)
    events = cooksight.watch(cook, switch=tasmota.url)
    next(events)
    for _ in range(3):
        tasmota.skip(200)
        count = len(tasmota.server.requests)
        until(lambda count=count: len(tasmota.server.requests) > count + 1)
    assert tasmota.on
    monkeypatch.setattr(cutoff, "HUNG", 0)
    until(lambda: not tasmota.on)
    with pytest.raises(CooksightError, match="hung"):
        list(events)


def test_a_switch_that_is_lost_during_the_cook_raises_an_alarm_at_once(cook, tasmota, monkeypatch):
    monkeypatch.setattr(cutoff, "RENEWAL", 0.02)
    events = cooksight.watch(cook, switch=tasmota.url)
    next(events)
    tasmota.down = True
    time.sleep(0.5)
    assert next(events).alarm
    tasmota.down = False
    assert list(events)[-1].heat == "off"


def test_an_owners_shorter_timer_is_left_alone(cook, tasmota):
    tasmota.pulse = 700
    assert "10:00" in messages(cooksight.watch(cook, switch=tasmota.url))
    assert not any("PulseTime1%20" in request.path for request in tasmota.server.requests)


def test_a_plug_that_is_off_or_not_counting_is_mentioned(cook, tasmota, shelly):
    tasmota.switch(False)
    shelly.counts_from_switch_on = True
    assert "never turns heat on" in messages(cooksight.watch(cook, switch=tasmota.url))
    assert "next switch-on" in messages(cooksight.watch(cook, switch=shelly.url))


def test_a_plug_that_would_turn_itself_on_is_refused(run, cook, tasmota, shelly):
    tasmota.mode, shelly.config["auto_on"] = 5, True
    assert run("watch", cook, "--switch", tasmota.url).refused("PowerOnState 5")
    assert run("watch", cook, "--switch", shelly.url).refused("auto_on")
    assert (tasmota.pulse, shelly.config["auto_off"]) == (0, False)


def test_a_home_assistant_entity(serve, cook):
    def answer(request):
        assert request.headers["Authorization"] == "Bearer hass-secret"
        called = any(each.command == "POST" for each in server.requests)
        return 200, json.dumps({"state": "off" if called else "on"}).encode(), {}

    server = serve(answer)
    assert (
        list(cooksight.watch(cook, switch=server.url.replace("http", "homeassistant") + "/switch.oven"))[-1].heat
        == "off"
    )
    (call,) = [each for each in server.requests if each.command == "POST"]
    assert (call.path, json.loads(call.body)) == ("/api/services/switch/turn_off", {"entity_id": "switch.oven"})


def test_a_webhook_is_called_only_at_the_stop(serve, cook):
    server = serve(lambda _: (204, b"", {}))
    events = cooksight.watch(cook, switch=server.url + "/hook")
    assert not server.requests
    assert list(events)[-1].heat == "sent"
    assert [json.loads(request.body) for request in server.requests] == [{"heat": "off"}]


def test_a_topic_is_confirmed_by_a_fresh_state_and_not_by_a_retained_one(broker):
    switch = open_switch(f"{broker.url}/plug/set?state=plug")
    broker.listen("nothing").publish("plug", "OFF", retain=True).wait_for_publish()
    assert switch.turn_off() == "unconfirmed"
    plug = broker.listen("plug/set", lambda client, _: client.publish("plug", '{"state": "OFF"}'))
    assert switch.turn_off() == "off"
    assert plug.heard == [("plug/set", b"OFF")]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("tasmota://me:secret@HOST", "cannot reach"),
        ("shelly://admin:secret@HOST", "cannot reach"),
        ("http://HOST/secret", "cannot reach"),
        ("mqtt://me:secret@HOST/cmnd/oven/POWER", "cannot reach"),
        ("mqtt://HOST/oven/set", "state topic"),
        ("mqtt://HOST/oven/set?state=oven&payload=ON", "only turns off"),
        ("homeassistant://HOST/script.oven", "cannot be turned off"),
        ("tasmota://HOST?relay=0", "from 1 to 8"),
        ("tasmota://me:secret#1@HOST", "% codes"),
        ("kasa://me:secret@HOST", "is no switch"),
    ],
)
def test_a_bad_switch_is_refused_before_the_cook_without_its_secret(run, cook, url, cause):
    refusal = run("watch", cook, "--switch", url.replace("HOST", f"127.0.0.1:{free_port()}"))
    assert refusal.refused(cause)
    assert "secret" not in refusal.err + refusal.out


@given(
    st.lists(st.sampled_from(["tasmota://", "mqtt://", "homeassistant://", *"a:@/?#[]%=1 \n"]) | st.text(max_size=2))
)
def test_any_text_is_a_switch_or_one_line(parts):
    try:
        assert open_switch("".join(parts), "token").name
    except CooksightError as error:
        assert "\n" not in str(error)
