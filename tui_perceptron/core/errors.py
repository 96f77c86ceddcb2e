"""The one error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause and is shown as it is, without a traceback."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence offering the closest known word, with its leading space, or nothing."""
    close = get_close_matches(word, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
