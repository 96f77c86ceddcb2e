"""A cell as someone wrote it, and how closely it has to match."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from .history import Number

NOISY_DIGITS = 12  # a number this long, or this small beside the others, shows float noise
NOISE = Decimal("1e-10")
_DIGITS = r"(?:\d{1,120}(?:\.\d{0,400})?|\.\d{1,400})(?:e[+-]?\d{1,3})?"
_NUMBER = re.compile(rf"([+-]?{_DIGITS})(?:/({_DIGITS}))?", re.IGNORECASE)
_WRAPPED = re.compile(r"(?:np\.\w+|array|tensor)\(([^()]*)\)")
_MINUS_SIGNS = str.maketrans("−–—", "---")
_BLANKS = frozenset(["", "-", "--", '"', "〃", "same", "unchanged", "no change", "n/a", "na"])
_WORDS = {
    **dict.fromkeys(["true", "yes", "y", "t", "✓", "✔", "+", "pos", "positive"], 1),
    **dict.fromkeys(["false", "no", "n", "f", "✗", "✘"], 0),
    **dict.fromkeys(["neg", "negative"], -1),
}


class Cell(NamedTuple):
    text: str
    value: Decimal | None  # yes and no count as 1 and 0
    blank: bool
    places: int = 0
    digits: int = 0  # significant ones


@lru_cache(1 << 14)
def read_cell(text: str) -> Cell:
    text = text.strip()
    bare = _bare(text)
    # Someone who shows their working ends it with the result.
    result = bare.rpartition("=")[2].strip("()[] ").replace("- ", "-")
    if (match := _NUMBER.fullmatch(result)) and _in_range(*match.groups("1")):
        value = Decimal(match[1])
        if not match[2]:
            _, digits, exponent = value.as_tuple()
            return Cell(text, value, False, max(0, -int(exponent)), len(digits) if value else 0)
        if Decimal(match[2]):
            return Cell(text, value / Decimal(match[2]), False, NOISY_DIGITS, NOISY_DIGITS)
    word = bare.lower()
    return Cell(text, Decimal(_WORDS[word]) if word in _WORDS else None, word in _BLANKS)


def _in_range(*numbers: str) -> bool:
    return all(abs(Decimal(number).adjusted()) < 150 for number in numbers)


def parts(text: str) -> list[str]:
    """The numbers of a vector such as [1. 0.2] or (1, 0.2), or else the text alone."""
    bare = _bare(text).rpartition("=")[2]
    pieces = re.split(r"[\s,;]+", bare.strip("()[]<>{} "))
    return pieces if all(map(_NUMBER.fullmatch, pieces)) else [text]


def _bare(text: str) -> str:
    return _WRAPPED.sub(r"\1", text).translate(_MINUS_SIGNS).strip("'$* ")


@dataclass(frozen=True)
class Precision:
    """How a table writes one kind of number: its sums, its weights or its inputs."""

    places: int
    digits: int
    noise: Decimal
    rounds_to_whole: bool = False

    @classmethod
    def of(cls, cells: Iterable[Cell], ceiling: Decimal, rounds: bool = False) -> "Precision":
        """Numbers above the ceiling are too large for the data, so they excuse no more noise."""
        numbers = [cell for cell in cells if cell.value is not None]
        places = max((cell.places for cell in numbers), default=0)
        digits = max((cell.digits for cell in numbers), default=0)
        # The median, so that one wild value does not loosen all the rest.
        sizes = sorted(abs(cell.value) for cell in numbers if cell.value) or [Decimal(1)]
        size = max(sizes[(len(sizes) - 1) // 2], min(sizes[-1], Decimal(1)))
        return cls(places, digits, NOISE * min(size, ceiling), rounds and not places)

    def slack(self, cell: Cell) -> Decimal:
        """How far the right value may be from the written one."""
        size = abs(cell.value or Decimal(0))
        if size >= 1e12 and cell.digits < size.adjusted():  # 2.1e+23, cut to six digits or more
            return max(NOISE * size, _half(max(cell.digits, 6) - size.adjusted() - 1))
        if size >= 1e6 and not cell.places:  # a large float is shown without its decimals
            return max(_half(0), size.scaleb(-15))
        if (cell.digits >= NOISY_DIGITS and cell.places) or 0 < size < self.noise:
            return max(self.noise, NOISE * size, _half(cell.places))
        if cell.places or self.rounds_to_whole:
            return _half(cell.places) + min(self.noise, _half(cell.places + 3))
        if not self.places:
            return min(self.noise, _half(3))
        # A bare 1 among 0.2 and 1.14 means 1.00, but 123 among 1.23 has all its three digits.
        spare = max(self.digits - cell.digits, 0 if cell.digits >= 3 else 1)
        return max(_half(min(self.places, spare) if size else self.places), min(self.noise, NOISE))


@lru_cache(64)
def _half(places: int) -> Decimal:
    return Decimal(5).scaleb(-places - 1)


def six_digit_slack(cell: Cell) -> Decimal:
    """A float that is shown as 13033 may be 13032.96, as programs cut floats to six digits."""
    return _half(5 - cell.value.adjusted()) if cell.value and cell.digits <= 6 else Decimal(0)


def is_near(cell: Cell, expected: Number, slack: Decimal) -> bool:
    return cell.value is not None and (
        cell.value == expected or abs(cell.value - Decimal(expected)) <= slack
    )
