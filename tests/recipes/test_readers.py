import io
import runpy
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cooksight
from cooksight import CooksightError
from cooksight.recipes.readers.formats import parse

STEPS = ["Cut the carrots into 1.5 cm cubes.", "Fry them in 2 tbsp. of oil for 3-4 minutes.", "Serve at 60 °C."]
A, B, C = STEPS
FOODS = ["2 carrots", "1.5 tbsp oil"]
LIST = "- 2 carrots\n- 1.5 tbsp oil\n"
HEAD = f"# Carrots\n\nA quick side.\n\n- Prep time: 5 min\n\n## Ingredients\n{LIST}\n"

WAYS = {
    "numbered": f"{HEAD}## Method\n1. {A}\n2. {B}\n3. {C}\n",
    "all ones, loose": f"{HEAD}## Method\n\n1. {A}\n\n1. {B}\n\n1. {C}\n",
    "brackets, no space": f"{HEAD}##Directions:\n1){A}\n(2) {B}\n3.{C}\n",
    "bullets": f"{HEAD}## Steps\n* {A}\n* {B}\n* {C}\n",
    "check boxes": f"{HEAD}## Steps\n- [ ] {A}\n- [x] {B}\n- [ ] {C}\n",
    "pasted bullets": f"Carrots\nINGREDIENTS\n▢2 carrots\n•\t1.5 tbsp oil\nInstructions\n• {A}\n•{B}\n– {C}\n",
    "bulleted numbers": f"{HEAD}## Method\n- 1. {A}\n- 2. {B}\n- 3. {C}\n",
    "paragraphs": f"{HEAD}## Method\n{A}\n\n{B}\n\n{C}\n\n## Notes\nKeep it for 2 days.\n",
    "lines": f"Carrots\n\nIngredients:\n2 carrots\n1.5 tbsp oil\n\nMethod:\n{A}\n{B}\n{C}\n\nEnjoy!\n",
    "no blank lines": f"Carrots\nIngredients\n{LIST}Method\n1. {A}\n2. {B}\n3. {C}\nNotes\n- Keep it cold.\n",
    "indented": textwrap.indent(
        f"Carrots\n\nIngredients\n{LIST}\nMethod\n    1. {A}\n    2. {B}\n    3. {C}\n", "    "
    ),
    "step labels": f"{HEAD}## Method\nStep 1\n{A}\nSTEP 2:\n\n{B}\n**Step 3:** {C}\n",
    "step headings": f"{HEAD}## Step 1\n\n{A}\n\n## Step 2\n\n{B}\n\n## Step 3\n\n{C}\n\n## Tips\n1. Keep it.\n",
    "numbers alone": f"{HEAD}## Method\n1\n{A}\n2\n{B}\n3\n{C}\n",
    "bare numbers": f"{HEAD}## Method\n1 {A}\n2 {B}\n3 {C}\n",
    "labels in line": f"Carrots\nIngredients: 2 carrots, 1.5 tbsp oil\nMethod: 1. {A} 2. {B} 3. {C}",
    "one line": f"{HEAD}## Method\n1. {A} 2. {B} 3. {C}\n",
    "wrapped": (
        f"{HEAD}"
        f"## Method\n1. Cut the carrots into\n1.5 cm cubes.\n2. Fry them in 2 tbsp. of oil\n   for 3-4 minutes.\n3. {C}"
    ),
    "no method heading": f"{HEAD}1. {A}\n2. {B}\n3. {C}\n",
    "no headings": f"Carrots\n\n2 carrots\n1.5 tbsp oil\n\n{A}\n\n{B}\n\n{C}\n",
    "no headings, two lists": f"# Carrots\n\nMy aunt made this.\n\n{LIST}\n- {A}\n- {B}\n- {C}\n",
    "numbered ingredients": (
        f"# Carrots\n## Ingredients\n1. 2 carrots\n2. 1.5 tbsp oil\n## Method\n1. {A}\n2. {B}\n3. {C}"
    ),
    "front matter": (
        f'---\ntitle: "Carrots"\ntags:\n  - side\n---\n## Ingredients\n{LIST}## Method\n1. {A}\n2. {B}\n3. {C}'
    ),
    "all in front matter": (
        f"---\ntitle: Carrots\ningredients:\n{LIST}directions:\n- {A}\n- {B}\n- {C}\n---\nA story.\n"
    ),
    "underlined": f"Carrots\n=======\n\nIngredients\n---\n{LIST}\nMethod\n------\n1. {A}\n2. {B}\n3. {C}\n",
    "bold headings": (
        f"**Carrots**\n\n**Ingredients**\n{LIST}\n**Method:**\n1. {A}\n2. {B}\n3. {C}\n\n**Notes**\n1. Keep it."
    ),
    "table": (
        f"# Carrots\n## Ingredients\n| Amount | Food |\n|---|---|\n| 2 | carrots |\n| 1.5 tbsp | oil |\n"
        f"## Method\n{A}\n{B}\n{C}"
    ),
    "markup and remarks": (
        f"{HEAD}## 🍳 Method (20 min)\n<!-- check\n1. this -->\n1. *Cut* the [carrots](/c) into 1.5&nbsp;cm cubes.\n\n"
        f"![cubes](a.png)\n\n2. {B} <br>\n\nTip: use a lid.\n\n3. {C}\n\n"
        "My aunt liked it cold.\n\n### Is it vegan?\nYes.\n"
    ),
    "quoted note": f"{HEAD}## Method\n{A}\n\n{B}\n\n{C}\n\n> Keeps for two days.\n",
    "note and more": f"{HEAD}## Method\n{A}\n\n{B}\n\n{C}\n\nNote: it keeps well.\n",
    "tools between": (
        f"{HEAD}## Equipment\n- a pan\n\n## Preparation\n1. {A}\n2. {B}\n3. {C}\n## Nutrition\n- 90 kcal\n"
    ),
    "German": f"# Carrots\n## Zutaten für 2\n{LIST}## Zubereitung\n1. {A}\n2. {B}\n3. {C}\n## Tipps\n1. Kalt essen.\n",
}


def texts(lines):
    return [line.text for line in lines]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "  \n"])
def test_every_way_of_writing_gives_the_same_recipe(way, end):
    recipe = parse(WAYS[way].replace("\n", end))
    assert (recipe.title, texts(recipe.ingredients), texts(recipe.steps)) == ("Carrots", FOODS, STEPS)


@pytest.mark.parametrize(
    "method",
    [
        f"## Method\n### Base\n1. {A}\n2. {B}\n### Top\n1. {C}",
        f"## Method\n**Base**\n1. {A}\n2. {B}\n\n**Top**\n\n3. {C}",
        f"## Method\nBase:\n- {A}\n- {B}\n\nTop:\n- {C}",
        f"## Method\n\nBase\n\n1. {A}\n2. {B}\n\nTop\n\n1. {C}",
        f"## Base\n1. {A}\n2. {B}\n## Top\n{C}\n## Variations\n1. Use beets.",
        f"## Base\n### Ingredients\n- 1 egg\n### Method\n1. {A}\n2. {B}\n## Top\n### Method\n1. {C}",
    ],
)
def test_sections_stay_sections(method):
    steps = parse(HEAD + method).steps
    assert [(step.section, step.text) for step in steps] == [("Base", A), ("Base", B), ("Top", C)]


def test_sub_bullets_and_titles_stay_in_their_step():
    recipe = parse(
        "1. Mix:\n   - 1 egg\n   - milk\n2. Add:\n- salt\n- flour\n\n### 3. Bake\n\nUse a hot oven.\n\nLet it cool."
    )
    assert texts(recipe.steps) == ["Mix: 1 egg, milk", "Add: salt, flour", "Bake. Use a hot oven. Let it cool."]


@given(st.integers(40, 100))
def test_hard_wrapping_splits_no_paragraph(width):
    steps = [f"{A} {B} Turn them in the Dutch oven, with the heat set to 180. Then wait.", f"{B} {B} {C}"]
    text = "Method\n\n" + "\n\n".join(textwrap.fill(step, width, break_on_hyphens=False) for step in steps)
    assert texts(parse(text).steps) == steps


def test_one_block_of_text_is_split_into_sentences():
    assert texts(parse(f"{A} {B} Add 2 oz. Parmesan. {C}").steps) == [A, B, "Add 2 oz. Parmesan.", C]


def test_text_that_looks_like_markup_is_kept():
    step = "Heat to <b 100 & add <script>alert(1)</script> 2*3 eggs."
    assert texts(parse(f"1. {step}").steps) == [step]


PIECES = [
    "# ",
    "## Method",
    "Ingredients:",
    "1. ",
    "2)",
    "- ",
    "•",
    "Step 1",
    "\n",
    "\n\n",
    "   ",
    "**",
    "---",
    "|",
    ":",
    "a)",
]


@given(
    st.lists(st.sampled_from([*PIECES, *STEPS, *FOODS, "Notes", "<!--", "①", "。"]) | st.text(max_size=4), max_size=30)
)
def test_any_text_gives_a_plan_or_one_line(pieces):
    try:
        plan = cooksight.plan_recipe(parse("".join(pieces)), tell=print)
    except CooksightError as error:
        assert "\n" not in str(error)
    else:
        assert all(step.text.strip() and step.caption.strip() for step in plan.steps)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (HEAD.encode(), "has no steps"),
        ("1. Sauté.".encode("cp1252"), "not UTF-8"),
        ("1. Fry.".encode("utf-16"), "not UTF-8"),
        ("1. Fry.".encode("utf-16-le"), "not a recipe file"),
        (b"<!DOCTYPE html><p>Fry.", "shows no recipe steps"),
        (b"%PDF-1.7", "not a recipe file"),
        (b"1. Stir.\n" * 101, "101 steps: the limit is 100"),
        (b"1. " + b"stir " * 2000, "5000 characters"),
        (b"\n" * 6000, "the limit is 5000"),
        (b"a" * 1_000_001, "the limit is 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_one_line(run, tmp_path, content, cause):
    (tmp_path / "r.md").write_bytes(content)
    assert run("plan", tmp_path / "r.md").refused(cause)


def test_a_missing_file_and_a_folder(run, tmp_path):
    assert run("plan", tmp_path / "none.md").refused("No such file")
    assert run("plan", tmp_path).refused("no recipe files")


def test_a_byte_order_mark_standard_input_and_a_title_from_the_files_name(tmp_path, monkeypatch):
    data = f"1. {A}\r\n2. {B}\r\n".encode("utf-8-sig")
    (tmp_path / "fried_carrots.TXT").write_bytes(data)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    saved, piped = cooksight.read_recipe(tmp_path / "fried_carrots.TXT"), cooksight.read_recipe("-")
    assert texts(saved.steps) == texts(piped.steps) == [A, B]
    assert (saved.title, piped.title) == ("Fried carrots", "Recipe")


def test_real_recipes(shared):
    scores = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "planning.py"))
    reading, captions = scores["reading"](shared / "recipes"), scores["captions"](shared / "recipes")
    assert reading["read_right"] >= 0.9 * reading["recipes"]
    assert captions["share_held"] >= 0.9
    assert captions["too_soon"] == 0
