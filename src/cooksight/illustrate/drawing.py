"""From a plan to pictures: encode its text, denoise, decode. Each large model is freed before the next is loaded."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import count
from typing import Any, Literal

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from cooksight.errors import CooksightError
from cooksight.illustrate.context import Encoding, encode_steps
from cooksight.illustrate.machine import enough_memory
from cooksight.illustrate.parts import Parts
from cooksight.illustrate.sampling import Prompts, noise, sample, stages, windows
from cooksight.illustrate.settings import Settings
from cooksight.progress import Report, Tell
from cooksight.recipes.plans import Plan


def draw(
    plan: Plan,
    steps: range,
    kept: Mapping[int, Image.Image],
    settings: Settings,
    report: Report,
    tell: Tell,
) -> Iterator[tuple[int, Image.Image]]:
    """Draw a run of the plan's steps, counted from 0, but for those whose pictures are kept as context."""
    with enough_memory():
        studio = Studio(settings, [len(steps)], tell)
        latents = studio.denoise(studio.read(plan, steps, report), steps, kept, report)
        studio.free()
        yield from studio.decode(latents, report)


class Studio:
    """It holds the text encoder or the transformer, whichever was last needed."""

    def __init__(self, settings: Settings, lengths: Iterable[int], tell: Tell) -> None:
        """`lengths` are the numbers of steps that it will draw."""
        together = max(len(window) for length in set(lengths) for window in windows(length, settings))
        self._tell, self.parts = tell, Parts.find(settings, together, tell)
        self.settings = settings.but(whole_text=settings.whole_text or (self.parts.lora and self.parts.lora.whole_text))
        self._vae = self.parts.vae()
        self._held: dict[str, Any] = {}

    def read(self, plan: Plan, steps: range, report: Report) -> Prompts:
        settings, encoder = self.settings, self.hold("encoder")
        captions = [step.caption if settings.planned else step.text for step in plan.steps]
        for step in steps:
            if not encoder.fits(captions[step]):
                self._tell(f"The caption of step {step + 1} is too long for the model, which reads only its start.")
        texts: list[Encoding] = []
        report("reading", 0, len(steps))
        for fused in encode_steps(encoder, captions, steps, None if settings.context_only else settings.context_weight):
            texts.append(fused)
            report("reading", len(texts), len(steps))
        goal = encoder.encode(whole_recipe(plan, captions) if settings.whole_text == "recipe" else plan.title)
        tokens = self._padded(texts)
        guided = self.parts.backbone.needs_empty_prompt(settings)
        empty = encoder.encode("").tokens[: tokens.shape[1]] if guided else None
        return Prompts(tokens, self._padded([goal])[0], encoder.pool(plan.title), empty)

    def _padded(self, texts: list[Encoding]) -> Tensor:
        """Padding is cut off after encoding, so the tokens that stay are those that the model knows."""
        length = self.settings.text_tokens and max(self.settings.text_tokens, *(text.length for text in texts))
        return torch.stack([text.tokens[:length] for text in texts])

    def encode(self, picture: Image.Image) -> Tensor:
        return self.parts.backbone.encode(self._vae, _planes(picture))

    def denoise(
        self, prompts: Prompts, steps: range, kept: Mapping[int, Image.Image], report: Report
    ) -> dict[int, Tensor]:
        """The latents of the steps that are not kept."""
        settings, backbone, vae = self.settings, self.parts.backbone, self._vae
        transformer = self.hold("transformer")
        known = {step - steps.start: self.encode(picture) for step, picture in kept.items()}
        side = settings.size // 2 ** len(vae.config.block_out_channels)
        start = torch.stack([noise(settings, step, side**2, 4 * vae.config.latent_channels) for step in steps])
        # A pass can take minutes on a CPU, so progress counts blocks.
        blocks = [*transformer.transformer_blocks, *transformer.single_transformer_blocks]
        passes = sum(len(windows(len(start), now)) for now in stages(settings, backbone.steps(settings)))
        total, done = passes * (1 + (prompts.empty is not None)) * len(blocks), count(1)
        report("drawing", 0, total)
        with ExitStack() as hooks:
            for block in blocks:
                hooks.enter_context(block.register_forward_hook(lambda *_: report("drawing", next(done), total)))
            latents = sample(backbone, transformer, self.parts.scheduler(), prompts, start, settings, known)
        return {step: latent for step, latent in zip(steps, latents, strict=True) if step not in kept}

    def decode(self, latents: Mapping[int, Tensor], report: Report) -> Iterator[tuple[int, Image.Image]]:
        for done, (step, latent) in enumerate(latents.items()):
            report("decoding", done, len(latents))
            yield step, _picture(self.parts.backbone.decode(self._vae, latent))
        report("decoding", len(latents), len(latents))

    def hold(self, part: Literal["encoder", "transformer"]) -> Any:
        if part not in self._held:
            self.free()
            self._held[part] = getattr(self.parts, part)()
        return self._held[part]

    def free(self) -> None:
        if self._held:
            self._held.clear()
            gc.collect()  # hooks and modules refer to each other
            if (device := self.parts.placement.device).type != "cpu":
                torch.get_device_module(device).empty_cache()


def whole_recipe(plan: Plan, captions: Iterable[str]) -> str:
    """A summary and then each step under its number, as in the paper's section 6.2."""
    steps = (f"[step-{number}] {caption}" for number, caption in enumerate(captions, 1))
    return " ".join([f"{plan.title}, in {len(plan.steps)} steps.", *steps])


def _planes(picture: Image.Image) -> Tensor:
    return torch.from_numpy(np.array(picture)).permute(2, 0, 1) / 127.5 - 1


def _picture(planes: Tensor) -> Image.Image:
    if not planes.isfinite().all():
        raise CooksightError("the model's numbers overflowed: try --precision bfloat16 or float32")
    return Image.fromarray(((planes + 1) * 127.5).round().clamp(0, 255).byte().permute(1, 2, 0).numpy())
