import json
from pathlib import Path

import click

from ..core.errors import InputError
from ..core.verdict import judge
from ..render.prose.result import result_data, result_text
from .shared import finish, open_problem, say, with_problem


@click.command("train")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--save", type=click.Path(path_type=Path), metavar="MODEL", help="Save a model for predict."
)
@with_problem()
def command(data: str, as_json: bool, save: Path | None, **options: object) -> None:
    """Run to the end, then print the result, the verdict and a report."""
    problem = open_problem(data, options)
    inputs = data, problem.origin.file.data, problem.data_options.test
    if save and save.exists() and any(p and Path(p).exists() and save.samefile(p) for p in inputs):
        raise InputError(f"--save would replace the data in {save}. Choose another name.")
    run = finish(problem)
    if save:
        from ..data.saved.model_file import save_model

        save_model(problem, run.result_at(len(run)), save)
        say(f"Saved the model as {save}.")
    verdict = judge(run)
    if as_json:
        click.echo(json.dumps(result_data(run, verdict, problem.notes)))
    else:
        click.echo(result_text(problem.name, run, verdict))
