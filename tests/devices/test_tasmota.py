import json

import pytest
from peers import TasmotaPlug

from cooksight import CooksightError
from cooksight.devices.switches import open_switch


@pytest.mark.parametrize(
    ("relay", "relay_count", "lock_mask"), [(1, 1, 0b1), (1, 2, 0b01), (2, 2, 0b10), (2, 4, 0b1111)]
)
def test_power_lock_is_rejected_before_the_cook(make_cutoff, tasmota, relay, relay_count, lock_mask):
    tasmota.relay = relay
    tasmota.relay_count = relay_count
    tasmota.lock_mask = lock_mask
    with pytest.raises(CooksightError, match=f"set PowerLock{relay} 0"):
        make_cutoff(f"{tasmota.url}?relay={relay}").prepare(1200)
    assert tasmota.on
    assert [payload for _, payload in tasmota.commands if payload] == []


@pytest.mark.parametrize(("relay", "lock_mask"), [(1, 0b110), (2, 0b101), (3, 0b011)])
def test_power_lock_on_other_relays_is_accepted(make_cutoff, tasmota, relay, lock_mask):
    tasmota.relay = relay
    tasmota.relay_count = 3
    tasmota.lock_mask = lock_mask
    cutoff = make_cutoff(f"{tasmota.url}?relay={relay}")
    cutoff.prepare(1200)
    assert tasmota.pulse == 400
    assert (cutoff.end(), tasmota.on, tasmota.pulse) == ("off", False, 0)


@pytest.mark.parametrize("fixture_name", ["tasmota", "tasmota_on_mqtt"])
def test_firmware_without_power_lock_is_accepted(request, make_cutoff, fixture_name):
    plug = request.getfixturevalue(fixture_name)
    plug.unknown_commands = ("POWERLOCK", "STATETEXT")
    plug.replies_on_command_topic = True
    cutoff = make_cutoff(plug.url)
    cutoff.prepare(1200)
    assert (cutoff.end(), plug.on) == ("off", False)


@pytest.mark.parametrize(
    "state_texts", [("0", "1", "2"), ("Aus", "An", "Um"), ("ON", "OFF", "TOGGLE"), ("1", "0", "off")]
)
def test_custom_state_texts_are_read_and_never_mean_on(tasmota, state_texts):
    tasmota.state_texts = state_texts
    assert open_switch(tasmota.url).check() is True
    tasmota.stuck = True
    assert open_switch(tasmota.url).turn_off() == "unconfirmed"
    tasmota.stuck = False
    assert (open_switch(tasmota.url).turn_off(), tasmota.on) == ("off", False)


def test_identical_state_texts_are_rejected_and_confirm_nothing(make_cutoff, tasmota):
    tasmota.state_texts = ("X", "X", "TOGGLE")
    with pytest.raises(CooksightError, match="StateText1 OFF"):
        make_cutoff(tasmota.url).prepare(1200)
    assert (make_cutoff(tasmota.url).end(pauses=()), tasmota.on) == ("unconfirmed", False)


def test_off_is_sent_when_state_texts_cannot_be_read(make_cutoff, tasmota):
    reply = tasmota.reply
    tasmota.reply = lambda path, query: None if "StateText" in query["cmnd"] else reply(path, query)
    assert (make_cutoff(tasmota.url).end(pauses=()), tasmota.on) == ("unconfirmed", False)


@pytest.mark.parametrize(
    ("full_topic", "replies_on_command_topic"),
    [("%prefix%/oven", True), ("oven/%prefix%", False), ("home/%prefix%/oven", True), ("home/oven", False)],
)
def test_mqtt_topic_layouts_arm_turn_off_and_restore(make_cutoff, broker, full_topic, replies_on_command_topic):
    plug = TasmotaPlug()
    plug.pulse = 9000
    plug.state_texts = ("0", "1", "2")
    plug.replies_on_command_topic = replies_on_command_topic
    cutoff = make_cutoff(plug.connect(broker, full_topic))
    cutoff.prepare(1200)
    assert (plug.on, plug.pulse, cutoff.read_alerts()) == (True, 400, [])
    assert (cutoff.end(), plug.on, plug.pulse, plug.turned_on) == ("off", False, 9000, False)


def test_mqtt_ignores_the_state_of_another_relay(broker):
    plug = TasmotaPlug()
    plug.relay = 2
    plug.relay_count = 2
    plug.stuck = True
    command = plug.command
    other_relay = broker.listen("unused")

    def report_other_relay_first(name, value):
        other_relay.publish("stat/oven/RESULT", '{"POWER1":"OFF"}', qos=1).wait_for_publish()
        return command(name, value)

    plug.command = report_other_relay_first
    assert open_switch(plug.connect(broker, "%prefix%/oven") + "2").turn_off() == "unconfirmed"


def test_silent_plug_behind_a_running_broker_is_rejected(make_cutoff, tasmota_on_mqtt, shorten_reply_timeout):
    tasmota_on_mqtt.down = True
    shorten_reply_timeout()
    with pytest.raises(CooksightError, match="oven did not answer in time"):
        make_cutoff(tasmota_on_mqtt.url).prepare(1200)


def test_indexed_power_reply_is_accepted(tasmota):
    tasmota.always_indexes_power = True
    assert (open_switch(tasmota.url).turn_off(), tasmota.on) == ("off", False)


def test_missing_relay_is_rejected(make_cutoff, tasmota):
    with pytest.raises(CooksightError, match="relay 2 is not a relay"):
        make_cutoff(f"{tasmota.url}?relay=2").prepare(1200)


def test_referer_check_is_named(make_cutoff, tasmota):
    tasmota.requires_referer = True
    with pytest.raises(CooksightError, match="SetOption128 1"):
        make_cutoff(tasmota.url).prepare(1200)


@pytest.mark.parametrize("status", [200, 401])
def test_wrong_password_is_named_but_not_shown(make_cutoff, tasmota, status):
    tasmota.password = "correct"
    tasmota.login_failure_status = status
    with pytest.raises(CooksightError, match="refused the password") as raised:
        make_cutoff(tasmota.url.replace("//", "//admin:secret@")).prepare(1200)
    assert "secret" not in str(raised.value)
    assert open_switch(tasmota.url.replace("//", "//admin:correct@")).check() is True


@pytest.mark.parametrize("value", [{"Set": 700, "Remaining": 0}, "700 (Active 0)", 700])
def test_pulse_time_reply_forms(serve, value):
    server = serve(lambda _: (200, json.dumps({"PulseTime1": value}).encode(), {}))
    assert open_switch(server.url.replace("http", "tasmota")).read_timer() == {"PulseTime": 700}


@pytest.mark.parametrize(("seconds", "expected"), [(0, 112), (12, 112), (300, 400), (10**6, 65_535)])
def test_pulse_time_stays_in_the_range_that_counts_seconds(seconds, expected):
    assert open_switch("tasmota://plug").build_timer(seconds) == {"PulseTime": expected}


@pytest.mark.parametrize("body", [b"[]", b"null", b'"OFF"', b"{}", b'{"POWER": null}', b'{"POWER": "maybe"}'])
def test_malformed_reply_confirms_nothing(serve, body):
    switch = open_switch(serve(lambda _: (200, body, {})).url.replace("http", "tasmota"))
    with pytest.raises(CooksightError, match="right device"):
        switch.turn_off()
