import json
import re
from html.parser import HTMLParser

import pytest

import cooksight
from cooksight.recipes.writers.page import NOTE, page

FORMAT_1 = {
    "version": 1,
    "title": "Œuf",
    "ingredients": [{"text": "1 egg", "section": "Base"}],
    "steps": [{"text": "Boil it.", "caption": "An egg.", "section": "Base"}, {"text": "Eat.", "caption": "A shell."}],
}


@pytest.fixture
def plan(run, tmp_path):
    def command(content, *options):
        (tmp_path / "p.json").write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return run("plan", tmp_path / "p.json", *options)

    return command


def test_format_1_reads_whole_with_or_without_its_version(plan):
    expected = FORMAT_1 | {"version": 2}
    assert json.loads(plan(FORMAT_1, "--json").out) == expected
    assert json.loads(plan({k: v for k, v in FORMAT_1.items() if k != "version"}, "--json").out) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FORMAT_1 | {"version": 3, "novelty": 1}, "upgrade"),
        (FORMAT_1 | {"steps": [{"text": "Boil.", "caption": "An egg.", "oven_checksums": "x"}]}, "oven_checksums"),
        (FORMAT_1 | {"steps": []}, "steps"),
        (FORMAT_1 | {"steps": [{"text": "Boil."}]}, "steps: item 1: caption"),
        (FORMAT_1 | {"steps": [{"text": "Boil.", "caption": " "}]}, "steps: item 1: caption"),
        ('{"title": "Egg",\n"steps": [],}', "line 2"),
        ("[" * 5000, "JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_broken_plan_names_the_place(plan, content, cause):
    assert plan(content).refused(cause)


def test_terminal_codes_in_a_plan_are_shown_as_text(plan):
    assert "\x1b" not in plan(FORMAT_1 | {"title": "\x1b[2JEgg"}).out


def test_the_page_holds_a_schema_org_recipe_and_says_that_its_pictures_are_generated():
    html = page(cooksight.Plan(**FORMAT_1), ["a.png", "b.png"])
    data = json.loads(re.search(r'ld\+json">(.*?)</script>', html)[1])
    section, loose = data["recipeInstructions"]
    assert (data["@type"], data["name"], data["recipeIngredient"]) == ("Recipe", "Œuf", ["1 egg"])
    assert (section["name"], section["itemListElement"][0]["image"], loose["text"]) == ("Base", "a.png", "Eat.")
    assert NOTE in html.partition("<header>")[2]


def test_users_text_stays_text_in_the_page():
    def tags(text):
        line = {"text": text, "section": text}
        found, parser = [], HTMLParser()
        parser.handle_starttag = lambda tag, attributes: found.append((tag, [name for name, _ in attributes]))
        parser.feed(page(cooksight.Plan(title=text, ingredients=[line], steps=[line | {"caption": text}]), ["a.png"]))
        return found

    assert tags('" onload="x</title></script><script>{{ 7*7 }}<!--') == tags("egg")
