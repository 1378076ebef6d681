"""Home Assistant entities and webhooks."""

import json

import pytest

from cooksight import CooksightError

TURN_OFF_FEATURES = {"climate": 128, "fan": 16}


@pytest.fixture
def start_home_assistant(serve):
    """Serves one entity. As in Home Assistant, `turn_off` needs its feature and skips an unavailable entity."""

    def start_server(entity_id, state="on", **attributes):
        def answer(request):
            if request.command == "GET":
                return 200, json.dumps({"state": server.state, "attributes": attributes}).encode(), {}
            domain = entity_id.partition(".")[0]
            assert request.path == f"/api/services/{domain}/turn_off"
            if domain in TURN_OFF_FEATURES and not attributes["supported_features"] & TURN_OFF_FEATURES[domain]:
                return 500, b"", {}
            if server.state != "unavailable":
                server.state = "off"
            return 200, b"[]", {}

        server = serve(answer)
        server.state = state
        server.switch_url = f"{server.url.replace('http', 'homeassistant')}/{entity_id}"
        return server

    return start_server


@pytest.mark.parametrize(
    ("entity_id", "state", "attributes"),
    [
        ("switch.oven", "on", {"assumed_state": True}),
        ("switch.oven", "unknown", {"assumed_state": True}),
        ("input_boolean.oven", "on", {}),
    ],
)
def test_assumed_state_is_announced_and_gives_sent(make_cutoff, start_home_assistant, entity_id, state, attributes):
    server = start_home_assistant(entity_id, state, **attributes)
    cutoff = make_cutoff(server.switch_url)
    cutoff.prepare(1200)
    assert "cannot confirm off" in cutoff.read_alerts()[0]
    assert server.state == state
    assert (make_cutoff(server.switch_url).end(pauses=()), server.state) == ("sent", "off")


@pytest.mark.parametrize(("entity_id", "features"), [("climate.oven", 1 | 16 | 256), ("fan.oven", 1 | 32)])
def test_entity_without_turn_off_is_rejected(make_cutoff, start_home_assistant, entity_id, features):
    server = start_home_assistant(entity_id, supported_features=features)
    with pytest.raises(CooksightError, match="lack TURN_OFF"):
        make_cutoff(server.switch_url).prepare(1200)


@pytest.mark.parametrize(("entity_id", "features"), [("climate.oven", 128), ("fan.oven", 16), ("switch.oven", 0)])
def test_entity_with_turn_off_is_confirmed(make_cutoff, start_home_assistant, entity_id, features):
    cutoff = make_cutoff(start_home_assistant(entity_id, supported_features=features).switch_url)
    cutoff.prepare(1200)
    (message,) = cutoff.read_alerts()
    assert "has no timer" in message
    assert cutoff.end(pauses=()) == "off"


def test_unavailable_entity_is_unconfirmed_even_if_assumed(make_cutoff, start_home_assistant):
    cutoff = make_cutoff(start_home_assistant("switch.oven", "unavailable", assumed_state=True).switch_url)
    assert cutoff.end(pauses=()) == "unconfirmed"
    assert "is unavailable" in cutoff.trouble


def test_webhook_announces_that_it_cannot_confirm(make_cutoff, serve):
    server = serve(lambda _: (204, b"", {}))
    cutoff = make_cutoff(f"{server.url}/hook")
    cutoff.prepare(1200)
    assert "cannot confirm off" in cutoff.read_alerts()[0]
    assert server.requests == []
    assert make_cutoff(f"{server.url}/hook").end(pauses=()) == "sent"
