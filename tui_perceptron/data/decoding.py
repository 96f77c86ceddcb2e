"""Bytes to text."""

from ..core.errors import InputError

WINDOWS = "cp1252"
WINDOWS_NOTE = "Read as Windows-1252. If letters look wrong, name the encoding with --encoding."


def encoding_of(data: bytes) -> str:
    from charset_normalizer import from_bytes

    found = from_bytes(data, threshold=1.0, cp_isolation=["utf_8", "utf_16", WINDOWS]).best()
    if found is None:
        raise undecodable("UTF-8, UTF-16 or Windows-1252")
    return found.encoding


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text without a byte order mark, and the encoding used."""
    encoding = encoding or encoding_of(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeError:
        raise undecodable(encoding) from None


def undecodable(encoding: str) -> InputError:
    return InputError(f"This is not {encoding} text. Name its encoding with --encoding.")
