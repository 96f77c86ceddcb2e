"""One column of a table: its numbers as floats, and each of its other cells stored once."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from math import isfinite

import numpy as np
from fastnumbers import try_array

from ...core.numbers import Array, written
from .numerals import plain_number

ROWS_AS_WRITTEN = 100_000  # past these, a number is kept only as a float
MISSING = frozenset(("", "?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "\\n"))
MISSING_NUMBER = MISSING | {"none", "missing", "-", "--", "–", "—", ".", ".."}
NUMBER = -1


class Column:
    """Filled a block of cells at a time with `add` or `extend`, and only read after that."""

    def __init__(self, name: str, mark: str = ".") -> None:
        self.name, self.mark = name, mark
        self.respelled: tuple[str, str] | None = None  # a number as written and as read
        self._numbers, self._size = np.empty(0), 0
        self._codes: list[tuple[Array, Array]] = []
        self._words: dict[str, int] = {}
        self._digits: list[str] = []

    def __len__(self) -> int:
        return self._size

    def add(self, cells: Sequence[str], floats: Array | None = None) -> None:
        digits, joined = cells, "\0".join(cells)
        if self.mark == ",":  # a point then groups thousands, which the slow way deals with
            digits = joined.replace(".", "_").replace(",", ".").split("\0")
        numbers = _floats(digits) if floats is None else floats
        if not joined.isascii():  # it would take 一 and ² for numbers
            numbers[[not cell.isascii() for cell in cells]] = np.nan
        odd, keep = np.flatnonzero(~np.isfinite(numbers)), len(self) < ROWS_AS_WRITTEN
        if len(odd):
            others = cells if len(odd) == len(cells) else [cells[row] for row in odd.tolist()]
            numbers[odd], plain = self._add_others(others, odd + len(self))
            if keep:
                every = np.array(digits, object)
                every[odd] = plain
                digits = list(filter(None, every))
        if keep and digits:
            self._digits.append(joined if digits is cells else "\0".join(digits))
        self.extend(numbers)

    def extend(self, numbers: Array) -> None:
        size = self._size + len(numbers)
        if size > len(self._numbers):
            self._numbers, old = np.empty(max(size, 4 * self._size)), self._numbers
            self._numbers[: self._size] = old[: self._size]
        self._numbers[self._size : size], self._size = numbers, size

    def _add_others(self, cells: Sequence[str], rows: Array) -> tuple[Array, Array]:
        """Words, and numbers in fancy dress. Gives each cell's number and its plain digits."""
        distinct = {cell: at for at, cell in enumerate(dict.fromkeys(cells))}
        where = np.fromiter(map(distinct.__getitem__, cells), np.intp, len(cells))
        digits = [self._digits_of(cell.strip()) for cell in distinct]
        codes = [
            NUMBER if number else self._words.setdefault(cell.strip(), len(self._words))
            for cell, number in zip(distinct, digits, strict=True)
        ]
        self._codes.append((rows.astype(np.int32), np.array(codes, np.int32)[where]))
        return try_array(digits, on_fail=np.nan)[where], np.array(digits, object)[where]

    def _digits_of(self, cell: str) -> str:
        number = plain_number(cell, self.mark) if cell and not cell[0].isalpha() else None
        if not number or not isfinite(float(number)):
            return ""
        if not self.respelled and number != cell.replace(self.mark, ".").replace("−", "-"):
            self.respelled = cell, number
        return number

    @cached_property
    def numbers(self) -> Array:
        """NaN where the cell is not a number."""
        return self._numbers[: self._size]

    @cached_property
    def words(self) -> list[str]:
        """The distinct cells that are not numbers."""
        return list(self._words)

    @cached_property
    def codes(self) -> Array:
        """Each cell's index into `words`, or NUMBER."""
        if not self._words:
            return np.broadcast_to(np.int32(NUMBER), len(self))
        codes = np.full(len(self), NUMBER, np.int32)
        for rows, block in self._codes:
            codes[rows] = block
        return codes

    def holds(self, marks: frozenset[str]) -> Array:
        """Which cells are one of these words, in any case."""
        if not self._words:
            return np.zeros(len(self), bool)
        found = [len(word) < 8 and word.lower() in marks for word in self.words]
        return np.asarray(np.array([*found, False])[self.codes])

    def cells(self, most: int | None = None) -> list[str]:
        """As written, with numbers in their plain form."""
        digits = (cell for block in self._digits for cell in block.split("\0"))
        pairs = zip(self.codes[:most].tolist(), self.numbers[:most].tolist(), strict=True)
        return [
            self.words[code] if code != NUMBER else next(digits, "").strip() or written(number)
            for code, number in pairs
        ]

    def rounded(self) -> str | None:
        """A number that was written with more digits than its float keeps."""
        for block in self._digits:
            ends = np.flatnonzero(np.frombuffer(f"\0{block}\0".encode(), np.uint8) == 0)
            for cell in block.split("\0") if np.diff(ends).max() > 16 else ():
                if len(cell) > 15 and cell != (kept := repr(float(cell))):
                    with suppress(ArithmeticError):
                        if Decimal(cell) != Decimal(kept):
                            return cell.strip()
        return None


def add_rows(columns: Sequence[Column], cells: list[str], ascii: bool) -> None:
    """Add the cells of whole rows. Once numbers are kept only as floats, one call reads all."""
    width = len(columns)
    if ascii and len(columns[0]) >= ROWS_AS_WRITTEN and all(c.mark == "." for c in columns):
        numbers = _floats(cells).reshape(-1, width).T.copy()
        odd = set(np.flatnonzero(~np.isfinite(numbers).all(axis=1)).tolist())
        for at, column in enumerate(columns):
            if at not in odd:
                column.extend(numbers[at])
            else:
                column.add(cells[at::width], numbers[at])
    else:
        for at, column in enumerate(columns):
            column.add(cells[at::width])


def _floats(cells: Sequence[str]) -> Array:
    return try_array(cells, on_fail=np.nan, inf=np.nan)


def column_of(name: str, cells: Sequence[str]) -> Column:
    column = Column(name)
    column.add([cell.replace("\0", " ") for cell in cells])
    return column
