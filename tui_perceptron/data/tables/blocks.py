"""Long stretches of regular rows, split and parsed by Arrow on other threads.

A Python string for every cell would take most of the time that a large file takes to open.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from ...core.numbers import Array

Strings = Any  # a pyarrow.StringArray
_THREADS, _AHEAD = 2, 4


@dataclass(frozen=True)
class Block:
    """Rows of one width, from consecutive lines."""

    strings: list[Strings]
    numbers: list[Array]  # for each column
    line: int = 0  # the first row's

    def __len__(self) -> int:
        return len(self.numbers[0])

    def unread(self, column: int) -> Array:
        """The rows whose cell is not known to be a plain number."""
        return np.flatnonzero(~np.isfinite(self.numbers[column]))

    def cells(self, column: int, rows: Array | None = None) -> list[str]:
        strings = self.strings[column]
        return list((strings if rows is None else strings.take(_arrow(rows))).to_pylist())

    def coded(self, column: int, rows: Array) -> tuple[list[str], Array]:
        """The distinct cells in these rows, and each row's place among them."""
        coded = self.strings[column].take(_arrow(rows)).dictionary_encode()
        return coded.dictionary.to_pylist(), np.from_dlpack(coded.indices)

    def joined(self, column: int) -> str:
        """The cells with NUL between them."""
        from pyarrow import compute

        data, ends = _bytes(compute.binary_replace_slice(self.strings[column], 0, 0, "\0"))
        return data[1 : ends[-1]].tobytes().decode()

    def rows(self, rows: Array | None = None) -> Iterator[list[str]]:
        columns = (self.cells(at, rows) for at in range(len(self.strings)))
        return map(list, zip(*columns, strict=True))

    def records(self) -> Iterator[tuple[int, list[str]]]:
        return enumerate(self.rows(), self.line)


def with_blocks(texts: Iterator[str], separator: str) -> Iterator[tuple[str, Block | None]]:
    """Each text, and its block if it has one."""
    if not (first := next(texts, "")):
        return  # which spares small files the imports
    from concurrent.futures import Future, ThreadPoolExecutor

    coming: deque[Future[tuple[str, Block | None]]] = deque()
    with ThreadPoolExecutor(_THREADS) as threads:
        for text in chain([first], texts):
            coming.append(threads.submit(lambda text: (text, _block(text, separator)), text))
            if len(coming) > _AHEAD:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()


def _block(text: str, separator: str) -> Block | None:
    """None unless all rows are equally wide, and any quotes only wrap whole columns."""
    from pyarrow import ArrowInvalid, BufferOutputStream, compute, csv, string

    if separator == " ":
        text = "\n".join(map(" ".join, map(str.split, text.split("\n"))))
    data = text.encode()
    names = list(map(str, range(1 + text.count(separator, 0, text.find("\n")))))
    if len(names) < 2 or not text.endswith("\n"):
        return None
    # A copy in Arrow's own memory: its threads can deadlock when they let go of Python's.
    (copy := BufferOutputStream()).write(data)
    try:
        table = csv.read_csv(
            copy.getvalue(),
            csv.ReadOptions(column_names=names, block_size=len(data) + 1, use_threads=False),
            csv.ParseOptions(delimiter=separator, quote_char=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, string()), check_utf8=False),
        )
    except ArrowInvalid:
        return None
    if len(table) != np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")):
        return None  # it passed over blank lines
    columns = [column.chunk(0) for column in table.combine_chunks().columns]
    strings = _unwrapped(columns, text.count('"')) if '"' in text else columns
    if not strings:
        return None
    padded = separator != " " and " " in text
    bare = [compute.ascii_trim(cells, " ") for cells in strings] if padded else strings
    return Block(strings, list(map(_numbers, bare)))


def _unwrapped(columns: list[Strings], quotes: int) -> list[Strings] | None:
    from pyarrow import compute

    for at, cells in enumerate(columns):
        if cells[0].as_py().startswith('"'):
            if not compute.all(compute.match_substring_regex(cells, '^"[^"]*"$')).as_py():
                return None
            columns[at] = compute.utf8_slice_codeunits(cells, 1, -1)
            quotes -= 2 * len(cells)
    return None if quotes else columns


def _numbers(cells: Strings) -> Array:
    if (numbers := _parsed(cells)) is None:
        # Try those that end in a digit, so that a few NAs do not hold up the rest.
        numbers, (data, ends) = np.full(len(cells), np.nan), _bytes(cells)
        rows = np.flatnonzero(np.diff(ends))
        last = data[ends[rows + 1] - 1]
        rows = rows[(last >= ord("0")) & (last <= ord("9"))]
        if len(rows) and (some := _parsed(cells.take(_arrow(rows)))) is not None:
            numbers[rows] = some
    return numbers


def _parsed(cells: Strings) -> Array | None:
    from pyarrow import ArrowInvalid

    try:
        cells[:20].cast("double")  # it reads on after a failure, slowly, so try a few first
        return np.from_dlpack(cells.cast("double"))
    except ArrowInvalid:
        return None


def _bytes(cells: Strings) -> tuple[Array, Array]:
    """The cells' bytes, and where in those each cell starts and the last one ends."""
    _, ends, data = cells.buffers()
    return np.frombuffer(data, np.uint8), np.frombuffer(ends, np.int32, len(cells) + 1)


def _arrow(rows: Array) -> Any:
    """`pyarrow.array` would import pandas where that is installed, as `to_numpy` would."""
    import pyarrow

    data = pyarrow.py_buffer(rows.astype(np.int64))
    return pyarrow.Array.from_buffers(pyarrow.int64(), len(rows), [None, data])
