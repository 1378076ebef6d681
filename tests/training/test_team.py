import signal
import subprocess
import sys

import pytest
import torch

TOLERANCE = 1e-5
SCRIPT = """
import os, signal, sys
from pathlib import Path
from cooksight.cli import main
from cooksight.training import loop, oven
from cooksight.training.lessons import generator, similarity

def keep_going(*arguments):
    show(*arguments)
    if arguments[1].name == os.environ.get("KILL_IN"):
        os.kill(os.getpid(), signal.SIGKILL)

similarity.Compare.size = generator.Paint.size = 2
show, loop.Course._show, loop.checkpoints.SECONDS_BETWEEN = loop.Course._show, keep_going, 0
oven.FEW, oven.export = 0, lambda *_: None
main()
"""


@pytest.fixture(scope="module")
def train(recordings, tmp_path_factory):
    (script := tmp_path_factory.mktemp("script") / "train.py").write_text(SCRIPT)
    options = "--only similarity --only generator --steps 6 --no-hold-out --precision fp32".split()

    def launch(out, *more, launcher=(), **variables):
        command = [sys.executable, *launcher, script, "train", "oven", recordings, "--out", out, *options, *more]
        variables |= {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": "lo"}
        return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=240)

    return launch


@pytest.fixture(scope="module")
def alone(train, tmp_path_factory):
    out = tmp_path_factory.mktemp("alone")
    assert train(out, "--accumulate", "2").returncode == 0
    return weights(out)


def weights(folder):
    return torch.load(folder / "training" / "checkpoint.pt")["nets"]


def close(found, wanted):
    floats = [name for name, weight in wanted.items() if weight.is_floating_point()]
    return max(float(((found[n] - wanted[n]).abs() / (1 + wanted[n].abs())).max()) for n in floats) <= TOLERANCE


def test_two_processes_reach_the_weights_of_one_that_accumulates(train, alone, tmp_path):
    launcher = "-m torch.distributed.run --nproc-per-node 2 --rdzv-backend c10d --rdzv-endpoint 127.0.0.1:0".split()
    both = train(tmp_path, launcher=[*launcher, "--local-addr", "127.0.0.1"])
    assert both.returncode == 0, both.stderr
    assert both.stdout.count("Trained on 24") == 1
    assert close(weights(tmp_path), alone)


def test_a_killed_run_resumes_to_the_same_weights(train, alone, tmp_path):
    assert train(tmp_path, "--accumulate", "2", KILL_IN="generator").returncode == -signal.SIGKILL
    assert not close(weights(tmp_path), alone)
    assert train(tmp_path, "--accumulate", "2").returncode == 0
    assert close(weights(tmp_path), alone)
