"""Usage, from benchmarks/: python -m proving_ground DIR. A stage whose result is in DIR is not run again."""

import argparse
from pathlib import Path

from cooksight.illustrate.parts import quiet_libraries
from proving_ground import models, trials

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--backbones", nargs="+", default=["flux1", "klein"], choices=["flux1", "klein"])
parser.add_argument("--trials", nargs="+", default=[*trials.TRIALS, *trials.FAST_MODES])
parser.add_argument("--minutes", type=float, default=36, help="of CPU time for each transformer")
parser.add_argument("--lora-steps", type=int, default=300)
options = parser.parse_args()

with quiet_libraries():
    if not (options.folder / "klein" / "model_index.json").exists():
        models.assemble(options.folder, options.minutes / 5)
    for folder in (options.folder / name for name in options.backbones):
        if not (mark := folder / "single-captions.txt").exists():
            models.train(folder, options.minutes)
            mark.write_text(f"{trials.single_captions(folder):.1%}")
        print(f"{folder.name} draws {mark.read_text()} of single captions right.")
        if "lora" in options.trials:
            print(trials.teach_lora(folder, options.lora_steps))
        trials.run(folder, options.trials)
