import json

from peers import until

from cooksight import images

CONFIG = "homeassistant/device/cooksight_oven/config"


def last(client, topic):
    return dict(client.heard).get(topic, b"")


def state(client):
    return json.loads(last(client, "cooksight/oven/state") or "{}")


def test_a_cook_from_home_assistant(station, broker, tasmota):
    home = broker.listen("#")
    home.publish("cooksight/oven/set/start", "PRESS", retain=True).wait_for_publish()
    server = station(f'[home_assistant]\nbroker = "{broker.url}"')
    discovery = json.loads(until(lambda: last(home, CONFIG)))
    entities = discovery["components"]
    assert discovery["device"]["identifiers"] and discovery["origin"]["name"]
    assert len({entity["unique_id"] for entity in entities.values()}) == len(entities)
    assert {entities[name]["platform"] for name in ("dish", "doneness")} == {"select"}

    def press(name, payload="PRESS"):
        home.publish(entities[name]["command_topic"], payload)

    press("dish", "croissants"), press("doneness", "basic"), press("dish", "not an option")
    until(lambda: state(home).get("doneness") == "basic")
    assert (server.status()["phase"], last(home, discovery["availability_topic"])) == ("idle", b"online")
    press("start")
    until(lambda: state(home)["alarm"] == "ON")
    assert (
        json.loads(until(lambda: [p for t, p in home.heard if t == "cooksight/oven/event"])[0])["event_type"] == "done"
    )
    assert (state(home)["dish"], state(home)["progress"], tasmota.on) == ("croissants", 100, False)
    assert all(images.decode(last(home, entities[name]["image_topic"]), name, 99).size for name in ("live", "target"))
    press("acknowledge")
    until(lambda: state(home)["alarm"] == "OFF")

    home.heard.clear()
    home.publish("homeassistant/status", "online")
    until(lambda: last(home, CONFIG) and state(home))
    server.process.kill()
    until(lambda: last(home, discovery["availability_topic"]) == b"offline")


def test_a_cook_outlives_the_broker_and_is_announced_again(station, broker, camera, tasmota):
    home, camera.limit = broker.listen("#"), 8
    server = station(f'[home_assistant]\nbroker = "{broker.url}"')
    server.post("api/cook", json={"dish": "croissants"})
    until(lambda: state(home).get("status") == "Cooking")
    broker.stop()
    home.heard.clear()
    broker.start()
    until(lambda: last(home, CONFIG) and state(home).get("status") == "Cooking")
    home.publish("cooksight/oven/set/cancel", "PRESS")
    until(lambda: server.status()["reason"] == "cancelled")
    assert not tasmota.on
