import json
import shutil

import pytest

import cooksight
from cooksight import images
from cooksight.evaluate.oven import classifiers, stopping
from cooksight.oven.recordings import Recording
from cooksight.progress import unreported
from cooksight.simulate.cooks import Simulation
from cooksight.training.data import Pair, pairs_in
from cooksight.training.reading import read_cooks


@pytest.fixture(scope="module")
def held_out(tmp_path_factory):
    dishes = [cooksight.find_dish(name) for name in ("buttermilk-biscuits", "tortillas", "madeleines")]
    list(Simulation(77, size=160, dishes=dishes).write(folder := tmp_path_factory.mktemp("held-out"), 9))
    return folder


def test_the_ladder_beats_the_peak_and_the_timer_with_no_download(run, held_out, tmp_path, monkeypatch):
    monkeypatch.setattr("cooksight.training.pretrained.hf_hub_download", None)
    monkeypatch.chdir(tmp_path)
    results = json.loads(run("evaluate", "oven", held_out, "--only", "stopping", "--json").out)
    errors = results["stop_error_seconds"]
    assert errors["ladder"] <= min(errors["peak"], errors["timer"]) / 2
    assert {"colour", "ssim"} <= set(errors)
    assert (results["origin"], results["stopping_by_dish"]["tortillas"]["ladder"]["cooks"]) == ("simulated", 9)
    assert not list(tmp_path.iterdir())


def test_the_stops_scored_are_those_of_watch(held_out, model):
    cooks = read_cooks(held_out)[:2]
    ways = stopping.watched(cooks, model, unreported)
    for rule in stopping.RULES:
        for pair in pairs_in(cooks):
            *_, stop = cooksight.watch(pair.cook.folder, until=pair.state, rule=rule)
            assert ways[rule][pair] == (stop.time if stop.reason == "done" else None)


def test_a_timer_is_never_fitted_to_the_cook_that_it_times(held_out):
    cooks = read_cooks(held_out)
    first, *others = (Pair(cook, "basic") for cook in cooks[::3])
    assert stopping.by_timer(cooks, cooks)[first] == pytest.approx((others[0].seconds + others[1].seconds) / 2)
    assert stopping.by_timer(cooks[:1], cooks[:1])[Pair(cooks[0], "standard")] == pytest.approx(15 * 60)


def test_a_stop_is_scored_by_the_nearest_state(held_out):
    basic, standard, _ = pairs_in(read_cooks(held_out)[:1])
    assert stopping.Score.of(basic, basic.seconds + 1).nearest
    assert not stopping.Score.of(basic, standard.seconds).nearest
    assert stopping.Score.of(standard, basic.seconds).seconds == basic.seconds - standard.seconds
    assert not stopping.Score.of(standard, None).stopped


def test_the_whole_report_has_every_table_and_keeps_names_as_text(run, vgg, inception, tmp_path, monkeypatch):
    monkeypatch.setattr(classifiers, "STEPS", 2)
    monkeypatch.setattr("cooksight.evaluate.oven.measures.SIZE", 64)
    own, elsewhere, out = tmp_path / "own", tmp_path / "<i>turbo", tmp_path / "out"
    first, second = Simulation(size=160, frames=5).write(own, 2)
    for folder in (first.rename(own / "<b>one"), second):
        Recording.open(folder).model_copy(update={"states": {"standard": 2}}).write(folder)
    assert "Wrote 2 raw frames" in run("evaluate", "oven", own, "--inputs", elsewhere).out
    for folder in own.iterdir():
        images.write(images.read(folder / "0002.jpg"), elsewhere / folder.name / "standard.png")
    options = ["--pictures", elsewhere, "--vgg", vgg, "--inception", inception, "--out", out, "--unquantised"]
    assert "Peak of LPIPS" in run("evaluate", "oven", own, *options).out

    results, page = json.loads((out / "results.json").read_text()), (out / "report.html").read_text()
    looks = {row["method"]: row for row in results["looks"]}
    assert list(looks) == ["bundled", "bundled, float32", "<i>turbo", "fixed tint"]
    assert (looks["<i>turbo"]["lpips"], looks["<i>turbo"]["ssim"]) == pytest.approx((0, 1), abs=1e-6)
    assert 0 < looks["bundled"]["lpips"] == pytest.approx(looks["bundled, float32"]["lpips"], abs=0.02)
    raw, standard = results["similarity"]
    assert raw["cis"] == pytest.approx(1) and standard["cis"] < 0.9
    assert len(results["stop_error_seconds"]) == 9 and len(results["classifier_accuracy"]) == 3
    assert page.count("<polyline") == 2 * 2 * 3 and page.count("<img") == 2 * 6
    assert "&lt;b&gt;one" in page and "<i>" not in page and "<b>one" not in page

    shutil.rmtree(elsewhere / second.name)
    assert run("evaluate", "oven", own, *options).refused("1 of 2 pictures are missing")


def test_what_cannot_be_scored_is_one_line(run, as_folder, frames, as_pairs, tmp_path):
    pairs = as_pairs(".pairs", train=10)
    as_folder(frames[:3])
    assert run("evaluate", "oven", tmp_path, "--json").refused("lacks marks")
    assert run("evaluate", "oven", tmp_path, "--json", "--only", "speed").refused("--only takes")
    assert run("evaluate", "oven", pairs, "--json", "--only", "stopping").refused("no times")
