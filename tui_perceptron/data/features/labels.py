"""Each row's class or category, with spellings of one name brought together."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from ...core.errors import InputError, suggestion
from ...core.numbers import Array
from ..tables.column import MISSING, NUMBER, ROWS_AS_WRITTEN, WHOLE, Column, column_of
from ..tables.numerals import plain_number
from ..wording import listed, quoted

NONE = -1
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\xad"))


@dataclass(frozen=True, eq=False)
class Labels:
    names: tuple[str, ...]
    codes: Array  # each row's index into names, or NONE
    merged: tuple[tuple[str, str], ...] = ()  # a spelling, and the name that it was read as

    def notes(self, what: str) -> list[str]:
        pairs = (f"{quoted(spelling)} as {quoted(name)}" for spelling, name in self.merged)
        return [f"In {what}, read {listed(pairs, 4)}."] if self.merged else []

    def among(self, names: Sequence[str]) -> Array:
        """Each row's index into other names, or NONE."""
        index = {folded(name): at for at, name in enumerate(names)}
        lookup = [index.get(folded(name), NONE) for name in self.names]
        if lookup == list(range(len(lookup))):
            return self.codes
        return np.asarray(np.array([*lookup, NONE], np.int32)[self.codes])


def folded(name: str) -> str | Decimal:
    """Equal across case, spacing, Unicode form and a final stop, and for 1 and 1.0."""
    text = "".join(unicodedata.normalize("NFKC", name).translate(_INVISIBLE).casefold().split())
    number = plain_number(text, ".")
    return Decimal(number) if number else text.rstrip(".") or text


def find_class(name: str, names: Sequence[str]) -> str:
    for known in (name, *names):
        if known in names and folded(known) == folded(name):
            return known
    hint = suggestion(name, names) or f" The classes are {listed(names)}."
    raise InputError(f"There is no class {quoted(name)}.{hint}")


def labels_of(column: Column) -> Labels:
    codes, spellings = column.codes.copy(), list(column.words)
    codes[column.holds(MISSING)] = NONE
    rows = np.flatnonzero(column.codes == NUMBER)
    if len(rows):
        values, first, where = np.unique(column.numbers[rows], True, True)
        cells = column.cells(min(int(rows[first].max()) + 1, ROWS_AS_WRITTEN))
        codes[rows] = len(spellings) + where
        for value, row in zip(values.tolist(), rows[first].tolist(), strict=True):
            whole = row < len(cells) and WHOLE.fullmatch(cells[row])
            spellings.append(cells[row] if whole else column.spelled(value))
    return _merge(spellings, codes)


def labels_from(values: Any) -> Labels:
    """From an array or a list. Whole numbers in a narrow range are coded without a sort."""
    y = np.asarray(values)
    if y.ndim == 2 and y.shape[1] == 1:
        y = y[:, 0]
    if y.ndim != 1 or not len(y):
        raise InputError("y must hold one label for each row.")
    if y.dtype.kind in "biuf":
        low, high = y.min().item(), y.max().item()
        if high - low < 2**15 and abs(low) < 2**30:
            codes = y.astype(np.int32)
            if y.dtype.kind != "f" or np.array_equal(codes, y):
                codes -= int(low)
                span = int(high - low) + 1
                seen = np.ones(span, bool) if span < 3 else np.bincount(codes) > 0
                if span == 3 and not seen.all():
                    codes >>= 1
                elif not seen.all():
                    codes = (np.cumsum(seen, dtype=np.int32) - 1)[codes]
                kind = bool if y.dtype.kind == "b" else int
                return Labels(tuple(str(kind(low + at)) for at in np.flatnonzero(seen)), codes)
    items = y.tolist()
    try:
        index = {item: at for at, item in enumerate(dict.fromkeys(items))}
    except TypeError:
        raise InputError("y must hold one label for each row.") from None
    where = np.fromiter(map(index.__getitem__, items), np.intp, len(items))
    distinct = labels_of(column_of("", ["" if item is None else str(item) for item in index]))
    return Labels(distinct.names, distinct.codes[where], distinct.merged)


def _merge(spellings: list[str], codes: Array) -> Labels:
    """The commonest spelling of each name stands for the others."""
    counts = np.bincount(codes + 1, minlength=len(spellings) + 1)[1:]
    index: dict[str | Decimal, int] = {}
    names: list[str] = []
    merged = []
    lookup = np.full(len(spellings) + 1, NONE, np.int32)
    for at in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        spelling = spellings[at]
        lookup[at] = code = index.setdefault(folded(spelling), len(names))
        if code == len(names):
            names.append(" ".join(unicodedata.normalize("NFC", spelling).split()))
        else:
            merged.append((spelling, names[code]))
    return Labels(tuple(names), lookup[codes], tuple(merged))
