import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooksight.recipes.matching import assign_names
from cooksight.recipes.recipe import Line, Recipe


def make_recipe(title, *steps):
    return Recipe(title, tuple(map(Line, steps)))


LEEK = make_recipe("Soup", "Dice the leek.", "Boil it in stock.")
LEEK_WITH_SALT = make_recipe("Soup", "Dice the leek.", "Boil it in salted stock.")
ONION = make_recipe("Soup", "Slice the onion.", "Fry it in butter.")
RECIPES = [
    LEEK,
    LEEK_WITH_SALT,
    ONION,
    make_recipe("SOUP!", "Roast the tomatoes."),
    make_recipe("Soup 2", "Soak the beans."),
    make_recipe("Soups", "Dice the leek.", "Boil it in milk."),
]


@given(st.permutations(RECIPES), st.lists(st.lists(st.sampled_from(RECIPES), unique=True), max_size=4))
def test_a_recipe_keeps_its_name_when_others_are_added_removed_or_reordered(first_run, later_runs):
    names_by_recipe = {}
    # Of two versions of one recipe, the second is a new recipe only while the first is in the source.
    first_run = [recipe for index, recipe in enumerate(first_run) if index < 2 or recipe in (LEEK, LEEK_WITH_SALT)]
    for recipes in (first_run, *later_runs):
        stored_recipes = {name: recipe for recipe, name in names_by_recipe.items()}
        for recipe, name in zip(recipes, assign_names(recipes, stored_recipes), strict=True):
            assert names_by_recipe.setdefault(recipe, name) == name
        assert len(set(names_by_recipe.values())) == len(names_by_recipe)


@pytest.mark.parametrize(
    ("recipes", "expected_names"),
    [
        ([ONION], ["soup-2"]),
        ([ONION, LEEK_WITH_SALT], ["soup-2", "soup"]),
        ([LEEK_WITH_SALT, LEEK], ["soup-2", "soup"]),
        ([LEEK, LEEK], ["soup", "soup-2"]),
        ([Recipe("Leek broth", LEEK.steps)], ["soup"]),
        ([Recipe("Leek broth", LEEK_WITH_SALT.steps)], ["leek-broth"]),
    ],
    ids=["same-title", "edited", "variant", "duplicate", "retitled", "other-title-and-text"],
)
def test_only_a_version_of_the_stored_recipe_gets_its_name(recipes, expected_names):
    assert assign_names(recipes, {"soup": LEEK}) == expected_names


def test_an_edit_in_a_script_without_spaces_is_matched():
    assert assign_names([make_recipe("汤", "把韭菜切碎再加盐煮开")], {"汤": make_recipe("汤", "把韭菜切碎再煮开")}) == [
        "汤"
    ]


def test_reserved_names_ignore_letter_case():
    assert assign_names([LEEK], {}, ["Soup"]) == ["soup-2"]
