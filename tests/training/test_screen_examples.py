from itertools import islice

import numpy as np
import pytest
import skimage.data

from cooksight import CooksightError, images
from cooksight.simulate.library import Entry
from cooksight.training.reading import read_cooks
from cooksight.training.screen_examples import examples, other_pictures


def test_other_pictures_leave_out_icons_copies_and_broken_files(tmp_path):
    with pytest.raises(CooksightError, match="holds no pictures"):
        other_pictures(tmp_path)
    (tmp_path / "below").mkdir()
    for name in ("rocket.jpg", "below/copy.jpg"):
        images.write(skimage.data.rocket(), tmp_path / name)
    images.write(skimage.data.astronaut()[::8, ::8], tmp_path / "icon.png")
    (tmp_path / "broken.jpg").write_bytes(bytes(9000))
    assert [picture.shape[1] for picture in other_pictures(tmp_path)] == [224]


def test_about_half_of_the_examples_show_food(cook, recordings):
    photos = [Entry(cook / "0000.jpg", "raw"), Entry(cook / "extras" / "empty-oven.jpg", "background")]
    supply = examples(np.random.default_rng(0), photos, read_cooks(recordings), [skimage.data.rocket()])
    pictures, shows_food = zip(*islice(supply, 120), strict=True)
    assert {(picture.shape, picture.dtype.name) for picture in pictures} == {((160, 160, 3), "uint8")}
    assert 0.35 < np.mean(shows_food) < 0.65
