import pytest
from PIL import Image

from cooksight import CooksightError, Plan
from cooksight.illustrate.album import store
from cooksight.illustrate.settings import Settings
from cooksight.web.shelf import Shelf

PLAN = Plan(title="Onions", steps=[{"text": text, "caption": "onion"} for text in ("Dice.", "Fry.")])


@pytest.fixture
def directory(tmp_path):
    directory = tmp_path / Shelf(tmp_path).add(PLAN)
    store(PLAN, enumerate([Image.new("RGB", (8, 8))] * 2), directory, Settings(), print, in_place=True)
    (directory / "plan.1.json").write_text(PLAN.as_json())
    return directory


def test_removing_a_recipe_deletes_its_directory(directory):
    Shelf(directory.parent).remove_recipe(directory.name)
    assert not directory.exists()


def test_removing_a_recipe_keeps_the_users_files(directory):
    Image.new("RGB", (8, 8)).save(directory / "step-02.png")
    (directory / "notes.txt").write_text("Less salt")
    shelf = Shelf(directory.parent)
    shelf.remove_recipe(directory.name)
    assert shelf.titles() == {}
    assert {path.name for path in directory.iterdir()} == {"step-02.png", "notes.txt"}


def test_a_linked_recipe_is_not_removed(directory, read_tree):
    directory.with_name("link").symlink_to(directory)
    expected_tree = read_tree(directory)
    with pytest.raises(CooksightError, match="symbolic link"):
        Shelf(directory.parent).remove_recipe("link")
    assert read_tree(directory) == expected_tree
