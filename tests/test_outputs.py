"""No command replaces or deletes a file that cooksight did not write."""

import json
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

import cooksight
from cooksight import CooksightError, images, outputs
from cooksight.evaluate import reports
from cooksight.markers import has_marker
from cooksight.oven.manifest import BUNDLED
from cooksight.oven.report import prepare_report_path
from cooksight.pages import render
from cooksight.simulate import demo
from cooksight.simulate.cooks import Simulation


@pytest.fixture
def output_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("recipe.md").write_text("1. Dice the onion.\n2. Fry it.")
    Path("out").mkdir()
    return Path("out")


# A command's other inputs are missing, so it can name the conflict only if it checks its outputs first.
COMMAND_OUTPUTS = {
    "demo --out out": "standard.png sheet.png report.html simulated-cook/recording.json"
    " simulated-cook/extras/food-0001.png",
    "illustrate recipe.md --out out --model missing": "index.html step-02.png plan.json",
    "watch missing --report out/cook.html": "cook.html",
    "camera missing.jpg --out out/camera.jpg": "camera.jpg",
    "evaluate oven missing --out out": "report.html results.json",
    "evaluate steps missing --out out": "report.html results.json",
    "train oven missing --out out": "model.json split.json weights.safetensors encoder.onnx training/checkpoint.pt"
    " training/log.jsonl training/food-000010.jpg",
    "train bundled --photos missing --out out": "photos/index.csv model/weights.safetensors",
    "train lora missing --out out": "pytorch_lora_weights.safetensors checkpoint.pt log.jsonl",
    "write recipe.md --to out --format pdf": "recipe.pdf",
    "write recipe.md --to out --format md": "recipe.md",
}


@pytest.mark.parametrize("command", COMMAND_OUTPUTS)
def test_a_foreign_file_or_symlink_is_rejected_before_any_work(run, read_tree, output_directory, command):
    for name in COMMAND_OUTPUTS[command].split():
        path = output_directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        for is_symlink in (False, True):
            if is_symlink:
                path.symlink_to(Path("missing-target").resolve())
            else:
                path.write_text('{"mine": true}')
            expected_tree = read_tree(Path())
            result = run(*command.split())
            assert result.refused(str(path)), result.err
            assert read_tree(Path()) == expected_tree
            path.unlink()


def test_export_keeps_a_foreign_graph(run, read_tree, tmp_path):
    shutil.copytree(BUNDLED, tmp_path, dirs_exist_ok=True)
    (tmp_path / "gauge.onnx").write_text("mine")
    expected_tree = read_tree(tmp_path)
    assert run("export", tmp_path, "--recordings", "missing").refused("gauge.onnx was not written by cooksight")
    assert read_tree(tmp_path) == expected_tree


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp"])
def test_an_image_is_replaceable_until_another_program_saves_it(tmp_path, suffix):
    path = tmp_path / f"image{suffix}"
    images.write(Image.new("RGB", (8, 8)), path)
    assert outputs.is_replaceable(path)
    (tmp_path / "link").symlink_to(path)
    assert not outputs.is_replaceable(tmp_path / "link")
    Image.open(path).rotate(90).save(path)
    assert not outputs.is_replaceable(path)


def test_a_page_is_replaceable_until_it_is_edited(tmp_path):
    path = tmp_path / "report.html"
    html = render("cooksight.evaluate", "report.html", {}, title="Œufs")
    path.write_bytes(html.encode())
    assert has_marker(path)
    path.write_bytes(html.replace("</html>", "<p>My notes</html>").encode())
    assert not has_marker(path)


def test_an_evaluation_from_version_0_1_0_is_replaced(tmp_path):
    results = {"version": 1, "judgements": 0, "failed_judgements": 0, "by_length": [], "recipes": []}
    reports.write(tmp_path, "report.html", results)
    page_path = tmp_path / "report.html"
    page_path.write_bytes(re.sub(rb'<meta name="generator".*\n', b"", page_path.read_bytes()))
    reports.write(tmp_path, "report.html", results | {"judgements": 1})
    assert json.loads((tmp_path / "results.json").read_text())["judgements"] == 1


def test_previews_from_version_0_1_0_are_replaced_but_a_photo_among_them_is_not(run, read_tree, cook, tmp_path):
    command = ("preview", cook / "0000.jpg", "--dish", "croissants", "--out", tmp_path)
    assert run(*command).status == 0
    expected_tree = read_tree(tmp_path)
    for path in list(tmp_path.iterdir()):
        images.write(images.read(path), path, marked=False)
    assert run(*command).status == run(*command).status == 0
    assert read_tree(tmp_path) == expected_tree

    Image.open(cook / "0000.jpg").save(tmp_path / "basic.png")
    expected_tree = read_tree(tmp_path)
    assert run(*command).refused("basic.png")
    assert read_tree(tmp_path) == expected_tree


def test_the_demo_replaces_its_frames_but_not_a_photo_among_them(read_tree, tmp_path, monkeypatch):
    monkeypatch.setattr(demo, "Simulation", lambda seed, **_: Simulation(seed, size=64, frames=2))
    directory, first_frame = demo.write_demo_cook(tmp_path)
    expected_tree = read_tree(tmp_path)
    (directory / "0001.jpg").unlink()
    demo.write_demo_cook(tmp_path)
    assert read_tree(tmp_path) == expected_tree
    Image.new("RGB", (64, 64)).save(first_frame)
    with pytest.raises(CooksightError, match=r"0000\.jpg was not written"):
        demo.write_demo_cook(tmp_path)


def test_a_plan_of_another_recipe_is_kept_in_a_directory_that_cooksight_never_drew_in(output_directory):
    cooksight.Plan(title="Mine", steps=[{"text": "Eat.", "caption": "A plate"}]).write(output_directory)
    with pytest.raises(CooksightError, match=r"plan\.json was not written"):
        cooksight.illustrate_recipe("recipe.md", output_directory, model="missing")


def test_a_report_path_is_checked_against_the_arguments_of_watch(cook, tmp_path):
    long_url = "http://127.0.0.1/" + "x" * 300
    with pytest.raises(CooksightError, match="is an input"):
        prepare_report_path(cook / "0001.jpg", long_url, None, "standard", str(cook))
    prepare_report_path(tmp_path / "new" / "report.html", long_url)
    assert (tmp_path / "new").is_dir()
