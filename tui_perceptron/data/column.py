"""One column of a table: its numbers as floats, and each of its other cells stored once."""

from array import array
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from math import isfinite

import numpy as np

from ..core.numbers import Array, places_of, written
from .numerals import plain_number

ROWS_AS_WRITTEN = 100_000  # past these, a number is kept only as a float
MISSING = frozenset(("", "?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "\\n"))
MISSING_NUMBER = MISSING | {"none", "missing", "-", "--", "–", "—", ".", ".."}
NUMBER = -1


class Column:
    """Filled a block of cells at a time with `add`, and only read after that."""

    def __init__(self, name: str, mark: str = ".") -> None:
        self.name, self.mark = name, mark
        self.respelled: tuple[str, str] | None = None  # a number as written and as read
        self.rounded: str | None = None  # a number with more digits than a float keeps
        self._numbers = array("d")
        self._codes: list[tuple[int, Array]] = []
        self._words: dict[str, int] = {}
        self._digits: list[str] = []

    def __len__(self) -> int:
        return len(self._numbers)

    def add(self, cells: Sequence[str]) -> None:
        joined = "|".join(cells)
        try:
            if "_" in joined or (self.mark == "," and "." in joined):
                raise ValueError  # float() would misread 1_2, and the thousands of 1.234
            digits = cells
            if self.mark == "," and "," in joined:
                joined = joined.replace(",", ".")
                digits = joined.split("|")
                if "|" in "".join(cells):
                    raise ValueError
            numbers = np.fromiter(map(float, digits), float, len(cells))
            if not np.isfinite(numbers).all():
                raise ValueError
        except ValueError:
            numbers, digits = self._add_mixed(cells)
            joined = "|".join(digits)
        if len(self) < ROWS_AS_WRITTEN and digits:
            self._digits.append(joined)
        if self.rounded is None and (
            not len(self) or places_of(numbers[numbers > -np.inf]) != None
        ):  # noqa: E711
            self.rounded = _rounded(digits)
        self._numbers.frombytes(numbers.tobytes())

    def _add_mixed(self, cells: Sequence[str]) -> tuple[Array, list[str]]:
        distinct = {cell: at for at, cell in enumerate(dict.fromkeys(cells))}
        where = np.fromiter(map(distinct.__getitem__, cells), np.intp, len(cells))
        digits = [self._digits_of(cell.strip()) for cell in distinct]
        codes = [
            NUMBER if number else self._words.setdefault(cell.strip(), len(self._words))
            for cell, number in zip(distinct, digits, strict=True)
        ]
        self._codes.append((len(self), np.array(codes, np.int32)[where]))
        numbers = np.array([float(number or "nan") for number in digits])[where]
        return numbers, list(filter(None, map(digits.__getitem__, where.tolist())))

    def _digits_of(self, cell: str) -> str:
        if not cell or cell[0].isalpha():
            return ""
        if self.mark == "." and "_" not in cell:
            try:
                return cell if isfinite(float(cell)) else ""
            except ValueError:
                pass
        number = plain_number(cell, self.mark)
        if not number or not isfinite(float(number)):
            return ""
        if not self.respelled and number != cell.replace(self.mark, ".").replace("−", "-"):
            self.respelled = cell, number
        return number

    @cached_property
    def numbers(self) -> Array:
        """NaN where the cell is not a number."""
        return np.frombuffer(self._numbers, float)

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
        for at, block in self._codes:
            codes[at : at + len(block)] = block
        return codes

    def holds(self, marks: frozenset[str]) -> Array:
        """Which cells are one of these words, in any case."""
        if not self._words:
            return np.zeros(len(self), bool)
        found = [len(word) < 8 and word.lower() in marks for word in self.words]
        return np.asarray(np.array([*found, False])[self.codes])

    def cells(self, most: int | None = None) -> list[str]:
        """As written, with numbers in their plain form."""
        digits = (cell for block in self._digits for cell in block.split("|"))
        pairs = zip(self.codes[:most].tolist(), self.numbers[:most].tolist(), strict=True)
        return [
            self.words[code] if code != NUMBER else next(digits, "").strip() or written(number)
            for code, number in pairs
        ]


def _rounded(digits: Sequence[str]) -> str | None:
    if max(map(len, digits), default=0) > 15:
        for cell in digits[:1000] if len(digits[0]) > 15 else digits:
            if 15 < len(cell) and cell != (kept := repr(float(cell))):
                try:
                    if Decimal(cell) != Decimal(kept):
                        return cell.strip()
                except ArithmeticError:  # an exponent beyond even Decimal
                    return cell.strip()
    return None


def column_of(name: str, cells: Sequence[str]) -> Column:
    column = Column(name)
    column.add(cells)
    return column
