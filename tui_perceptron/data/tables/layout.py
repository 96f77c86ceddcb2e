"""Gathers a file's rows into a table, leaving out titles, comments, totals and empty rows."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice
from typing import cast

import numpy as np

from ...core.errors import InputError
from ...core.numbers import Array
from ...core.wording import count
from ..wording import quoted
from .blocks import Block
from .column import MISSING_NUMBER, Column
from .delimited import FIRST_RECORDS, Record, is_comment, starts_like_data
from .header import TOTAL, Top, filled
from .marks import DecimalMarks
from .numerals import decimal_mark, is_number

MOST_COLUMNS = 25_000
MOST_CELLS = 100_000_000
MOST_ROWS = 20_000_000
_CELLS_AT_ONCE, _ROWS_AT_ONCE = 5000, 200


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    has_header: bool
    lines: Array  # each row's line number
    notes: tuple[str, ...] = ()
    empty_lines: tuple[int, ...] = ()  # lines of separators alone, which are not among the rows
    omits_zeros: bool = False  # as in svmlight, where a column that is absent is all zeros

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The header's cells, which may be empty. Without a header they are x1, x2..."""
        return tuple(column.name for column in self.columns)

    def cells(self, column: int) -> list[str]:
        return self.columns[column].cells()

    def title(self, column: int) -> str:
        """How a message names a column."""
        name = self.columns[column].name
        return f"column {quoted(name)}" if self.has_header and name else f"column {column + 1}"


def check_size(rows: int, columns: int) -> None:
    sizes = (columns, MOST_COLUMNS, "columns"), (rows, MOST_ROWS, "rows")
    for size, limit, what in (*sizes, (rows * columns, MOST_CELLS, "cells")):
        if size > limit:
            raise InputError(f"The table is over the limit of {limit:,} {what}.")


def find_table(
    records: Iterable[Record | Block], separator: str = "", known: Collection[str] = ()
) -> Table:
    """`known` holds names that mark a row as the header."""
    if separator:  # in a single column, a blank line is a row with an empty cell
        records = (r for r in records if isinstance(r, Block) or len(r[1]) > 1 or filled(r[1]))
    records = iter(records)
    head = cast(list[Record], list(islice(records, FIRST_RECORDS)))
    check_size(1, max((len(cells) for _, cells in head[-2:]), default=0))
    top = Top([cells for _, cells in head], known)
    sieve = _Sieve(top)
    table = fill(sieve.rows(chain(head[top.start :], records)), top.header, top.width, separator)
    notes = [f"Skipped {count(top.titles, 'line')} above the table."] if top.titles else []
    if sieve.skipped:
        lines, first = count(len(sieve.skipped), "line"), sieve.skipped[0]
        notes.append(f"Skipped {lines} of comments, totals or headers, from line {first:,}.")
    return replace(table, notes=(*notes, *table.notes), empty_lines=tuple(sieve.empty))


class _Sieve:
    """Passes on the rows of data, and keeps the line numbers of the others."""

    def __init__(self, top: Top) -> None:
        self.width, self.numbers_first = top.width, top.numeric[0]
        self.header = list(map(str.strip, top.header or ()))
        if self.header and is_number(self.header[0]):
            self.header = []
        self.skipped: list[int] = []
        self.empty: list[int] = []
        self._footer: list[Record] = []  # odd rows, which are a footer only if no data follows

    def rows(self, records: Iterable[Record | Block]) -> Iterator[Record | Block]:
        for item in records:
            if isinstance(item, Block) and self._all_data(item):
                yield item
                continue
            for record in item.records() if isinstance(item, Block) else [item]:
                cells = record[1]
                if len(cells) == self.width and cells[0][:1].isdigit() and not self._footer:
                    yield record
                else:
                    yield from self._sift(record)
        self.skipped += [line for line, _ in self._footer]

    def _all_data(self, block: Block) -> bool:
        if len(block.strings) != self.width or self._footer:
            return False
        # A row is data if it starts with a number, or with an ordinary word and is filled to its
        # end. Only the other rows are looked at whole.
        rows = block.unread(0)
        firsts, lasts = block.cells(0, rows), block.cells(-1, rows)
        special = {
            cell
            for cell in set(firsts)
            if cell.strip() in self.header[:1] or is_comment(cell) or TOTAL.fullmatch(cell)
        }
        ends = zip(firsts, lasts, strict=True)
        doubtful = [first in special or not last.strip() for first, last in ends]
        return not any(doubtful) or all(
            filled(cells) and not self._is_skipped(cells) and not self._is_odd(cells)
            for cells in block.rows(rows[doubtful])
        )

    def _sift(self, record: Record) -> Iterator[Record]:
        line, cells = record
        if not filled(cells):
            self.empty.append(line)
        elif self._is_skipped(cells):
            self.skipped.append(line)
        elif self._is_odd(cells):
            prose = len(cells) < self.width or self.numbers_first
            numbers = any(map(is_number, cells)) or starts_like_data(cells[0])
            if not TOTAL.fullmatch(cells[0]) and (not prose or numbers):
                raise self._ragged(record)
            self._footer.append(record)
        else:
            for odd in self._footer:
                if len(odd[1]) != self.width:
                    raise self._ragged(odd)
                yield odd
            self._footer = []
            yield line, cells[: self.width]

    def _is_skipped(self, cells: list[str]) -> bool:
        """A comment, or the header again."""
        if is_comment(cells[0]) and (self.numbers_first or len(cells) != self.width):
            return True
        return cells[0].strip() in self.header[:1] and list(map(str.strip, cells)) == self.header

    def _is_odd(self, cells: list[str]) -> bool:
        if len(cells) < self.width or filled(cells[self.width :]):
            return True
        if TOTAL.fullmatch(cells[0]):
            return self.numbers_first or not cells[-1].strip()
        worded = cells[0].strip().lower() not in MISSING_NUMBER
        alone = self.numbers_first and worded and self.width > 1 and not filled(cells[1:])
        return alone and not is_number(cells[0])

    def _ragged(self, record: Record) -> InputError:
        line, cells = record
        hint = " Put quotes around a cell that holds the separator." * (len(cells) > self.width)
        found = count(len(cells), "cell")
        return InputError(f"Line {line:,} has {found} where other rows have {self.width}.{hint}")


def fill(
    rows: Iterable[Record | Block], header: Sequence[str] | None, width: int, separator: str
) -> Table:
    """A table from rows that are all `width` cells wide."""
    columns = [Column(" ".join(name.split())) for name in header or [""] * width]
    marks, lines = DecimalMarks(columns, separator), array("i")
    for batch in _batches(rows, max(_CELLS_AT_ONCE, _ROWS_AT_ONCE * width), lines):
        check_size(len(lines), width)
        if isinstance(batch, Block):
            marks.settle(batch.joined)
            for at, column in enumerate(columns):
                column.add_block(batch, at)
        else:
            marks.settle(partial(_joined, batch, width))
            for at, column in enumerate(columns):
                column.add(batch[at::width])
    notes = ["Read commas in numbers as decimal points."] * any(c.mark == "," for c in columns)
    if separator == ";" and not notes:
        dotted = [cell for column in columns for cell in column.cells(20) if "." in cell]
        if dotted and all(map(is_number, dotted)) and not decimal_mark(dotted):
            notes.append(f"Read {dotted[0]} and the like as decimals, not as thousands.")
    used = [c for c in columns if lines and (c.name or c.words != [""] or c.codes.min() < 0)]
    if not used:
        raise InputError("There is a header but no rows." if header else "There are no rows.")
    if header is None:
        for number, column in enumerate(used, 1):
            column.name = f"x{number}"
    return Table(tuple(used), header is not None, np.array(lines), tuple(notes))


def _joined(cells: list[str], width: int, column: int) -> str:
    return "\0".join(cells[column::width])


def _batches(
    rows: Iterable[Record | Block], size: int, lines: "array[int]"
) -> Iterator[list[str] | Block]:
    """Blocks, and the cells of the whole rows between them. Adds to `lines`."""
    cells: list[str] = []
    for item in rows:
        if isinstance(item, Block):
            if cells:
                yield cells
            cells = []
            lines.frombytes(np.arange(item.line, item.line + len(item), dtype="i").tobytes())
            yield item
        else:
            lines.append(item[0])
            cells += item[1]
            if len(cells) >= size:
                yield cells
                cells = []
    if cells:
        yield cells
