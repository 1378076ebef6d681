"""Run cooksight's sampling on inputs whose result under the CookAnything authors' code is known.

Usage: flux_vectors.py DIR. Prints the largest absolute error of each file, and last the largest of all.
"""

import sys
from itertools import accumulate
from pathlib import Path

import torch
from diffusers import FlowMatchEulerDiscreteScheduler
from safetensors import safe_open
from safetensors.torch import load_file

from cooksight.illustrate import attention
from cooksight.illustrate.backbones.flux1 import Flux1
from cooksight.illustrate.context import fuse
from cooksight.illustrate.sampling import Prompts, sample
from cooksight.illustrate.settings import PRESETS


def errors(folder):
    transformer = Flux1.TRANSFORMER.from_pretrained(folder / "transformer")
    scheduler = FlowMatchEulerDiscreteScheduler.from_pretrained(folder / "scheduler")
    backbone = Flux1({}, transformer.config)
    attention.install(transformer, backbone.SINGLE_PROCESSOR)
    for path in sorted(folder.glob("*.safetensors")):
        given = load_file(path)
        with safe_open(path, "pt") as file:
            stated = file.metadata()
        settings = PRESETS["paper"].but(
            steps=int(stated["denoising_steps"]),
            blend=float(stated["alpha"]),
            context_weight=float(stated["context_weight"]),
            guidance=float(stated["guidance"]),
        )
        recipe, lengths = given["recipe_tokens"][0], given["step_lengths"].tolist()
        steps = []
        for tokens, start, length in zip(given["step_tokens"], accumulate([0, *lengths]), lengths, strict=False):
            sources = range(len(recipe))[start : start + length]
            steps.append(fuse(tokens, range(len(sources)), recipe, sources, settings.context_weight))
        prompts = Prompts(torch.stack(steps), given["goal_tokens"][0], given["pooled"])
        latents = sample(backbone, transformer, scheduler, prompts, given["noise"], settings)
        yield path.name, (latents - given["expected_latents"]).abs().max().item()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    found = dict(errors(Path(sys.argv[1])))
    for name, error in found.items():
        print(f"{name:32}{error:.2e}")
    print(f"{torch.tensor(list(found.values())).max():.2e}")
