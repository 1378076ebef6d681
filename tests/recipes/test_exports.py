import gzip
import io
import json
import resource
import subprocess
import sys
import zipfile

import pytest

import cooksight

A, B = "Dice the onion.", "Fry it in 2 tbsp oil."
OIL = {"food": {"name": "oil"}, "unit": {"name": "tbsp"}}
MEALIE = {
    "name": "Onions",
    "recipe_ingredient": [{"note": "1 onion", "quantity": 1, "disable_amount": True}, OIL | {"quantity": 2.0}],
    "recipe_instructions": [{"title": "", "text": f"**{A}**\n\n![](a.jpg)"}, {"title": "Hot", "text": B}],
}
TANDOOR = {
    "name": "Onions",
    "steps": [
        {
            "name": "Step 1",
            "instruction": A + "{% for x in y %}",
            "ingredients": [{"food": {"name": "onion"}, "amount": 1}],
        },
        {
            "name": "Hot",
            "instruction": "Fry it in {{ ingredients[0] }}{{ 7*7 }}.",
            "ingredients": [OIL | {"amount": "2"}],
        },
    ],
}
PAPRIKA = {"name": "Onions\n", "ingredients": "1 onion\n2 tbsp oil\n", "directions": f"{A}\n\nHot:\n{B}"}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, json.dumps(data) if isinstance(data, dict) else data)
    return file.getvalue()


def packed(data):
    return gzip.compress(json.dumps(data).encode())


EXPORTS = {
    "mealie.zip": zipped({"recipes/onions/onions.json": MEALIE, "recipes/onions/images/original.webp": b"RIFF"}),
    "mealie.json": json.dumps(MEALIE).encode(),
    "tandoor.zip": zipped({"1.zip": zipped({"recipe.json": TANDOOR, "image.jpeg": b"\xff"})}),
    "My.paprikarecipes": zipped({"x.paprikarecipe": packed(PAPRIKA), "__MACOSX/._x.paprikarecipe": b"\0"}),
    "one.paprikarecipe": packed(PAPRIKA | {"photo_data": "AAAA" * 2_000_000}),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_recipe(name, tmp_path):
    (tmp_path / name).write_bytes(EXPORTS[name])
    recipe = cooksight.read_recipe(tmp_path / name)
    assert [(step.text, step.section) for step in recipe.steps] == [(A, None), (B, "Hot")]
    assert (recipe.title, [food.text for food in recipe.ingredients]) == ("Onions", ["1 onion", "2 tbsp oil"])


def test_one_bad_recipe_does_not_stop_the_rest_and_nothing_is_unpacked_to_disk(run, tmp_path):
    files = {"../../a.json": MEALIE, "/b.json": "{", "c.json": MEALIE | {"name": "Leeks"}}
    (export := tmp_path / "in" / "export.zip").parent.mkdir()
    export.write_bytes(zipped(files))
    for source in (export, export.parent):
        result = run("plan", source, "--json")
        assert [plan["title"] for plan in json.loads(result.out)] == ["Onions", "Leeks"]
        assert (result.status, "b.json" in result.err, "1 of 3" in result.err) == (2, True, True)
    assert json.loads(run("plan", export, "--pick", "LEEK", "--json").out)["title"] == "Leeks"
    assert run("plan", export, "--pick", "pie").refused("'pie'")
    assert run("watch", "--recipe", export).refused("--pick")
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "export.zip"]


def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path):
    zeros = gzip.compress(bytes(40 * 10**6))
    script = '<script type="application/ld+json">{}</script>'
    many = {"@type": "Recipe", "recipeInstructions": ["Stir."] * 50_000}
    causes = {
        "big.html": (b"<html>" + b"x" * 6 * 10**6, "5 MB"),
        "tags.html": (b"<br>" * 10**6, "tags"),
        "deep.html": (b"<div>" * 5000, "nested"),
        "deep-script.html": (script.format("[" * 10**5).encode(), "nested"),
        "deep.json": (b"[" * 10**5, "nested"),
        "steps.json": (json.dumps(many).encode(), "steps"),
        "steps.cook": (b"Stir.\n\n" * 101, "101 steps"),
        "bomb.paprikarecipe": (zeros, "30 MB"),
        "lying.paprikarecipe": (zeros[:-4] + bytes(4), "30 MB"),
        "bomb.zip": (zipped({"a.json": bytes(31 * 10**6)}), "30 MB"),
        "bombs.zip": (zipped({f"{n}.paprikarecipe": zeros for n in range(100)}), "1000 MB"),
        "nested.zip": (zipped({"a.zip": zipped({"b.zip": zipped({"c.json": MEALIE})})}), "nested"),
        "lzma.zip": (zipped({"a.json": MEALIE}, zipfile.ZIP_LZMA), "compression"),
        "cut.zip": (EXPORTS["mealie.zip"][:100], "damaged"),
    }
    for name, (data, _) in causes.items():
        (tmp_path / name).write_bytes(data)
    said = subprocess.run(
        [sys.executable, "-m", "cooksight", "plan", "."],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (400 * 10**6,) * 2),
    ).stderr.splitlines()
    assert len(said) == len(causes) + 1
    for name, (_, cause) in causes.items():
        assert any(name in line and cause in line for line in said), name


def test_real_exports(shared):
    counts = {"mealie": [3, 10, 11], "nextcloud": [3, 6, 8], "tandoor": [3], "paprika": [4, 5, 5, 7, 10]}
    for name, wanted in counts.items():
        recipes = cooksight.read_recipes(shared / "recipes" / "mealie" / "migrations" / f"{name}.zip")
        assert sorted(len(recipe.steps) for recipe in recipes) == wanted


@pytest.mark.parametrize("directory_name", ["exports", "unpacked"])
def test_damaged_members_do_not_count_against_the_size_limit_in_any_directory(directory_name, tmp_path):
    path = tmp_path / directory_name / "export.zip"
    path.parent.mkdir()
    damaged_members = {f"{index}.paprikarecipe": b"\x1f\x8bdamaged" + bytes(4) for index in range(40)}
    path.write_bytes(zipped(damaged_members | {"onions.json": MEALIE}))
    *errors, recipe = cooksight.read_recipes(path)
    assert (len(errors), recipe.title) == (40, "Onions")


@pytest.mark.parametrize(
    ("file_name", "content", "expected_message"),
    [
        ("the recipe.md", "", "the recipe.md is empty"),
        ("long.json", json.dumps(PAPRIKA | {"directions": "Stir.\n" * 5001}), "long.json has 5001 lines"),
    ],
    ids=["name-like-the-placeholder", "limit-in-a-field"],
)
def test_an_error_names_its_file_once(run, tmp_path, monkeypatch, file_name, content, expected_message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / file_name).write_text(content)
    assert run("plan", file_name).refused(f"cooksight: {expected_message}")


def test_a_stray_tag_named_depth_is_not_a_nesting_error(tmp_path):
    path = tmp_path / "page.html"
    path.write_text(f"<html><h1>Onions</h1></depth><h2>Method</h2><ol><li>{A}</li><li>{B}</li></ol>")
    assert [step.text for step in cooksight.read_recipe(path).steps] == [A, B]
