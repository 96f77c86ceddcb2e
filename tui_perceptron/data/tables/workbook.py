"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, BinaryIO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...core.errors import InputError
from ...core.numbers import written
from ..wording import listed, quoted
from .delimited import Record, split
from .layout import find_table
from .table import Table

MOST_UNPACKED = 500 << 20
MOST_SHEET_CELLS = 30_000_000  # calamine holds every cell of a sheet's rectangle, empty or not
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,9})(\d{1,12})"[^>]*(?<!/)>')
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError)


def read_workbook(file: BinaryIO, wanted: str | None, known: Collection[str]) -> Table:
    try:
        if zipfile.is_zipfile(file):
            _check_size(file)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            sheet, notes = _choose(book, wanted)
            table = _table(sheet, known)
    except _DAMAGE as error:
        raise InputError(f"This is not a workbook that can be read ({error}).") from None
    return replace(table, notes=(*notes, *table.notes))


def _check_size(file: BinaryIO) -> None:
    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
            raise InputError(f"Unpacked, it is over the limit of {MOST_UNPACKED >> 20} MB.")
        for name in (name for name in archive.namelist() if "worksheets/" in name):
            width = height = 0
            with archive.open(name) as member:
                tail = b""
                while block := member.read(1 << 20):
                    if cells := _FILLED_CELL.findall(tail + block):
                        letters, rows = map(set, zip(*cells, strict=True))
                        width = max(width, *map(_column_number, letters))
                        height = max(height, *map(int, rows))
                    tail = block[-200:]
            if width * height > MOST_SHEET_CELLS:
                raise InputError(
                    f"A sheet spans {height:,} rows by {width:,} columns, which is over the limit "
                    f"of {MOST_SHEET_CELLS:,} cells. Look for a stray cell, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))))


def _choose(book: CalamineWorkbook, wanted: str | None) -> tuple[CalamineSheet, list[str]]:
    """The named sheet, else the visible one with the most rows."""
    sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    names = [about.name for about in sheets]
    if wanted:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        name = (numbered | {name.casefold(): name for name in names}).get(wanted.casefold())
        if name is None:
            raise InputError(f"There is no sheet {quoted(wanted)}. It has {listed(names)}.")
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    best, filled = None, []
    for name in (about.name for about in sheets if about.visible == SheetVisibleEnum.Visible):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        filled += [name] * (sheet.height > 0)
        if best is None or (sheet.width > 1, sheet.height) > (best.width > 1, best.height):
            best = sheet
    if best is None or not filled:
        raise InputError("Every sheet is empty.")
    note = f"Read {quoted(best.name)}, the longest of the sheets {listed(filled)}; see --sheet."
    return best, [note] * (len(filled) > 1)


def _table(sheet: CalamineSheet, known: Collection[str]) -> Table:
    def records() -> Iterator[Record]:
        top = sheet.start[0] if sheet.start else 0
        rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
        for number, row in enumerate(rows, top + 1):
            yield number, list(map(_cell, row))

    if sheet.width == 1:  # a CSV file that Excel opened without splitting it
        return find_table(*split(["".join(cells[0] + "\n" for _, cells in records())]), known)
    return find_table(records(), "\t", known)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return written(float(f"{value:.15g}"))  # the digits that a spreadsheet shows
    return str(getattr(value, "value", value)).replace("\0", " ")
