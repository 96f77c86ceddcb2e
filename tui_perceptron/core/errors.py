"""The one error that users see."""

import re
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause and is shown as it is, without a traceback."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence offering the closest known word, with its leading space, or nothing."""
    names, parts = list(known), re.split(r"[\W_]+", word.lower())
    close = get_close_matches(word, names, n=1) or [p for p in reversed(parts) if p and p in names]
    return f" Did you mean {close[0]!r}?" if close else ""
