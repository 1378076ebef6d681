"""Bakes of several steps, and steps whose time the recipe leaves open. The marks are given, not parsed."""

import json

import pytest
from peers import until

import cooksight
from cooksight import CooksightError, Plan
from cooksight.station.along import RecipeBake


def make_plan(*marks):
    steps = [{"text": f"Text {number}.", "caption": "food", "oven": mark} for number, mark in enumerate(marks, 1)]
    return Plan.parse(json.dumps({"version": Plan.NEWEST, "title": "Test", "steps": steps}), "plan")


def make_mark(shortest=None, longest=None, **fields):
    return fields | ({"minutes": [shortest, longest or shortest]} if shortest else {})


def get_timing(*marks, max_seconds=None):
    bake = RecipeBake.from_recipe(make_plan(*marks), 1)
    return bake.get_timing(bake.is_watchable(), cooksight.find_dish(bake.dish_name), max_seconds)


def test_a_bake_that_continues_calls_the_cook_and_leaves_the_heat_on(config, tasmota):
    plan = make_plan(make_mark(0.002, timer="covered", continues=True), make_mark(0.03, look="golden"), make_mark(9))
    with cooksight.watch(None, recipe=plan, step=1, config=config) as cook:
        alarm = next(event for event in cook if event.alarm)
        assert tasmota.on
        stop = list(cook)[-1]
    assert "go on to step 2" in alarm.message
    assert (stop.cause, cook.limits.time, tasmota.on) == ("timer", pytest.approx(1.92), False)


def test_the_look_ends_only_the_last_stage(cook):
    first = make_mark(25, continues=True)
    *events, stop = cooksight.watch(cook, recipe=make_plan(first, make_mark(5, look="lightly browned")))
    alarms = [event.message for event in events if event.event == "alert" and event.alarm]
    single_stage_stop = list(cooksight.watch(cook, until="basic"))[-1]
    assert single_stage_stop.time < 25 * 60
    assert stop.time >= 25 * 60 or stop.cause == "source_ended"
    assert "browning faster" in alarms[0]


def test_the_next_step_joins_the_running_bake(start_oven, config, tasmota):
    plan = make_plan(make_mark(0.001, continues=True), make_mark(30, timer="skewer"), make_mark(5))
    oven = start_oven(config)
    oven.follow(plan, 1)
    until(lambda: oven.status.alarm)
    name = oven.status.cook
    oven.follow(plan, 2)
    assert (oven.status.phase, oven.status.cook, oven.status.alarm, tasmota.on) == ("cooking", name, None, True)
    with pytest.raises(CooksightError, match="a cook is running"):
        oven.follow(plan, 3)


def test_stages_are_added_under_one_limit():
    timing = get_timing(make_mark(10, 15, continues=True), None, make_mark(20, 25, look="golden"))
    assert (timing.shortest, timing.longest, timing.timer) == (1800, 2400, False)
    assert [(end.seconds, end.next_step) for end in timing.stage_ends] == [(600, 3)]


def test_a_bake_whose_earlier_stage_is_darker_gets_a_timer():
    assert get_timing(make_mark(10, look="golden", continues=True), make_mark(20, look="just set")).timer


@pytest.mark.parametrize(
    "marks",
    [
        [make_mark(look="golden", dish="croissants", needs_time=True)],
        [make_mark(look="golden", dish="croissants", continues=True), make_mark(20, look="golden")],
        [make_mark(20, dish="croissants", continues=True)],
    ],
)
def test_an_open_time_is_asked_for(marks):
    with pytest.raises(CooksightError, match="give --max-time"):
        get_timing(*marks)
    with cooksight.watch(None, recipe=make_plan(*marks), step=1, max_time="50m") as cook:
        assert cook.limits.time == 3000


def test_meat_gives_the_core_warning_for_any_dish(cook):
    for check_core in (True, False):
        plan = make_plan(make_mark(1, look="golden", check_core=check_core))
        assert bool(list(cooksight.watch(cook, recipe=plan))[-1].warning) == check_core
