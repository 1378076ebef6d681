import json
import re

import numpy as np
import pytest
import torch

import cooksight
from cooksight import images
from cooksight.oven.manifest import Manifest
from cooksight.training import presets
from cooksight.training.lessons.paper import LearnTime, TranslateGuided, _in_turn
from cooksight.training.nets.base import count_weights
from cooksight.training.nets.paper import PaperGenerator, PaperNets
from cooksight.training.nets.pix2pix import PatchGan, UNet
from cooksight.training.reading import read_cooks
from cooksight.training.settings import Settings

STATES = {"toast": {"basic": 0.3, "dark": 0.6}, "muffin": {"basic": 0.4}}


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setitem(presets.SIZES, "paper", 64)


def test_the_networks_have_the_papers_sizes():
    with torch.device("meta"):
        assert round(count_weights(PaperGenerator()) / 1e6, 2) == 8.68
        assert 3 * count_weights(UNet()) / 1e6 == pytest.approx(163.23, abs=0.02)


def test_a_patch_is_70_pixels_a_side():
    picture = torch.rand(1, 3, 128, 128, requires_grad=True)
    PatchGan().eval()(picture, picture)[0, 0, 7, 7].backward()
    assert (picture.grad[0].abs().sum(dim=(0, 1)) > 0).sum() == 70


def test_each_dish_and_state_has_an_index_and_without_guidance_each_state():
    guided = Manifest(version=1, preset="paper", dishes=["generic"], states=STATES)
    toast, blind = cooksight.find_dish("toast"), guided.model_copy(update={"guided": False})
    assert guided.choice(toast, 0.6).tolist() == [0, 1, 0]
    assert guided.choice(cooksight.find_dish(None), 0.3).tolist() == [0.5, 0, 0.5]
    assert blind.choice(toast, 0.3).tolist() == blind.choice(cooksight.find_dish("muffin"), 0.4).tolist() == [1, 0]


def test_the_schedules_and_batches_are_the_papers(recordings):
    cooks, settings = read_cooks(recordings), Settings(preset="paper")
    nets = presets.nets_for(cooks, settings, False)
    assert isinstance(nets, PaperNets)
    cis, generator = (lesson(nets, cooks, settings) for lesson in (LearnTime, TranslateGuided))
    assert [generator.pace(0, epoch / 100) for epoch in (0, 50, 75)] == [1, 1, 0.5]
    assert [cis.pace(0, epoch / 100) for epoch in (9, 10, 25)] == pytest.approx([1, 0.6, 0.36])
    assert (cis.epoch, generator.epoch) == (24, 72)
    (times,) = cis.batch(np.random.default_rng(0), 1, 0)["times"]
    assert times == pytest.approx(np.linspace(0, 1, 6), abs=1e-3)
    assert sorted(place for number in range(3, 6) for place in _in_turn(0, 6, 2, number)) == list(range(6))


def test_a_paper_model_trains_exports_previews_and_watches(run, recordings, cook, vgg, tmp_path):
    out = tmp_path / "paper"
    trained = run("train", "oven", recordings, "--preset", "paper", "--out", out, "--steps", 4, "--vgg", vgg)
    assert trained.status == 0
    assert sum(graph.stat().st_size for graph in out.glob("*.onnx")) <= 45_000_000
    log = [json.loads(line) for line in (out / "training" / "log.jsonl").read_text().splitlines()]
    assert {"temporal"} <= set(log[0]) and {"adversarial", "lpips", "cis"} <= set(log[1])
    for dish in (["--dish", "croissants"], [], ["--doneness", 0.2]):
        assert run("preview", cook / "0000.jpg", "--model", out, "--out", tmp_path / "looks", *dish).status == 0
    raw, early, basic = (
        images.read(path).astype(float)
        for path in (cook / "0000.jpg", tmp_path / "looks" / "doneness-0.2.png", tmp_path / "looks" / "basic.png")
    )
    assert np.abs(early - (0.375 * raw + 0.625 * basic)).max() <= 1
    for rule in ("ladder", "peak"):
        *frames, stop = run(
            "watch", recordings / "00001-bell-pepper-chunks", "--model", out, "--rule", rule, "--json"
        ).events
        assert stop["reason"] in ("done", "source_ended") and 0 < frames[0]["similarity"] <= 1


def test_paired_sets_train_together_without_cis_and_are_scored_apart(run, as_pairs, vgg, inception, cook, tmp_path):
    sets, out = (
        [as_pairs("edges2shoes", train=20, val=2), as_pairs("Edges2Bags", train=4, val=2, test=2)],
        tmp_path / "m",
    )
    assert run("train", "oven", *sets, "--out", out).refused("use --preset paper")
    trained = run("train", "oven", *sets, "--preset", "paper", "--out", out, "--steps", 2, "--vgg", vgg)
    assert "Trained on 22," in trained.out
    assert "cis" not in (out / "training" / "log.jsonl").read_text()
    assert Manifest.read(out).choices == [("edges2bags", "target"), ("edges2shoes", "target")]
    assert list(cooksight.load(out).preview(cook / "0000.jpg", "edges2shoes")) == ["target"]
    assert run("watch", cook, "--model", out).refused("cannot compare or watch")
    scored = run("evaluate", "oven", *sets, "--model", out, "--vgg", vgg, "--inception", inception, "--json")
    rows = {row["set"]: row["pairs"] for row in json.loads(scored.out)["looks"]}
    own = {f"{name} {part}": 2 for name in ("edges2bags", "edges2shoes") for part in ("test", "val")}
    assert rows == own | {"combined test": 4, "combined val": 4}


def test_pix2pix_trains_a_network_for_each_state_and_is_only_evaluated(run, recordings, cook, tmp_path, monkeypatch):
    monkeypatch.setattr("cooksight.training.nets.pix2pix.WIDTHS", (4, 8, 8))
    monkeypatch.setitem(presets.SIZES, "pix2pix", 32)
    assert run("train", "oven", recordings, "--preset", "pix2pix", "--out", tmp_path, "--steps", 3).status == 0
    log = (tmp_path / "training" / "log.jsonl").read_text()
    assert re.findall(r"generator (\w+).*pixels", log) == ["basic", "standard", "extended"]
    assert run("preview", cook / "0000.jpg", "--model", tmp_path, "--out", tmp_path).refused("Pix2Pix baseline")
    assert run("export", tmp_path).refused("Pix2Pix baseline")
