"""Rebuild the bundled model from nothing."""

import shutil
from pathlib import Path

from cooksight import outputs
from cooksight.oven.manifest import SCREEN
from cooksight.progress import Report
from cooksight.simulate.cooks import Simulation
from cooksight.simulate.library import read_library
from cooksight.training import food_masks, photo_sources
from cooksight.training.model_files import validate_training_outputs
from cooksight.training.oven import Trained, train
from cooksight.training.reading import read_cooks
from cooksight.training.screen import teach_screen
from cooksight.training.settings import Settings

RECORDINGS, STEPS = 10_000, 20_000


def rebuild(out: Path, copies: Path | None, others: Path | None, report: Report) -> Trained | None:
    """Photos, masks, simulated recordings, the screen, then training. A second run goes on where the first ended.

    The screen is taught only if there are `others`: pictures of anything but food.
    """
    photos, recordings = out / "photos", out / "recordings"
    validate_training_outputs(out / "model", "edge")
    photo_sources.gather(photo_sources.sources(), photos, copies, report)
    library = read_library(photos)
    food_masks.write_masks(library, report)
    if not recordings.exists():
        unfinished = out / ".unfinished-recordings"
        shutil.rmtree(unfinished, ignore_errors=True)
        list(Simulation(size=160, frames=14, photos=library).write(unfinished, RECORDINGS, report))
        unfinished.rename(recordings)
    if others and not (screen := out / "model" / SCREEN).exists():
        outputs.prepare([screen])
        with outputs.replacing(screen) as draft:
            teach_screen(library, read_cooks(recordings, report=report), others, draft, report)
    return train([recordings], out / "model", Settings(steps=STEPS, hold_out=False), report)
