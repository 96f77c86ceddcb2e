"""Finds the table among a file's rows: past titles and comments, under a header or without one."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from ..core.errors import InputError
from ..core.numbers import Array
from .column import MISSING_NUMBER, Column
from .delimited import COMMENTS, Record
from .numerals import decimal_mark, is_number
from .wording import quoted, some

MOST_COLUMNS = 25_000
MOST_CELLS = 100_000_000
MOST_ROWS = 20_000_000
LABEL_NAMES = ("label", "class", "target", "category", "species")
_CELLS_AT_ONCE = 50_000
_SAMPLE = 200
_TOTAL = re.compile(r"\s*((grand )?totals?|sum|mean|average):?\s*", re.IGNORECASE)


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

    @property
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
    records: Iterable[Record], separator: str = "", known: Collection[str] = ()
) -> Table:
    """`known` holds names that mark a row as the header."""
    records = (record for record in records if len(record[1]) > 1 or "".join(record[1]).strip())
    head = list(islice(records, _SAMPLE))
    rows = [cells for _, cells in head if _filled(cells)]
    rows = [cells for cells in rows if not _is_comment(cells)] or rows
    if not rows:
        raise InputError("There are no rows.")
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    check_size(1, width)
    body = [cells for cells in rows if len(cells) == width]
    numeric = [_mostly_numbers(cells) for cells in zip(*body[-20:][len(body) > 1 :], strict=True)]
    start = _start(head, body, numeric)
    first = head[start][1]
    below = [cells for _, cells in head[start + 1 :] if len(cells) == width and _filled(cells)]
    header = first if _is_header(first, below, numeric, known) else None
    titles = [cells for _, cells in head[:start] if _filled(cells)]
    if header is None and titles and _is_comment(titles[-1]):  # as numpy.savetxt writes it
        names = [titles[-1][0].lstrip("#%/ "), *titles[-1][1:]]
        names = names if names[0] else names[1:]
        if len(names) == width and not any(is_number(n) or " " in n.strip() for n in names):
            header, titles, start = names, titles[:-1], start - 1
    notes = [f"Skipped {some(len(titles), 'line')} above the table."] if titles else []
    tidy = _Rows(width, header, numeric[0])
    data = tidy.of(chain(head[start + (header is not None) :], records))
    if header is not None and len(header) == width - 1 and any(row[-1].strip() for row in below):
        header = ["", *header]  # R gives its column of row names no header cell
    table = fill(data, header and (header + [""] * width)[:width], width, separator)
    if tidy.skipped:
        lines = some(len(tidy.skipped), "line")
        notes.append(
            f"Skipped {lines} of comments, totals or headers, from line {tidy.skipped[0]}."
        )
    notes += table.notes
    return Table(table.columns, table.has_header, table.lines, tuple(notes), tuple(tidy.empty))


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _is_comment(cells: Sequence[str]) -> bool:
    return cells[0].lstrip().startswith(COMMENTS) and cells[0].strip().lower() != "#n/a"


def _present(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.strip().lower() not in MISSING_NUMBER]


def _mostly_numbers(cells: Sequence[str]) -> bool:
    present = _present(cells)
    return 2 * sum(map(is_number, present)) >= max(1, len(present))


def _start(head: list[Record], body: list[list[str]], numeric: list[bool]) -> int:
    """The index of the header or, without one, of the first row."""
    width, usual = len(numeric), Counter(map(_filled, body[-20:])).most_common(1)[0][0]
    for at, (_, cells) in enumerate(head):
        filled, after = _filled(cells), head[at + 1][1] if at + 1 < len(head) else []
        numbers = sum(is_number(cell) for cell, n in zip(cells, numeric, strict=False) if n)
        if not filled or (filled == 1 < usual and not numbers):
            continue
        if (
            not numbers
            and len(cells) != width
            and len(after) == width
            and _all_words(after, numeric)
        ):
            continue  # a title with separators in it, above the header
        if _is_comment(cells):
            named = cells[0].strip() == "#" or not cells[0].lstrip("#%/").startswith(" ")
            if named and len(cells) == width and after and not _is_comment(after):
                if not _all_words(after, numeric):
                    return at
            continue
        if (
            2 * numbers > sum(numeric)
            and numbers >= filled - (width - sum(numeric))
            and numbers > 1
        ):
            return at
        if filled >= usual - (usual > 2) and (
            len(cells) >= width - 1 >= _filled(cells[width:]) + width - 1
        ):
            if filled >= usual or not _all_words(after, numeric):
                return at
        elif (
            len(after) == width
            and not _all_words(after, numeric)
            and (numbers or filled > usual / 2)
        ):
            return at
    return next(at for at, (_, cells) in enumerate(head) if cells is body[0])


def _all_words(cells: Sequence[str], numeric: list[bool]) -> bool:
    """Whether it has words wherever the rows have numbers."""
    over = _present(cell for cell, number in zip(cells, numeric, strict=False) if number)
    return bool(over) and not any(map(is_number, over))


def _is_header(
    first: list[str], below: list[list[str]], numeric: list[bool], known: Collection[str]
) -> bool:
    names = [cell.strip() for cell in first]
    if len(names) == len(numeric) - 1 and not any(map(is_number, names)):
        return True
    columns = [{cell.strip() for cell in cells} for cells in zip(*below, strict=True)]
    columns = columns or [set() for _ in numeric]
    marks = {name.casefold() for name in (*LABEL_NAMES, *known) if name and not is_number(name)}
    words = numbers = repeats = 0
    for name, column, number in zip(names, columns, numeric, strict=False):
        if name.casefold() in marks and name not in column:
            return True
        if _present([name]):
            numbers += number and is_number(name)
            words += number and not is_number(name)
            repeats += not number and name in column
    if _counts_columns(names, below):
        return True
    if words or numbers or not below:
        return words > numbers or (words == numbers > 0 and not repeats)
    return not repeats and len(names) > 1 and all(len(name.split()) <= 3 for name in names)


def _counts_columns(names: list[str], below: list[list[str]]) -> bool:
    """Whether it is the 0, 1, 2... that pandas writes over columns of decimals."""
    indexed = not names[0]
    counted = [name for name in names[indexed:] if name.isdigit()]
    if len(counted) < 2 or names[indexed:][: len(counted)] != list(map(str, range(len(counted)))):
        return False
    if len(counted) > 4 or indexed:
        return True
    return len(below) > 3 and all("." in row[0] and "." in row[1] for row in below)


class _Rows:
    """Passes on the rows of data, and keeps count of the others."""

    def __init__(self, width: int, header: list[str] | None, numbers_first: bool) -> None:
        self.width, self.header, self.numbers_first = width, header, numbers_first
        self.skipped: list[int] = []
        self.empty: list[int] = []

    def of(self, records: Iterable[Record]) -> Iterator[Record]:
        width, header = self.width, self.header
        footer: list[Record] = []  # odd rows, which are fine only if no data follows them
        for record in records:
            line, cells = record
            if len(cells) != width or not cells[0][:1].isdigit() or cells == header:
                if not "".join(cells).strip():
                    self.empty.append(line)
                    continue
                comment = _is_comment(cells) and (self.numbers_first or len(cells) != width)
                if comment or cells == header:
                    self.skipped.append(line)
                    continue
                if _filled(cells[width:]) or len(cells) < width or self._may_be_footer(cells):
                    if _filled(_present(cells)) > 1 and not _TOTAL.fullmatch(cells[0]):
                        if len(cells) > width or any(map(is_number, cells)) or width < 3:
                            raise self._ragged(record)
                    elif len(cells) < width and is_number(cells[0]):
                        raise self._ragged(record)
                    footer.append(record)
                    continue
                record = line, cells[:width]
            for odd in footer:
                if len(odd[1]) != width:
                    raise self._ragged(odd)
                yield odd
            if footer:
                footer = []
            yield record
        self.skipped += [line for line, _ in footer]

    def _may_be_footer(self, cells: list[str]) -> bool:
        if self.numbers_first or not cells[-1].strip():
            alone = self.width > 1 and not "".join(cells[1:]).strip() and _present(cells[:1])
            return bool(_TOTAL.fullmatch(cells[0]) or (alone and not is_number(cells[0])))
        return False

    def _ragged(self, record: Record) -> InputError:
        line, cells = record
        hint = " Put quotes around a cell that holds the separator." * (len(cells) > self.width)
        return InputError(
            f"Line {line:,} has {some(len(cells), 'cell')} where other rows have {self.width}.{hint}"
        )


def fill(rows: Iterable[Record], header: Sequence[str] | None, width: int, separator: str) -> Table:
    """A table from rows that are all `width` cells wide."""
    rows, size = iter(rows), max(_SAMPLE, _CELLS_AT_ONCE // width)
    columns: list[Column] = []
    lines: list[Array] = []
    count = 0
    while True:
        cells: list[str] = []
        numbers = []
        for line, row in islice(rows, size):
            numbers.append(line)
            cells += row
        if not cells:
            break
        check_size(count := count + len(numbers), width)
        columns = columns or _columns(cells, header, width, separator)
        lines.append(np.array(numbers, np.int32))
        for at, column in enumerate(columns):
            column.add(cells[at::width])
    notes = ["Read commas in numbers as decimal points."] * any(c.mark == "," for c in columns)
    used = [c for c in columns if c.name or c.words != [""] or c.codes.min() < 0]
    if not used:
        raise InputError("There is a header but no rows." if header else "There are no rows.")
    if header is None:
        for number, column in enumerate(used, 1):
            column.name = f"x{number}"
    return Table(tuple(used), header is not None, np.concatenate(lines), tuple(notes))


def _columns(
    cells: list[str], header: Sequence[str] | None, width: int, separator: str
) -> list[Column]:
    """Where a column's own cells leave its decimal mark open, the other columns settle it."""
    names = [" ".join(name.split()) for name in header or [""] * width]
    if not separator or "," not in "".join(cells):
        return [Column(name) for name in names]
    marks = [decimal_mark(cells[at::width]) for at in range(width)]
    usual = "," if marks.count(",") > marks.count(".") else "."
    if not any(marks) and separator == ";" and any("," in c and is_number(c) for c in cells):
        usual = ","
    return [Column(name, mark or usual) for name, mark in zip(names, marks, strict=True)]
