import json
import runpy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cooksight
from cooksight import CooksightError
from cooksight.recipes.readers.formats import in_bytes
from cooksight.recipes.recipe import Recipe

STEPS = A, B, C = ["Dice the onion & leek.", "Sauté them for 1.5 minutes at <90 °C.", "Serve."]


def step(text, **more):
    return {"@type": "HowToStep", "text": text, **more}


def section(name, *steps, key="itemListElement"):
    return {"@type": "HowToSection", "name": name, key: list(steps)}


def recipe(instructions):
    return {"@type": "Recipe", "name": "Onions", "recipeIngredient": ["1 onion"], "recipeInstructions": instructions}


def page(script, head=""):
    script = script if isinstance(script, str) else json.dumps(script, ensure_ascii=False).replace("</", "<\\/")
    return f'<html><head>{head}<script type="application/ld+json">{script}</script></head><body>Hello</body></html>'


def read(content, name="page.html"):
    (found,) = in_bytes(content if isinstance(content, bytes) else content.encode(), name)
    if isinstance(found, CooksightError):
        raise found
    return found


SHAPES = {
    "steps": [step(A), step(B), step(C)],
    "strings": STEPS,
    "nested lists": [[A, B], [C]],
    "named steps": [step(text, name=f"Part {n}") for n, text in enumerate(STEPS)],
    "names alone": [{"@type": "HowToStep", "name": text} for text in STEPS],
    "an empty section": [section("Before"), *map(step, STEPS)],
    "item for itemListElement": section("Method", *map(step, STEPS), key="item"),
    "list items": {"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "description": t} for t in STEPS]},
    "wrapped list items": [{"@type": "ListItem", "name": "1", "item": step(text)} for text in STEPS],
    "directions and tips": [
        {"@type": "HowToStep", "itemListElement": [{"@type": kind, "text": t} for kind, t in parts]}
        for parts in ([("HowToDirection", text), ("HowToTip", "Take care.")] for text in STEPS)
    ],
    "escaped twice": [A.replace("&", "&amp;amp;"), B.replace("é", "&amp;eacute;").replace("<", "&lt;"), C],
    "tags": [f"<p>{A}</p>", f"&lt;b&gt;{B}&lt;/b&gt;<img src=x>", f"<script>alert(1)</script>{C}"],
    "labels as steps": ["Step 1", A, step("STEP 2:"), B, "3.", C],
    "labels before steps": [f"Step 1: {A}", f"2. {B}", f"Step 3\n{C}"],
    "bullets": [f"• {text}" for text in STEPS],
    "one block of lines": "\r\n".join(STEPS),
    "one block of bullets": "\n".join(f"• {text}" for text in STEPS),
    "one block of numbers": [step(f"1. {A} 2. {B} 3. {C}")],
    "one block of markup": f"<ol><li>{A}</li><li><p>{B}</p></li><li>{C}</li></ol>",
    "one block with commas": ",".join(STEPS),
    "notes": [section("Method", *map(step, STEPS)), section("Recipe notes", step("It keeps."))],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_recipe_in_a_page_and_as_json(shape):
    found = read(page(recipe(SHAPES[shape])))
    assert [(line.text, line.section) for line in found.steps] == [(text, None) for text in STEPS]
    assert (found.title, found.ingredients[0].text) == ("Onions", "1 onion")
    assert read(json.dumps(recipe(SHAPES[shape])), "onions.JSON") == found


@pytest.mark.parametrize(
    "instructions",
    [
        [step(A), section("For the sauce", step(B), step(C))],
        [A, "For the sauce:", B, C],
        [A, "For the sauce", B, C],
        [A, f"<strong>For the sauce</strong><br>{B}", C],
        f"<p>1</p><p>{A}</p><p>2</p><h4>For the sauce</h4><p>{B}</p><p>3</p><p>{C}</p>",
        f"<p>{A}</p><h3>For the sauce</h3><p>{B}</p><p>{C}</p>",
    ],
)
def test_a_heading_is_a_section_and_no_step(instructions):
    found = read(page(recipe(instructions))).steps
    assert [(line.text, line.section) for line in found] == [(A, None), (B, "For the sauce"), (C, "For the sauce")]


CLEAN = json.dumps(recipe(STEPS), ensure_ascii=False)
ITEMS = "".join(f"<li>{text.replace('<', '&lt;')}</li>" for text in STEPS)
PAGES = {
    "graph": page({"@graph": [{"@type": "WebSite"}, {"@type": "Recipe"}, recipe(STEPS) | {"@type": ["Recipe", "X"]}]}),
    "control characters": page(CLEAN.replace("Dice the", "Dice\n\tthe")),
    "wrapped, with a last comma": page(f"//<![CDATA[\n{CLEAN[:-1]},}};\n//]]>"),
    "declared charset": page(CLEAN, '<meta charset="windows-1252">').encode("cp1252"),
    "a declaration that is stale": page(CLEAN, '<meta charset="iso-8859-1">'),
    "utf-16": page(CLEAN).encode("utf-16"),
    "capitals": page(CLEAN).replace("script", "SCRIPT").replace("ld+json", "LD+JSON"),
    "microdata": f"""<div itemscope itemtype="http://schema.org/Recipe">
        <p itemprop="author" itemscope><b itemprop="name">Al</b></p><h1 itemprop="name">Onions</h1>
        <p itemprop="recipeIngredient">1 onion</p>
        <ol itemprop="recipeInstructions">{ITEMS}</ol></div>""",
    "headings": f"""<nav><ul><li>Home</li></ul></nav><h1>Onions</h1><p>Mix of stories.</p><h2>Ingredients</h2>
        <ul><li>1 onion</li></ul><h2>Method</h2><ol>{ITEMS}</ol><h2>Share</h2><ol><li>Add a comment.</li></ol>""",
}


@pytest.mark.parametrize("kind", PAGES)
def test_every_kind_of_page(kind):
    assert read(PAGES[kind]) == read(page(CLEAN))


def test_a_sites_scraper_serves_where_the_page_has_no_steps(monkeypatch):
    class Scraper:
        def __init__(self, html, url):
            self.instructions_list = lambda: ["Step 1", A, "Step 2", B]

    monkeypatch.setattr("recipe_scrapers.SCRAPERS", {"example.com": Scraper})
    found = read(page(recipe(None), '<link rel="canonical" href="https://www.example.com/onions">'))
    assert ([line.text for line in found.steps], len(found.ingredients)) == ([A, B], 1)


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=20) | st.sampled_from([A, "HowToStep", "HowToSection", "<b", "1."]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["@type", "text", "name", "item", "instruction", "ingredients"]), inner)
    ),
)


@given(st.sampled_from(["recipeInstructions", "recipe_instructions", "steps", "directions"]), JSON, JSON)
def test_any_json_gives_a_plan_or_a_message(key, steps, foods):
    for found in in_bytes(json.dumps({key: steps, "name": foods, "recipeIngredient": foods}).encode(), "r.json"):
        assert cooksight.plan_recipe(found).steps if isinstance(found, Recipe) else "r.json" in str(found)


def test_real_pages_and_oven_steps(shared):
    scores = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "reading.py"))
    assert sum(scores["pages"](shared / "recipes").values()) >= 57
    faults = scores["oven_steps"](shared / "recipes")
    assert len(faults) >= 40
    assert sum(not wrong for wrong in faults.values()) >= 0.9 * len(faults)
