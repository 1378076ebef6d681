import io
import json
import re
import shutil

import pytest
from PIL import Image

import cooksight
from cooksight.illustrate import pictures

RECIPE = "# Fried onion\n\n1. Dice the onion.\n2. Fry it in oil.\n3. Serve with parsley.\n"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "onion.md").write_text(RECIPE)
    return tmp_path / "onion.md"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def illustrate(run, tiny, out, capfd):
    def command(source, *options, model="klein"):
        folder = tiny(model)[1]
        capfd.readouterr()
        return run("illustrate", source, "--out", out, "--model", folder, "--size", 32, "--steps", 1, *options)

    return command


@pytest.mark.parametrize(("model", "preset"), [("klein", "default"), ("dev", "paper"), ("schnell", "cpu")])
def test_from_recipe_to_files(illustrate, recipe, out, model, preset):
    result = illustrate(recipe, "--preset", preset, model=model)
    names = ["step-01.png", "step-02.png", "step-03.png", "index.html"]
    assert result.status == 0
    assert result.out.split() == [str(out / name) for name in names]
    assert "GB of memory" in result.err
    assert set(contents(out)) == {*names, "plan.json"}
    assert Image.open(out / "step-03.png").size == (32, 32)
    assert cooksight.read_recipe(out / "plan.json") == cooksight.plan_recipe(recipe)
    assert str(out.parent.parent).encode() not in b"".join(contents(out).values())


def test_seeds_repeat(illustrate, recipe, out):
    runs = [illustrate(recipe, "--seed", seed).status == 0 and contents(out) for seed in (7, 8, 7)]
    assert runs[0] == runs[2] != runs[1]


def test_standard_input(illustrate, out, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"1. Boil an egg.\r\n")))
    assert illustrate("-").status == 0
    assert set(contents(out)) == {"step-01.png", "plan.json", "index.html"}


def test_redo_draws_one_step_anew_each_time_at_the_size_of_the_others(run, illustrate, tiny, recipe, out):
    illustrate(recipe)
    seen = [contents(out)]
    stamp = (out / "step-01.png").stat().st_mtime_ns
    for _ in range(2):
        assert run("illustrate", recipe, "--out", out, "--model", tiny("klein")[1], "--redo", 2).status == 0
        seen.append(contents(out))
    assert len({Image.open(io.BytesIO(each.pop("step-02.png"))).tobytes() for each in seen}) == 3
    assert seen[0] == seen[1] == seen[2]
    assert (out / "step-01.png").stat().st_mtime_ns == stamp
    assert Image.open(out / "step-02.png").size == (32, 32)


def test_redo_under_the_same_seed_differs_from_the_first_drawing_and_repeats(illustrate, recipe, out):
    seen = []
    for options in ([], ["--redo", 2], ["--redo", 2]):
        assert illustrate(recipe, "--seed", 7, "--blend", 0, *options).status == 0
        seen.append(Image.open(out / "step-02.png").tobytes())
    assert seen[0] != seen[1] == seen[2]


def test_redo_needs_the_other_pictures(run, illustrate, recipe, out):
    assert illustrate(recipe, "--redo", 2).refused("step-01.png does not exist")
    illustrate(recipe)
    assert illustrate(recipe, "--redo", 4).refused("no step 4")
    assert run("illustrate", recipe, "--out", out, "--redo", 1).refused("name it again with --model")


def test_an_edited_plan_is_drawn_and_never_lost(illustrate, recipe, out):
    illustrate(recipe)
    before = contents(out)
    edited = before["plan.json"].replace(b"diced onion", b"purple onion").replace(b' "version": 1,', b"")
    (out / "plan.json").write_bytes(edited)

    assert illustrate(out / "plan.json").status == 0
    assert contents(out)["step-01.png"] != before["step-01.png"]
    assert illustrate(recipe, "--redo", 1).status == 0
    assert b"purple onion" in contents(out)["plan.json"]
    assert "kept as plan.1.json" in illustrate(recipe).err
    assert b"purple onion" in contents(out)["plan.1.json"]


def test_an_interrupted_run_damages_no_earlier_output(illustrate, tiny, recipe, out):
    illustrate(recipe)
    before = contents(out)

    def interrupt(task, done, total):
        if (task, done) == ("decoding", 2):
            raise KeyboardInterrupt

    recipe.write_text(RECIPE.replace("onion", "leek"))
    with pytest.raises(KeyboardInterrupt):
        cooksight.illustrate_recipe(recipe, out, model=tiny("klein")[1], size=32, steps=1, report=interrupt)
    assert contents(out) == before


def test_a_shorter_recipe_leaves_no_stale_picture_but_keeps_a_users_own(illustrate, recipe, out):
    illustrate(recipe)
    Image.new("RGB", (8, 8)).save(out / "step-04.png")
    recipe.write_text("1. Boil an egg.")
    illustrate(recipe)
    assert sorted(name for name in contents(out) if name.endswith(".png")) == ["step-01.png", "step-04.png"]


def test_a_pictures_record_in_format_1_reads(tmp_path):
    notes = pictures.PngInfo()
    notes.add_text("cooksight", '{"version": 1, "settings": {"model": "dev", "size": 256, "seed": 3, "steps": 24}}')
    Image.new("RGB", (8, 8)).save(tmp_path / "a.png", pnginfo=notes)
    settings = pictures.settings_of(tmp_path / "a.png")
    assert (settings.model, settings.size, settings.seed) == ("dev", 256, 3)


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--size", 100, "multiple of 16"),
        ("--blend", "nan", "blend"),
        ("--seed", -1, "seed"),
        ("--device", "tpu", "device"),
    ],
)
def test_bad_options(illustrate, recipe, option, value, cause):
    assert illustrate(recipe, option, value).refused(cause)


@pytest.mark.parametrize(
    "damaged", ["model_index.json", "vae/config.json", "transformer/diffusion_pytorch_model.safetensors"]
)
def test_a_damaged_model_gives_no_picture(run, tiny, recipe, out, tmp_path, damaged):
    shutil.copytree(tiny("klein")[1], tmp_path / "model")
    (tmp_path / "model" / damaged).write_text("cut off")
    result = run("illustrate", recipe, "--out", out, "--model", tmp_path / "model", "--size", 32)
    assert result.status == 2
    assert re.fullmatch(r"cooksight: cannot load .* damaged.*", result.err.splitlines()[-1])
    assert not contents(out)


def test_another_kind_of_model_is_named(run, recipe, out, tmp_path):
    (tmp_path / "model_index.json").write_text(json.dumps({"_class_name": "StableDiffusionPipeline"}))
    assert run("illustrate", recipe, "--out", out, "--model", tmp_path).refused("is a StableDiffusionPipeline")


def test_a_users_picture_in_place_of_ours_is_context_but_is_never_replaced(illustrate, recipe, out):
    illustrate(recipe)
    Image.new("RGB", (8, 8)).save(out / "step-02.png")
    expected_contents = contents(out)
    assert illustrate(recipe).refused("step-02.png was not written by cooksight")
    assert illustrate(recipe, "--redo", 2).refused("step-02.png was not written by cooksight")
    assert contents(out) == expected_contents
    assert illustrate(recipe, "--redo", 1).status == 0
    assert contents(out)["step-02.png"] == expected_contents["step-02.png"]


def test_a_file_added_while_drawing_is_kept(tiny, recipe, out):
    def add_file(*_):
        (out / "index.html").write_text("mine")

    with pytest.raises(cooksight.CooksightError, match=r"index\.html"):
        cooksight.illustrate_recipe(recipe, out, model=tiny("klein")[1], size=32, steps=1, report=add_file)
    assert contents(out) == {"index.html": b"mine"}
