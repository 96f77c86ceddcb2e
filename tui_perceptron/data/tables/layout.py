"""Finds the table among a file's rows, leaving out titles, comments, totals and empty rows."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import cast

from ...core.errors import InputError
from ...core.wording import count
from .blocks import Block
from .column import MISSING_NUMBER
from .delimited import FIRST_RECORDS, Record, is_comment, starts_like_data
from .header import TOTAL, Top, filled
from .numerals import is_number
from .table import Table, check_size, fill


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
