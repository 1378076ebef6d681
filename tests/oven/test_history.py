from datetime import datetime

import pytest

from cooksight.oven.events import FrameEvent
from cooksight.oven.footage import Frame
from cooksight.oven.history import History
from cooksight.oven.recorder import Order

DAY_SECONDS = 86_400


@pytest.fixture
def write_cook(tmp_path, frames):
    def write(day, budget=10**9):
        order = Order(version=Order.NEWEST, started=1e9 + day * DAY_SECONDS, camera="", dish="toast", max_time=60)
        recorder = History(tmp_path, budget).begin(order)
        recorder.keep_target(frames[9])
        recorder.add(Frame(0, 0, frames[0]), FrameEvent(0, 0), 0)
        recorder.finish("done")
        return recorder.folder

    return write


def test_cooks_are_ordered_by_start_time(write_cook, tmp_path):
    for day, name in enumerate(["zebra", "apple", "mango"]):
        write_cook(day).rename(tmp_path / name)
    assert [directory.name for directory, _ in History(tmp_path, 0).orders()] == ["mango", "apple", "zebra"]


def test_the_budget_deletes_the_earliest_cook_first(write_cook, tmp_path):
    earliest = write_cook(1)
    earliest = earliest.rename(tmp_path / f"{datetime(2030, 1, 1):%Y-%m-%d-%H%M%S}-toast")  # another time zone's name
    later = write_cook(2)
    write_cook(3, budget=2 * (later / "00000.jpg").stat().st_size)
    assert (earliest.exists(), later.exists()) == (False, True)


@pytest.mark.parametrize("new_name", ["0 best toast", "{}-best"])
def test_the_budget_leaves_a_renamed_cook_whole(write_cook, tmp_path, new_name):
    directory = write_cook(1)
    directory = directory.rename(tmp_path / new_name.format(directory.name))
    files = set(directory.rglob("*"))
    write_cook(2, budget=0)
    assert set(directory.rglob("*")) == files


def test_the_budget_deletes_only_the_recorder_s_own_files(write_cook):
    directory = write_cook(1)
    user_files = {directory / name for name in ("notes.txt", "plated.jpg", "20270101.jpg", "extras/crumb.jpg")}
    for file in user_files:
        file.write_text("mine")
    write_cook(2, budget=0)
    assert {file for file in directory.rglob("*") if file.is_file()} == user_files
