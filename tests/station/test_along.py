import pytest
from peers import until

import cooksight


@pytest.fixture
def recipe(tmp_path):
    def write(*steps):
        lines = (f"{number}. {step}" for number, step in enumerate(("Heat the oven to 400F.", *steps), 1))
        (tmp_path / "r.md").write_text("\n".join(["# Butter croissants", *lines]))
        return tmp_path / "r.md"

    return write


@pytest.fixture
def stop(run, cook, recipe):
    return lambda step, *options: run("watch", cook, "--json", "--recipe", recipe(step), *options).events[-1]


def test_the_look_sets_the_target(stop, truth):
    looks = {"lightly browned": 0.32, "golden": 0.45, "deeply browned": 0.66}
    for look, doneness in looks.items():
        assert truth[stop(f"Bake until {look}, 15-30 minutes.")["index"]] == pytest.approx(doneness, abs=0.07)
    assert stop("Bake until deeply browned.", "--until", "basic") == stop("Bake until lightly browned.")


def test_the_time_sets_both_limits(stop, truth):
    late = stop("Bake until golden, 4 minutes.")
    assert (late["reason"], late["time"]) == ("max_time", 420)
    early = stop("Bake until lightly browned, 3 hours.")
    assert (early["cause"], truth[early["index"]]) == ("past_target", pytest.approx(0.44, abs=0.08))


def test_what_cannot_be_watched_gets_a_timer_that_needs_no_camera_and_ends_the_heat(run, recipe, tasmota):
    result = run("watch", "--recipe", recipe("Cover and bake for 1-2 seconds."), "--switch", tasmota.url, "--json")
    call, stop = result.events
    assert "cannot be watched: the dish is covered. Running a timer." in result.err
    assert ("Check the food" in call["message"], stop["cause"], stop["heat"], tasmota.on) == (
        True,
        "timer",
        "off",
        False,
    )


def test_a_timer_goes_on_after_a_crash(launch, recipe, own_folders):
    command = ("watch", "--recipe", recipe("Bake for 1 hour, until a skewer comes out clean."))
    first = launch(*command)
    until(lambda: list(own_folders.rglob("cook.json")))
    first.kill(), first.wait()
    with cooksight.watch(None, recipe=command[2]) as cook:
        assert "Going on" in next(cook).message
        assert cook.limits.timer.longest == 3600


def test_refusals(run, cook, recipe):
    two = recipe("Bake for 5 minutes.", "Bake until golden.")
    assert run("watch", cook, "--recipe", two).refused("--step 2 (croissants, 205 °C, 5 min) or 3")
    assert run("watch", cook, "--recipe", two, "--step", 1).refused("step 1 is no oven step")
    assert run("watch", "--recipe", two, "--step", 3).refused("no camera")
    assert run("watch", cook, "--step", 1).refused("--recipe")
    assert run("watch", cook, "--recipe", recipe("Fry it.")).refused("no step bakes")
    assert run("watch", cook, "--recipe", recipe("Bake until tender.")).refused("--max-time")
