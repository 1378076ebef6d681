"""The command line: parse, call, show. Each command imports what it needs, so that start-up stays quick."""

import sys

import typer

from cooksight.cli import cooking, evaluating, making, oven, recipes, show, training
from cooksight.errors import CooksightError
from cooksight.redaction import redact_credentials

BAD_INPUT = 2

app = typer.Typer(
    help="See your cooking before it happens, and stop the oven at the look you chose.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    cooking.demo,
    cooking.preview,
    oven.watch,
    oven.serve,
    oven.camera,
    oven.record,
    oven.mark,
    cooking.dishes,
    recipes.plan,
    recipes.illustrate,
    recipes.write,
    making.simulate,
    training.export,
    making.bench,
):
    app.command()(command)
app.add_typer(training.train, name="train")
app.add_typer(evaluating.evaluate, name="evaluate")


def main() -> None:
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], "cooksight", standalone_mode=False))
    except typer.TyperException as error:
        message = error.format_message()
    except CooksightError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    show.tell(f"cooksight: {redact_credentials(message)}")
    sys.exit(BAD_INPUT)
