"""The commands that train and export models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cooksight.cli import show
from cooksight.cli.options import (
    Backbone,
    Blend,
    ContextWeight,
    Device,
    Inception,
    Out,
    Seed,
    Size,
    TextTokens,
    Vgg,
    Window,
)
from cooksight.errors import CooksightError, needs_extra

if TYPE_CHECKING:
    from cooksight.training.export import Export
    from cooksight.training.oven import Trained

train = typer.Typer(help="Train a model.", rich_markup_mode=None)


@train.command()
def oven(
    recordings: Annotated[list[Path], typer.Argument(help="Folders of recordings, or of paired pictures.")],
    out: Out,
    preset: Annotated[
        Literal["edge", "paper", "pix2pix"], typer.Option(help="Our networks, the oven paper's, or its baseline.")
    ] = "edge",
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="MODEL", help="A folder, `scratch`, or `default`, where edge starts."),
    ] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: 900 to 3,000 for edge, and else 100 epochs.")
    ] = None,
    minutes: Annotated[float | None, typer.Option(min=0.01, max=1e6, help="In place of --steps.")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="LESSON", help="Run this lesson. Repeat for more.")] = None,
    seed: Seed = 0,
    batch: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="Make batches so many times as large.")] = 1,
    accumulate: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="Batches a process and step.")] = 1,
    precision: Annotated[
        Literal["auto", "bf16", "fp16", "fp32"], typer.Option(help="`auto` is bf16 where the processor has it.")
    ] = "auto",
    guidance: Annotated[bool, typer.Option(help="Tell the generator the dish.")] = True,
    cis_loss: Annotated[bool, typer.Option(help="Train the generator on CIS too.")] = True,
    hold_out: Annotated[bool, typer.Option(help="Keep 10% for validation and 20% for testing.")] = True,
    vgg: Vgg = None,
    inception: Inception = None,
) -> None:
    """Train a model on your recordings and their dishes, and export it. Run it again to resume."""
    if steps and minutes:
        raise CooksightError("give --steps or --minutes, not both")
    with needs_extra("train"), show.progress() as report:
        from cooksight.oven.manifest import BUNDLED
        from cooksight.training import oven
        from cooksight.training.settings import Settings

        start = start or ("default" if preset == "edge" else "scratch")
        settings = Settings(
            preset, {"default": BUNDLED, "scratch": None}.get(start, Path(start)), steps, minutes,
            only=tuple(only or ()), seed=seed, batch=batch, accumulate=accumulate, precision=precision,
            guidance=guidance, cis_loss=cis_loss, hold_out=hold_out, vgg=vgg, inception=inception,
        )  # fmt: skip
        trained = oven.train(recordings, out, settings, report)
    _trained(out, trained)
    if trained and not trained.trial and settings.start and preset == "edge":
        print("Whether it got better is not known: that takes three recordings with marks, and one held out.")


@train.command()
def bundled(
    out: Out,
    photos: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Copies of the photos, to save the download.")
    ] = None,
    others: Annotated[
        Path | None,
        typer.Option(metavar="DIR", exists=True, help="Pictures of other things, to teach the screen for food too."),
    ] = None,
) -> None:
    """Rebuild the bundled model from its photo sources. Run it again to resume."""
    with needs_extra("train"), show.progress() as report:
        from cooksight.training.rebuilding import rebuild

        trained = rebuild(out, photos, others, report)
    _trained(out / "model", trained)


@train.command()
def lora(
    photos: Annotated[
        list[Path],
        typer.Argument(help="Folders of recipes with step photos: as `illustrate` writes, RecipeGen or VGSI."),
    ],
    out: Out,
    model: Backbone = None,
    steps: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: 20,000, or 50 rounds of the recipes if fewer.")
    ] = None,
    rank: Annotated[int, typer.Option(min=1, max=256, metavar="N")] = 16,
    rate: Annotated[float, typer.Option(metavar="RATE", help="Of learning.")] = 1e-4,
    batch: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="Recipes a step and process.")] = 2,
    size: Size = None,
    seed: Seed = 0,
    blend: Blend = None,
    context_weight: ContextWeight = None,
    window: Window = None,
    text_tokens: TextTokens = None,
    device: Device = None,
    precision: Annotated[Literal["float32", "bfloat16"] | None, typer.Option(help="Default: the fastest.")] = None,
) -> None:
    """Train a LoRA for `illustrate` on real step photos. Run it again to resume."""
    from cooksight.illustrate.settings import Settings

    if not 0 < rate <= 1:
        raise CooksightError(f"--rate must be above 0 and at most 1, not {rate}")
    settings = Settings().but(
        model=model, size=size, seed=seed, blend=blend, context_weight=context_weight, window=window,
        text_tokens=text_tokens, device=device, precision=precision,
    )  # fmt: skip
    with needs_extra("illustrate"), show.progress() as report:
        from cooksight.training.lora import fitting

        trained = fitting.train(photos, out, settings, fitting.Schedule(steps, rank, rate, batch), report, show.tell)
    if not trained:
        return
    print(f"Trained for {trained.steps} steps on {trained.recipes} of {trained.recipes + trained.held_out} recipes.")
    if trained.loss_before is not None:
        print(f"On the others, the loss was {trained.loss_before:.4f} before and is {trained.loss_after:.4f} now.")
    print(f"Give `cooksight illustrate` --lora {trained.file}")


def export(
    model: Annotated[Path, typer.Argument(help="A model's folder.")],
    recordings: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Calibrate on these, not on simulated ones.")
    ] = None,
) -> None:
    """Write a model's graphs, check them against PyTorch, and list their operators."""
    with needs_extra("train"):
        from cooksight.oven.manifest import Manifest
        from cooksight.training.export import export
        from cooksight.training.model_files import validate_export_outputs
        from cooksight.training.reading import read_cooks

    validate_export_outputs(model, Manifest.read(model).preset)  # reading the recordings is slow
    exported = export(model, read_cooks(recordings) if recordings else ())
    _exported(model, exported)
    for name, operators in exported.operators.items():
        print(f"{name}, {exported.sizes[name] / 1e6:.1f} MB: {', '.join(operators)}")


def _trained(folder: Path, trained: "Trained | None") -> None:
    if not trained:
        return
    split = trained.split
    print(f"Trained on {len(split.train)}, and held out {len(split.test)} for `cooksight evaluate oven`.")
    if trained.chosen:
        print(f"The generator's checkpoint was chosen by its FID on {len(split.validation)} more.")
    if trained.export:
        _exported(folder, trained.export)
    if trial := trained.trial:
        verdict = "It got better" if trial.after < trial.before else "It did not get better, so keep the model you had"
        held = f"{trial.recordings} held-out recording{'s' * (trial.recordings > 1)}"
        missed = f"stops missed their marks by {trial.before:.0f} s before and {trial.after:.0f} s now"
        print(f"On {held}, {missed}. {verdict}.")


def _exported(folder: Path, exported: "Export") -> None:
    units = {"look_error": "of 255 in a look", "similarity_error": "in similarity", "doneness_error": "in doneness"}
    print(f"Exported {folder}, {sum(exported.sizes.values()) / 1e6:.1f} MB. Mean differences from PyTorch:", end=" ")
    print(", ".join(f"{error:.3f} {units[name]}" for name, error in exported.errors.items()) + ".")
