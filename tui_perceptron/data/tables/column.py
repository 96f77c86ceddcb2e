"""One column of a table: its numbers as floats, and each of its other cells stored once."""

import re
from array import array
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, partial
from math import isfinite

import numpy as np
from fastnumbers import try_array, try_float

from ...core.numbers import Array, written
from .blocks import Block
from .numerals import plain_number

ROWS_AS_WRITTEN = 100_000  # past these, a number is kept only as a float
MISSING = frozenset(("", "?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "\\n"))
MISSING_NUMBER = MISSING | {"none", "missing", "-", "--", "–", "—", ".", ".."}
NUMBER = -1
WHOLE = re.compile(r"[+-]?[0-9]+")
_LATE_SPELLINGS = 100
_VANISHING = re.compile(r"-(?<=[eE]-)\d{3}")  # 1e-400 is read as 0


class Column:
    """Filled a block of cells at a time with `add` or `add_block`, and only read after."""

    def __init__(self, name: str) -> None:
        self.name, self.mark = name, "."
        self.respelled: tuple[str, str] | None = None  # a number as written and as read
        self._numbers = array("d")  # which grows in place, where NumPy would copy
        self._codes: list[tuple[Array, Array]] = []
        self._words: dict[str, int] = {}
        self._digits: list[str] = []  # the early numbers as written, with NUL between them
        self._late: dict[int, str] = {}  # how some later whole numbers were first written

    def __len__(self) -> int:
        return len(self._numbers)

    def add(self, cells: Sequence[str]) -> None:
        digits, joined = cells, "\0".join(cells)  # digits: each number as a program writes it
        if self.mark == ",":  # a point then groups thousands, which the slow way deals with
            digits = joined.replace(".", "_").replace(",", ".").split("\0")
        numbers = try_array(digits, on_fail=np.nan, inf=np.nan)
        if not joined.isascii():  # it would take 一 and ² for numbers
            numbers[[not cell.isascii() for cell in cells]] = np.nan
        odd, keep = np.flatnonzero(~np.isfinite(numbers)), len(self) < ROWS_AS_WRITTEN
        if len(odd):
            others = cells if len(odd) == len(cells) else [cells[row] for row in odd.tolist()]
            distinct = {cell: at for at, cell in enumerate(dict.fromkeys(others))}
            where = np.fromiter(map(distinct.__getitem__, others), np.intp, len(others))
            numbers[odd], plain = self._add_others(odd, distinct, where)
            if keep:
                every = np.array(digits, object)
                every[odd] = np.array(plain, object)[where]
                digits = list(filter(None, every))
        if keep and digits:
            self._digits.append(joined if digits is cells else "\0".join(digits))
        self._extend(numbers, lambda rows: [cells[row] for row in rows])

    def add_block(self, block: Block, at: int) -> None:
        """The same as `add`, but the plain numbers come ready."""
        numbers, unread, keep = block.numbers[at], block.unread(at), len(self) < ROWS_AS_WRITTEN
        if self.mark == "," or (keep and len(unread)):
            self.add(block.cells(at))
            return
        if keep:
            self._digits.append(block.joined(at))
        elif len(unread):
            numbers = numbers.copy()
            numbers[unread], _ = self._add_others(unread, *block.coded(at, unread))
        self._extend(numbers, partial(block.cells, at))

    def _extend(self, numbers: Array, cells_at: Callable[[Array], list[str]]) -> None:
        self._numbers.frombytes(numbers.data.cast("B"))
        # They may be classes, and one that first comes late is still called 03 and not 3.
        if len(self) > ROWS_AS_WRITTEN and len(self._late) < _LATE_SPELLINGS:
            rows = np.flatnonzero((numbers == np.rint(numbers)) & (np.abs(numbers) < 2**53))
            rows = rows[~np.isin(numbers[rows].astype(np.int64), np.fromiter(self._late, np.int64))]
            if len(rows):
                values, first = np.unique(numbers[rows], return_index=True)
                cells = map(str.strip, cells_at(rows[first[:_LATE_SPELLINGS]]))
                self._late.update(zip(map(int, values), cells, strict=False))

    def _add_others(
        self, rows: Array, distinct: Collection[str], where: Array
    ) -> tuple[Array, list[str]]:
        """Words, and numbers in fancy dress. Gives each row's number and each cell's digits."""
        digits = [self._digits_of(cell.strip()) for cell in distinct]
        codes = [
            NUMBER if number else self._words.setdefault(cell.strip(), len(self._words))
            for cell, number in zip(distinct, digits, strict=True)
        ]
        self._codes.append(((rows + len(self)).astype(np.int32), np.array(codes, np.int32)[where]))
        return try_array(digits, on_fail=np.nan)[where], digits

    def _digits_of(self, cell: str) -> str:
        if not cell or cell[0].isalpha():
            return ""
        if self.mark == "." and cell.isascii() and isfinite(try_float(cell, on_fail=np.nan)):
            return cell
        number = plain_number(cell, self.mark)
        if not number or not isfinite(float(number)):
            return ""
        if not self.respelled and number != cell.replace(self.mark, ".").replace("−", "-"):
            self.respelled = cell, number
        return number

    @cached_property
    def numbers(self) -> Array:
        """NaN where the cell is not a number."""
        return np.frombuffer(self._numbers)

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
            self.words[code] if code != NUMBER else next(digits, "").strip() or self.spelled(number)
            for code, number in pairs
        ]

    def spelled(self, number: float) -> str:
        """A number from past the rows that are kept as written."""
        cell = self._late.get(int(number), "") if number.is_integer() else ""
        return cell if WHOLE.fullmatch(cell) else written(number)

    def rounded(self) -> str | None:
        """A number that was written with more digits than its float keeps."""
        for block in self._digits:
            ends = np.flatnonzero(np.frombuffer(f"\0{block}\0".encode(), np.uint8) == 0)
            suspect = np.diff(ends).max() > 16 or _VANISHING.search(block)
            for cell in block.split("\0") if suspect else ():
                if (len(cell) > 15 or "-" in cell[1:]) and cell != (kept := repr(float(cell))):
                    with suppress(ArithmeticError):
                        if Decimal(cell) != Decimal(kept):
                            return cell.strip()
        return None


def column_of(name: str, cells: Sequence[str]) -> Column:
    column = Column(name)
    column.add([cell.replace("\0", " ") for cell in cells])
    return column
