import json
import re
import shutil

import onnx
import pytest
import torch
from safetensors.torch import load_file, save_file

import cooksight
from cooksight.oven.manifest import BUNDLED, GRAPHS, WEIGHTS, Manifest
from cooksight.oven.recordings import Recording
from cooksight.progress import unreported
from cooksight.training import export, loop, oven
from cooksight.training.graphs import operators
from cooksight.training.lessons.generator import Paint
from cooksight.training.lessons.similarity import Compare
from cooksight.training.nets import open_nets
from cooksight.training.reading import read_cooks
from cooksight.training.settings import Settings

NPU_OPERATORS = {
    "Add", "AveragePool", "Clip", "Concat", "Conv", "DequantizeLinear", "Mul", "QuantizeLinear", "Relu", "Resize",
}  # fmt: skip


def test_training_gives_a_model_that_runs_and_knows_a_new_dish(run, recordings, frames, tmp_path, monkeypatch):
    monkeypatch.setattr(oven, "REHEARSED", 7)
    own, out = shutil.copytree(recordings, tmp_path / "own"), tmp_path / "model"
    for folder, marks in zip(
        sorted(own.iterdir()), ({"pale": 2, "gold": 3}, {"gold": 2, "well done": 4}), strict=False
    ):
        Recording.open(folder).model_copy(update={"dish": "Cardamom Buns", "states": marks}).write(folder)
    trained = run("train", "oven", own, "--from", "default", "--out", out, "--steps", 10)
    assert (trained.status, trained.err) == (0, "")
    assert "On 5 held-out recordings" in trained.out
    looks = cooksight.load(out).preview(frames[0], "cardamom bun")
    assert {state: look.size for state, look in looks.items()} == dict.fromkeys(
        ["pale", "gold", "well done"], (256, 256)
    )
    assert "gold 0.49, well done 0.64  your recordings" in run("dishes", "--model", out).out
    assert cooksight.load(out).look(frames[0], "basic") != cooksight.load().look(frames[0], "basic")
    log = [json.loads(line) for line in (out / "training" / "log.jsonl").read_text().splitlines()]
    assert [entry["lesson"] for entry in log] == ["food", "similarity", "generator", "looks", "details"]
    assert {"adversarial", "perceptual", "cis"} <= set(log[2])
    assert len(list((out / "training").glob("*.jpg"))) == 4
    assert run("train", "oven", own, "--out", out, "--steps", 13).refused("--steps 10: resume with")
    scored = json.loads(run("evaluate", "oven", own, "--model", out, "--only", "stopping", "--json").out)
    assert (scored["recordings"], scored["left_out"]) == (5, 19)


def test_a_real_recording_needs_only_its_marks(recordings, tmp_path):
    folder = shutil.copytree(next(recordings.iterdir()), tmp_path / "cook", ignore=shutil.ignore_patterns("extras"))
    frames = [{"file": frame.file, "time": frame.time} for frame in Recording.open(folder).frames]
    Recording(version=1, states={"basic": 3}, frames=frames).write(folder)
    nets, settings = open_nets(BUNDLED), Settings(steps=3, precision="fp32")
    lessons = [lesson(nets, read_cooks(tmp_path), settings) for lesson in (Compare, Paint)]
    loop.Course(tmp_path / ".run", settings, {}).teach(lessons, unreported)
    assert all(weight.isfinite().all() for weight in nets.parameters())


def test_the_checkpoint_with_the_best_validation_fid_is_kept(recordings, tmp_path):
    nets, settings, seen = open_nets(BUNDLED), Settings(steps=5), []

    def validate(lesson):
        seen.append(nets.painter.fields.weight.clone())
        return [9, 4, 7, 8, 5][len(seen) - 1]

    lesson = Paint(nets, read_cooks(recordings), settings)
    lesson.size = 2
    loop.Course(tmp_path, settings, {}, validate).teach([lesson], unreported)
    assert [torch.equal(nets.painter.fields.weight, weight) for weight in seen] == [False, True, False, False, False]


def test_minutes_end_a_lesson_by_its_clock(recordings, tmp_path):
    ticks, told = iter(range(0, 1000, 25)), []
    settings = Settings(minutes=1, clock=lambda: next(ticks))
    lesson = Paint(open_nets(BUNDLED), read_cooks(recordings), settings)
    lesson.size = 2
    loop.Course(tmp_path, settings, {}).teach([lesson], lambda *place: told.append(place[1:]))
    assert told == [(25, 60), (50, 60), (60, 60)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--steps", 5, "--minutes", 5], "not both"),
        (["--only", "painting"], "--only takes food, similarity"),
        (["--preset", "paper", "--from", "default"], "is of --preset edge"),
        (["--preset", "paper", "--only", "generator", "--vgg", "nowhere.pth"], "does not exist"),
    ],
)
def test_bad_options_are_one_line(run, recordings, tmp_path, options, cause, monkeypatch):
    monkeypatch.setattr(oven, "REHEARSED", 1)
    assert run("train", "oven", recordings, "--out", tmp_path, *options).refused(cause)


def test_training_leaves_another_model_alone(run, recordings):
    assert run("train", "oven", recordings, "--out", BUNDLED).refused("holds a model already")


def test_the_bundled_graphs_match_the_bundled_weights(recordings, model):
    errors = export.compare(open_nets(BUNDLED), model, read_cooks(recordings))
    assert all(0 < errors[name] <= limit for name, limit in export.LIMITS.items())


@pytest.mark.parametrize("name", GRAPHS)
def test_the_bundled_graphs_are_static_int8_that_npus_run(name):
    graph = onnx.load(BUNDLED / name).graph
    assert all(side.dim_value for port in (*graph.input, *graph.output) for side in port.type.tensor_type.shape.dim)
    assert {weight.data_type for weight in graph.initializer if len(weight.dims) == 4} == {onnx.TensorProto.INT8}
    assert set(operators(BUNDLED / name)) <= NPU_OPERATORS
    assert {a.s for node in graph.node for a in node.attribute if a.name == "mode"} <= {b"nearest"}
    assert b".py" not in b"".join(node.SerializeToString() for node in graph.node)


def test_an_export_that_strays_from_pytorch_is_not_kept(run, recordings, tmp_path, monkeypatch):
    shutil.copytree(BUNDLED, tmp_path, dirs_exist_ok=True)
    monkeypatch.setitem(export.LIMITS, "look_error", 0)
    assert run("export", tmp_path, "--recordings", recordings).refused("not kept")
    assert {p.name: p.read_bytes() for p in tmp_path.iterdir()} == {p.name: p.read_bytes() for p in BUNDLED.iterdir()}


@pytest.mark.parametrize(("version", "lacks"), [(1, r"\.details\.|encoder\.colour"), (2, r"encoder\.colour")])
def test_an_older_model_opens_whole_and_draws_as_it_did(tmp_path, version, lacks):
    weights = load_file(BUNDLED / WEIGHTS)
    save_file({name: weight for name, weight in weights.items() if not re.search(lacks, name)}, tmp_path / WEIGHTS)
    Manifest.read(BUNDLED).model_copy(update={"version": version}).write(tmp_path)
    nets = open_nets(tmp_path)
    assert nets.manifest.version == Manifest.NEWEST
    kept = {name: weight for name, weight in nets.state_dict().items() if "encoder.colour" not in name}
    assert all(torch.equal(weights[name].to(weight), weight) for name, weight in kept.items())
    assert not nets.encoder.colour(torch.rand(1, 3, 32, 32)).any()


def test_a_checkpoint_of_version_1_resumes_with_its_weights(recordings, tmp_path):
    def teach(report):
        lesson = Paint(open_nets(BUNDLED), read_cooks(recordings), settings := Settings(steps=2))
        lesson.size = 2
        loop.Course(tmp_path, settings, {}).teach([lesson], report)
        return lesson.nets

    teach(unreported)
    saved = torch.load(tmp_path / "checkpoint.pt")
    saved["nets"] = {name: weight for name, weight in saved["nets"].items() if "encoder.colour" not in name}
    saved["nets"]["gauge.context.bias"].fill_(7)
    saved["optimiser"]["param_groups"].pop()
    saved["standing"]["step"], told = 1, []
    torch.save(saved | {"version": 1}, tmp_path / "checkpoint.pt")
    assert (teach(lambda *place: told.append(place[1:])).gauge.context.bias == 7).all()
    assert told == [(2, 2)]
