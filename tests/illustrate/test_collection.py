import subprocess
import sys
from collections import Counter

import pytest
from PIL import Image

import cooksight
from cooksight import CooksightError
from cooksight.illustrate import collection, drawing
from cooksight.illustrate.parts import Parts
from cooksight.illustrate.storage import assign_directories


@pytest.fixture
def book(tmp_path):
    (book := tmp_path / "book" / "soups").mkdir(parents=True)
    (book / "a.md").write_text("# <b>Leeks</b> / soup\n1. Dice the leek.\n2. Boil it.")
    (book / "b.cook").write_text("Fry the @onion.")
    (book / "c.txt").write_text("")
    (book / "d.md").write_text("# B\n1. Boil the rice.")
    return book.parent


@pytest.fixture
def options(tiny):
    return {"model": str(tiny("klein")[1]), "size": 32, "steps": 1}


@pytest.fixture
def loads(monkeypatch):
    counts = Counter()

    def counted(load):
        return lambda parts: counts.update([load.__name__]) or load(parts)

    for part in ("encoder", "transformer"):
        monkeypatch.setattr(Parts, part, counted(getattr(Parts, part)))
    return counts


def test_each_model_is_loaded_once_for_the_same_pictures_as_one_by_one(book, options, loads, tmp_path):
    drawn = cooksight.illustrate_collection(book, book / "out", **options)
    assert loads == {"encoder": 1, "transformer": 1}
    assert [album.page.parent.name for album in drawn.albums] == ["leeks-soup", "b", "b-2"]
    assert ["c.txt is empty" in failure for failure in drawn.failures] == [True]
    assert 'href="b-2/index.html"' in drawn.page.read_text()
    alone = cooksight.illustrate_recipe(book / "soups" / "d.md", tmp_path / "alone", **options)
    assert alone.pictures[0].read_bytes() == drawn.albums[2].pictures[0].read_bytes()
    assert len(cooksight.write_recipe(book / "out", tmp_path / "cook", format="cook")) == 3 + 4


def test_a_run_resumes_and_keeps_edits(book, options, loads, monkeypatch):
    real, outcomes = drawing.sample, iter([None, CooksightError("overflow"), KeyboardInterrupt()])

    def sample(*given):
        if outcome := next(outcomes, None):
            raise outcome
        return real(*given)

    monkeypatch.setattr(drawing, "sample", sample)
    with pytest.raises(KeyboardInterrupt):
        cooksight.illustrate_collection(book, book / "out", **options)
    plan = book / "out" / "leeks-soup" / "plan.json"
    plan.write_text(edited := plan.read_text().replace("Cooking photo", "Sketch"))
    monkeypatch.setattr(collection, "SPOOL_BYTES", 1)
    assert len(cooksight.illustrate_collection(book, book / "out", **options).albums) == 3
    assert (plan.read_text(), loads["encoder"]) == (edited, 3)
    cooksight.illustrate_collection(book, book / "out", **options)
    assert loads["encoder"] == 3
    with pytest.raises(CooksightError, match="other files"):
        cooksight.illustrate_collection(book, book, **options)


def test_two_processes_share_the_recipes(book, options, tmp_path):
    (book / "soups" / "c.txt").unlink()
    launch = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    command = ["--nproc-per-node", "2", "-m", "cooksight", "illustrate", book, "--out", tmp_path / "out"]
    said = subprocess.run(
        [*launch, *command, *(f"--{k}={v}" for k, v in options.items())], capture_output=True, text=True
    )
    assert (said.returncode, said.stderr.count("Drawing at")) == (0, 2)
    assert (tmp_path / "out" / "index.html").read_text().count("<img") == 3


def test_a_recipe_keeps_its_directory_and_the_photo_in_it(run, read_tree, options, loads, tmp_path):
    source, root = tmp_path / "recipes", tmp_path / "out"
    source.mkdir()

    def illustrate(*arguments):
        return run("illustrate", source, "--out", root, *(f"--{k}={v}" for k, v in options.items()), *arguments)

    (source / "b.md").write_text("# Soup\n1. Dice the leek.\n2. Boil it.")
    assert illustrate().status == 0
    Image.new("RGB", (8, 8)).save(root / "soup" / "step-02.png")
    expected_tree = read_tree(root / "soup")
    (source / "a.md").write_text("# Soup\n1. Fry the onion.")
    (source / "c.md").write_text("# Rice\n1. Boil the rice.")
    assert illustrate("--pick", "soup").status == illustrate("--pick", "rice").status == 0
    assert read_tree(root / "soup") == expected_tree
    assert {path.name for path in root.iterdir()} == {".illustrated", "index.html", "soup", "soup-2", "rice"}
    assert (root / "index.html").read_text().count("<img") == 3
    with pytest.raises(CooksightError, match="holds a collection"):
        cooksight.illustrate_recipe(source / "a.md", root, **options)

    # The edited recipe finds its directory, where redrawing would replace the photo.
    (source / "b.md").write_text("# Soup\n1. Dice the leek.\n2. Boil it gently.")
    expected_tree = read_tree(root)
    loads.clear()
    assert illustrate().refused(str(root / "soup" / "step-02.png"))
    assert (read_tree(root), loads) == (expected_tree, {})

    # Without a valid plan, the page identifies the directory's recipe.
    (root / "soup" / "plan.json").write_text("{")
    recipes = cooksight.read_recipes(source)
    assert [directory.name for directory in assign_directories(root, recipes)] == ["soup-2", "soup", "rice"]
