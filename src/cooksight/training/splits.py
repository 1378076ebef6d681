"""Seeded 70:10:20 splits by recording, and a model's memory of what it has seen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import numpy as np

from cooksight.documents import Document
from cooksight.training.data import Cook, SideBySide


class SplitFile(Document):
    FILE: ClassVar[str] = "split.json"

    train: dict[str, str]
    validation: dict[str, str]
    test: dict[str, str]
    """Each cook's name, by its digest."""

    @classmethod
    def of(cls, model: Path | None) -> "SplitFile":
        """Empty for a model that has none."""
        if model and (model / cls.FILE).exists():
            return cls.read(model)
        return cls(version=cls.NEWEST, train={}, validation={}, test={})


@dataclass(frozen=True)
class Split:
    train: list[Cook]
    validation: list[Cook] = field(default_factory=list)
    test: list[Cook] = field(default_factory=list)

    def write(self, folder: Path, earlier: SplitFile) -> None:
        """`earlier` is that of the model that this one was trained on from."""
        parts = {part: {cook.digest: cook.name for cook in cooks} for part, cooks in vars(self).items()}
        parts["train"] |= earlier.train | earlier.validation
        SplitFile(version=SplitFile.NEWEST, **parts).write(folder)


def split_cooks(cooks: Sequence[Cook], seed: int) -> Split:
    """Each dish is spread over the parts, and gives its first to training. So does a cook that cannot be scored."""
    rng = np.random.default_rng(seed)
    if isinstance(cooks[0], SideBySide):
        return _split_pairs(cooks, rng)
    dishes = defaultdict(list)
    for index in rng.permutation(len(cooks)):
        if cooks[index].marks:
            dishes[cooks[index].dish.name].append(cooks[index])
    places = {cook: place / len(same) for same in dishes.values() for place, cook in enumerate(same)}
    ranked = sorted(places, key=places.__getitem__)
    tested, checked = round(0.2 * len(ranked)), round(0.1 * len(ranked))
    held = sorted(ranked[len(ranked) - tested - checked :], key=lambda cook: cook.dish.name)
    validation = {held[round((place + 0.5) * len(held) / checked - 0.5)] for place in range(checked)}
    return _split(cooks, validation, set(held) - validation)


def _split_pairs(cooks: Sequence[Cook], rng: np.random.Generator) -> Split:
    """A set keeps its own parts. One without a test part gives a tenth of its training part, as in the paper."""
    test = {cook for cook in cooks if cook.folder.name == "test"}
    for folder in sorted({cook.folder for cook in cooks if cook.folder.name == "train"}):
        if not (folder.parent / "test").is_dir():
            own = [cook for cook in cooks if cook.folder == folder]
            test |= {own[index] for index in rng.permutation(len(own))[: round(0.1 * len(own))]}
    return _split(cooks, {cook for cook in cooks if cook.folder.name == "val"}, test)


def _split(cooks: Sequence[Cook], validation: set[Cook], test: set[Cook]) -> Split:
    train = [cook for cook in cooks if cook not in validation and cook not in test]
    return Split(train, *([cook for cook in cooks if cook in part] for part in (validation, test)))
