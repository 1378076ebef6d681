"""When each way of stopping would have stopped recorded cooks, against their marks."""

import copy
import statistics
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np

from cooksight.evaluate.oven.measures import Measure, by_ssim, square
from cooksight.images import Array
from cooksight.oven.climb import Goal
from cooksight.oven.footage import open_footage
from cooksight.oven.judge import Judge
from cooksight.oven.models import Model, load
from cooksight.oven.rules import Peak, RuleName
from cooksight.progress import Report
from cooksight.training.data import Cook, Pair, pairs_in
from cooksight.workers import each

Stops: TypeAlias = dict[Pair, float | None]
"""Seconds into the cook, or None where the recording ended first."""
RULES: tuple[RuleName, ...] = ("ladder", "peak")


def watched(cooks: Sequence[Cook], model: Model, report: Report) -> dict[str, Stops]:
    """Our two rules, through the code that watches an oven, and the paper's rule with SSIM as its signal."""
    found = defaultdict[str, Stops](dict)
    work = partial(_watch, model.folder, model.provider)
    for cook, stops in zip(cooks, each(work, cooks, "stopping", report, 12), strict=True):
        for (way, state), time in stops.items():
            found[way][Pair(cook, state)] = time
    return found


def by_peak(cook: Cook, model: Model, measure: Measure) -> dict[str, float | None]:
    """The paper's rule on any measure of each frame against the look."""
    looks = [square(look) for look in model.looks(cook.frame(0), cook.dish, (p.doneness for p in pairs_in([cook])))]
    peaks, stops = {state: Peak() for state in cook.marks}, dict[str, float | None].fromkeys(cook.marks)
    for start in range(0, len(cook.files), 16):
        indices = range(start, min(start + 16, len(cook.files)))
        for state, row in zip(cook.marks, measure(looks, [square(cook.frame(i)) for i in indices]), strict=True):
            passed = (cook.times[i] for i, value in zip(indices, row, strict=True) if peaks[state].passed(value))
            stops[state] = stops[state] or next(passed, None)
        if all(stops.values()):
            break
    return stops


def by_timer(cooks: Sequence[Cook], known: Sequence[Cook]) -> Stops:
    """The time that serves the dish's other recordings best. Without any, it goes by the dish's usual minutes."""
    shares = _from_others(known, lambda pair: pair.seconds / pair.cook.dish.minutes, 60)
    return {pair: shares(pair) * pair.cook.dish.minutes for pair in pairs_in(cooks)}


def by_colour(cooks: Sequence[Cook], known: Sequence[Cook], model: Model) -> Stops:
    """When the food's mean colour is as far from raw as it is at that state in the dish's other recordings."""

    @cache
    def food(cook: Cook) -> Array:
        return np.packbits(model.food_mask(square(cook.frame(0))) > 0.5)

    @cache
    def colour(cook: Cook, index: int) -> Array:
        frame = square(cook.frame(index))
        mask = np.unpackbits(food(cook)).reshape(frame.shape[:2])
        mean = np.array([[cv2.mean(frame, mask if mask.any() else None)[:3]]], np.float32) / 255
        return np.asarray(cv2.cvtColor(mean, cv2.COLOR_RGB2Lab))

    def change(cook: Cook, index: int) -> float:
        return float(np.linalg.norm(colour(cook, index) - colour(cook, 0)))

    thresholds, stops = _from_others(known, lambda pair: change(pair.cook, pair.cook.marks[pair.state]), 20), Stops()
    for pair in pairs_in(cooks):
        cook, threshold = pair.cook, thresholds(pair)
        stops[pair] = next((time for index, time in enumerate(cook.times) if change(cook, index) >= threshold), None)
    return stops


@dataclass(frozen=True)
class Score:
    seconds: float
    """From the mark, negative if early. A cook that was never stopped counts at its last frame."""
    doneness: float
    stopped: bool
    nearest: bool
    """Whether no other state is nearer to the food's doneness than the chosen one."""

    @classmethod
    def of(cls, pair: Pair, stop: float | None) -> "Score":
        cook, known = pair.cook, ~np.isnan(pair.cook.doneness)
        time = cook.times[-1] if stop is None else stop
        reached = float(np.interp(time, cook.times[known], cook.doneness[known]))
        if time > cook.times[known][-1]:  # past the last mark, it goes on at its mean rate
            reached = min(1, reached * time / cook.times[known][-1])
        off = abs(reached - pair.doneness)
        nearest = stop is not None and all(abs(reached - level) >= off for level in cook.dish.states.values())
        return cls(time - pair.seconds, reached - pair.doneness, stop is not None, nearest)


def summary(ways: Mapping[str, Stops]) -> dict[str, Any]:
    scores = {way: {pair: Score.of(pair, stop) for pair, stop in stops.items()} for way, stops in ways.items()}
    dishes = defaultdict(list)
    for pair in scores["ladder"]:
        dishes[pair.cook.dish.name].append(pair)
    overall = {way: _means(list(own.values())) for way, own in scores.items()}
    return {
        "stop_error_seconds": {way: means["error_seconds"] for way, means in overall.items()},
        "stopping": overall,
        "stopping_by_dish": {
            dish: {way: _means([own[pair] for pair in dishes[dish]]) for way, own in scores.items()}
            for dish in sorted(dishes)
        },
    }


def _means(scores: Sequence[Score]) -> dict[str, float]:
    return {
        "cooks": len(scores),
        "error_seconds": statistics.fmean(abs(score.seconds) for score in scores),
        "late_seconds": statistics.fmean(score.seconds for score in scores),
        "error_doneness": statistics.fmean(abs(score.doneness) for score in scores),
        "nearest": statistics.fmean(score.nearest for score in scores),
        "stopped": statistics.fmean(score.stopped for score in scores),
    }


def _from_others(known: Sequence[Cook], value: Callable[[Pair], float], guess: float) -> Callable[[Pair], float]:
    """The median at a state over the other recordings of the dish, or else over those of any dish."""
    values = defaultdict[tuple[str, str], dict[Cook, float]](dict)
    for pair in pairs_in(known):
        values[pair.state, pair.cook.dish.name][pair.cook] = values[pair.state, ""][pair.cook] = value(pair)

    def median(pair: Pair) -> float:
        for dish in (pair.cook.dish.name, ""):
            if others := [each for cook, each in values[pair.state, dish].items() if cook is not pair.cook]:
                return statistics.median(others)
        return guess * pair.doneness / pair.cook.dish.standard

    return median


_open = cache(load)


def _watch(folder: Path, provider: str, cook: Cook) -> dict[tuple[str, str], float | None]:
    model = _remembering(_open(folder, provider))
    goals = {(rule, state): Goal(cook.dish, cook.dish.states[state], rule) for rule in RULES for state in cook.marks}
    judges = {name: Judge(model, goal) for name, goal in goals.items()}
    stops = dict[tuple[str, str], float | None].fromkeys(goals)
    for frame in open_footage(cook.folder).frames:
        for name, judge in list(judges.items()):
            judge.see(frame)
            if judge.arrived:
                stops[name] = frame.time - cook.start
                del judges[name]
        if not judges:
            break
    return stops | {("ssim", state): time for state, time in by_peak(cook, model, by_ssim).items()}


def _remembering(model: Model) -> Model:
    """Every goal's judge asks the same of a frame, one after another, so the last answer is kept."""

    def keeping(work: Callable[..., Any]) -> Callable[..., Any]:
        asked, answer = None, None

        def again(subject: object, *rest: object) -> Any:
            nonlocal asked, answer
            if subject is not asked:
                asked, answer = subject, work(subject, *rest)
            return answer

        return again

    twin = copy.copy(model)
    vars(twin).update(embed=keeping(model.embed), ladder=keeping(lambda *given: keeping(model.ladder(*given))))
    return twin
