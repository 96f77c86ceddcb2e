"""A row times the weights, in the way that is quickest for its shape. See rule.py for the names."""

from typing import Any

from .numbers import Array

WIDE = 16  # shorter rows are added from left to right, as a student would
MANY_CLASSES = 5  # from here on, a word's weights fill the vector unit
STREAM = 256  # how many stored values ahead sparse rows are asked for


def dot(w: Array, k: int, x: Array, cols: Array | None) -> Any:
    if len(x) < WIDE:
        return plain_dot(w, k, x, cols)
    return wide_dot(w, k, x) if cols is None else sparse_dot(w, k, x, cols[:])


def plain_dot(w: Array, k: int, x: Array, cols: Array | None) -> Any:
    total = 0
    for p in range(len(x)):
        total += w[k, column(cols, p)] * x[p]
    return total


def wide_dot(w: Array, k: int, x: Array) -> Any:
    """The compiler may reorder these additions, so that they fill the vector unit."""
    return plain_dot(w, k, x, None)


def sparse_dot(w: Array, k: int, x: Array, cols: Array) -> Any:
    """In parts of eight, which need not wait for each other."""
    total, whole = 0, len(x) - len(x) % 8
    for start in range(0, whole, 8):
        prefetch(x, start + STREAM)
        prefetch(cols, start + STREAM)
        part = 0
        for p in range(start, start + 8):
            part += w[k, column(cols, p)] * x[p]
        total += part
    part = 0
    # Always the last seven, times 0 if already counted: the processor cannot foresee how many.
    for p in range(len(x) - 7, len(x)):
        part += w[k, column(cols, p)] * x[p] * (p >= whole)
    return total + part


def dots(w: Array, x: Array, cols: Array | None, sums: Array, coming: Array) -> None:
    """A dot for each class. Meanwhile it asks for the weights of the `coming` columns."""
    if cols is None or len(w) < MANY_CLASSES:
        for k in range(len(w)):
            sums[k] = dot(w, k, x, cols)
    else:
        # A word's weights for all classes lie together in memory, so go word by word. Four
        # at a time, because each addition to `sums` must wait for the last one to be stored.
        sums[:] = 0
        for p in range(0, max(len(x), len(coming)), 4):
            if p + 4 <= len(coming):
                prefetch_weights(w, coming, p)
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
        k += 8


def prefetch(array: Array, p: int) -> None:
    """Compiled, this asks the processor to start loading array[p]. See compiled.py."""
