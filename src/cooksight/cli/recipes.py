"""The commands that plan, illustrate and write recipes."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from cooksight.cli import show
from cooksight.cli.options import Backbone, Blend, ContextWeight, Device, Json, Out, Pick, Size, TextTokens, Window
from cooksight.errors import CooksightError

Source = Annotated[
    str,
    typer.Argument(
        metavar="RECIPE",
        help="A recipe's file or URL, a plan, an export or a folder of recipes; - reads standard input.",
    ),
]
Llm = Annotated[str | None, typer.Option(metavar="URL", help="Have an OpenAI-compatible server write the captions.")]
LlmModel = Annotated[str | None, typer.Option(metavar="NAME", help="Needed where that server has several models.")]
LlmTimeout = Annotated[float | None, typer.Option(metavar="SECONDS", help="For each request. Default: 300.")]


def plan(
    recipe: Source,
    pick: Pick = None,
    llm: Llm = None,
    llm_model: LlmModel = None,
    llm_timeout: LlmTimeout = None,
    as_json: Json = False,
) -> None:
    """Write a visual caption for each step of a recipe, and mark its oven steps."""
    from cooksight.recipes import readers
    from cooksight.recipes.planner import plan_recipe

    entries, tell = readers.read_recipes(recipe, pick), cache(show.tell)  # a collection says each thing once
    plans = (
        plan_recipe(each, llm=llm, llm_model=llm_model, llm_timeout=llm_timeout, tell=tell)
        for each in readers.readable(entries, tell)
    )
    if as_json:
        texts = ",".join(made.as_json() for made in plans)
        show.utf8(f"[{texts}]\n" if _is_collection(recipe, entries, pick) else texts)
    for nth, made in enumerate(plans):
        lines = [*[""] * 2 * bool(nth), made.title]
        for number, step in enumerate(made.steps, 1):
            heading = step.section and step.section != (made.steps[number - 2].section if number > 1 else None)
            lines += [*["", f"{step.section}:"] * bool(heading), "", f"{number:3}. {step.text}"]
            lines += [f"     -> {step.caption}", *[f"     Oven: {step.oven}"] * bool(step.oven)]
        show.utf8("".join(f"{show.printable(line)}\n" for line in lines))
    readers.refuse_unread(sum(isinstance(entry, CooksightError) for entry in entries), len(entries))


def illustrate(
    recipe: Source,
    out: Out,
    pick: Pick = None,
    model: Backbone = None,
    preset: Annotated[
        Literal["default", "cpu", "paper"] | None,
        typer.Option(help="cpu draws at 256 px; paper is the CookAnything authors' set-up."),
    ] = None,
    size: Size = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same pictures.")] = None,
    redo: Annotated[int | None, typer.Option(metavar="STEP", help="Draw only this step again.")] = None,
    steps: Annotated[int | None, typer.Option(metavar="N", help="Of denoising. Default: the model's own.")] = None,
    blend: Blend = None,
    context_weight: ContextWeight = None,
    guidance: Annotated[float | None, typer.Option(metavar="SCALE", help="For models that take one.")] = None,
    window: Window = None,
    device: Device = None,
    precision: Annotated[
        Literal["float32", "bfloat16", "float16"] | None, typer.Option(help="Default: the fastest that fits.")
    ] = None,
    lora: Annotated[
        Path | None, typer.Option(metavar="FILE|DIR", help="A LoRA from `train lora`, or anyone's for this model.")
    ] = None,
    lora_weight: Annotated[float | None, typer.Option(metavar="SCALE", help="Its strength. Default: 1.")] = None,
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="A baseline or an ablation of the paper, such as alone.")
    ] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Short for --text-tokens 64 --blend-until 0.25.")] = False,
    text_tokens: TextTokens = None,
    blend_until: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Link the pictures only so far into denoising. Default: 1.")
    ] = None,
    cache: Annotated[
        float | None, typer.Option(metavar="CHANGE", help="Skip passes that would change less than this, such as 0.1.")
    ] = None,
    compiled: Annotated[bool, typer.Option("--compile", help="Compile the model first. It pays in long runs.")] = False,
    quantise: Annotated[bool, typer.Option("--quantise", help="Keep the weights in 8 bits, to save memory.")] = False,
    llm: Llm = None,
    llm_model: LlmModel = None,
    llm_timeout: LlmTimeout = None,
) -> None:
    """Draw a picture for each step of a recipe, or of every recipe in a folder or an export."""
    from cooksight.illustrate.album import illustrate_recipe
    from cooksight.illustrate.collection import illustrate_collection
    from cooksight.recipes import readers

    options: dict[str, Any] = {
        "preset": preset, "llm": llm, "llm_model": llm_model, "llm_timeout": llm_timeout, "model": model, "size": size,
        "seed": seed, "steps": steps, "blend": blend, "context_weight": context_weight, "guidance": guidance,
        "window": window, "device": device, "precision": precision, "lora": lora, "lora_weight": lora_weight,
        "method": method, "fast": fast, "text_tokens": text_tokens, "blend_until": blend_until, "cache": cache,
        "compile": compiled or None, "quantise": quantise or None,
    }  # fmt: skip
    all_entries = readers.read_recipes(recipe)
    entries = readers.picked(all_entries, pick)
    if redo is None and (_is_collection(recipe, entries, pick) or (out / readers.COLLECTION_MARK).exists()):
        with show.progress() as report:
            drawn = illustrate_collection(all_entries, out, pick=pick, report=report, tell=show.tell, **options)
        print(*(album.page for album in drawn.albums), drawn.page, sep="\n")
        readers.refuse_unread(len(drawn.failures), len(entries))
        return
    with show.progress() as report:
        given = readers.only(entries)
        album = illustrate_recipe(given, out, redo=redo, origin=recipe, report=report, tell=show.tell, **options)
    for path in (*(album.pictures if redo is None else album.pictures[redo - 1 : redo]), album.page):
        print(path)


def write(
    source: Annotated[
        str, typer.Argument(metavar="PICTURES|RECIPE", help="A folder that `illustrate` wrote, or any recipe.")
    ],
    to: Annotated[
        str, typer.Option(metavar="FILE|URL", help="A .cook, .md or .pdf file, or the recipe on Mealie or Tandoor.")
    ],
    format: Annotated[
        Literal["cook", "md", "pdf"] | None, typer.Option(help="Write every recipe so, into the folder --to.")
    ] = None,
    pick: Pick = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be written, and change nothing.")] = False,
) -> None:
    """Write a recipe and its pictures as Cooklang, Markdown or PDF, or attach them on its server."""
    from cooksight.recipes.writing import writing

    for line in writing(source, to, format, pick, dry_run, show.tell):
        print(show.printable(line), flush=True)


def _is_collection(source: str, entries: Sequence[object], pick: str | None) -> bool:
    """A folder of recipes is one even while it holds just one."""
    from cooksight.recipes.readers import albums_in

    return len(entries) > 1 or (not pick and os.path.isdir(source) and albums_in(Path(source)) != [Path(source)])  # noqa: PTH112
