"""Writing files whole or not at all."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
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


def write_all(files: Mapping[Path, str]) -> None:
    """Every file or none. A file that is there already is kept, and must be the same."""
    contents = {path: text.encode() for path, text in files.items()}
    for path, content in contents.items():
        if path.is_symlink() or path.exists():
            same = path.is_file() and path.stat().st_size == len(content)
            if not (same and path.read_bytes() == content):
                raise InputError(f"{path} already exists. Remove it, or choose another folder.")
    made: list[Callable[[], None]] = []
    try:
        for path, content in contents.items():
            for folder in reversed(path.parents):
                if not folder.is_dir():
                    folder.mkdir()
                    made.append(folder.rmdir)
            if not path.exists():
                made.append(path.unlink)
                with write_whole(path) as file:
                    file.write(content)
    except BaseException:
        for undo in reversed(made):
            with suppress(OSError):
                undo()
        raise


def typed_path(text: str) -> Path:
    """A path typed or dropped into a field, where no shell takes off its quotes or expands ~."""
    return Path(os.path.expanduser(text.strip().strip("'\"").replace("\0", "")))  # noqa: PTH111


def file_stem(name: str) -> str:
    """A problem's name as the start of a file's."""
    return re.sub(r"[^\w-]+", "-", Path(name).stem).strip("-") or "problem"
