import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooksight import CooksightError, images
from cooksight.oven.dishes import DISHES
from cooksight.oven.recordings import Recording
from cooksight.training.data import Cook
from cooksight.training.reading import read_cooks
from cooksight.training.splits import split_cooks


@pytest.fixture
def marked(tmp_path):
    def write(dish, *marks):
        for number, states in enumerate(marks):
            (folder := tmp_path / f"cook-{number}").mkdir()
            frames = [{"file": f"{index}.png", "time": 30 * index} for index in range(8)]
            for frame in frames:
                images.write(np.full((8, 8, 3), number, np.uint8), folder / frame["file"])
            Recording(version=1, dish=dish, states=states, frames=frames).write(folder)
        return tmp_path

    return write


def test_every_broken_recording_is_named_before_training(run, recordings, tmp_path):
    own = shutil.copytree(recordings, tmp_path / "own")
    lost, torn, garbled, backwards, whole, *_ = sorted(own.iterdir())
    (lost / "0002.jpg").unlink()
    (torn / "0005.jpg").write_bytes((torn / "0005.jpg").read_bytes()[:900])
    (garbled / "recording.json").write_text("{")
    Recording.open(backwards).model_copy(update={"states": {"basic": 4, "extended": 2}}).write(backwards)
    refusal = run("train", "oven", own, "--out", tmp_path / "model")
    assert all(refusal.refused(folder.name) for folder in (lost, torn, garbled, backwards))
    assert "4 of 24" in refusal.err and whole.name not in refusal.err
    assert not (tmp_path / "model").exists()


def test_states_of_any_name_take_their_order_from_the_marks(marked):
    cooks = read_cooks(
        marked("steak", {"medium": 2, "Well done": 3}, {"rare": 5, "medium": 7}, {}, {"blue": 1, "rare": 2})
    )
    assert list(cooks[0].dish.states) == ["blue", "rare", "medium", "well done"]
    assert np.all(np.diff([0, *cooks[0].dish.states.values(), 1]) > 0.1)
    assert cooks[1].doneness[5] == cooks[1].dish.states["rare"]
    assert [list(cook.marks) for cook in cooks][2:] == [[], ["blue", "rare"]]


def test_a_new_state_leaves_the_usual_ones_where_they_were(marked):
    (cook,) = read_cooks(marked("croissants", {"basic": 2, "golden": 3, "extended": 6}))
    assert cook.dish.states == {"basic": 0.32, "golden": 0.49, "extended": 0.66}


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        ([{"a": 1, "b": 2}, {"b": 1, "a": 2}], "disagree on the order of a and b"),
        ([{"../up": 1}], "cannot name a state"),
        ([{"sheet": 1}], "cannot name a state"),
        ([{"basic": 0}], "where the food is raw"),
    ],
)
def test_marks_that_make_no_sense_are_refused(marked, marks, cause):
    with pytest.raises(CooksightError, match=cause):
        read_cooks(marked("steak", *marks))


def test_a_paired_set_is_cut_down_the_middle_and_checked(as_pairs, recordings):
    folder = as_pairs("edges2shoes", train=3)
    cook = read_cooks(folder)[0]
    assert np.array_equal(np.hstack([cook.frame(0), cook.frame(1)]), images.read(folder / "train" / "0_AB.jpg"))
    with pytest.raises(CooksightError, match="do not mix"):
        read_cooks(folder, recordings)
    images.write(cook.frame(0), folder / "train" / "half.jpg")
    with pytest.raises(CooksightError, match=r"half\.jpg: it is not two pictures"):
        read_cooks(folder)


@given(st.lists(st.sampled_from(list(DISHES.values())[:4]), min_size=1, max_size=120), st.integers(0, 99))
def test_a_split_is_seeded_whole_and_70_10_20(dishes, seed):
    cooks = [Cook(Path(str(n)), str(n), dish, [], None, None, {"basic": 1}, []) for n, dish in enumerate(dishes)]
    split = split_cooks(cooks, seed)
    assert split == split_cooks(cooks, seed)
    assert Counter([*split.train, *split.validation, *split.test]) == Counter(cooks)
    assert (len(split.validation), len(split.test)) == (round(0.1 * len(cooks)), round(0.2 * len(cooks)))
    if len(cooks) >= 40:
        assert {cook.dish.name for cook in split.train} == {dish.name for dish in dishes}
        assert split != split_cooks(cooks, seed + 1)


def test_an_invalid_recording_is_named_even_if_its_name_occurs_in_the_message(marked, monkeypatch):
    directory = marked("steak", {"basic": 0})
    (directory / "cook-0").rename(directory / "food")
    monkeypatch.chdir(directory)
    with pytest.raises(CooksightError, match="food: basic is marked on frame 0"):
        read_cooks(Path())
