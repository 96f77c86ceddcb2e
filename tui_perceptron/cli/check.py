import json
import sys

import click

from ..core.errors import InputError
from ..teach.checker.check import check
from .shared import open_problem, say, with_problem


@click.command("check")
@click.argument("table", type=click.Path(allow_dash=True))
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@with_problem()
def command(table: str, data: str, as_json: bool, **options: object) -> None:
    """Mark your own table of a run, and explain where it goes wrong.

    TABLE has a row per step, update or epoch, and any of the columns step, epoch, row, sum,
    prediction, bias, w1, w2... The exit code is 1 when it differs.
    """
    if table == data == "-":
        raise InputError("Only one of TABLE and DATA can come from standard input.")
    result = check(table, open_problem(data, options))
    say(*result.notes)
    click.echo(json.dumps(result.to_data()) if as_json else "\n".join(result.lines))
    sys.exit(0 if result.ok else 1)
