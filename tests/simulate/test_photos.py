import numpy as np
import pytest

from cooksight import CooksightError, images
from cooksight.oven.recordings import recordings_in
from cooksight.simulate.foods import FOODS
from cooksight.simulate.library import Entry, read_library


@pytest.fixture
def library(tmp_path, frames):
    folder = tmp_path / "photos"
    folder.mkdir()
    rows, columns = np.indices((120, 160))
    bun = np.where((np.hypot(rows - 60, columns - 80) < 45)[..., None], (200, 130, 60), 255)
    images.write(bun.astype(np.uint8), folder / "bun.png")
    images.write(frames[0], folder / "tray.jpg")
    return folder


def test_a_cooked_photo_is_made_raw_and_cooks_back_to_itself(library):
    photo, is_cut_out = Entry(library / "bun.png").load()
    assert is_cut_out
    assert photo.cooked
    surface = photo.surface(np.random.default_rng(0), FOODS["bread"][0])
    middles = np.array([surface.colour(doneness)[60, 80] for doneness in np.linspace(0, 1, 41)])
    assert middles[0, 2] / middles[0, 0] > 0.55
    assert np.abs(middles - photo.pixels[60, 80]).max(axis=1).min() < 0.03


def test_the_model_finds_the_food_in_a_photo_without_a_mask(library):
    photo, is_cut_out = Entry(library / "tray.jpg", "raw").load()
    assert not is_cut_out
    assert 0.1 < photo.mask.mean() < 0.8


def test_photos_change_what_is_simulated(run, library, tmp_path):
    def first_frames(name, *options):
        assert run("simulate", "--out", tmp_path / name, "--recordings", 7, "--frames", 2, *options).status == 0
        return [(folder / "0000.jpg").read_bytes() for folder in recordings_in(tmp_path / name)]

    assert first_frames("with", "--photos", library) != first_frames("without")


def test_an_index_as_a_spreadsheet_saves_it(library):
    (library / "index.csv").write_text("\ufeffPath, State ,Kind\r\n\r\nbun.png,Cooked,Bread\r\n,,\r\n", "utf-8")
    assert read_library(library) == [Entry(library / "bun.png", "cooked", "bread")]


@pytest.mark.parametrize(
    ("index", "cause"),
    [("path;state\nbun.png;raw", "commas"), ("path,state\nbun.png,baked", "line 2"), ("path\nnone.png", "no photo")],
)
def test_a_faulty_index_names_the_cause(library, index, cause):
    (library / "index.csv").write_text(index)
    with pytest.raises(CooksightError, match=cause):
        read_library(library)
