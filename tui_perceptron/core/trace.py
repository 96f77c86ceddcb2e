"""A stretch of replayed steps, as arrays of raw numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .arithmetic import Arithmetic
from .dataset import Dataset
from .numbers import Array

_PER_STEP = "steps", "rows", "sums", "predictions", "moves", "before", "after"


@dataclass(frozen=True, eq=False)
class Trace:
    """Every array has a line per step. The units in `arithmetic` turn raw numbers into digits."""

    data: Dataset
    arithmetic: Arithmetic
    epoch_length: int
    steps: Array  # counted from 1
    rows: Array  # counted from 0
    sums: Array  # (steps, lines of weights)
    predictions: Array  # class indices, or NO_CLASS
    moves: Array  # (steps, lines of weights): +1 added the row, -1 subtracted it
    before: Array  # (steps, lines of weights, 1 + features); or the bias alone
    after: Array

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, which: slice | Array) -> "Trace":
        return replace(self, **{name: getattr(self, name)[which] for name in _PER_STEP})

    @property
    def epochs(self) -> Array:
        return np.asarray((self.steps - 1) // self.epoch_length + 1)

    @cached_property
    def targets(self) -> Array:
        return np.asarray(self.data.train.y[self.rows])

    @property
    def updated(self) -> Array:
        return np.asarray(self.moves.any(axis=1))

    @property
    def ties(self) -> Array:
        """Where the rule met a sum on the threshold, or two classes shared the largest sum."""
        rule, sums = self.arithmetic.rule, self.sums
        shared = (sums == sums.max(axis=1, keepdims=True)).sum(axis=1) > 1
        two_sided = self.data.binary or rule.one_vs_rest
        return np.asarray(shared | (sums == rule.threshold).any(axis=1) & two_sided)

    def inputs(self, line: int) -> tuple[Array, Array]:
        """The feature indices and raw values of one step's row."""
        row, values = self.rows[line], self.arithmetic.values
        if not self.data.sparse:
            return np.arange(values.shape[1]), values[row]
        stored = slice(*self.data.train.x.indptr[row : row + 2])
        return self.data.train.x.indices[stored], values[stored]

    @cached_property
    def amounts(self) -> Array:
        """What each line of weights gained, as a multiple of the raw inputs."""
        return np.asarray(self.moves.astype(self.sums.dtype) * self.arithmetic.rule.step)


def join(traces: Sequence[Trace]) -> Trace:
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(trace, name) for trace in traces]) for name in _PER_STEP
    }
    return replace(traces[0], **joined)
