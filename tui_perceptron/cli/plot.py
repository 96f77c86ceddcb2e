from pathlib import Path

import click

from ..core.dataset import Dataset
from ..core.errors import InputError, suggestion
from ..core.run import Run
from ..core.trail import TRAILS
from ..data.files import write_whole
from ..render.figures import KINDS, format_of, write_picture
from .shared import finish, open_problem, say, with_problem


@click.command("plot")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A .png, .svg or .pdf file, or a .gif to play the run.",
)
@click.option(
    "--kind",
    type=click.Choice(list(KINDS)),
    help="[default: boundary; on text, report or confusion]",
)
@click.option("--trail", type=click.Choice(TRAILS), help="Draw the earlier boundaries too.")
@click.option("--step", type=click.IntRange(0), metavar="N", help="Draw it after this step.")
@click.option("--axes", metavar="A,B", help="Slice along these two features.")
@click.option("--title", help="[default: the data's name]")
@with_problem()
def command(
    data: str,
    output: Path,
    kind: str | None,
    trail: str | None,
    step: int | None,
    axes: str | None,
    title: str | None,
    **options: object,
) -> None:
    """Draw the boundary, its trail, the learning curve and more, for a slide or a report."""
    format = format_of(output)
    problem = open_problem(data, options)
    pair = _pair(axes, problem.data) if axes else None
    with write_whole(output) as file:
        run = finish(problem) if step is None else Run(problem.data, problem.settings)
        if step and len(run.advance(step)) < step:
            raise InputError(f"There is no step {step:,}: the run ends at step {len(run):,}.")
        title = problem.name if title is None else title
        notes = write_picture(file, format, run, kind=kind, trail=trail, pair=pair, title=title)
    say(*notes, f"Wrote {output}.")


def _pair(typed: str, data: Dataset) -> tuple[int, int]:
    if data.sparse:
        raise InputError("--axes needs a table of features, not text or sparse rows.")
    names, found = list(data.features[: data.inputs]), []
    for name in map(str.strip, typed.split(",")):
        if name in names:
            found.append(names.index(name))
        elif name.isdecimal() and 1 <= int(name) <= len(names):
            found.append(int(name) - 1)
        else:
            raise InputError(f"--axes: there is no feature {name!r}.{suggestion(name, names)}")
    if len(found) != 2 or found[0] == found[1]:
        raise InputError("--axes needs two different features, by name or number, such as 1,3.")
    return found[0], found[1]
