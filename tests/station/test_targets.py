import json

import numpy as np
import pytest
from peers import until

import cooksight
from cooksight import images
from cooksight.oven.models.edge import EdgeModel
from cooksight.oven.recorder import TARGET, Order
from cooksight.station.targets import create_repeat_target


def write_order(directory, **fields):
    order = {"version": 2, "started": 0, "camera": "", "dish": "croissants", "doneness": 0.45, "max_time": 600} | fields
    (directory / Order.FILE).write_text(json.dumps(order))
    return Order.read(directory)


@pytest.mark.parametrize(
    ("fields", "expected_doneness"),
    [
        *(({"cause": cause, "reached": 0.14}, 0.45) for cause in ("camera_lost", "signal", "error", "max_time")),
        ({"cause": "past_target", "reached": 0.6}, 0.45),
        ({"cause": "cancelled", "reached": 0.35}, 0.45),
        ({"cause": "cancelled", "reached": 0.35, "stopped_by_user": True}, 0.35),
        ({"cause": "cancelled", "reached": 0.35, "version": 1}, 0.35),
        ({"cause": "cancelled", "reached": 0.02, "stopped_by_user": True}, 0.45),
        ({"cause": "max_time", "reached": 0.5, "watched": False, "doneness": None}, 0.5),
    ],
)
def test_a_repeat_aims_at_the_original_target_unless_stopped_on_purpose(model, tmp_path, fields, expected_doneness):
    assert create_repeat_target(model, tmp_path, write_order(tmp_path, **fields)).until == expected_doneness


def test_a_repeat_keeps_the_photo_and_the_core_warning(model, frames, tmp_path):
    (tmp_path / TARGET).parent.mkdir()
    images.write(frames[20], tmp_path / TARGET)
    order = write_order(tmp_path, cause="dark", reached=0.14, doneness=None, check_core=True)
    target = create_repeat_target(model, tmp_path, order)
    assert np.array_equal(target.until, images.read(tmp_path / TARGET))
    assert target.dish.warning


def test_a_recording_that_broke_off_has_no_target(model, tmp_path):
    order = write_order(tmp_path, cause="camera_lost", reached=0.2, watched=False, doneness=None)
    with pytest.raises(cooksight.CooksightError, match="no look to repeat"):
        create_repeat_target(model, tmp_path, order)


def test_only_an_interrupt_counts_as_stopping_on_purpose(config):
    stopped_by_user = []
    for is_interrupted in (True, False):
        with cooksight.watch(None, "croissants", config=config) as cook:
            next(cook)
            if is_interrupted:
                cook.interrupt()
                list(cook)
        stopped_by_user.append(Order.read(cook.recorder.folder).stopped_by_user)
    assert stopped_by_user == [True, False]


def test_watch_and_the_server_choose_one_target_for_a_recognized_dish(start_oven, config, camera, monkeypatch):
    monkeypatch.setattr(EdgeModel, "recognise", lambda *_: "bread")
    camera.limit = 0
    with cooksight.watch(None, until="standard", max_time=600, config=config) as cook:
        next(event for event in cook if event.event == "frame")
    oven = start_oven(config)
    oven.start(None, "standard", "10m")
    until(lambda: oven.status.anchor is not None)
    assert oven.status.target == cook.stop.target_doneness == cooksight.find_dish("bread").standard


def test_the_server_reads_no_file_as_a_target(start_oven, config, cook):
    with pytest.raises(cooksight.CooksightError, match="is not a state"):
        start_oven(config).start("croissants", str(cook / "0020.jpg"))
