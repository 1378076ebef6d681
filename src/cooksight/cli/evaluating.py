"""The commands that score models."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from cooksight.cli import show
from cooksight.cli.options import Inception, Json, Provider, Seed, Vgg
from cooksight.errors import CooksightError, needs_extra

MOST_TOLD = 10
"""Failures on the terminal. The results list them all."""

evaluate = typer.Typer(help="Score models against baselines.", rich_markup_mode=None)
ReportFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="For report.html and results.json. Default: evaluation.")
]


@evaluate.command()
def oven(
    recordings: Annotated[list[Path], typer.Argument(help="Folders of recordings, or of paired pictures.")],
    model: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Repeat to compare looks. The first also stops the cooks.")
    ] = None,
    pictures: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Looks made elsewhere, as RECORDING/STATE.png.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="PART", help="looks, similarity, stopping, signals or classifiers.")
    ] = None,
    out: ReportFolder = None,
    inputs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Only write the raw frames for another system to cook.")
    ] = None,
    unquantised: Annotated[bool, typer.Option("--unquantised", help="Score each model in float32 too.")] = False,
    seed: Seed = 0,
    provider: Provider = None,
    vgg: Vgg = None,
    inception: Inception = None,
    as_json: Json = False,
) -> None:
    """Run the oven paper's experiments on the recordings that the models have not learnt from."""
    from cooksight.evaluate.oven import tables
    from cooksight.evaluate.oven.study import Study

    out = _prepared(out, bool(as_json or inputs))
    with needs_extra("train"), show.progress() as report:
        choices = (unquantised, seed, provider, vgg, inception, report)
        study = Study(recordings, model or (), pictures or (), only or (), *choices)
        if inputs:
            print(f"Wrote {study.write_inputs(inputs)} raw frames to {inputs}. Cook each, and name it as --pictures.")
            return
        results = study.run()
    _present("oven", results, tables, out, as_json, grid=study.grid, curves=results.get("curves"))


@evaluate.command()
def steps(
    pictures: Annotated[Path, typer.Argument(metavar="DIR", help="One recipe's step pictures, or a folder of such.")],
    reference: Annotated[Path | None, typer.Option(metavar="DIR", help="Real photos of the same recipes.")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="PART", help="faithfulness, consistency or judge.")] = None,
    clip: Annotated[str | None, typer.Option(metavar="NAME|DIR", help="Default: openai/clip-vit-base-patch16.")] = None,
    embedder: Annotated[str | None, typer.Option(metavar="NAME|DIR", help="Default: facebook/dinov2-large.")] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="URL", help="Have an OpenAI-compatible vision model mark them too.")
    ] = None,
    judge_model: Annotated[str | None, typer.Option(metavar="NAME", help="Where that server has several.")] = None,
    judge_timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="For a request. Default: 300.")] = None,
    out: ReportFolder = None,
    inputs: Annotated[Path | None, typer.Option(metavar="DIR", help="Only write the recipes' plans, to draw.")] = None,
    as_json: Json = False,
) -> None:
    """Score step pictures, ours or another system's, by the CookAnything paper's metrics."""
    from cooksight.chat import ChatServer
    from cooksight.evaluate.steps import tables
    from cooksight.evaluate.steps.study import CLIP, EMBEDDER, Study

    server = ChatServer(judge, judge_model, judge_timeout, "judge") if judge else None
    out = _prepared(out, bool(as_json or inputs))
    with needs_extra("illustrate"), show.progress() as report:
        choices = (clip or CLIP, embedder or EMBEDDER, server, report, show.tell)
        study = Study(pictures, reference, only or (), *choices, [] if out else None)
        if inputs:
            print(
                f"Wrote {study.write_plans(inputs)} plans to {inputs}. Draw them, and give this folder as --reference."
            )
            return
        results = study.run()
    for failure in results["failures"][:MOST_TOLD]:
        show.tell(f"Not scored: {failure}")
    _present("steps", results, tables, out, as_json, thumbnails=study.thumbnails)
    if results["judgements"] and results["failed_judgements"] == results["judgements"]:
        raise CooksightError("every judgement failed")


def _prepared(out: Path | None, optional: bool) -> Path | None:
    from cooksight.evaluate.reports import prepare_output_directory

    if out := out or (None if optional else Path("evaluation")):
        prepare_output_directory(out)
    return out


def _present(
    kind: str, results: Mapping[str, Any], wording: Any, out: Path | None, as_json: bool, **shown: object
) -> None:
    """`wording` is the module that gives the results' heading and tables."""
    from cooksight.evaluate import reports

    heading, tables = wording.heading(results), list(wording.tables(results))
    if out:
        reports.write(out, f"{kind}/report.html", results, heading=heading, tables=tables, **shown)
    if as_json or not out:
        print(json.dumps(results, indent=1))
        return
    print(heading)
    for table in tables:
        if table.key not in ("dishes", "recipes"):
            print(f"\n{table.title}", *show.columns(table.rows), show.printable(table.note), sep="\n")
    print(f"\nOpen {out / reports.PAGE}.")
