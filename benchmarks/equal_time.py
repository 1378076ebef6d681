"""Train each preset and ablation on the same simulated recordings for the same CPU time, and score their looks.

Each run has one thread, and its minutes cover all its lessons but not its validation. Run it again to resume.
"""

import argparse
import multiprocessing
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import torch

from cooksight.oven.manifest import Manifest
from cooksight.progress import unreported
from cooksight.simulate.cooks import Simulation
from cooksight.training.oven import train
from cooksight.training.settings import Settings

SEED, RECORDINGS = 505, 320
RUNS = {
    "edge": {},
    "paper": {"preset": "paper"},
    "pix2pix": {"preset": "pix2pix"},
    "edge-no-guidance": {"guidance": False},
    "edge-no-cis": {"cis_loss": False},
    "paper-no-guidance": {"preset": "paper", "guidance": False},
    "paper-no-cis": {"preset": "paper", "cis_loss": False},
}


def run(work, name, minutes):
    torch.set_num_threads(1)
    if not (work / name / Manifest.FILE).exists():
        train(
            [work / "cooks"], work / name, Settings(minutes=minutes, clock=time.process_time, **RUNS[name]), unreported
        )
    print(f"{name}: {time.process_time() / 60:.1f} CPU minutes with validation and export", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the recordings, the models and the report")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=list(RUNS))
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    work = options.work
    if not (work / "cooks").exists():
        list(Simulation(SEED).write(work / "unfinished", RECORDINGS))
        (work / "unfinished").rename(work / "cooks")
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for job in [pool.submit(run, work, name, options.minutes) for name in options.runs]:
            job.result()
    models = [part for name in options.runs for part in ("--model", name)]
    command = [sys.executable, "-m", "cooksight", "evaluate", "oven", "cooks", "--only", "looks"]
    subprocess.run([*command, *models], cwd=work, check=True)
    subprocess.run([*command, "--model", "edge", "--unquantised", "--out", "quantising"], cwd=work, check=True)


if __name__ == "__main__":
    main()
