"""Labelled examples as they were read, before any are chosen or encoded."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...core.dataset import Matrix
from ...core.errors import InputError
from ...core.numbers import Array
from ..options import DataOptions
from ..tables.column import MISSING, Column, column_of
from ..tables.lookup import find_columns
from ..tables.roles import choose_roles
from ..tables.table import Table
from ..wording import quoted
from .encoder import (
    Encoder,
    Input,
    Numbered,
    as_matrix,
    as_table,
    as_texts,
    names_in,
    unnamed,
    unnamed_input,
)
from .labels import Labels, labels_from, labels_of


@dataclass(frozen=True, eq=False)
class Examples:
    """Exactly one of `columns`, `x` and `texts` is set."""

    labels: Labels
    encoder: Encoder  # it names the inputs, and is fitted later
    columns: Sequence[Column] = ()
    x: Matrix | None = None
    texts: Sequence[str] | None = None
    gaps: Array | None = None  # the rows with a missing value
    lines: Array | None = None
    notes: list[str] = field(default_factory=list)


def from_table(table: Table, options: DataOptions) -> Examples:
    roles = choose_roles(table, options)
    names = [name or unnamed(at) for at, name in enumerate(table.names)]
    used = roles.features if roles.text is None else [roles.text]
    # A column of categories holds a stand-in until the training rows are known.
    inputs = tuple(Input(names[at], at, ("",) * (at in roles.categorical)) for at in used)
    label = Input(names[roles.label], roles.label)
    encoder = Encoder(inputs, table.has_header, len(names), label)
    columns = [table.columns[at] for at in used]
    examples = _of_columns(
        table, encoder, columns, table.columns[roles.label], roles.text is not None
    )
    return replace(examples, notes=[*table.notes, *roles.notes, *examples.notes])


def like(train: Examples, table: Table) -> Examples:
    """Test rows, read by the training rows' columns."""
    encoder, text = train.encoder, train.texts is not None
    # Texts are found as categories are: any cell will do.
    finder = (
        replace(encoder, inputs=(replace(encoder.inputs[0], categories=("",)),))
        if text
        else encoder
    )
    examples = _of_columns(table, encoder, finder.columns_in(table), encoder.label_in(table), text)
    return replace(examples, notes=[*table.notes, *examples.notes])


def _of_columns(
    table: Table, encoder: Encoder, columns: list[Column], label: Column, text: bool
) -> Examples:
    labels = labels_of(label)
    if text:
        gaps = columns[0].holds(MISSING)
        return Examples(labels, encoder, texts=columns[0].cells(), gaps=gaps, lines=table.lines)
    notes = [
        f"In {quoted(one.name)}, read numbers such as {' as '.join(column.respelled)}."
        for one, column in zip(encoder.inputs, columns, strict=True)
        if column.respelled and not one.categories
    ]
    gaps = encoder.missing(columns)
    return Examples(labels, encoder, columns, gaps=gaps, lines=table.lines, notes=notes)


def from_texts(texts: Sequence[str], labels: Any, notes: Sequence[str] = ()) -> Examples:
    encoder = Encoder((Input("text", 0),))
    return Examples(_labels_for(len(texts), labels), encoder, texts=texts, notes=list(notes))


def from_values(rows: Any, y: Any, options: DataOptions) -> Examples:
    """From what Python code holds: arrays, lists, sparse rows, texts or a DataFrame."""
    if (texts := as_texts(rows)) is not None:
        return from_texts(texts, y)
    if (x := as_matrix(rows)) is None:
        table = as_table(rows)
        labels = _labels_for(len(table), y)
        cells = [(*labels.names, "")[code] for code in labels.codes.tolist()]
        table = replace(table, columns=(*table.columns, column_of("(y)", cells)))
        return from_table(table, replace(options, label="(y)"))
    given, width = names_in(rows), x.shape[1]
    inputs: Sequence[Input] = Numbered(range(width), unnamed_input)
    if given:
        inputs = tuple(Input(name, at) for at, name in enumerate(given))
    if options.features:
        header = Table(tuple(Column(one.name) for one in inputs), bool(given), np.arange(0))
        used = find_columns(header, options.features)
        x = np.ascontiguousarray(x[:, used]) if isinstance(x, np.ndarray) else x[:, used]
        x = x if isinstance(x, np.ndarray) else x.sorted_indices()
        inputs = tuple(inputs[at] for at in used)
    encoder = Encoder(inputs, bool(given), width)
    return Examples(_labels_for(x.shape[0], y), encoder, x=x)


def _labels_for(rows: int, y: Any) -> Labels:
    if not rows:
        raise InputError("There are no rows.")
    labels = labels_from(y)
    if len(labels.codes) != rows:
        raise InputError(f"There are {rows:,} rows but {len(labels.codes):,} labels.")
    return labels


def values_like(train: Examples, rows: Any, y: Any) -> Examples:
    """Test rows that Python code holds, read by the training rows' columns."""
    if (texts := as_texts(rows)) is not None:
        return from_texts(texts, y)
    if train.x is not None:
        x = train.encoder.encode(rows)
        return Examples(_labels_for(x.shape[0], y), train.encoder, x=x)
    table = as_table(rows)
    columns = train.encoder.columns_in(table)
    gaps = train.encoder.missing(columns)
    return Examples(_labels_for(len(table), y), train.encoder, columns, gaps=gaps)
