import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooksight import CooksightError, find_dish
from cooksight.oven.dishes import DISHES, GENERIC, any_dish


@given(st.sampled_from(list(DISHES)), st.sampled_from(["", " ", "_", "-"]), st.sampled_from([str.title, str.upper]))
def test_a_name_matches_however_it_is_typed(name, separator, case):
    typed = separator.join(map(case, name.split("-")))
    for form in (typed, f" {typed} ", typed + "s", typed.rstrip("sS")):
        assert find_dish(form).name == name


def test_there_are_32_dishes_and_a_generic_one():
    assert len(DISHES) == 32
    assert find_dish(None) is GENERIC
    assert find_dish("Brussels sprouts").name == "brussel-sprouts"


@pytest.mark.parametrize(("typed", "meant"), [("crosant", "croissants"), ("pizza", "frozen-pizza")])
def test_a_near_miss_gets_a_suggestion(typed, meant):
    with pytest.raises(CooksightError, match=f"did you mean {meant}"):
        find_dish(typed)


def test_states_and_numbers():
    assert GENERIC.doneness(" Standard") == GENERIC.states["standard"]
    assert GENERIC.doneness("0.55") == 0.55
    for wrong in ("1.5", "-0.1", "nan", "crispy", ""):
        with pytest.raises(CooksightError):
            GENERIC.doneness(wrong)


def test_all_meat_and_fish_is_flagged():
    meaty = [name for name in DISHES if any(word in name for word in ("chicken", "nugget", "meat", "salmon"))]
    assert len(meaty) == 6
    assert all("core temperature" in DISHES[name].warning for name in meaty)


@pytest.mark.parametrize(
    ("name", "check_core"),
    [("scones", False), ("Banana Bread", False), ("chicken and biscuits", True), ("pasties", True), ("pie", True)],
)
def test_a_new_dish_has_the_core_warning_unless_it_is_a_meatless_bake(name, check_core):
    assert any_dish(name).check_core == check_core
