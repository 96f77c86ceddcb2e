"""Starting the app in a terminal."""

import os
import sys

from ..core.errors import InputError
from .app import PerceptronApp
from .session import Session


def launch(session: Session, theme: str = "dark", ascii_only: bool = False) -> int:
    """Run the app until it quits, and return its exit status."""
    if not sys.stdout.isatty():
        raise InputError(
            "The app needs a terminal. To print the steps, use `tui-perceptron trace`."
        )
    if not sys.stdin.isatty():  # it was a pipe that brought the data
        try:
            os.dup2(os.open("CONIN$" if os.name == "nt" else "/dev/tty", os.O_RDWR), 0)
        except OSError:
            raise InputError("The app needs a keyboard. Use `tui-perceptron trace`.") from None
    ascii_only |= not sys.stdout.encoding.lower().startswith("utf")
    app, usual = PerceptronApp(session, theme, ascii_only), sys.getswitchinterval()
    sys.setswitchinterval(0.0005)  # so that a thread busy in Python gives way to keys
    try:
        app.run()
    finally:
        sys.setswitchinterval(usual)
    return app.return_code or 0
