import json

import numpy as np
import pytest

from cooksight import CooksightError
from cooksight.oven.dishes import DISHES
from cooksight.oven.recordings import Recording

VERSION_1 = {
    "version": 1,
    "origin": "real",
    "dish": "Toast",
    "states": {"standard": 2},
    "empty_oven": "extras/empty.jpg",
    "frames": [
        {"file": "a.jpg", "time": 0, "doneness": 0, "food_mask": "extras/a.png"},
        {"file": "b.jpg", "time": 10},
        {"file": "c.jpg", "time": 40},
        {"file": "d.jpg", "time": 50},
    ],
}


def opened(folder, encoding="utf-8", **changes):
    (folder / "recording.json").write_text(json.dumps(VERSION_1 | changes, indent=1), encoding, newline="\r\n")
    return Recording.open(folder)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_version_1_opens_whole(tmp_path, encoding):
    assert opened(tmp_path, encoding).model_dump(exclude_none=True) == VERSION_1


def test_state_names_match_in_any_case(tmp_path):
    assert opened(tmp_path, states={" Standard": 2}).states == {"standard": 2}


def test_doneness_runs_between_marks_and_is_unknown_after_the_last(tmp_path):
    standard = DISHES["toast"].states["standard"]
    np.testing.assert_allclose(opened(tmp_path).doneness(), [0, standard / 4, standard, np.nan])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2, "novelty": 1}, "upgrade"),
        ({"frames": []}, "frames"),
        ({"states": {"basic": 9}}, "marks frame 9"),
        ({"dsih": "toast"}, "dsih"),
        ({"frames": [{"file": "a.jpg", "time": 5}] * 3}, "not after"),
        ({"empty_oven": "../secret.jpg"}, "outside"),
        ({"empty_oven": "/secret.jpg"}, "outside"),
        ({"encoding": "utf-16"}, "UTF-8"),
    ],
)
def test_a_faulty_file_names_the_cause(tmp_path, changes, cause):
    with pytest.raises(CooksightError, match=cause):
        opened(tmp_path, **changes)


def test_a_plain_folder_reads_in_natural_order_without_its_clutter(tmp_path):
    for name in ("10.JPG", "9:00.png", "._9.png", "Thumbs.db", "notes.txt"):
        (tmp_path / name).touch()
    assert [(frame.file, frame.time) for frame in Recording.open(tmp_path).frames] == [("9:00.png", 0), ("10.JPG", 30)]
