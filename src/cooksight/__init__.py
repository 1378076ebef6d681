"""See your cooking before it happens, and stop the oven at the look you chose."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cooksight.errors import CooksightError, NoFoodError

if TYPE_CHECKING:
    from cooksight.illustrate.album import illustrate_recipe
    from cooksight.illustrate.collection import illustrate_collection
    from cooksight.oven.dishes import find_dish
    from cooksight.oven.events import AlertEvent, FrameEvent, StopEvent
    from cooksight.oven.models import Model, load
    from cooksight.recipes.planner import plan_recipe
    from cooksight.recipes.plans import Plan
    from cooksight.recipes.readers import read_recipe, read_recipes
    from cooksight.recipes.writing import write_recipe
    from cooksight.station.config import read_config
    from cooksight.station.watching import watch

__all__ = [
    "AlertEvent",
    "CooksightError",
    "FrameEvent",
    "Model",
    "NoFoodError",
    "Plan",
    "StopEvent",
    "find_dish",
    "illustrate_collection",
    "illustrate_recipe",
    "load",
    "plan_recipe",
    "read_config",
    "read_recipe",
    "read_recipes",
    "watch",
    "write_recipe",
]

# Imported on first use, so that `cooksight --help` does not wait for ONNX Runtime.
_HOMES = {
    "watch": "station.watching",
    "read_config": "station.config",
    "AlertEvent": "oven.events",
    "find_dish": "oven.dishes",
    "FrameEvent": "oven.events",
    "StopEvent": "oven.events",
    "Model": "oven.models",
    "load": "oven.models",
    "read_recipe": "recipes.readers",
    "read_recipes": "recipes.readers",
    "write_recipe": "recipes.writing",
    "illustrate_collection": "illustrate.collection",
    "plan_recipe": "recipes.planner",
    "Plan": "recipes.plans",
    "illustrate_recipe": "illustrate.album",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cooksight' has no attribute {name!r}")
    return getattr(import_module(f"cooksight.{_HOMES[name]}"), name)
