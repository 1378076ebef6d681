import pytest
from hypothesis import given
from hypothesis import strategies as st

import cooksight
from cooksight.recipes.english import VERBS
from cooksight.recipes.recipe import Line, Recipe


def captions(*steps, foods=(), title="Dinner"):
    recipe = Recipe(title, tuple(map(Line, steps)), tuple(map(Line, foods)))
    return [step.caption for step in cooksight.plan_recipe(recipe).steps]


def holds(caption, *phrases):
    return all(phrase in caption for phrase in phrases)


def test_the_batter_is_what_went_into_it():
    said = captions(
        "Cut the carrot and zucchini into thin strips.",
        "Mix them with flour and eggs.",
        "Heat oil in a pan.",
        "Pour the batter into the pan.",
        "Fry until golden.",
        title="Vegetable pancakes",
    )
    assert said[2] == "Cooking photo. In a frying pan: oil."
    assert holds(said[3], "frying pan", "batter", "strips of carrot", "strips of zucchini", "flour", "eggs")
    assert holds(said[4], "golden brown pancakes", "strips of carrot")


def test_cut_condition_and_vessel_are_tracked_and_keep_their_words():
    said = captions(
        "Dice the onions. Cut the chicken into cubes.",
        "Heat oil in a large pan and brown the chicken. Remove and set aside.",
        "Fry the onions in the pan until soft.",
        "Return the chicken to the pan and add the coconut milk.",
        "Meanwhile, cook the rice.",
        "Serve over the rice.",
        foods=["2 onions", "500 g chicken thighs", "400 ml coconut milk", "200g basmati rice"],
    )
    assert said[0] == "Cooking photo. On a chopping board: diced onions and raw cubed chicken thighs."
    assert "chicken" not in said[2]
    assert holds(said[3], "frying pan", "softened diced onions", "browned cubed chicken thighs", "coconut milk")
    assert said[4] == "Cooking photo. In a pot: cooked basmati rice."
    assert holds(said[5], "finished Dinner", "softened diced onions", "browned cubed chicken thighs", "rice")


def test_two_mixtures_stay_apart_until_they_meet():
    said = captions(
        "Whisk the dry ingredients in a bowl.",
        "In another bowl, beat the eggs with the milk.",
        "Pour the egg mixture into the flour mixture.",
        "Dust with the icing sugar.",
        foods=["2 cups flour", "1 tbsp cocoa", "2 eggs", "1 cup milk", "icing sugar, for dusting"],
    )
    assert holds(said[0], "flour", "cocoa")
    assert not any(word in said[0] for word in ("egg", "milk", "icing"))
    assert "flour" not in said[1]
    assert holds(said[2], "flour", "cocoa", "beaten eggs", "milk")


@pytest.mark.parametrize(
    "step",
    [
        "Fry the onion, saving the parsley for later.",
        "Fry the onion. Keep the parsley for the garnish.",
        "Fry the onion. Set the parsley aside.",
        "Fry the onion before adding the parsley.",
        "Fry the onion (the parsley comes later).",
        "Fry the onion. Do not add the parsley yet.",
        "Fry all the ingredients except the parsley.",
        "Fry the onion. The parsley goes in last.",
    ],
)
def test_what_is_only_spoken_of_is_not_shown(step):
    first, last = captions(step, "Add the parsley.", foods=["1 onion", "parsley"])
    assert ("onion" in first, "parsley" in first) == (True, False)
    assert holds(last, "onion", "parsley")


def test_the_ingredient_list_teaches_unknown_foods_and_general_words():
    said = captions(
        "Fry the salsify in a pan.", "Top with the cheese.", foods=["3 salsify, sliced", "50 g Gruyère (grated)"]
    )
    assert holds(said[1], "fried sliced salsify", "gruyère")


def test_without_a_list_what_is_cut_or_cooked_is_a_food():
    assert holds(captions("Slice the salsify.", "Fry it in butter.")[1], "frying pan", "fried sliced salsify", "butter")


def test_chicken_stock_is_no_chicken_and_a_potato_masher_no_potato():
    (said,) = captions("Boil the beans in the chicken stock and crush them with a potato masher.")
    assert "chicken stock" in said
    assert "potato" not in said and said.count("chicken") == 1


def test_preheating_shows_the_oven_and_loses_nothing():
    said = captions("Mix flour and water in a bowl.", "Preheat the oven to 200 °C.", "Bake for 30 minutes.")
    assert "empty oven" in said[1]
    assert holds(said[2], "flour", "baked")


FOODS = ["carrot", "leek", "salmon", "butter", "lentil", "basil", "feta", "flour", "milk", "apple"]
clause = st.builds(
    "{} {} {}".format,
    st.sampled_from(sorted(VERBS)),
    st.sampled_from([*(f"the {food}" for food in FOODS), "it", "the mixture", "the dough", "the sauce", "a pan", ""]),
    st.sampled_from(["", "in a bowl", "to the pan", "with the leek", "into the batter", "until golden", "in the oven"]),
)


@given(st.lists(st.lists(clause, min_size=1, max_size=3).map(" and ".join), min_size=1, max_size=10))
def test_no_caption_names_a_food_before_the_recipe_does(steps):
    for place, caption in enumerate(captions(*steps, foods=FOODS)):
        so_far = " ".join(steps[: place + 1])
        assert all(food in so_far for food in FOODS if food in caption)


@pytest.mark.parametrize(
    "steps",
    [
        ["将洋葱切丁。", "加入 10ml oil 翻炒。"],
        ["Die Zwiebel in Würfel schneiden und in Butter anbraten.", "Das Mehl dazugeben und gut umrühren."],
        ["Couper les oignons et les faire revenir 5 minutes.", "Ajouter la sauce et cuire 10 minutes."],
        ["Cortar la cebolla y freír en aceite.", "Añadir la pasta y servir."],
        ["Snijd de ui in ringen en bak ze in olie of boter.", "Het is klaar als de ui bruin is."],
    ],
)
def test_other_languages_are_told_of_and_passed_through(steps):
    told = []
    plan = cooksight.plan_recipe(Recipe("X", tuple(map(Line, steps))), tell=told.append)
    assert [step.caption for step in plan.steps] == steps
    assert "reads only English" in told[0]
