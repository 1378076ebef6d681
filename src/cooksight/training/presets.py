"""The networks that each preset trains, and their lessons."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from cooksight.errors import CooksightError
from cooksight.oven.dishes import DISHES, GENERIC, any_dish
from cooksight.oven.manifest import Manifest
from cooksight.training.data import Cook, SideBySide, pairs_in
from cooksight.training.lessons.base import Lesson
from cooksight.training.lessons.food import FindFood
from cooksight.training.lessons.generator import Paint
from cooksight.training.lessons.paper import LearnTime, TranslateGuided, TranslateState
from cooksight.training.lessons.recall import Recall
from cooksight.training.lessons.similarity import Compare, CompareLooks
from cooksight.training.nets import KINDS, open_nets
from cooksight.training.nets.base import Nets
from cooksight.training.nets.edge import EdgeNets
from cooksight.training.nets.paper import PaperNets
from cooksight.training.nets.pix2pix import Pix2PixNets
from cooksight.training.settings import Settings

SIZES = {"paper": 224, "pix2pix": 256}


def nets_for(cooks: Sequence[Cook], settings: Settings, adapting: bool) -> Nets:
    """New networks, or those to train on from, described for these cooks."""
    nets = open_nets(settings.start) if settings.start else None
    if nets and nets.manifest.preset != settings.preset:
        raise CooksightError(f"{settings.start} is of --preset {nets.manifest.preset}, not {settings.preset}")
    if settings.preset == "edge":
        return _edge(nets, cooks, settings, adapting)
    marked = {(pair.cook.dish.name, pair.state) for pair in pairs_in(cooks)}
    if not marked:
        raise CooksightError(f"the {settings.preset} preset learns from marked states: see `cooksight mark`")
    dishes = {cook.dish.name: cook.dish for cook in cooks if cook.marks}
    states = {n: {s: level for s, level in dishes[n].states.items() if (n, s) in marked} for n in sorted(dishes)}
    size, timed = SIZES[settings.preset], settings.preset == "paper" and not isinstance(cooks[0], SideBySide)
    manifest = Manifest(
        version=Manifest.NEWEST,
        preset=settings.preset,
        dishes=list(dict.fromkeys([GENERIC.name, *states])),
        states=states,
        guided=settings.guidance and settings.preset == "paper",
        adapted=_usual_minutes([cook for cook in cooks if timed and cook.dish.name not in DISHES]),
        generator_size=size,
        similarity_size=size * timed,
    )
    if nets and not set(manifest.choices) <= set(nets.manifest.choices):
        raise CooksightError(f"{settings.start} has no index for some of these dishes and states: use --from scratch")
    return nets or KINDS[settings.preset](manifest)


def lessons_for(nets: Nets, cooks: Sequence[Cook], settings: Settings, masked: bool) -> list[Lesson[Any]]:
    """`masked` says whether the user's own cooks have food masks."""
    lessons: list[Lesson[Any]]
    if isinstance(nets, EdgeNets):
        kinds: list[type[Lesson[EdgeNets]]] = [Compare, Paint, CompareLooks]
        kinds = [FindFood, *kinds, Recall] if masked else kinds
        lessons = [kind(nets, cooks, settings) for kind in kinds]
    elif isinstance(nets, PaperNets):
        timed = nets.similarity and not isinstance(cooks[0], SideBySide)
        lessons = [*([LearnTime(nets, cooks, settings)] if timed else []), TranslateGuided(nets, cooks, settings)]
    else:
        assert isinstance(nets, Pix2PixNets)
        lessons = [TranslateState(nets, cooks, settings, place) for place in range(len(nets.generators))]
    names = [lesson.name for lesson in lessons]
    if unknown := set(settings.only) - set(names):
        raise CooksightError(f"there is no lesson {min(unknown)!r} here: --only takes {', '.join(names)}")
    return [lesson for lesson in lessons if lesson.name in (settings.only or names) and lesson.epoch != 0]


def _edge(nets: Nets | None, cooks: Sequence[Cook], settings: Settings, adapting: bool) -> EdgeNets:
    if isinstance(cooks[0], SideBySide):
        raise CooksightError("the edge generator only cooks food: for paired pictures, use --preset paper")
    if not (nets or any(len(cook.masked) for cook in cooks)):
        raise CooksightError("the edge preset learns from scratch only with food masks: use --from default")
    nets = nets or EdgeNets(Manifest(version=Manifest.NEWEST, dishes=[GENERIC.name, *DISHES]), pretrained=True)
    assert isinstance(nets, EdgeNets)
    dishes, old = {cook.dish.name: cook.dish for cook in cooks}, nets.manifest
    nets.add_dishes(sorted(dishes))
    states = {name: dict(dish.states) for name, dish in dishes.items() if dish.states != any_dish(name).states}
    adapted = _usual_minutes([cook for cook in cooks if adapting or cook.dish.name not in DISHES])
    changes = {"states": old.states | states, "adapted": old.adapted | adapted, "guided": settings.guidance}
    nets.manifest = nets.manifest.model_copy(update=changes)
    return nets


def _usual_minutes(cooks: Sequence[Cook]) -> dict[str, float]:
    minutes = defaultdict(list)
    for cook in cooks:
        if cook.usual_minutes and not cook.dish.generic:
            minutes[cook.dish.name].append(cook.usual_minutes)
    return {name: round(statistics.median(each), 2) for name, each in minutes.items()}
