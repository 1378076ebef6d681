"""One denoising pass at the real layer width, beside a dense-mask baseline that gives the same result.

Weights are random, which does not change the time. On a GPU the models have their full depth. On a CPU they have one
double and two single blocks, and each measurement has a process of its own, for its peak memory. For Linux.
"""

import argparse
import gc
import multiprocessing
import resource
import statistics
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import dense_mask
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode
from transformers import Qwen3Config, Qwen3Model, T5Config, T5EncoderModel

from cooksight.illustrate.backbones.flux1 import Flux1
from cooksight.illustrate.backbones.klein import Klein
from cooksight.illustrate.machine import Machine
from cooksight.illustrate.parts import adapt, needs
from cooksight.illustrate.sampling import Prompts, stages
from cooksight.illustrate.settings import FAST, PATCH, PRESETS

SPAWN = multiprocessing.get_context("spawn")
WIDTH = {"num_attention_heads": 24, "attention_head_dim": 128}
DEV = WIDTH | {"num_layers": 19, "num_single_layers": 38, "joint_attention_dim": 4096, "guidance_embeds": True}
KLEIN = WIDTH | {"num_layers": 5, "num_single_layers": 20, "joint_attention_dim": 7680, "guidance_embeds": False}
SHALLOW = {"num_layers": 1, "num_single_layers": 2}
T5_XXL = T5Config(d_model=4096, d_ff=10240, num_heads=64, num_layers=24, feed_forward_proj="gated-gelu")
QWEN3_4B = Qwen3Config(
    hidden_size=2560, intermediate_size=9728, num_hidden_layers=36, num_attention_heads=32, num_key_value_heads=8
)
WAYS = {
    "authors": (Flux1, DEV, PRESETS["paper"], dense_mask.theirs),
    "ours": (Flux1, DEV, PRESETS["paper"], dense_mask.ours),
    "fast": (Flux1, DEV, PRESETS["paper"].but(**FAST), dense_mask.ours),
    "all fast": (Flux1, DEV, PRESETS["paper"].but(**FAST, compile=True, quantise=True), dense_mask.ours),
    "klein": (Klein, KLEIN, PRESETS["default"], dense_mask.ours),
}


def prepared(way, steps, size, device, depth):
    """A function that runs one pass, and how many passes of a drawing have each of the settings that it takes."""
    kind, config, settings, run = WAYS[way]
    backbone = kind({"is_distilled": True}, config | depth)
    torch.manual_seed(0)
    torch.set_default_dtype(torch.bfloat16)
    with torch.device(device):
        model = kind.TRANSFORMER(**backbone.config).eval()
    torch.set_default_dtype(torch.float32)
    if way != "authors":
        adapt(model, backbone, settings)
    texts = torch.randn(steps + 1, settings.text_tokens or 512, config["joint_attention_dim"], dtype=torch.bfloat16)
    prompts = Prompts(texts[1:], texts[0], torch.randn(1, 768))
    latents = torch.randn(steps, (size // PATCH) ** 2, model.config.in_channels)
    latents = latents.to(device) if device == "meta" else latents
    passes = Counter(stages(settings, backbone.steps(settings)))
    return lambda now: run(backbone, model, prompts, latents, torch.tensor(700.0), now), passes


@torch.inference_mode()
def timed(way, steps, size, device, depth):
    """The mean over a drawing's passes. Each kind of pass is timed once, so nothing is skipped as a cache would."""
    one_pass, passes = prepared(way, steps, size, device, depth)
    for now in passes if device == "cuda" or WAYS[way][2].compile else ():
        one_pass(now)  # loads or compiles the kernels
    if device == "cuda":
        torch.cuda.reset_peak_memory_stats()
    seconds = 0
    for now, count in passes.items():
        start = time.perf_counter()
        result = one_pass(now).numpy()
        seconds += (time.perf_counter() - start) * count / passes.total()
    on_host = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, torch.cuda.max_memory_allocated() if device == "cuda" else on_host, result


def speeds(ways, counts, size, rounds, device, depth):
    print(f"One pass on {device}, bfloat16, {size} px, {depth or 'full depth'}, median of {rounds}:")
    for steps in counts:
        runs = {way: [] for way in dict.fromkeys(["authors", *ways])}
        for way in [*runs] * rounds:
            with ThreadPoolExecutor(1) if device == "cuda" else ProcessPoolExecutor(1, SPAWN) as worker:
                runs[way].append(worker.submit(timed, way, steps, size, device, depth).result())
            gc.collect()
        seconds = {way: statistics.median(run[0] for run in each) for way, each in runs.items()}
        for way, each in runs.items():
            times, faster = ", ".join(f"{run[0]:.2f}" for run in each), seconds["authors"] / seconds[way]
            print(f"{steps:3} steps, {way:9}{seconds[way]:7.2f} s ({times}), {faster:.2f}x, {each[0][1] / 1e9:.1f} GB")
        if "ours" in runs:
            ours, theirs = runs["ours"][0][2], runs["authors"][0][2]
            print(f"    Ours and theirs are {abs(ours - theirs).mean() / abs(theirs).mean():.2%} apart.", flush=True)


@torch.no_grad()
def work(counts, size):
    print("Operations in a whole drawing at full depth, counted:")
    for steps in counts:
        found = Counter()
        for way in ("authors", "ours", "fast", "klein"):
            one_pass, passes = prepared(way, steps, size, "meta", {})
            for now, count in passes.items():
                with FlopCounterMode(display=False) as counter, sdpa_kernel(SDPBackend.MATH):
                    one_pass(now)
                found[way] += counter.get_total_flops() * count
        each = (f"{way} {count / 1e12:.0f} T ({found['authors'] / count:.2f}x less)" for way, count in found.items())
        print(f"{steps:3} steps: {', '.join(each)}")


def memory(size):
    print("On a 16 GB card with 32 GB of main memory, for a whole window, calculated:")
    machine = Machine(torch.device("cuda"), 32 * 10**9, 15 * 10**9)
    for way, encoders in (("klein", {Qwen3Model: QWEN3_4B}), ("ours", {T5EncoderModel: T5_XXL})):
        kind, config, settings, _ = WAYS[way]
        found = needs(kind({}, config), encoders, settings.but(size=size), settings.window)
        print(f"  {settings.model}, {found.transformer / 1e9:.2f} G weights: {machine.place(found, 'auto')}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, nargs="+", default=[6, 10], help="of the recipe")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--size", type=int, default=512)
    parser.add_argument("--rounds", type=int, default=1, help="0 only counts")
    parser.add_argument("--shallow", action="store_true", help="for a GPU with less than 32 GB")
    options = parser.parse_args()
    work(options.steps, options.size)
    memory(options.size)
    if options.rounds:
        gpu = torch.cuda.is_available()
        blocks = {} if gpu and not options.shallow else SHALLOW
        speeds(options.ways, options.steps, options.size, options.rounds, "cuda" if gpu else "cpu", blocks)
