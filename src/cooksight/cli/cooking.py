"""The commands that need no oven."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cooksight import outputs
from cooksight.cli import show
from cooksight.cli.options import DishName, Json, ModelFolder, Out, Provider
from cooksight.cli.oven import watch
from cooksight.errors import NoFoodError
from cooksight.oven.dishes import CORE_WARNING, DISHES, GOLDEN, suggestion


def demo(out: Out = Path("demo")) -> None:
    """Preview a simulated tray and watch it bake."""
    from cooksight.oven.previews import validate_preview_paths
    from cooksight.simulate.demo import DISH, write_demo_cook

    validate_preview_paths(out, DISHES[DISH].states)
    outputs.validate_output_paths([out / "report.html"])
    print(f"1. Simulating a tray of {DISH} that bakes until it burns.")
    cook, photo = write_demo_cook(out)
    print("2. Drawing its looks from the first frame alone:")
    preview(photo, out, DISH)
    print("3. Watching the bake until it looks like standard.png.")
    watch(str(cook), report=out / "report.html")
    print(f"Open {out / 'sheet.png'} and {out / 'report.html'}.")


def preview(
    photo: Annotated[Path, typer.Argument(help="A photo of the raw food: JPEG, PNG, WebP or HEIC.")],
    out: Out,
    dish: DishName = None,
    doneness: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="One look, from 0 (raw) to 1 (burnt), in place of every state.")
    ] = None,
    model: ModelFolder = None,
    provider: Provider = None,
    anyway: Annotated[bool, typer.Option("--anyway", help="Draw it even if no food is seen in it.")] = False,
) -> None:
    """Draw raw food as it will look when cooked."""
    from cooksight.oven.models import load
    from cooksight.oven.previews import write_previews

    try:
        known, paths = write_previews(load(model, provider), photo, dish, out, doneness, anyway)
    except NoFoodError as error:
        raise NoFoodError(f"{error}, or add --anyway") from None
    if not (dish or known.generic):
        show.tell(suggestion(known.name))
    for path in paths:
        print(path)
    if known.warning:
        print(known.warning)


def dishes(as_json: Json = False, model: ModelFolder = None) -> None:
    """List the dishes and what each was checked on."""
    from cooksight.oven.models import load

    known = load(model).dishes
    if as_json:
        fields = ("name", "states", "minutes", "checked_on", "check_core")
        print(json.dumps([{field: getattr(dish, field) for field in fields} for dish in known]))
        return
    print(f"{'dish':26}{'basic':>6}{'standard':>10}{'extended':>10}  checked on")
    for dish in known:
        if dish.states.keys() == GOLDEN.keys():
            levels = "".join(
                f"{level:{width}.2f}" for level, width in zip(dish.states.values(), (6, 10, 10), strict=True)
            )
        else:
            levels = "  " + ", ".join(f"{state} {level:.2f}" for state, level in dish.states.items())
        print(f"{dish.name + ' *' * dish.check_core:26}{levels}  {dish.checked_on}")
    print(f"\n* {CORE_WARNING}")
