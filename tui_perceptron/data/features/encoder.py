"""Turns columns, arrays or texts into feature rows, the same way for training and afterwards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ...core.arithmetic import LARGEST
from ...core.dataset import Matrix
from ...core.errors import InputError, suggestion
from ...core.numbers import Array, largest
from ...core.products import names_with_products, with_products
from ...core.wording import count
from ..tables.column import MISSING, Column, column_of
from ..tables.lookup import named_column
from ..tables.profile import Profile
from ..tables.table import Table, check_size
from ..wording import listed, quoted
from .labels import NONE, labels_of

if TYPE_CHECKING:
    from ..texts.tfidf import Vectorizer

Item = TypeVar("Item")

_ROWS_AT_ONCE = 1000  # few enough to be turned from columns into rows within the cache


@dataclass(frozen=True)
class Input:
    """A column that the model reads: numbers, categories or, with a vectorizer, texts."""

    name: str
    position: int
    categories: tuple[str, ...] = ()


@dataclass(frozen=True)
class Numbered(Sequence[Item]):
    """Items made from their place when asked for, since sparse rows can have a million columns."""

    places: range
    make: Callable[[int], Item]

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, at: Any) -> Any:
        picked = self.places[at]
        return tuple(map(self.make, picked)) if isinstance(at, slice) else self.make(picked)


def unnamed(at: int) -> str:
    return f"x{at + 1}"


def unnamed_input(at: int) -> Input:
    return Input(unnamed(at), at)


@dataclass(frozen=True, eq=False)
class Encoder:
    inputs: Sequence[Input]
    named: bool = False  # whether the names came from a header
    width: int = 0  # of the training table, where there was one
    label: Input | None = None
    vectorizer: "Vectorizer | None" = None
    strip: tuple[str, ...] = ()
    centre: Array | None = None
    scale: Array | None = None
    degree: int = 1

    @property
    def names(self) -> tuple[str, ...]:
        """Of the columns that it reads."""
        return tuple(one.name for one in self.inputs)

    @property
    def plain_names(self) -> Sequence[str]:
        """Of the features before squares and products."""
        if isinstance(self.inputs, Numbered):
            return Numbered(self.inputs.places, unnamed)
        return tuple(
            name
            for one in self.inputs
            for name in [f"{one.name}={value}" for value in one.categories] or [one.name]
        )

    @property
    def features(self) -> Sequence[str]:
        if self.vectorizer is not None:
            return self.vectorizer.words
        return self.plain_names if self.degree == 1 else names_with_products(self.plain_names)

    @property
    def noise(self) -> float:
        """See Dataset. Taking a large mean from close values leaves few of their digits."""
        return 0 if self.centre is None else 1 + largest(self.centre / self.scale)

    def encode(self, rows: Any) -> Matrix:
        """Feature rows for an array, a list of rows, a DataFrame, sparse rows or texts."""
        if self.vectorizer is not None:
            texts = as_texts([rows] if isinstance(rows, str) else rows)
            if texts is None:
                raise InputError("This model reads texts, so give it a list of strings.")
            # One typed line is no mail, and stripping would take it for a header.
            mail = iter(self.stripped([text for text in texts if "\n" in text.strip()]))
            return self.vectorizer.transform(
                [next(mail) if "\n" in t.strip() else t for t in texts]
            )
        x = as_matrix(rows)
        coded = not isinstance(self.inputs, Numbered) and any(one.categories for one in self.inputs)
        if x is None or hasattr(rows, "columns") or coded:
            table = as_table(rows)
            columns = self.columns_in(table)
            if (gaps := self.missing(columns)).any():
                raise InputError(f"Row {gaps.argmax() + 1:,} has a missing value.")
            return self.check_range(self.finish(self.numbers(columns, np.arange(len(table)))[0]))
        if x.shape[1] != len(self.inputs):
            x = x[:, self._positions(x.shape[1])]
        return self.check_range(self.finish(x))

    @staticmethod
    def check_range(x: Matrix) -> Matrix:
        if not largest(x if isinstance(x, np.ndarray) else x.data) <= LARGEST:
            raise InputError(f"The features hold a value that is missing or beyond {LARGEST:g}.")
        return x

    def stripped(self, texts: Sequence[str]) -> Sequence[str]:
        if not self.strip:
            return texts
        from ..texts.mail import strip

        return [strip(text, self.strip) for text in texts]

    def finish(self, x: Matrix) -> Matrix:
        """Standardize, then add squares and products."""
        if self.centre is not None:
            x = x - self.centre
            x /= self.scale
        if self.degree == 1:
            return x
        with np.errstate(over="ignore"):  # a run refuses values that large
            return with_products(x)

    def columns_in(self, table: Table) -> list[Column]:
        """The table's column for each input: by name where both have a header, else by place."""
        if self.named and table.has_header:
            places = [self._named(table, one) for one in self.inputs]
        else:
            places = list(self._positions(len(table.columns)))
        columns = []
        for one, at in zip(self.inputs, places, strict=True):
            if at is not None and self.vectorizer is None and not one.categories:
                Profile(table, at).refuse_strays()
            columns.append(column_of("", ["0"] * len(table)) if at is None else table.columns[at])
        return columns

    def label_in(self, table: Table) -> Column:
        at = None
        if self.label and self.named and table.has_header:
            at = named_column(table, self.label.name)
        elif self.label and len(table.columns) == self.width:
            at = self.label.position
        elif not self.label and len(table.columns) == len(self.inputs) + 1:
            at = len(self.inputs)
        if at is None:
            name = f" {quoted(self.label.name)}" if self.label and self.named else ""
            raise InputError(f"Test rows need the label column{name} beside their features.")
        return table.columns[at]

    def _named(self, table: Table, one: Input) -> int | None:
        if table.names[one.position : one.position + 1] == (one.name,):
            return one.position
        at = named_column(table, one.name)
        if at is None and not table.omits_zeros:
            hint = suggestion(one.name, table.names) or f" It has {listed(table.names)}."
            raise InputError(f"There is no column {quoted(one.name)}, which is needed.{hint}")
        return at

    def _positions(self, width: int) -> list[int]:
        places = [one.position for one in self.inputs]
        if width == self.width:
            return places
        if self.label and width == self.width - 1:
            return [at - (at > self.label.position) for at in places]
        if width == len(places) or (not self.label and not self.width and width == len(places) + 1):
            return list(range(len(places)))
        raise InputError(
            f"There are {count(width, 'column')}, and training used {len(places):,}: "
            f"{listed(one.name for one in self.inputs)}."
        )

    def missing(self, columns: Sequence[Column]) -> Array:
        """The rows that lack a value in a column in use."""
        gaps = np.zeros(len(columns[0]), bool)
        for one, column in zip(self.inputs, columns, strict=True):
            if column.words:
                words = one.categories or self.vectorizer is not None
                gaps |= column.holds(MISSING) if words else np.isnan(column.numbers)
        return gaps

    def numbers(self, columns: Sequence[Column], rows: Array) -> tuple[Array, list[str]]:
        """These rows before `finish`, and notes on categories that training did not see."""
        width = len(self.plain_names)
        check_size(len(rows), width)
        parts: list[tuple[Array, int]] = []  # an input's values, and how many categories it has
        notes = []
        for one, column in zip(self.inputs, columns, strict=True):
            values = column.numbers
            if one.categories:
                labels = labels_of(column)
                values = labels.among(one.categories)
                if len(new := np.unique(labels.codes[rows][values[rows] == NONE])):
                    names = listed(quoted(labels.names[code]) for code in new)
                    notes.append(f"Training saw no {names} in {one.name}, so its indicators are 0.")
            parts.append((values, len(one.categories)))
        x = np.empty((len(rows), width))
        for at in range(0, len(rows), _ROWS_AT_ONCE):
            some_rows = rows[at : at + _ROWS_AT_ONCE]
            lines = [
                np.arange(size)[:, None] == values[some_rows] if size else values[some_rows]
                for values, size in parts
            ]
            x[at : at + _ROWS_AT_ONCE] = np.vstack(lines).T
        return x, notes


def as_texts(rows: Any) -> list[str] | None:
    if getattr(rows, "ndim", 1) != 1 or isinstance(rows, str) or not hasattr(rows, "__len__"):
        return None
    return list(rows) if len(rows) and all(isinstance(row, str) for row in rows) else None


def as_matrix(rows: Any) -> Matrix | None:
    """C-ordered float64 or sparse rows, copied only if need be. None if there are words in it."""
    if hasattr(rows, "tocsr"):
        from scipy.sparse import csr_array

        x = csr_array(rows, dtype=float)
        if not x.has_canonical_format:
            x = x.copy()
            x.sum_duplicates()
    else:
        try:
            x = np.asarray(rows)
            if x.dtype.kind not in "biuf":
                return None
        except ValueError:
            raise InputError("The rows of X differ in length.") from None
        x = np.ascontiguousarray(x, dtype=float)
    if x.ndim != 2:
        raise InputError("X must have a row for each example and a column for each feature.")
    return x


def as_table(rows: Any) -> Table:
    """A DataFrame or a list of rows, whose cells may be words."""
    grid = np.asarray(rows, dtype=object)
    if grid.ndim != 2 or not grid.size:
        raise InputError("X must have a row for each example and a column for each feature.")
    names = names_in(rows)
    columns = tuple(
        column_of(names[at] if names else unnamed(at), list(map(_cell, cells)))
        for at, cells in enumerate(grid.T.tolist())
    )
    return Table(columns, bool(names), np.arange(1, len(grid) + 1))


def _cell(value: object) -> str:
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)


def names_in(rows: Any) -> list[str]:
    names = list(getattr(rows, "columns", ()))
    return list(map(str, names)) if any(isinstance(name, str) for name in names) else []


def categories_of(column: Column, rows: Array) -> tuple[str, ...]:
    labels = labels_of(column)
    return tuple(sorted((labels.names[code] for code in np.unique(labels.codes[rows])), key=str))
