"""Train the tiny models, on single pictures with a caption each, through diffusers' stock forward pass."""

import random
from pathlib import Path

import diffusers
import torch
import torch.nn.functional as F
from einops import rearrange

from cooksight.illustrate.backbones.flux1 import Flux1
from cooksight.illustrate.backbones.klein import Klein
from cooksight.illustrate.machine import CPU
from cooksight.illustrate.settings import Settings
from proving_ground import encoders, kitchen, pictures
from proving_ground.fitting import fit

TEXT_TOKENS, SIDE, BATCH = 40, 6, 24
BLOCKS = {
    "in_channels": 16,
    "num_layers": 2,
    "num_single_layers": 2,
    "attention_head_dim": 32,
    "num_attention_heads": 3,
}


def assemble(root: Path, minutes: float) -> None:
    """Save both pipelines, with trained encoders and untrained transformers."""
    torch.manual_seed(0)
    dishes = kitchen.lessons()
    words, vae = encoders.tokenizer(dishes), encoders.vae(dishes, minutes / 2)
    scheduler = diffusers.FlowMatchEulerDiscreteScheduler(use_dynamic_shifting=True, base_shift=1.15, max_shift=1.15)
    transformer = diffusers.FluxTransformer2DModel(
        **BLOCKS, joint_attention_dim=encoders.WIDTH, pooled_projection_dim=16, axes_dims_rope=(8, 12, 12)
    )
    texts = encoders.clip(words), words, encoders.t5(words, dishes, minutes / 3), words
    diffusers.FluxPipeline(scheduler, vae, *texts, transformer).save_pretrained(root / "flux1")
    transformer = diffusers.Flux2Transformer2DModel(
        **BLOCKS, joint_attention_dim=3 * encoders.WIDTH, axes_dims_rope=(4, 12, 12, 4), guidance_embeds=False
    )
    texts = encoders.qwen(words, dishes, minutes / 6), words
    klein = diffusers.Flux2KleinPipeline(scheduler, encoders.for_klein(vae), *texts, transformer, is_distilled=True)
    klein.save_pretrained(root / "klein")


@torch.no_grad()
def examples(folder: Path, backbone):
    """Latents, and for each the number of its text: mostly the caption, now and then the step or the title."""
    rng, texts, numbers, drawn = random.Random(2), {}, [], []
    for dish in kitchen.lessons():
        for step, scene in zip(dish.plan.steps, dish.scenes, strict=True):
            other = dish.plan.title if scene.vessel == "plate" and rng.random() < 0.5 else step.text
            numbers.append(texts.setdefault(other if rng.random() < 0.15 else step.caption, len(texts)))
            drawn.append(pictures.draw(scene, pictures.chance_look(rng), rng))
    vae = backbone.VAE.from_pretrained(folder / "vae").to(memory_format=torch.channels_last)
    mean, spread = backbone.latent_scale(vae)
    coded = torch.cat(
        [vae.encode(encoders.planes(drawn[at : at + 32])).latent_dist.mode() for at in range(0, len(drawn), 32)]
    )
    latents = (rearrange(coded, "n c (h y) (w x) -> n (h w) (c y x)", y=2, x=2) - mean) / spread

    encoder, causal = backbone.encoder(folder, CPU, torch.float32), isinstance(backbone, Klein)
    words = encoders.tokenizer(kitchen.lessons())
    length = TEXT_TOKENS if causal else encoders.T5_TOKENS
    given = words([encoder.wrap(text) for text in texts], padding="max_length", max_length=length, return_tensors="pt")
    batches = zip(given.input_ids.split(16), given.attention_mask.split(16), strict=True)
    tokens = torch.cat([encoder.run(ids, mask)[:, :TEXT_TOKENS].clone() for ids, mask in batches])
    # Of any title, as it will be. Given its own caption's, so small a model reads the vessel off that and not off T5.
    pooled = None if causal else torch.cat([encoder.pool(f"Warm {food}") for food in kitchen.FOODS])
    return latents, torch.tensor(numbers), tokens, pooled


def train(folder: Path, minutes: float) -> None:
    """It goes on from the weights in the folder."""
    kind = Klein if folder.name == "klein" else Flux1
    model = kind.TRANSFORMER.from_pretrained(folder / "transformer").train()
    backbone = kind({}, model.config)
    latents, numbers, tokens, pooled = examples(folder, backbone)
    text_ids, picture_ids = backbone.positions(TEXT_TOKENS, SIDE, SIDE)
    compiled = torch.compile(model, dynamic=False)

    def loss():
        clean = latents[picked := torch.randint(len(latents), (BATCH,))]
        noise, sigma = torch.randn_like(clean), torch.sigmoid(0.7 + 1.2 * torch.randn(BATCH))
        with torch.autocast("cpu", torch.bfloat16):
            flow = compiled(
                hidden_states=clean.lerp(noise, sigma[:, None, None]),
                encoder_hidden_states=tokens[numbers[picked]],
                timestep=sigma,
                txt_ids=text_ids,
                img_ids=picture_ids,
                **backbone.conditions(None if pooled is None else pooled[picked % len(pooled)], Settings()),
            ).sample
        return F.mse_loss(flow.float(), noise - clean)

    loss().backward()  # compiles
    model.zero_grad()
    fit(folder.name, [model], loss, minutes, 1.5e-3, lambda: model.save_pretrained(folder / "transformer"))
