"""The files in a folder or an archive, read in one pass and never unpacked to disk."""

import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

from ...core.errors import InputError

MOST_FILES = 250_000
MOST_BYTES = 512 << 20
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError)
_ZIP_LOCKED, _ZIP_UTF8 = 0x1, 0x800
# A tar header of type 0 with no prefix to its name.
_PLAIN_FILE = re.compile(
    rb"(?P<name>.{100}).{24}(?P<size>[0-7]{11})[ \0].{12}(?P<sum>[0-7]{6})[ \0].0.{188}\0", re.S
)

Wanted = Callable[[str], bool]
# A name with / between folders, the content (None if unwanted or a link), and the share done.
File = tuple[str, bytes | None, float]


def files_in(path: Path, wanted: Wanted) -> Iterator[File]:
    walk = _in_folder if path.is_dir() else _in_zip if path.suffix.lower() == ".zip" else _in_tar
    try:
        yield from walk(path, wanted)
    except NotImplementedError as error:
        raise InputError(f"Cannot read {path}: {error}. Unpack it and give the folder.") from None
    except (*_DAMAGE, OSError, UnicodeDecodeError) as error:
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
        raise InputError(f"{path} is damaged, cut short or not an archive.") from None


def _check_limits(path: Path, files: int, size: int) -> None:
    if files > MOST_FILES:
        raise InputError(f"{path} is over the limit of {MOST_FILES:,} files.")
    if size > MOST_BYTES:
        raise InputError(f"{path} is over the limit of {MOST_BYTES >> 20:,} MB of unpacked files.")


def _in_folder(path: Path, wanted: Wanted) -> Iterator[File]:
    found: list[tuple[str, bool]] = []
    size, folders = 0, [("", {path.resolve()})]
    while folders:
        folder, above = folders.pop()
        with os.scandir(path / folder) as entries:
            for entry in entries:
                name = folder + entry.name
                if entry.is_dir() and not entry.name.startswith("."):
                    if (real := Path(entry).resolve()) not in above:  # a link can lead back up
                        folders.append((name + "/", above | {real}))
                    continue
                take = entry.is_file() and wanted(name)
                found.append((name, take))
                size += entry.stat().st_size if take else 0
                _check_limits(path, len(found), size)
    for done, (name, take) in enumerate(found):
        yield name, (path / name).read_bytes() if take else None, done / len(found)


def _in_zip(path: Path, wanted: Wanted) -> Iterator[File]:
    with zipfile.ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        _check_limits(path, len(entries), sum(entry.file_size for entry in entries))
        if any(entry.flag_bits & _ZIP_LOCKED for entry in entries):
            raise InputError(f"{path} needs a password. Unpack it and give the folder.")
        for done, entry in enumerate(entries):
            name = entry.filename.replace("\\", "/")
            if not entry.flag_bits & _ZIP_UTF8:
                with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so
                    name = name.encode("cp437").decode()
            if not name.endswith("/"):
                yield name, archive.read(entry) if wanted(name) else None, done / len(entries)


class _Entry(tarfile.TarInfo):
    """Parsing owners and dates takes longer than unpacking, so plain files go without them."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        header = _PLAIN_FILE.match(buf) if len(buf) == tarfile.BLOCKSIZE else None
        if not header or int(header["sum"], 8) != sum(buf) - sum(buf[148:156]) + 8 * ord(" "):
            return super().frombuf(buf, encoding, errors)
        entry = cls(header["name"].partition(b"\0")[0].decode(encoding, errors))
        entry.size = int(header["size"], 8)
        return entry


def _in_tar(path: Path, wanted: Wanted) -> Iterator[File]:
    length, size = path.stat().st_size, 0
    with path.open("rb") as file, tarfile.open(fileobj=file, tarinfo=_Entry) as archive:
        for count, entry in enumerate(archive, 1):
            size += entry.size
            _check_limits(path, count, size)
            if not entry.isdir():
                content = entry.isfile() and wanted(entry.name) and archive.extractfile(entry)
                yield entry.name, content.read() if content else None, file.tell() / length
        # tarfile takes a bad or missing header for the end, and stops short of the checksum.
        stream = archive.fileobj
        if stream.tell() < archive.offset + tarfile.BLOCKSIZE or any(stream.read(1 << 22)):
            raise EOFError
