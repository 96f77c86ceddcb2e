"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copymode
from typing import BinaryIO

from ..core.errors import InputError


@contextmanager
def write_whole(path: Path) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` only if all goes well."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{os.urandom(6).hex()}.part"
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as device:  # /dev/stdout and the like must not be replaced
                yield device
            return
        file = draft.open("xb")
        try:
            with file:
                yield file
            if target.exists():
                copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


def typed_path(text: str) -> Path:
    """A path typed or dropped into a field, where no shell takes off its quotes or expands ~."""
    return Path(os.path.expanduser(text.strip().strip("'\"").replace("\0", "")))  # noqa: PTH111
