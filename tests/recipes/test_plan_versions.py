"""The files in version1_plans are the unedited output of `cooksight plan --json` from the last version 1 release."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import cooksight
from cooksight.recipes.plans import Plan
from cooksight.recipes.recipe import Line, Recipe

VERSION_1_DIRECTORY = Path(__file__).parent / "version1_plans"


def load_version_1(name):
    return json.loads((VERSION_1_DIRECTORY / f"{name}.json").read_text(encoding="utf-8"))


def parse_plan(document):
    """Parse `document`, and check that saving and reopening the plan changes nothing."""
    plan = Plan.parse(json.dumps(document), "plan.json")
    assert Plan.parse(plan.as_json(), "plan.json") == plan
    return plan


def get_field(plan, name):
    return [step.oven and getattr(step.oven, name) for step in plan.steps]


@pytest.fixture(params=[1, 2], ids=["version 1", "version 2"])
def load_document(request):
    def load(name):
        document = load_version_1(name)
        return document if request.param == 1 else json.loads(parse_plan(document).as_json())

    return load


@pytest.mark.parametrize("name", ["muffins", "meringue", "pork"])
def test_unedited_version_1_plan_equals_a_new_plan(name):
    document = load_version_1(name)
    recipe = Recipe(
        document["title"],
        tuple(Line(step["text"]) for step in document["steps"]),
        tuple(Line(ingredient["text"]) for ingredient in document["ingredients"]),
    )
    expected = Plan.of(recipe, [step["caption"] for step in document["steps"]])
    assert parse_plan(document) == expected
    assert parse_plan({key: value for key, value in document.items() if key != "version"}) == expected
    assert expected.is_of(recipe)


def test_wrong_version_1_values_are_replaced():
    document = load_version_1("muffins")
    assert [step.get("oven", {}).get("minutes") for step in document["steps"]] == [None, [6, 6], [2, 2], [3, 3]]
    plan = parse_plan(document)
    assert get_field(plan, "minutes") == [None, (6, 6), None, (23, 23)]
    assert get_field(plan, "dish") == [None, None, None, "muffin"]
    assert (plan.steps[3].oven.celsius, plan.steps[3].oven.look) == (180, "just set")


def test_missed_steps_and_new_fields_are_filled():
    document = load_version_1("pork")
    assert "oven" not in document["steps"][4]
    plan = parse_plan(document)
    assert get_field(plan, "continues") == [None, True, False, None, False]
    assert get_field(plan, "check_core") == [None, True, True, None, False]


def test_every_load_path_upgrades_in_memory_only(tmp_path):
    path = tmp_path / Plan.FILE
    path.write_bytes(original := (VERSION_1_DIRECTORY / "meringue.json").read_bytes())
    for plan in (Plan.read(tmp_path), cooksight.read_recipe(path), Plan(**json.loads(original))):
        assert (plan.version, plan.steps[1].oven.minutes) == (2, (60, 60))
    assert path.read_bytes() == original


def test_an_edited_field_is_kept_beside_refreshed_fields(load_document):
    document = load_document("muffins")
    document["steps"][3]["oven"]["minutes"] = [18, 19]
    instruction = parse_plan(document).steps[3].oven
    assert (instruction.minutes, instruction.look) == ((18, 19), "just set")


def test_a_removed_field_stays_removed(load_document):
    document = load_document("muffins")
    del document["steps"][3]["oven"]["dish"]
    assert parse_plan(document).steps[3].oven.dish is None


def test_an_added_instruction_is_kept(load_document):
    document = load_document("meringue")
    document["steps"][0]["oven"] = {"minutes": [5, 6]}
    assert parse_plan(document).steps[0].oven.minutes == (5, 6)


def test_an_edited_instruction_on_a_hob_step_is_kept():
    document = load_version_1("muffins")
    document["steps"][2]["oven"]["minutes"] = [9, 9]
    assert parse_plan(document).steps[2].oven.minutes == (9, 9)


def test_a_deleted_instruction_stays_deleted_and_ends_the_bake_before_it(load_document):
    document = load_document("pork")
    del document["steps"][2]["oven"]
    assert get_field(parse_plan(document), "continues") == [None, False, None, None, False]


def test_version_1_plan_without_instructions_gets_them():
    document = load_version_1("meringue")
    del document["steps"][1]["oven"]
    assert parse_plan(document).steps[1].oven.minutes == (60, 60)


def test_misreading_left_behind_by_a_text_edit_needs_the_time():
    document = load_version_1("meringue")
    step = document["steps"][1]
    assert step["oven"]["minutes"] == [240, 240]
    step["text"] = step["text"].replace("1 hour", "50 minutes")
    instruction = parse_plan(document).steps[1].oven
    assert (instruction.minutes, instruction.needs_time) == (None, True)


def test_correction_of_a_misreading_is_kept():
    document = load_version_1("meringue")
    document["steps"][1]["oven"]["minutes"] = [70, 80]
    assert parse_plan(document).steps[1].oven.minutes == (70, 80)


def test_dish_of_an_edited_title_stays_only_on_its_own_step():
    document = load_version_1("muffins") | {"title": "Sunday treats"}
    assert get_field(parse_plan(document), "dish") == [None, None, None, "muffin"]


def test_version_2_follows_a_text_edit_unless_the_value_was_edited():
    document = json.loads(parse_plan(load_version_1("meringue")).as_json())
    step = document["steps"][1]
    step["text"] = "Bake at 100°C for 2 hours."
    step["oven"]["celsius"] = 110
    for candidate in (document, {key: value for key, value in document.items() if key != "version"}):
        instruction = parse_plan(candidate).steps[1].oven
        assert (instruction.minutes, instruction.celsius) == ((120, 120), 110)


def test_version_2_instruction_without_checksums_belongs_to_the_user():
    step = {"text": "Roast the duck for 1 hour.", "caption": "A duck.", "oven": {"minutes": [5, 5]}}
    plan = parse_plan({"version": 2, "title": "Duck", "steps": [step]})
    assert json.loads(plan.as_json())["steps"] == [step]


def test_minutes_written_by_the_user_clear_needs_time():
    plan = Plan.of(Recipe("Roast", (Line("Roast for 20 minutes per kg."),)), ["A roast."])
    document = json.loads(plan.as_json())
    assert document["steps"][0]["oven"] == {"needs_time": True}
    document["steps"][0]["oven"]["minutes"] = [60, 70]
    document = json.loads(parse_plan(document).as_json())
    assert document["steps"][0]["oven"] == {"minutes": [60, 70]}
    del document["steps"][0]["oven"]["minutes"]
    assert parse_plan(document).steps[0].oven.needs_time


def test_checksums_in_saved_plans_stay_valid():
    step = {"text": "Bake for 9 minutes.", "caption": "A cake.", "oven": {"minutes": [20, 25], "look": "golden"}}
    step["oven_checksums"] = "minutes:dd873f look:4681b8"
    instruction = parse_plan({"version": 2, "title": "Cake", "steps": [step]}).steps[0].oven
    assert (instruction.minutes, instruction.look) == ((9, 9), None)


def test_ingredient_repr_that_names_stored_recipes_is_unchanged():
    assert (
        repr(parse_plan(load_version_1("pork")).ingredients) == "(Ingredient(text='2 kg pork shoulder', section=None),)"
    )


def test_frozen_reader_is_imported_only_for_version_1():
    script = """
import sys
from cooksight.recipes.plans import Plan
for version in (2, 1):
    Plan(version=version, title="Cake", steps=[{"text": "Bake for 9 minutes.", "caption": "A cake."}])
    print("cooksight.recipes.oven_steps.version1" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "True"]
