import json
from dataclasses import asdict
from pathlib import Path

import click

from ..core import comparison
from ..core.comparison import Spread
from ..core.errors import InputError
from ..core.run import Run
from ..core.trail import TRAILS
from ..core.verdict import SECONDS, judge
from ..data.files import write_whole
from ..data.options import ALL_OPTIONS
from ..data.problem import Problem
from ..render.figures import COMPARISON_KINDS, format_of, write_comparison
from ..render.prose.comparison import comparison_table, parting_sentence
from ..render.prose.result import result_data
from .shared import finish, open_problem, progress_line, say, with_problem


@click.command("compare")
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=A,B",
    help="A setting and its values. Put | between values that hold commas.",
)
@click.option(
    "--repeat",
    type=click.IntRange(1, 10_000),
    default=1,
    metavar="N",
    help="Give means and spread over this many seeds.",
)
@click.option("--json", "as_json", is_flag=True, help="Print a list of train results.")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also draw the runs, as .png, .svg, .pdf or .gif.",
)
@click.option(
    "--kind", type=click.Choice(COMPARISON_KINDS), help="[default: boundary, or on text, curve]"
)
@click.option(
    "--trail",
    type=click.Choice([*TRAILS, "none"]),
    default="updates",
    show_default=True,
    help="The earlier boundaries to draw.",
)
@with_problem()
def command(
    data: str,
    vary: tuple[str, ...],
    repeat: int,
    as_json: bool,
    output: Path | None,
    kind: str | None,
    trail: str,
    **options: object,
) -> None:
    """Run one problem under several values of a setting, side by side."""
    if not vary and repeat == 1:
        raise InputError("Say what to compare, such as --vary rate=0.1,0.2 or --repeat 20.")
    if kind and not output:
        raise InputError("--kind chooses a picture, so it needs -o FILE.")
    variations = comparison.variations(vary, ALL_OPTIONS)
    format = format_of(output) if output else ""
    # Opened as the first run, since the data may be readable only with a varied option.
    base = open_problem(data, {**options, **variations[0]})
    problems = [base, *(base.with_options({**base.options, **v}) for v in variations[1:])]
    say(*dict.fromkeys(n for problem in problems for n in problem.notes if n not in base.notes))
    runs = [finish(problem) for problem in problems]
    names = [comparison.label(variation) or base.name for variation in variations]
    spreads = [_repeated(*pair, repeat) for pair in zip(problems, runs, strict=True)]
    remarks = list(filter(None, [comparison.rate_remark(runs)]))
    if output:
        with write_whole(output) as file:
            named, by = list(zip(names, runs, strict=True)), None if trail == "none" else trail
            notes = write_comparison(file, format, named, kind=kind, trail=by, title=base.name)
        say(*notes, f"Wrote {output}.")
    if as_json:
        say(*remarks)
        results = []
        for problem, run, variation, spread in zip(
            problems, runs, variations, spreads, strict=True
        ):
            verdict = judge(run, 2 * SECONDS / max(2, len(runs)))
            result = result_data(run, verdict, [*problem.notes, *remarks]) | {"vary": variation}
            if repeat > 1:
                result["repeat"] = {"seeds": repeat} | {k: asdict(s) for k, s in spread.items()}
            results.append(result)
        click.echo(json.dumps(results))
        return
    click.echo("\n".join(comparison_table(names, spreads, repeat)))
    if len(runs) > 1:
        parting = parting_sentence(runs, comparison.first_parting(runs))
        remarks.insert(0, parting if repeat == 1 else f"First seed: {parting}")
    if remarks:
        click.echo("\n".join(["", *remarks]))


def _repeated(problem: Problem, first: Run, repeat: int) -> dict[str, Spread]:
    """The measures over the problem's own seed and those after it."""
    found = [comparison.measures(first, len(first))]
    with progress_line() as show:
        for done in range(1, repeat):
            show(f"Seed {done + 1:,} of {repeat:,}", done / repeat)
            seed = (problem.settings.seed + done) % 2**32
            run = finish(problem.with_options({**problem.options, "seed": seed}))
            found.append(comparison.measures(run, len(run)))
    return comparison.spreads(found)
