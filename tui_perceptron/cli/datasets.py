"""`datasets`: the built-in problems."""

import click

from ..data.builtins import builtins


@click.command("datasets")
def command() -> None:
    """List the built-in problems."""
    known = builtins()
    width = max(map(len, known))
    for name, description in known.items():
        click.echo(f"{name:<{width}}  {description}")
