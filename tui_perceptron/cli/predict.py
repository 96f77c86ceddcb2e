"""`predict`: a saved model's label for each row."""

from pathlib import Path

import click

from ..core.options import read_all
from ..data.options import DATA_OPTIONS, DataOptions
from ..data.prediction import predict
from ..data.saved.model_file import load_model
from ..render.cells import safe
from .shared import given, progress_line, say, with_options


@click.command("predict")
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("data", type=click.Path(allow_dash=True))
@with_options(DATA_OPTIONS[name] for name in ("text", "encoding", "sheet"))
def command(model: Path, data: str, **options: object) -> None:
    """Label each row of DATA with a model from `train --save`.

    It prints a line for each row, which is empty where a value is missing. DATA needs no label
    column. For a model of texts it may also be a folder, an archive or a file of one text a line.
    """
    saved, chosen = load_model(model), DataOptions(**read_all(given(options), DATA_OPTIONS))
    with progress_line() as show:
        predictions = predict(saved, data, chosen, show)
    say(*predictions.notes)
    click.echo("".join(safe(label) + "\n" for label in predictions.labels), nl=False)
