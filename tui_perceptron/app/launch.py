"""Starting the app in a terminal."""

import sys

from ..core.errors import InputError
from .app import PerceptronApp
from .session import Session


def require_terminal() -> None:
    if not sys.stdout.isatty():
        raise InputError(
            "The app needs a terminal. To print the steps, use `tui-perceptron trace`."
        )


def launch(session: Session, theme: str = "dark", ascii_only: bool = False) -> int:
    """Run the app until it quits, and return its exit status."""
    app, usual = PerceptronApp(session, theme, ascii_only), sys.getswitchinterval()
    sys.setswitchinterval(0.0005)  # so that a thread busy in Python gives way to keys
    try:
        app.run()
    finally:
        sys.setswitchinterval(usual)
    return app.return_code or 0
