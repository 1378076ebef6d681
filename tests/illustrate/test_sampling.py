import runpy
from itertools import pairwise
from pathlib import Path

import diffusers
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from cooksight.illustrate.parts import Parts
from cooksight.illustrate.sampling import Prompts, sample, windows
from cooksight.illustrate.settings import OVERLAP, PRESETS, Settings

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def loaded(folder, steps, tokens=6):
    parts = Parts.find(Settings(model=str(folder), precision="float32", device="cpu"), 1, print)
    torch.manual_seed(1)
    prompts = Prompts(torch.randn(steps, tokens, 24), torch.randn(tokens, 24), torch.randn(1, 16))
    return parts, prompts, torch.randn(steps, 9, 16)


def test_the_authors_outputs_are_matched(shared):
    errors = dict(runpy.run_path(str(BENCHMARKS / "flux_vectors.py"))["errors"](shared / "flux-vectors"))
    assert errors
    assert all(error <= 1e-4 for error in errors.values())


def test_the_dense_mask_baseline_gives_the_same_result(tiny):
    dense = runpy.run_path(str(BENCHMARKS / "dense_mask.py"))
    pipeline, folder = tiny("dev")
    parts, prompts, start = loaded(folder, 3)
    settings, time = Settings(blend=0.3), torch.tensor(700.0)
    with torch.no_grad():
        ours = dense["ours"](parts.backbone, parts.transformer(), prompts, start, time, settings)
        theirs = dense["theirs"](parts.backbone, pipeline.transformer, prompts, start, time, settings)
    assert torch.allclose(ours, theirs, atol=1e-5)


@given(st.integers(1, 100), st.integers(3, 24), st.sampled_from([0, 0.1]))
def test_windows_cover_every_step_and_stay_bounded(count, window, blend):
    runs = windows(count, Settings(window=window, blend=blend))
    assert (runs[0].start, runs[-1].stop) == (0, count)
    assert max(map(len, runs)) <= window
    assert all(a.stop - b.start == (OVERLAP if blend else 0) and a.start < b.start for a, b in pairwise(runs))
    assert (len(runs) == 1) == (count <= window)


@pytest.mark.parametrize("name", ["klein", "dev"])
def test_a_hundred_steps_take_linear_work_in_passes_of_bounded_size(tiny, name):
    parts, prompts, start = loaded(tiny(name)[1], 100)
    transformer, tokens = parts.transformer(), []
    transformer.x_embedder.register_forward_hook(lambda _, inputs, output: tokens.append(output.shape[1]))
    latents = sample(parts.backbone, transformer, parts.scheduler(), prompts, start, Settings(steps=1))
    assert latents.isfinite().all()
    assert max(tokens) <= 10 * 9
    assert sum(tokens) <= 1.25 * 100 * 9


def test_windows_carry_a_change_along_the_recipe(tiny):
    parts, prompts, start = loaded(tiny("klein")[1], 6)
    other = start.clone()
    other[0] *= -1
    a, b = (
        sample(parts.backbone, parts.transformer(), parts.scheduler(), prompts, each, Settings(window=4, blend=0.5))
        for each in (start, other)
    )
    assert not torch.equal(a[-1], b[-1])


def test_only_the_paper_preset_shifts_the_schedule_with_the_number_of_steps(tiny):
    def sigmas(steps, preset):
        parts, prompts, start = loaded(tiny("dev")[1], steps)
        scheduler = parts.scheduler()
        sample(parts.backbone, parts.transformer(), scheduler, prompts, start, PRESETS[preset].but(steps=2))
        return scheduler.sigmas.tolist()

    assert sigmas(1, "default") == sigmas(8, "default") == sigmas(1, "paper") != sigmas(8, "paper")


def test_diffusers_block_cache_still_works(tiny):
    parts, prompts, start = loaded(tiny("dev")[1], 3)
    results = []
    for threshold in (None, 0, 1e9):
        transformer = parts.transformer()
        if threshold is not None:
            transformer.enable_cache(diffusers.FirstBlockCacheConfig(threshold))
        results.append(sample(parts.backbone, transformer, parts.scheduler(), prompts, start, Settings(steps=3)))
    assert torch.equal(results[0], results[1])
    assert not torch.equal(results[0], results[2])
