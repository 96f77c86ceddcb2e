"""Bytes to text."""

from ..core.errors import InputError

WINDOWS = "cp1252"
_KNOWN = ("utf_8", "utf_16", WINDOWS)
WINDOWS_NOTE = "Read as Windows-1252. If letters look wrong, name the encoding with --encoding."


def encoding_of(data: bytes) -> str:
    if data.isascii():  # which spares most files the import
        return "utf_8"
    from charset_normalizer import from_bytes

    # Even at a threshold of 1, it rules out valid UTF-8 that mixes scripts within a word.
    matches = from_bytes(data, threshold=float("inf"), cp_isolation=list(_KNOWN))
    # Its own ranking can put Windows-1252 above valid UTF-8, and so turn − into âˆ’.
    fitting = {name for match in matches for name in match.could_be_from_charset}
    for name in _KNOWN:
        if name in fitting:
            return name
    raise undecodable("UTF-8, UTF-16 or Windows-1252")


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text without a byte order mark, and the encoding used."""
    encoding = encoding or encoding_of(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeError:
        raise undecodable(encoding) from None


def undecodable(encoding: str) -> InputError:
    return InputError(f"This is not {encoding} text. Name its encoding with --encoding.")
