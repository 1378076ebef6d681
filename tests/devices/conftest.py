import atexit

import pytest

from cooksight.devices import mqtt
from cooksight.devices.switches import open_switch
from cooksight.oven.cutoff import Cutoff


@pytest.fixture
def data_directory(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def make_cutoff(data_directory):
    """Creates a Cutoff for a URL. One that is abandoned models a crash. `read_alerts()` drains its messages."""
    cutoffs = []

    def create_cutoff(url):
        cutoff = Cutoff(open_switch(url, "token"), data_directory)
        cutoff.read_alerts = lambda: [alert.message for alert in cutoff.renew()]
        cutoffs.append(cutoff)
        return cutoff

    yield create_cutoff
    for cutoff in cutoffs:
        atexit.unregister(cutoff.end)


@pytest.fixture
def shorten_reply_timeout(monkeypatch):
    """Call it before a step in which an MQTT device stays silent."""
    return lambda: monkeypatch.setattr(mqtt, "TIMEOUT", 0.15)
