import pytest
from hypothesis import given
from hypothesis import strategies as st

import cooksight
from cooksight.recipes.oven_steps.english.foods import DISH_COMPONENTS, DISH_NAMES
from cooksight.recipes.oven_steps.extractor import extract_oven_instructions
from cooksight.recipes.oven_steps.schema import OvenInstruction
from cooksight.recipes.recipe import LONGEST_TEXT, Line, Recipe


def extract_all(*steps, title="Supper", ingredients=()):
    return extract_oven_instructions(Recipe(title, tuple(map(Line, steps)), tuple(map(Line, ingredients))))


def extract_last(*steps, **recipe):
    return extract_all(*steps, **recipe)[-1]


def extract_field(name, steps, **recipe):
    return [getattr(instruction, name) for instruction in extract_all(*steps, **recipe) if instruction]


@pytest.mark.parametrize(
    ("duration", "expected"),
    [
        ("20-25 min", (20, 25)),
        ("20 – 25 mins.", (20, 25)),
        ("about 25 minutes", (25, 25)),
        ("1 1/2 hours", (90, 90)),
        ("1½ to 2 hrs", (90, 120)),
        ("1-1/2 to 2 hours", (90, 120)),
        ("1,5 h", (90, 90)),
        ("1h30", (90, 90)),
        ("2 hours 15", (135, 135)),
        ("1 hr 15 min", (75, 75)),
        ("1 hr 15-20 mins", (75, 80)),
        ("45 minutes to 1 hour", (45, 60)),
        ("1 hour to 1 hour and 10 minutes", (60, 70)),
        ("between 10 and 12 minutes", (10, 12)),
        ("half an hour", (30, 30)),
        ("an hour and a half", (90, 90)),
        ("an hour and a quarter", (75, 75)),
        ("one-and-a-half hours", (90, 90)),
        ("half an hour to three quarters of an hour", (30, 45)),
        ("twenty-five minutes", (25, 25)),
        ("a hundred and ten minutes", (110, 110)),
        ("ninety seconds", (1.5, 1.5)),
        ("4-5 minutes per side", (8, 10)),
        ("40 minutes, basting every 10 minutes", (40, 40)),
        ("30 minutes, turning after 15 minutes. Cool for 10 minutes", (30, 30)),
        ("10 minutes, then flip and bake 5 to 8 more minutes", (15, 18)),
    ],
)
def test_duration_formats(duration, expected):
    assert extract_last(f"Bake at 350 for {duration}.").minutes == expected


@pytest.mark.parametrize(
    ("step", "expected_minutes"),
    [
        ("Parboil for 10 minutes, drain, then roast for 45 minutes.", 45),
        ("Bake for 25 minutes. It will keep for 3 days; reheat in the oven for 10 minutes.", 25),
        # Stages
        ("Roast at 220C for 30 minutes, then turn the oven down to 160C for two hours.", 150),
        ("Bake 20 minutes covered and 10 minutes uncovered.", 30),
        ("Bake for 20 minutes, then another 10 with the foil off.", 30),
        ("Bake for 30 minutes covered, then 15 uncovered.", 45),
        ("Bake for 10 minutes. Rotate. Bake for 10 minutes.", 20),
        ("Slide the tray into the oven. After 20 minutes, flip the wedges and cook for 15 minutes more.", 35),
        ("Bake for 20 minutes, then pop under the grill for 3 minutes.", 23),
        ("Bake for 25 minutes, then broil until browned.", 25),
        ("Bake until puffed. This usually takes 25 minutes or so.", 25),
        ("Put it in the oven. After 25 minutes, take it out.", 25),
        ("Bake for 35 minutes. Bake uncovered until tender, 35 minutes.", 35),
        ("Place on the top shelf of the oven and cook for 18 minutes.", 18),
        ("Bake for 20 minutes, then turn the heat down to gas mark 4 for the next hour.", 80),
        # Work before the oven
        ("Boil the bagels for 1 minute per side, then bake for 20 minutes.", 20),
        ("Chill for 30 minutes before baking for 12 minutes.", 12),
        ("Heat the oil in the oven for 5 minutes. Add the potatoes and roast for 40 minutes.", 40),
        # Alternatives
        ("Bake 10 minutes for chewy cookies or 13 minutes for crisp ones.", 10),
        ("If using glass, bake for 35 minutes. If using metal, bake for 40 minutes.", 35),
        ("Bake for 20 minutes in a fan oven or 25 minutes in a conventional oven.", 25),
        ("Roast for 45 minutes for medium-rare (55 minutes for medium).", 45),
        # Reminders and totals
        ("Bake for 40 minutes. After 20 minutes, turn them and bake for the remaining 20 minutes.", 40),
        ("Bake for a total of 50 minutes: 30 minutes with the lid on and 20 minutes with it off.", 50),
        ("Bake for 1 hour: 40 minutes covered, then 20 minutes uncovered.", 60),
        ("Roast for 20 minutes, add the onions, and roast until soft, 45 minutes in all.", 45),
    ],
)
def test_heated_time_follows_the_role_of_each_duration(step, expected_minutes):
    instruction = extract_last(step)
    assert (instruction.minutes, instruction.needs_time) == ((expected_minutes, expected_minutes), False)


UNHEATED_SUFFIXES = [
    ", then switch the oven off and leave it inside for {} minutes.",
    ". Turn off the heat, crack the door and let it sit in there for another {} minutes.",
    " and allow to stand in the tin for a further {} minutes.",
    ". Cool in the oven for {} minutes with the door open.",
    ". They will continue to cook on the tray for another {} minutes.",
    ". Meanwhile, simmer the sauce for {} minutes.",
    ". Cook the pasta for {} minutes.",
    ", checking after {} minutes.",
    ", basting every {} minutes.",
    ", uncovering it for the last {} minutes.",
    ". Rotate the pan at the {} minute mark.",
    ". Add the cheese {} minutes before the end.",
    ", or {} minutes if frozen.",
    ", adding {} minutes if it is cold.",
    " ({} minutes in a fan oven).",
    ". For mini tarts, bake for {} minutes.",
    ". Alternatively, air fry for {} minutes.",
    ". If it is still wet, give it another {} minutes.",
    ". To reheat, set the oven to 160C. Bake for {} minutes.",
]


@given(st.integers(2, 200), st.integers(0, 20), st.integers(1, 300))
def test_a_rest_reminder_or_alternative_never_changes_the_minutes(shortest, spread, other_minutes):
    for suffix in UNHEATED_SUFFIXES:
        step = f"Bake for {shortest} to {shortest + spread} minutes{suffix.format(other_minutes)}"
        assert extract_last(step).minutes == (shortest, shortest + spread), step


@given(st.lists(st.integers(1, 120), min_size=1, max_size=4), st.sampled_from([", then bake", ". Turn and bake"]))
def test_stages_are_added(stage_minutes, connector):
    step = "Bake" + connector.join(f" for {minutes} minutes" for minutes in stage_minutes)
    assert extract_last(step).minutes == (sum(stage_minutes), sum(stage_minutes))


@pytest.mark.parametrize("separator", [" ", "-"])
def test_numbers_in_words_equal_digits(separator):
    units = "one two three four five six seven eight nine".split()
    teens = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
    names = units + teens
    for tens in "twenty thirty forty fifty sixty seventy eighty ninety".split():
        names += [tens, *(f"{tens}{separator}{unit}" for unit in units)]
    actual = [extract_last(f"Bake for {name} minutes.").minutes[0] for name in names]
    assert actual == list(range(1, 100))


@pytest.mark.parametrize(
    ("step", "ingredients", "expected"),
    [
        ("Roast the lamb for 25 minutes per 500g, plus 25 minutes.", ["2kg leg of lamb", "500g potatoes"], (125, 125)),
        ("Roast for 13 minutes a pound.", ["1 (10 to 12 pound) turkey", "1 lb carrots"], (130, 156)),
        ("Roast for 20 minutes at 220C, then lower to 180C for 25 min/lb.", ["1.8kg/4lb pork loin"], (120, 120)),
        ("Roast for 20 minutes per lb.", ["1 duck (4 lb 8 oz)", "200g streaky bacon"], (90, 90)),
        ("Roast for 10 minutes per 500 g.", ["2.2 lb beef", "500 g beef stock"], (19.96, 19.96)),
        ("Roast the 3 lb joint for 20 minutes to the pound and 20 minutes over.", [], (80, 80)),
        ("Roast for 20 minutes per pound, or 4 hours for a 12-pound bird.", ["6 lb turkey"], (120, 120)),
    ],
)
def test_time_per_weight(step, ingredients, expected):
    assert extract_last(step, ingredients=ingredients).minutes == expected


@pytest.mark.parametrize(
    ("step", "ingredients"),
    [
        ("Roast for 18 minutes for every 450g.", ["1 beef joint", "1 kg potatoes"]),
        ("Roast for 20 minutes per 500g.", ["1 kg beef", "2 kg pork"]),
        ("Bake for 10 minutes per inch of thickness.", ["1 kg salmon"]),
        ("Bake for 20 minutes, then turn and bake for 20 minutes more, 60 minutes in total.", []),
        ("Roast for 40 minutes for rare or 50 minutes for medium.", []),
        ("Roast the carrots for 40 minutes and the broccoli for 15 minutes.", []),
        ("Bake for 25-30 until golden.", []),
        ("Bake for 15 minutes, then turn down to 180C and bake until a skewer comes out clean.", []),
        ("Roast for 20 minutes, then lower the oven to 160C for the calculated time.", []),
        ("Bake for 1 hour, then leave it in the oven for 2 hours.", []),
        ("Bake for 40 minutes. If it browns too fast, cover it and bake for 15 minutes more.", []),
        ("Bake for 900 hours.", []),
        ("Bake for umpteen minutes.", []),
    ],
)
def test_ambiguous_time_is_requested_and_not_guessed(step, ingredients):
    instruction = extract_last(step, ingredients=ingredients)
    assert (instruction.minutes, instruction.needs_time) == (None, True)
    assert "the time is unclear" in str(instruction)


@pytest.mark.parametrize("step", ["Bake until golden.", "Bake until golden, checking after 20 minutes."])
def test_a_step_without_a_time_is_not_ambiguous(step):
    instruction = extract_last(step)
    assert (instruction.minutes, instruction.needs_time) == (None, False)


@pytest.mark.parametrize(
    ("setting", "expected_celsius"),
    [
        ("350°F", 175),
        ("425 degrees", 220),
        ("180ºC", 180),
        ("200C/180C fan/gas 6", 200),
        ("fan 160C/ conventional 180C", 180),
        ("170C (fan) or 190C (conventional)", 190),
        ("160C fan", 180),
        ("190°C, fan-forced", 210),
        ("fan 170C/gas 5", 190),
        ("350°F (325°F convection)", 175),
        ("350F, no fan", 175),
        ("375 F (190 C)", 190),
        ("gas mark 4", 180),
        ("Gas 7", 220),
        ("gas mark ½", 120),
    ],
)
def test_temperature_carries_over_from_preheating(setting, expected_celsius):
    instructions = extract_all(
        f"Preheat the oven to {setting}.", "Heat the oil to 170°C for 5 minutes.", "Bake for 9 min."
    )
    assert [instruction and instruction.celsius for instruction in instructions] == [None, None, expected_celsius]


@pytest.mark.parametrize(
    ("steps", "expected_look", "expected_timer"),
    [
        (["Bake until golden, about 25 minutes."], "golden", None),
        (["Roast until deeply browned and tender."], "deeply browned", None),
        (["Bake until just set."], "just set", None),
        (["Brush with brown sugar and bake until it begins to brown."], "lightly browned", None),
        (["Bake until set but not browned."], "just set", None),
        (["Bake for 15 minutes without letting them colour."], "just set", None),
        (["Bake for 9 minutes. Do not let them brown."], "just set", None),
        (["Bake until dry and crisp but not golden."], "just set", None),
        (["Bake until golden but not too dark."], "golden", None),
        (["Bake for 30 minutes, covering it if it browns too quickly."], None, None),
        (["Bake for 10 minutes, until golden. Lower the oven to 150C and bake for 30 minutes."], None, None),
        (["Bake for 20 minutes, or 30 minutes if frozen, until golden."], "golden", None),
        (["Cover with foil and bake for 1 hour."], None, "covered"),
        (["Put the lid on.", "Bake for 1 hour."], None, "covered"),
        (["Cover and let rise for 1 hour.", "Bake until golden."], "golden", None),
        (["Bake, covered, for 1 hour.", "Uncover and bake until bubbling."], "bubbling", None),
        (["Bake until golden and a skewer comes out clean."], "golden", "skewer"),
        (["Roast until a thermometer reads 74°C."], None, "thermometer"),
        (["Bake for 1 hour, until tender."], None, "touch"),
    ],
)
def test_look_and_timer_reason(steps, expected_look, expected_timer):
    instruction = extract_last(*steps)
    assert (instruction.look, instruction.timer) == (expected_look, expected_timer)


def test_core_temperature_is_not_the_oven_temperature():
    assert extract_last("Roast until a thermometer reads 74°C.").celsius is None


@pytest.mark.parametrize(
    "step",
    [
        "Brown the beef in a Dutch oven for 10 minutes.",
        "Fry until golden, 5 minutes.",
        "Cook the leeks for 4 minutes.",
        "Preheat the oven for 20 minutes.",
        "Put the empty pot in the oven for 30 minutes.",
        "While they bake, simmer the sauce for 5 minutes.",
        "As the beets roast, cook the quinoa for 15 minutes.",
        "Chill for 1 hour before you bake.",
        "Remove from the oven and cool for 10 minutes.",
        "Leave the dough to prove in a warm oven for 40 minutes.",
        "Keep the pancakes warm in a low oven for 20 minutes.",
        "Turn off the oven and leave the cake in the oven for 1 hour.",
        "Add the baking powder and beat for 2 minutes.",
        "Stir in the Dark Roast coffee and steep for 4 minutes.",
        "Dry roast the cumin in a small pan for 2 minutes.",
        "Put it in the bread machine and bake for 3 hours.",
        "Heat the waffle maker. Bake until crisp, 4 minutes.",
        "Oil the grates and grill the corn for 6 minutes per side.",
        "Simmer for 2 hours, or cook in a low oven for 3 hours.",
        "If you like, broil for 2 minutes.",
    ],
)
def test_other_steps_have_no_instruction(step):
    first, second = extract_all("Bake for 5 minutes.", step)
    assert (first.continues, second) == (False, None)


def test_a_tray_implies_the_oven_only_for_the_food_on_it():
    steps = (
        "Heat the oven and line a baking tray.",
        "Cook for 5 minutes.",
        "Spread on the tray and cook for 9 minutes.",
    )
    assert extract_field("minutes", steps) == [(9, 9)]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["Bake for 20 minutes with the lid on.", "Take off the lid and bake for 25 minutes."], True),
        (["Bake at 220C for 15 minutes.", "Reduce the heat to 160C.", "Bake for 30 minutes."], True),
        (["Roast for 20 minutes.", "Meanwhile, whisk the dressing.", "Add the beans and roast for 10 minutes."], True),
        (["Cook in the oven for 3 hours.", "Uncover and cook for 30 minutes."], True),
        (["Bake for 25 minutes.", "Remove from the oven, add cheese and bake for 5 minutes more."], True),
        (["Bake for 20 minutes, then remove the lid.", "Bake for 20 minutes."], True),
        (["Roast for 20 minutes.", "Whisk the dressing and set it aside.", "Roast for 10 minutes more."], True),
        (["Bake for 25 minutes.", "Broil for 2 minutes."], True),
        (["Bake for 25 minutes.", "Cool and slice.", "Bake for 10 minutes more."], False),
        (["Bake the crust for 10 minutes.", "Pour the filling into the crust and bake at 160C for 50 minutes."], False),
        (["Season the cod and bake for 12 minutes.", "Wrap the pitas in foil and bake for 5 minutes."], False),
        (["Bake the nuts for 6 minutes.", "Put the fish on a tray and bake at 200C for 12 minutes."], False),
    ],
)
def test_continues_is_set_on_all_but_the_last_part_of_a_bake(steps, expected):
    assert extract_field("continues", steps) == [expected, False]
    assert ("goes on in the next oven step" in str(extract_all(*steps)[0])) == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("Bake for 40 minutes, turning halfway.", [("turn", 20, None)]),
        ("Bake for 1 hour, removing the foil for the last 15 minutes.", [("uncover", 45, None)]),
        ("Bake for 45 minutes, tenting with foil after 25 minutes.", [("cover", 25, None)]),
        ("Roast for 45 minutes, tossing every 15 minutes.", [("turn", 15, None), ("turn", 30, None)]),
        ("Broil for 4 minutes per side.", [("turn", 4, None)]),
        (
            "Bake at 220C for 15 minutes. Add the plums, lower the oven to 160C fan and bake for 30 minutes.",
            [("set_temperature", 15, 180), ("add", 15, None)],
        ),
        ("Bake for 30 minutes. Sprinkle with salt and serve.", []),
        ("Bake for 30 minutes. If it gets dark, cover it with foil.", []),
    ],
)
def test_actions(step, expected):
    assert [(action.action, action.at_minutes, action.celsius) for action in extract_last(step).actions] == expected


@pytest.mark.parametrize(
    ("title", "steps", "expected"),
    [
        ("Easy Croissants", ["Bake for 5 min."], ["croissants"]),
        ("Croissant pudding", ["Bake for 5 min."], [None]),
        ("Toast with jam", ["Bake for 5 min."], ["toast"]),
        ("Banana bread", ["Bake the bread for 1 hour."], [None]),
        ("Potato wedges", ["Roast the potatoes for 40 minutes."], ["potato-wedges"]),
        ("Salad", ["Put the salmon fillets on a tray and bake for 12 minutes."], ["salmon-steak"]),
        ("Soup", ["Tear the bread, toss with oil and bake for 10 minutes."], [None]),
        ("Pecan muffins", ["Spread the pecans on a tray and bake for 8 min.", "Bake for 20 min."], [None, "muffin"]),
        ("Apple pie", ["Blind bake for 15 minutes.", "Add the apples and bake for 40 minutes."], [None, "fruit-pie"]),
        ("Scones", ["Bake for 12 minutes.", "Toast the coconut in the oven for 3 min."], ["buttermilk-biscuits", None]),
        ("Bread", ["Bake for 20 minutes.", "Turn and bake for 20 minutes more."], ["bread", "bread"]),
    ],
)
def test_dish_is_what_the_step_bakes(title, steps, expected):
    assert extract_field("dish", steps, title=title) == expected


def test_dish_tables_name_known_dishes():
    assert all(cooksight.find_dish(name).name == name for name in DISH_NAMES)
    assert DISH_COMPONENTS.keys() <= DISH_NAMES.keys()


@pytest.mark.parametrize(
    ("ingredients", "steps", "expected"),
    [
        (["1 whole chicken"], ["Roast for 1 hour."], [True]),
        ([], ["Roast the duck for 1 hour."], [True]),
        (["500g ground beef", "1 egg"], ["Mix everything and press into a tin.", "Bake for 1 hour."], [True]),
        (["2 steaks"], ["Sear the steaks for 2 minutes per side.", "Bake for 6 minutes."], [True]),
        (["300g minced lamb", "4 peppers"], ["Fill the peppers with the lamb.", "Bake the peppers for 1 h."], [True]),
        (["6 chicken thighs"], ["Roast the leeks for 15 min.", "Add the chicken and roast for 35 min."], [False, True]),
        (["1 chicken"], ["Roast the chicken for 30 min.", "Add the leeks and roast for 30 min."], [True, True]),
        (["2 steaks"], ["Season the steaks.", "Roast the potatoes for 40 minutes.", "Fry the steaks."], [False]),
        (["500g beef mince"], ["Brown the mince, then simmer for 30 minutes.", "Bake for 40 minutes."], [False]),
        (["2 cups cooked chicken"], ["Stir in the chicken and bake for 30 minutes."], [False]),
        (["2 cans tuna"], ["Add the tuna and bake for 20 minutes."], [False]),
        (["8 vegetarian sausages"], ["Bake the sausages for 15 minutes."], [False]),
        (["400g mincemeat"], ["Fill with mincemeat and bake for 20 minutes."], [False]),
        (["4 beef tomatoes", "1 tbsp fish sauce", "1 cup chicken stock", "goose fat"], ["Bake for 1 h."], [False]),
        (["200g flour", "50g butter"], ["Bake the scones for 12 minutes."], [False]),
    ],
)
def test_check_core_is_set_where_raw_meat_is_in_the_oven(ingredients, steps, expected):
    assert extract_field("check_core", steps, ingredients=ingredients) == expected


@pytest.mark.parametrize(
    ("title", "step", "has_meat"),
    [
        ("Sonntagsessen", "Die Hähnchenkeulen im heißen Ofen 40 Minuten garen.", True),
        ("Gigot aux herbes", "Enfournez pour 50 minutes.", True),
        ("Cena", "Cuocere il pollo in forno per 40 minuti.", True),
        ("Cena", "Hornear la merluza 15 minutos.", True),
        ("Gratin", "Versez le bouillon de poulet et enfournez pour 30 minutes.", False),
        ("Poulet sauté", "Faites revenir le poulet 10 minutes.", False),
    ],
)
def test_meat_in_the_oven_is_marked_in_other_languages(title, step, has_meat):
    expected = OvenInstruction(check_core=True, needs_time=True) if has_meat else None
    assert extract_last(step, title=title) == expected


@pytest.mark.parametrize(
    ("ingredient", "first_step", "has_meat"),
    [
        ("1 pollo", "Massaggiare il pollo con il sale.", True),
        ("400 g di manzo macinato", "Rosolare la carne e unire il pomodoro.", False),
        ("400 g di manzo macinato", "Impastare la carne con le uova.", True),
    ],
)
def test_meat_from_an_earlier_step_counts_in_other_languages_unless_it_is_a_sauce(ingredient, first_step, has_meat):
    steps = [first_step, "Infornare per 40 minuti."]
    assert any(extract_field("check_core", steps, ingredients=[ingredient])) == has_meat


def test_a_joint_of_ham_has_the_core_warning_and_sliced_ham_does_not():
    steps = ["Put the ham in the dish and bake for 1 hour."]
    assert extract_field("check_core", steps, ingredients=["3 kg ham"]) == [True]
    assert extract_field("check_core", steps, ingredients=["4 slices of ham"]) == [False]


FRAGMENTS = """bake|roast|broil|cook|for|at|to|or|and|then|if|after|the last|in total|per|500g|0 kg|side|more
|-|0|1|20|999|1/2|½|h|min|hours|°C|F|fan|gas|until|not|golden|turn|cover|oven|off|chicken|meanwhile|.|,|;|(|)"""
STEP_TEXTS = st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=30).map(" ".join) | st.text(
    max_size=LONGEST_TEXT - 5
)


@given(st.lists(STEP_TEXTS, min_size=1, max_size=3), STEP_TEXTS)
def test_any_text_gives_valid_instructions(texts, ingredient):
    instructions = list(filter(None, extract_all(*(f"Bake {text}" for text in texts), ingredients=[ingredient])))
    for instruction in instructions:
        assert OvenInstruction.model_validate_json(instruction.model_dump_json()) == instruction
        assert not (instruction.needs_time and instruction.minutes)
    assert not any(instruction.continues for instruction in instructions[-1:])


@pytest.mark.parametrize(
    "fragment",
    ["1 ", "1-", "1 h ", "(", "not the ", "for a ", "180c/", "9 min per kg, ", "if a, bake 5 min. ", "then "],
)
def test_repetitive_text_at_the_length_limit_gives_one_entry(fragment):
    text = f"Bake {fragment * LONGEST_TEXT}"[:LONGEST_TEXT]
    (instruction,) = extract_all(text, title=text, ingredients=[text])
    assert instruction is None or OvenInstruction.model_validate_json(instruction.model_dump_json()) == instruction
