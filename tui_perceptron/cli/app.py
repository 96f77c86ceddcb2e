import os
import sys

import click

from ..app import background
from ..app.launch import launch, require_terminal
from ..app.session import Session
from ..core.errors import InputError
from ..data.problem import load
from .shared import given, progress_line, with_problem


@click.command("app")
@click.option("--against", metavar="TABLE", help="Show where your own table differs.")
@click.option("--theme", type=click.Choice(["dark", "light"]), default="dark")
@click.option("--ascii", "ascii_only", is_flag=True, help="Draw with plain characters only.")
@with_problem(default="kittens")
def command(
    data: str, against: str | None, theme: str, ascii_only: bool, **options: object
) -> None:
    """Open the step tracer. This is the default, so `app` can be left out."""
    with progress_line() as show:
        session = Session.of(load(data, given(options), show))
    if against:
        from ..app.against import mark_against

        mark_against(session, against)
    require_terminal()
    _read_keys_from_the_terminal()
    status = launch(session, theme, ascii_only or not sys.stdout.encoding.lower().startswith("utf"))
    if background.running:
        sys.stdout.flush()
        os._exit(status)  # an orderly exit would unload the compiler under a thread that is in it
    sys.exit(status)


def _read_keys_from_the_terminal() -> None:
    """Standard input may have been a pipe that brought the data."""
    if not sys.stdin.isatty():
        try:
            os.dup2(os.open("CONIN$" if os.name == "nt" else "/dev/tty", os.O_RDWR), 0)
        except OSError:
            raise InputError("The app needs a keyboard. Use `tui-perceptron trace`.") from None
