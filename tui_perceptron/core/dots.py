"""A row times the weights, in the way that is quickest for its shape. See rule.py for the names.

Large runs mostly wait on memory. So while one row is added up, later ones are asked for, a little
at a time. That changes no result.
"""

from typing import Any, NamedTuple

from numpy import uint32

from .numbers import Array

WIDE = 16  # shorter rows are added from left to right, as a student would
MANY_CLASSES = 8  # from here on, a word's weights fill the vector unit
LINE = 8  # the numbers in a cache line


class Coming(NamedTuple):
    """What later steps will need."""

    offset: int  # in memory, from this row's values to theirs
    columns: Any = None  # some of their columns, if their weights are to be asked for too


def dot(w: Array, k: int, x: Array, cols: Array | None, coming: Coming) -> Any:
    if len(x) < WIDE:
        return plain_dot(w, k, x, cols, 0, len(x))
    if cols is None:
        return dense_dot(w, k, x, coming.offset)
    return sparse_dot(w, k, x, cols[:], coming.offset)  # [:] tells numba that it is not None


def plain_dot(w: Array, k: int, x: Array, cols: Array | None, start: Any, stop: Any) -> Any:
    total = 0
    for p in range(start, stop):
        total += w[k, column(cols, p)] * x[p]
    return total


def dense_dot(w: Array, k: int, x: Array, offset: int) -> Any:
    total, start = vector_dot(w, k, x, 0, offset), 4 * LINE
    while start < len(x):
        total += vector_dot(w, k, x, start, offset)
        start += 4 * LINE
    return total


def vector_dot(w: Array, k: int, x: Array, start: int, offset: int) -> Any:
    """Four cache lines, which the compiler may add in any order, to fill the vector unit."""
    for line in range(4):
        prefetch(x, offset + start + line * LINE)
    # It does so only if it knows that no index is negative.
    return plain_dot(w, k, x, None, uint32(start), uint32(min(start + 4 * LINE, len(x))))


def sparse_dot(w: Array, k: int, x: Array, cols: Array, offset: int) -> Any:
    """In parts, which need not wait for each other."""
    total, whole = 0, len(x) - len(x) % LINE
    for start in range(0, whole, LINE):
        prefetch(x, offset + start)
        prefetch(cols, offset + start)
        total += plain_dot(w, k, x, cols, start, start + LINE)
    rest = 0
    # Always as many, times 0 if already counted: the processor cannot foresee how many are left.
    for p in range(len(x) - LINE + 1, len(x)):
        rest += w[k, column(cols, p)] * x[p] * (p >= whole)
    return total + rest


def dots(w: Array, x: Array, cols: Array | None, sums: Array, coming: Coming) -> None:
    """A dot for each class. In sparse runs, a word's weights for all classes lie together."""
    if cols is None or len(w) == 1:
        for k in range(len(w)):
            sums[k] = dot(w, k, x, cols, coming)
    elif len(w) < MANY_CLASSES:
        for k in range(0, len(w), 4):
            four_dots(w, k, x, cols[:], sums)
    else:
        many_dots(w, x, cols[:], sums, coming)


def four_dots(w: Array, k: int, x: Array, cols: Array, sums: Array) -> None:
    """Up to four classes, from k on, in one pass over the row."""
    left, last = len(w) - k, len(w) - 1
    a = b = c = d = 0
    for p in range(len(x)):
        j, value = column(cols, p), x[p]
        a += w[k, j] * value
        b += w[k + 1, j] * value if left > 1 else 0
        c += w[k + 2, j] * value if left > 2 else 0
        d += w[k + 3, j] * value if left > 3 else 0
    # Backwards, so that the last class's sum overwrites any spare ones.
    sums[min(k + 3, last)], sums[min(k + 2, last)], sums[min(k + 1, last)], sums[k] = d, c, b, a


def many_dots(w: Array, x: Array, cols: Array, sums: Array, coming: Coming) -> None:
    """Four words at a time, since each addition to `sums` waits for the last to be stored."""
    sums[:] = 0
    for p in range(0, max(len(x), len(coming.columns)), 4):
        prefetch(x, coming.offset + p)
        prefetch(cols, coming.offset + p)
        if p + 4 <= len(coming.columns):
            prefetch_weights(w, coming.columns, p)
        if p < len(x):
            (a, xa), (b, xb) = term(x, cols, p), term(x, cols, p + 1)
            (c, xc), (d, xd) = term(x, cols, p + 2), term(x, cols, p + 3)
            for k in range(len(w)):
                sums[k] = sums[k] + w[k, a] * xa + w[k, b] * xb + w[k, c] * xc + w[k, d] * xd


def column(cols: Array | None, p: int) -> Any:
    return p + 1 if cols is None else cols[p] + 1


def term(x: Array, cols: Array | None, p: int) -> tuple[Any, Any]:
    """A column and its value, which is 0 past the end of the row."""
    return (column(cols, p), x[p]) if p < len(x) else (0, 0)


def prefetch_weights(w: Array, cols: Array, first: int) -> None:
    """Ask for four columns of weights, a cache line at a time."""
    k = 0
    while k < len(w):
        for p in range(first, first + 4):
            prefetch(w, column(cols, p) * len(w) + k)
        k += LINE


def prefetch(array: Array, p: int) -> None:
    """Compiled, this asks the processor to start loading array[p]. See compiled.py."""
