"""Every experiment of the oven paper, on recordings that the models have not learnt from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cooksight import images, outputs
from cooksight.errors import CooksightError
from cooksight.evaluate.oven import similarity, stopping
from cooksight.evaluate.oven.measures import Measure, by_cis, by_lpips, by_ssim
from cooksight.oven.manifest import BUNDLED, Manifest
from cooksight.oven.models import Model, load
from cooksight.progress import Report, unreported
from cooksight.training.data import Cook, Pair, SideBySide, pairs_in
from cooksight.training.reading import read_cooks
from cooksight.training.splits import SplitFile, split_cooks

if TYPE_CHECKING:
    from cooksight.training.lpips import Lpips

SECTIONS = ("looks", "similarity", "stopping", "signals", "classifiers")
VERSION = 1


@dataclass(frozen=True)
class Study:
    """Only `stopping` runs without PyTorch, so the other sections import their code when they run."""

    folders: Sequence[Path]
    models: Sequence[Path] = ()
    """The first is the one that compares and stops. With none, it is the bundled one."""
    pictures: Sequence[Path] = ()
    only: Sequence[str] = ()
    unquantised: bool = False
    seed: int = 0
    provider: str | None = None
    vgg: Path | None = None
    inception: Path | None = None
    report: Report = unreported
    grid: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    """Filled by the `looks` section."""

    def run(self) -> dict[str, Any]:
        if unknown := set(self.only) - set(SECTIONS):
            raise CooksightError(f"--only takes {', '.join(SECTIONS)}, not {min(unknown)!r}")
        if self.paired and set(self.only) - {"looks"}:
            raise CooksightError("paired pictures have no times, so only their looks can be scored")
        sections, simulated = self.only or (["looks"] if self.paired else SECTIONS), {c.simulated for c in self.cooks}
        results: dict[str, Any] = {
            "version": VERSION,
            "origin": "mixed" if len(simulated) > 1 else "simulated" if simulated.pop() else "real",
            "recordings": len(self.cooks),
            "left_out": len(self._all) - len(self.cooks),
            "model": next(iter(self._names)),
        }
        if "looks" in sections:
            results |= self._looks()
        if "similarity" in sections:
            measures: dict[str, Measure] = {
                "cis": by_cis(self._model),
                "1-lpips": by_lpips(self._lpips),
                "ssim": by_ssim,
            }
            results["similarity"] = similarity.raw_against_states(self.cooks, measures, self.report)
            results["curves"] = similarity.curves(self.cooks, self._model, measures)
        if {"stopping", "signals", "classifiers"} & set(sections):
            results |= self._stopping(sections)
        return results

    def write_inputs(self, folder: Path) -> int:
        """Each pair's raw frame as RECORDING/STATE.png, for another system to cook. Returns how many."""
        outputs.validate_empty_directory(folder)
        paths = {pair: folder / pair.cook.name / f"{pair.state}.png" for pair in pairs_in(self.cooks)}
        outputs.prepare(paths.values())
        for pair, path in paths.items():
            images.write(pair.raw, path)
        return len(paths)

    @property
    def paired(self) -> bool:
        return isinstance(self._all[0], SideBySide)

    @cached_property
    def cooks(self) -> list[Cook]:
        """Those that are scored. For paired pictures that is the validation part too, as in the paper's table 2."""
        splits = [SplitFile.of(folder) for folder in self.models]
        seen = {digest for split in splits for digest in (*split.train, *(() if self.paired else split.validation))}
        cooks = [cook for cook in self._all if cook.marks and cook.digest not in seen]
        if self.paired and not any(cook.digest in seen for cook in self._all):
            split = split_cooks(cooks, self.seed)
            cooks = split.validation + split.test
        if not cooks:
            cause = "was learnt from" if any(cook.marks for cook in self._all) else "lacks marks: see `cooksight mark`"
            raise CooksightError(f"there is nothing to score: every recording {cause}")
        return cooks

    @cached_property
    def _all(self) -> list[Cook]:
        known = Manifest.read(next(iter(self._names.values()))).own_dishes
        return read_cooks(*self.folders, known=known, report=self.report)

    @cached_property
    def _names(self) -> dict[str, Path]:
        names = {folder.resolve().name: folder for folder in self.models}
        names = names if len(names) == len(self.models) else {str(folder): folder for folder in self.models}
        return names or {"bundled": BUNDLED}

    @cached_property
    def _model(self) -> Model:
        return load(next(iter(self._names.values())), self.provider)

    @cached_property
    def _lpips(self) -> "Lpips":
        from cooksight.training.lpips import Lpips
        from cooksight.training.team import team

        return Lpips.open(self.vgg).to(team().device)

    def _looks(self) -> dict[str, Any]:
        from cooksight.evaluate.oven import drawers, looks
        from cooksight.training.fid import Inception
        from cooksight.training.team import team

        pairs = pairs_in(self.cooks)
        elsewhere = [drawers.of_folder(folder, pairs) for folder in self.pictures]
        models = (drawers.of_model(name, f, self.provider, self.unquantised) for name, f in self._names.items())
        every = [*(drawer for each in models for drawer in each), *elsewhere]
        every += [] if self.paired else [drawers.Drawer("fixed tint", drawers.tint, 0)]
        inception = Inception(team().device, self.inception)
        self.grid.extend(looks.grid(self.cooks, every))
        groups = _sets(pairs) if self.paired else {"test": pairs}
        return {"fid_name": inception.name, "looks": looks.table(groups, every, self._lpips, inception, self.report)}

    def _stopping(self, sections: Sequence[str]) -> dict[str, Any]:
        cooks, marked, more = self.cooks, [cook for cook in self._all if cook.marks], {}
        self._model.embed(cooks[0].frame(0))  # a model that cannot watch says so here, and not in a worker
        ways = stopping.watched(cooks, self._model, self.report)
        ways |= {"timer": stopping.by_timer(cooks, marked), "colour": stopping.by_colour(cooks, marked, self._model)}
        if "signals" in sections:
            ways["lpips"] = {}
            for count, cook in enumerate(cooks, 1):
                stops = stopping.by_peak(cook, self._model, by_lpips(self._lpips))
                ways["lpips"] |= {Pair(cook, state): time for state, time in stops.items()}
                self.report("LPIPS as the signal", count, len(cooks))
        if "classifiers" in sections:
            from cooksight.evaluate.oven.classifiers import classified

            scored = set(cooks)
            found, accuracy = classified(cooks, [c for c in marked if c not in scored], self.seed, self.report)
            ways, more = ways | found, {"classifier_accuracy": accuracy}
        return stopping.summary(ways) | more


def _sets(pairs: Sequence[Pair]) -> dict[str, list[Pair]]:
    """Each set's validation and test parts, and those of all sets together."""
    groups: dict[str, list[Pair]] = {}
    several = len({pair.cook.dish.name for pair in pairs}) > 1
    for pair in pairs:
        for name in (pair.cook.dish.name, *["combined"] * several):
            groups.setdefault(f"{name} {'val' if pair.cook.folder.name == 'val' else 'test'}", []).append(pair)
    return dict(sorted(groups.items(), key=lambda item: (item[0].startswith("combined "), item[0])))
