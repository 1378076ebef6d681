"""Read folders of recordings or of paired pictures, and name whatever is broken before any work begins."""

import hashlib
import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import numpy as np

from cooksight import images
from cooksight.errors import CooksightError
from cooksight.oven.dishes import Dish, any_dish
from cooksight.oven.recorder import Order
from cooksight.oven.recordings import Recording, check_state_name, recordings_in
from cooksight.progress import Report, unreported
from cooksight.training.data import Cook, SideBySide
from cooksight.workers import each

PARTS = ("train", "val", "test")
TARGET = {"target": 1.0}
"""The one state of a paired set."""
PALEST, DARKEST = 0.2, 0.78
"""States with names of their own are spread between these."""


def read_cooks(*folders: Path, known: Sequence[Dish] = (), report: Report = unreported) -> list[Cook]:
    """Dishes that are `known` keep their states. A cook that never had two clear frames is left out."""
    paired = [(folder / "train").is_dir() and not (folder / "train" / Recording.FILE).exists() for folder in folders]
    if all(paired):
        return _paired_cooks(folders, report)
    if any(paired):
        raise CooksightError(f"{folders[paired.index(True)]} holds paired pictures, which do not mix with recordings")
    paths = [path for folder in folders for path in recordings_in(folder) if not _never_began(path)]
    opened = zip(paths, _checked(paths, each(_open, paths, "checking", report, 64)), strict=True)
    recordings = {path: found for path, found in opened if isinstance(found, Recording)}
    recordings = {path: r for path, r in recordings.items() if sum(not frame.skip for frame in r.frames) >= 2}
    if not recordings:
        raise CooksightError(f"no recording in {', '.join(map(str, folders))} has two clear frames")
    plain = {name: any_dish(name, known) for name in {recording.dish for recording in recordings.values()}}
    dishes = {
        dish.name: _with_states(dish, [r for r in recordings.values() if plain[r.dish].name == dish.name])
        for dish in plain.values()
    }
    return [_cook(path, recording, dishes[plain[recording.dish].name]) for path, recording in recordings.items()]


def _never_began(path: Path) -> bool:
    return (path / Order.FILE).exists() and not (path / Recording.FILE).exists()


def _checked(paths: Sequence[Path], results: Iterable[object]) -> list[object]:
    results = list(results)
    faults = [str(result) for result in results if isinstance(result, CooksightError)]
    if faults:
        raise CooksightError(f"{len(faults)} of {len(paths)} cannot be used, so mend or move them: {'; '.join(faults)}")
    return results


def _open(path: Path) -> Recording | CooksightError:
    try:
        recording = Recording.open(path)
        _validate_marks(recording, path)
        names = [name for frame in recording.frames if not frame.skip for name in (frame.file, frame.food_mask)]
        for name in filter(None, (*names, recording.empty_oven)):
            images.check(path / name)
    except CooksightError as error:
        return error
    return recording


def _validate_marks(recording: Recording, directory: Path) -> None:
    """Raise a CooksightError that starts with `directory` if the dish or a state mark is invalid."""
    try:
        marks = [recording.states[state] for state in any_dish(recording.dish).states if state in recording.states]
        if marks != sorted(marks):
            raise CooksightError("its marks are out of order: basic, standard and extended follow each other")
        first_index = next((index for index, frame in enumerate(recording.frames) if not frame.skip), 0)
        for state, index in recording.states.items():
            check_state_name(state)
            if index <= first_index and recording.origin == "real":
                raise CooksightError(f"{state} is marked on frame {index}, where the food is raw")
    except CooksightError as error:
        raise CooksightError(f"{directory}: {error}") from None


def _with_states(dish: Dish, recordings: Sequence[Recording]) -> Dish:
    """The order of the marks gives the order of the states. Those that the dish had already keep their doneness."""
    times = defaultdict(list)
    for recording in recordings:
        for state, index in recording.states.items():
            times[state].append(recording.frames[index].time)
    if times.keys() <= dish.states.keys():
        return dish
    order = TopologicalSorter[str](dict.fromkeys(sorted(times, key=lambda s: statistics.median(times[s])), ()))
    usual: Mapping[str, float] = {state: level for state, level in dish.states.items() if state in times}
    for marks in (usual, *(recording.states for recording in recordings)):
        for state in marks:
            order.add(state, *(earlier for earlier in marks if marks[earlier] < marks[state]))
    try:
        names = list(order.static_order())
    except CycleError as error:
        states = " and ".join(sorted(set(error.args[1])))
        raise CooksightError(f"the recordings of {dish.name} disagree on the order of {states}") from None
    fixed = {place: dish.states[name] for place, name in enumerate(names) if name in dish.states}
    ends = min(PALEST, *(level - 0.1 for level in (*fixed.values(), 1))), max(DARKEST, *fixed.values(), 0)
    levels = np.interp(range(len(names)), [-1, *fixed, len(names)], [max(ends[0], 0), *fixed.values(), ends[1]])
    return replace(dish, states=dict(zip(names, levels.round(3).tolist(), strict=True)))


def _cook(path: Path, recording: Recording, dish: Dish) -> Cook:
    kept = np.flatnonzero([not frame.skip for frame in recording.frames])
    frames, marked = [recording.frames[index] for index in kept], recording.states
    return Cook(
        folder=path,
        digest=_digest(path / frames[0].file),
        dish=dish,
        files=[frame.file for frame in frames],
        times=np.array([frame.time for frame in frames]) - frames[0].time,
        doneness=recording.doneness(dish.states)[kept],
        marks={state: 1 + int(np.abs(kept[1:] - marked[state]).argmin()) for state in dish.states if state in marked},
        masks=[frame.food_mask for frame in frames],
        empty_oven=recording.empty_oven,
        start=frames[0].time - recording.frames[0].time,
        simulated=recording.origin == "simulated",
    )


def _paired_cooks(folders: Sequence[Path], report: Report) -> list[Cook]:
    dishes = {folder: replace(any_dish(folder.resolve().name), states=TARGET) for folder in folders}
    paths = [p for f in folders for part in PARTS if (f / part).is_dir() for p in images.pictures_in(f / part)]
    if empty := next((folder for folder in folders if not images.pictures_in(folder / "train")), None):
        raise CooksightError(f"{empty / 'train'} holds no pictures")
    digests, ends = _checked(paths, each(_open_pair, paths, "checking", report, 2000)), np.arange(2.0)
    marks = dict.fromkeys(TARGET, 1)
    return [
        SideBySide(p.parent, str(digest), dishes[p.parent.parent], [p.name] * 2, ends, ends, marks, [None] * 2)
        for p, digest in zip(paths, digests, strict=True)
    ]


def _open_pair(path: Path) -> str | CooksightError:
    try:
        width, height = images.check(path)
    except CooksightError as error:
        return error
    return _digest(path) if width > height else CooksightError(f"{path}: it is not two pictures side by side")


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
