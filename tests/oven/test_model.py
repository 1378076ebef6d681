import shutil

import cv2
import numpy as np
import pytest
from PIL import Image

import cooksight
from cooksight import images
from cooksight.oven.manifest import BUNDLED, Manifest


@pytest.fixture(scope="module")
def food(cook):
    return images.read(cook / "extras" / "food-0000.png", 256)[..., 0] > 127


def test_later_states_are_darker_and_the_tray_stays(model, frames, food):
    looks = model.preview(frames[0], dish="Croissant")
    assert list(looks) == ["basic", "standard", "extended"]
    greens = [np.asarray(picture)[food, 1].mean() for picture in (frames[0], *looks.values())]
    assert np.diff(greens).max() < -8
    tray = cv2.dilate(food.astype(np.uint8), np.ones((21, 21))) == 0
    assert np.abs(np.asarray(looks["extended"], float) - frames[0])[tray].mean() < 1


def test_dough_swells(model, frames):
    before, after = (
        model.food_mask(np.asarray(p)).sum() for p in (frames[0], model.look(frames[0], 0.3, "croissants"))
    )
    assert after > 1.08 * before


def test_the_look_at_0_is_the_photo(model, frames):
    assert np.abs(np.asarray(model.look(frames[0], 0), int) - frames[0]).max() <= 1


@pytest.mark.parametrize(
    ("size", "expected"),
    [((3000, 2000), (1024, 683)), ((300, 700), (300, 700)), ((1, 1), (1, 1)), ((5000, 2), (1024, 1))],
)
def test_looks_keep_the_shape_up_to_1024_px(model, frames, size, expected):
    assert model.look(Image.fromarray(frames[0]).resize(size), "basic", anyway=True).size == expected


def test_looks_keep_fine_detail(model, frames):
    large = cv2.resize(frames[0], (1024, 1024)) + np.random.default_rng(0).normal(0, 6, (1024, 1024, 1))
    large = large.clip(0, 255).astype(np.uint8)
    food = model.food_mask(large) > 0.9
    before, after = (
        cv2.Laplacian(np.asarray(p)[..., 0], cv2.CV_32F)[food].std() for p in (large, model.look(large, 0.3))
    )
    assert after > 0.7 * before


def test_a_path_an_image_and_an_array_agree(model, cook):
    path = cook / "0000.jpg"
    looks = {model.look(each, 0.5).tobytes() for each in (path, str(path), Image.open(path), images.read(path))}
    assert len(looks) == 1


def test_similarity_falls_with_time_and_is_symmetric(model, frames):
    scores = [model.similarity(frames[0], frames[index]) for index in (0, len(frames) // 3, len(frames) * 2 // 3, -1)]
    assert scores[0] == pytest.approx(1, abs=1e-5)
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] < 0.35
    assert model.similarity(frames[-1], frames[0]) == pytest.approx(scores[-1])


def test_a_damaged_model_is_named(tmp_path, frames):
    with pytest.raises(cooksight.CooksightError, match=r"model\.json"):
        cooksight.load(tmp_path)
    shutil.copytree(BUNDLED, tmp_path, dirs_exist_ok=True)
    (tmp_path / "encoder.onnx").write_bytes(b"junk")
    with pytest.raises(cooksight.CooksightError, match=r"encoder\.onnx is missing or damaged"):
        cooksight.load(tmp_path).preview(frames[0])


def test_a_provider_is_chosen_by_any_form_of_its_name(run, cook, tmp_path):
    assert {cooksight.load(provider=name).provider for name in ("cpu", "CPUExecutionProvider")} == {
        "CPUExecutionProvider"
    }
    assert run("preview", cook / "0000.jpg", "--out", tmp_path, "--provider", "CPU").status == 0
    assert run("watch", cook, "--provider", "abacus").refused("no provider 'abacus': it has")


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_provider_that_does_not_start_is_not_passed_over(monkeypatch, run, cook):
    monkeypatch.setattr(
        "onnxruntime.get_available_providers", lambda: ["CUDAExecutionProvider", "CPUExecutionProvider"]
    )
    assert run("watch", cook, "--provider", "cuda").refused("CUDAExecutionProvider could not start")


def test_a_frame_is_found_again_with_the_tray_turned_and_the_exposure_changed(model, frames):
    wanted = len(frames) // 4
    other = (frames[wanted][20:, :20:-1] * 0.87).astype(np.uint8)
    assert abs(np.argmax([model.similarity(frame, other) for frame in frames]) - wanted) <= 0.05 * len(frames)


def test_graphs_of_version_1_compare_without_details(tmp_path, frames):
    import onnx

    shutil.copytree(BUNDLED, tmp_path, dirs_exist_ok=True)
    graph = onnx.load(tmp_path / "similarity.onnx")
    assert graph.graph.output.pop().name == "details"
    onnx.save(graph, tmp_path / "similarity.onnx")
    Manifest.read(BUNDLED).model_copy(update={"version": 1}).write(tmp_path)
    old = cooksight.load(tmp_path)
    assert old.similarity(frames[0], frames[0]) > 0.999 > 0.4 > old.similarity(frames[0], frames[-1])
