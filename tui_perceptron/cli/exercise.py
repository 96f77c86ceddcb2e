from collections.abc import Callable
from pathlib import Path

import click

from ..core.errors import InputError
from ..core.settings import RULE_OPTIONS, SETTINGS
from ..core.wording import count as counted
from ..data.files import write_all
from ..render.cells import safe
from ..teach.exercise import Request, exercises
from ..teach.worksheet import files_of
from .shared import Command, given, progress_line, with_options

_OF_THE_RULE = [o for name, o in RULE_OPTIONS.items() if name not in ("epochs", "seed", "tfidf")]


def _number(
    *names: str, default: int, least: int, most: int, help: str
) -> Callable[[Command], Command]:
    kind = click.IntRange(least, most)
    return click.option(
        *names, type=kind, default=default, show_default=True, metavar="N", help=help
    )


@click.command("exercise")
@click.option("-o", "--output", required=True, type=Path, metavar="DIR", help="Where to write.")
@click.option("--seed", default="0", metavar="N", help="The same seed gives the same exercises.")
@_number("--count", default=1, least=1, most=1000, help="How many, each in its own folder.")
@_number("--epochs", default=3, least=1, most=30, help="To converge in, the clean one included.")
@click.option("--with-tie/--no-tie", "tied", default=None, help="Whether some step must be a tie.")
@_number("--rows", default=4, least=2, most=10, help="Rows of data.")
@_number("--inputs", default=2, least=1, most=5, help="Features in each row.")
@_number("--class-count", default=2, least=2, most=4, help="Classes.")
@click.option("--format", "form", type=click.Choice(["md", "latex"], False), default="md")
@with_options(_OF_THE_RULE)
def command(
    output: Path,
    seed: str,
    count: int,
    epochs: int,
    tied: bool | None,
    rows: int,
    inputs: int,
    class_count: int,
    form: str,
    **options: object,
) -> None:
    """Make a fresh problem, a worksheet and its key.

    The starting weights are drawn too, unless you give --init.
    """
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file, and -o needs a folder.")
    sizes = rows, inputs, class_count
    request = Request(given(options), SETTINGS["seed"].read(seed), epochs, tied, *sizes)
    files: dict[Path, str] = {}
    with progress_line() as show:
        for number, exercise in enumerate(exercises(request, count), 1):
            show("Making exercises", number / count)
            name = str(number).zfill(max(2, len(str(count)))) if count > 1 else ""
            made = files_of(exercise, f"Perceptron exercise {name}".strip(), form)
            files |= {output / name / file: text for file, text in made.items()}
    write_all(files)
    where = f"{counted(count, 'folder')} in {output}" if count > 1 else output
    click.echo(safe(f"Wrote {', '.join(made)} to {where}."))
