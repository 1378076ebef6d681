import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import cooksight
from cooksight.oven import cook as cook_loop
from cooksight.oven import cutoff
from cooksight.station.config import Config
from cooksight.station.oven import Oven


@pytest.fixture
def config(camera, tasmota, tmp_path):
    return Config(camera=camera.url, switch=tasmota.url, interval=0.01, carry_over="0s", recordings=tmp_path / "cooks")


@pytest.fixture
def start_oven(monkeypatch):
    """Starts the controller of `serve` in this process, with short retry intervals."""
    monkeypatch.setattr(cook_loop, "REMINDER", 0.05)
    monkeypatch.setattr(cutoff, "PAUSES", (0.01,))
    ovens = []

    def start(config):
        ovens.append(Oven(config))
        ovens[-1].resume()
        return ovens[-1]

    yield start
    for oven in ovens:
        oven.cancel()
        oven.close()


@dataclass
class Crash:
    directory: Path
    frame_count: int


@pytest.fixture
def simulate_crash(camera, tasmota, truth, tmp_path):
    """Runs a cook to a doneness, and then puts its files and the plug back as a crash at that point leaves them."""

    def simulate(config, doneness=0.3, **options):
        camera.place = -1
        camera.limit = int(np.searchsorted(truth, doneness))
        with cooksight.watch(None, "croissants", config=config, **options) as cook:
            frame_events = (event for event in cook if event.event == "frame")
            last_event = next(event for event in frame_events if event.index >= camera.limit + 4)
            directory = cook.recorder.folder
            copy = shutil.copytree(directory, tmp_path / "crashed")
        shutil.rmtree(directory)
        shutil.move(copy, directory)
        tasmota._on = True
        return Crash(directory, last_event.index + 1)

    return simulate
