"""Flow matching on whole recipes, with checkpoints and a held-out loss."""

import hashlib
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from accelerate.utils import wait_for_everyone
from peft import LoraConfig, get_peft_model_state_dict, set_peft_model_state_dict
from torch import Tensor, nn

from cooksight import images, outputs
from cooksight.errors import CooksightError
from cooksight.illustrate import lora
from cooksight.illustrate.drawing import Studio
from cooksight.illustrate.machine import enough_memory
from cooksight.illustrate.photographed import Photographed, read_photographed
from cooksight.illustrate.sampling import velocity
from cooksight.illustrate.settings import Settings
from cooksight.progress import Report, Tell, to_log, unreported
from cooksight.training import checkpoints
from cooksight.training.lora import examples
from cooksight.training.lora.examples import Example
from cooksight.training.team import mean_of_all, team

MOST_STEPS, MOST_EPOCHS = 20_000, 50
HELD_OUT, MOST_HELD_OUT = 0.1, 32
NOISE_LEVELS = (-1.15, -0.32, 0.32, 1.15)
"""For the held-out loss: the middle of each quarter of a normal distribution."""


@dataclass(frozen=True)
class Schedule:
    steps: int | None = None
    """None is the paper's 20,000, or 50 rounds of the recipes if that is fewer."""
    rank: int = 16
    rate: float = 1e-4
    batch: int = 2
    """Recipes a step, for each process."""


@dataclass(frozen=True)
class Trained:
    file: Path
    steps: int
    recipes: int
    held_out: int
    loss_before: float | None
    loss_after: float | None
    """On the held-out recipes."""


def train(
    folders: Sequence[Path],
    out: Path,
    settings: Settings,
    schedule: Schedule,
    report: Report = unreported,
    tell: Tell = to_log,
) -> Trained | None:
    """Go on from the checkpoint in `out`, if there is one. Only the main process has a result."""
    if not team().is_main_process:
        report, tell = unreported, lambda _: None
    outputs.validate_output_paths([out / lora.FILE], is_owned=lora.is_trained_lora)
    checkpoints.validate_directory(out)
    recipes = _usable([recipe for folder in folders for recipe in read_photographed(folder, tell)], tell)
    batches = schedule.batch * team().num_processes
    stated = {"model": Path(settings.model).name, "rank": schedule.rank, "rate": schedule.rate}
    stated |= {
        name: getattr(settings, name) for name in ("seed", "size", "blend", "context_weight", "text_tokens", "window")
    }
    identity = {
        name: f"--{name.replace('_', '-')} {'unset' if value is None else value}" for name, value in stated.items()
    }
    every = hashlib.sha256("".join(recipes).encode()).hexdigest()[:8]
    store = checkpoints.Checkpoints(
        out, identity | {"batch": f"batches of {batches}", "data": f"other recipes ({every})"}
    )
    if not (saved := store.load()) and (out / lora.FILE).exists():
        raise CooksightError(f"{out} holds a LoRA already, and no checkpoint to go on from: change --out")
    outputs.prepare_folder(out)

    device = str(team().device) if team().device.type == "cuda" and settings.device == "auto" else None
    settings = settings.but(whole_text="recipe", guidance=1.0, device=device)
    with enough_memory():
        studio = Studio(settings, (len(recipe.pictures) for recipe in recipes.values()), tell)
        if studio.parts.placement.offloaded or studio.parts.placement.dtype == torch.float16:
            raise CooksightError("training needs bfloat16 or float32, and room on the GPU for the whole transformer")
        examples.encode(
            [*recipes.values()][team().process_index :: team().num_processes], out / "encoded", studio, report
        )
        wait_for_everyone()
        found = [examples.example(recipe, out / "encoded", studio) for recipe in recipes.values()]
        held = min(MOST_HELD_OUT, math.ceil(HELD_OUT * (len(found) - 1)))
        pupil = Pupil(studio, schedule)
        steps = schedule.steps or min(MOST_STEPS, math.ceil(MOST_EPOCHS * (len(found) - held) / batches))
        before = saved["before"] if saved else pupil.held_out_loss(found[:held])
        reached = pupil.learn(found[held:], steps, store, saved | {"before": before}, report)
        if not team().is_main_process:
            return None
        file, after = lora.write(pupil.weights(), "recipe", out), pupil.held_out_loss(found[:held])
    store.log(step=reached, held_out_loss=after)
    return Trained(file, reached, len(found) - held, held, before, after)


def _usable(recipes: Sequence[Photographed], tell: Tell) -> dict[str, Photographed]:
    """By digest and in its order, which is as good as shuffled, and puts no copy of a held-out recipe in training."""
    usable, faults = {}, []
    for recipe in recipes:
        try:
            if recipe.mismatch:
                raise CooksightError(f"{recipe.name}: {recipe.mismatch}")
            for path in recipe.pictures:
                images.check(path)
            usable[examples.digest(recipe)] = recipe
        except CooksightError as error:
            faults.append(str(error))
    if not usable:
        raise CooksightError(f"no recipe has a picture for each step: {faults[0]}")
    for fault in faults:
        tell(f"Left out: {fault}")
    return dict(sorted(usable.items()))


class Pupil:
    """The transformer, with adapters on every projection of its attention."""

    def __init__(self, studio: Studio, schedule: Schedule) -> None:
        self._settings, self._schedule, self._backbone = studio.settings, schedule, studio.parts.backbone
        self._scheduler, self.transformer = studio.parts.scheduler(), studio.hold("transformer")
        layers = self.transformer.requires_grad_(False).named_modules()
        targets = [name for name, layer in layers if ".attn." in name and isinstance(layer, nn.Linear)]
        torch.manual_seed(self._settings.seed)
        self.transformer.add_adapter(LoraConfig(r=schedule.rank, lora_alpha=schedule.rank, target_modules=targets))
        self.transformer.enable_gradient_checkpointing()
        self._learnt = [weight for weight in self.transformer.parameters() if weight.requires_grad]
        for weight in self._learnt:
            weight.data = weight.data.float()  # steps of 1e-4 are lost in bfloat16

    def weights(self) -> dict[str, Tensor]:
        return {name: weight.cpu() for name, weight in get_peft_model_state_dict(self.transformer).items()}

    def loss(self, example: Example, rng: np.random.Generator, level: float | None = None) -> Tensor:
        """All of a recipe's pictures are equally noisy, as they are when it is drawn."""
        prompts, clean = example.window(self._settings.window, rng.random())
        shift = self._backbone.shift(self._scheduler, clean.shape[1], self._backbone.steps(self._settings))
        sigma = torch.tensor(shift + (rng.normal() if level is None else level)).sigmoid()
        noise = torch.from_numpy(rng.standard_normal(clean.shape, np.float32))
        flow = velocity(
            self._backbone, self.transformer, prompts, clean.lerp(noise, sigma), 1000 * sigma, self._settings
        )
        return F.mse_loss(flow, noise - clean)

    @torch.no_grad()
    def held_out_loss(self, held: Sequence[Example]) -> float | None:
        rng = np.random.default_rng(0)
        return (
            float(np.mean([self.loss(each, rng, level) for each in held for level in NOISE_LEVELS])) if held else None
        )

    def learn(
        self,
        lessons: Sequence[Example],
        steps: int,
        store: checkpoints.Checkpoints,
        saved: dict[str, Any],
        report: Report,
    ) -> int:
        """Returns the step reached. Recipes differ in length, so a batch's go one at a time and their gradients add."""
        optimiser = torch.optim.Adam(self._learnt, self._schedule.rate)
        if "step" in saved:
            set_peft_model_state_dict(self.transformer, saved["weights"])
            optimiser.load_state_dict(saved["optimiser"])
        batch, seed, losses, last_saved = self._schedule.batch, self._settings.seed, [], time.monotonic()
        for step in range(saved.get("step", 0), steps):
            optimiser.zero_grad()
            first = (step * team().num_processes + team().process_index) * batch
            for number in range(first, first + batch):  # the number alone decides, however a run is cut or shared
                epoch, place = divmod(number, len(lessons))
                lesson = lessons[np.random.default_rng([seed, epoch]).permutation(len(lessons))[place]]
                loss = self.loss(lesson, np.random.default_rng([seed, epoch, place + 1]))
                (loss / batch).backward()
                losses.append(loss.item())
            mean_of_all([weight.grad for weight in self._learnt if weight.grad is not None])
            if not nn.utils.clip_grad_norm_(self._learnt, 1).isfinite():
                raise CooksightError(f"training broke down at step {step + 1}: lower --rate, and change --out")
            optimiser.step()
            if team().is_main_process and (
                step + 1 == steps or time.monotonic() - last_saved > checkpoints.SECONDS_BETWEEN
            ):
                state = {"step": step + 1, "weights": self.weights(), "optimiser": optimiser.state_dict()}
                store.save(state | {"before": saved["before"]})
                store.log(step=step + 1, loss=float(np.mean(losses)))
                losses, last_saved = [], time.monotonic()
            report("training", step + 1, steps)
        return max(steps, int(saved.get("step", 0)))
