import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from cooksight import Plan
from cooksight.recipes.readers import cooklang as ours
from cooksight.recipes.recipe import Line
from cooksight.recipes.writers.cooklang import cooklang as written

official = pytest.importorskip("cooklang", reason="Cooklang's own parser has no wheel for this system")

TEXT = """---
title: "Flat bread"
---
> A note, which
runs on.

Mix @strong flour{500%g}(sifted) and @salt -- not too much
in a #large bowl{}. [- or a pan -]

== Baking ==
Bake the @./base/Dough{1} for ~{10-12%minutes}. \\#1!
"""


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("\n", "\r\n"), "\n\n" + TEXT.replace("\n\n", "\n \n\n")])
def test_reading(text):
    recipe = ours.read(text.splitlines(), "")
    assert recipe.title == "Flat bread"
    assert recipe.steps == (
        Line("Mix strong flour and salt in a large bowl."),
        Line("Bake the Dough for 10-12 minutes. #1!", "Baking"),
    )
    assert [food.text for food in recipe.ingredients] == ["500 g strong flour (sifted)", "salt", "1 Dough"]


def plan(steps, foods=()):
    steps = [{"text": text, "caption": "x"} for text in steps]
    return Plan(title="A: b", steps=steps, ingredients=[{"text": food} for food in foods])


def test_ingredients_become_marks_and_none_is_lost():
    foods = ["1 tsp sugar", "1½ cups brown sugar", "2 tbsp olive oil, warm", "2 eggs", "3 limes"]
    text = written(plan(["Beat brown sugar, sugar and oil.", "Add an egg. Bake for 5 minutes."], foods))
    assert "Beat @brown sugar{1 1/2%cups}, @sugar{1%tsp} and @oil{2%tbsp}(olive oil, warm)." in text
    assert "Add an @egg{2}. Bake for ~{5%minutes}." in text
    assert "> Also needed: 3 limes" in text
    assert official.parse(text).title == "A: b"


WORDS = st.sampled_from([*"@#~{}()[]\\>=-%", "--", "[-", " ", " ", "oil", "2", " 5 minutes"])
LINES = st.lists(
    st.lists(WORDS, max_size=8).map(lambda words: " ".join("".join(words).split())).filter(bool), max_size=3
)


@given(LINES.filter(bool), LINES)
def test_what_is_written_reads_back_in_both_parsers(steps, foods):
    text = written(plan(steps, foods))
    assert [step.text for step in ours.read(text.splitlines(), "").steps] == steps
    assert [" ".join(step.text.split()) for step in official.parse(text).steps] == steps


def test_the_canonical_tests_and_real_files(shared):
    cases = yaml.safe_load((shared / "recipes/cooklang-spec/tests/canonical.yaml").read_bytes())["tests"]
    counts = {name: len(ours.read(case["source"].splitlines(), "").steps) for name, case in cases.items()}
    assert counts == {name: len(case["result"]["steps"]) for name, case in cases.items()}
    for path in shared.glob("recipes/**/*.cook"):
        text = path.read_text(encoding="utf-8")
        assert len(ours.read(text.splitlines(), "").steps) == len(official.parse(text).steps), path.name
