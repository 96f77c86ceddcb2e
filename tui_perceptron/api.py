"""The Python interface."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np

from .core.engine import WORTH_COMPILING
from .core.errors import InputError
from .core.model import Model
from .core.numbers import Array
from .core.rule import NO_CLASS
from .core.run import Run
from .core.trace import Trace
from .data.features.labels import folded
from .data.problem import Problem, from_arrays, load


@dataclass(frozen=True, eq=False)
class Step:
    """`step`, `epoch` and `row` count from 1. `bias` and `weights` are those after the step."""

    step: int
    epoch: int
    row: int
    sum: Any
    prediction: Any
    target: Any
    updated: bool
    bias: Any
    weights: Array


class Trained(Sequence[Step]):
    """A finished run, and the sequence of its steps, each replayed when it is asked for.

    With more than two classes, `sum`, `bias` and `weights` gain a first axis, in class order.
    """

    _interpreted_work = 0  # many small runs are worth the compiler as much as one large one

    def __init__(self, problem: Problem, y: Any = None) -> None:
        self.problem, self._y = problem, y
        self.run = Run(problem.data, problem.settings)
        engine = self.run.engine
        if Trained._interpreted_work > WORTH_COMPILING and engine.can_compile:
            engine.compile()
        self.run.advance()
        Trained._interpreted_work += 0 if engine.compiled else len(self.run) * engine.step_work
        self.updates, self.epochs, self.stop = self.run.updates, self.run.epochs, self.run.stop
        self._fingerprint = self._fingerprint_now()
        self.arithmetic, self.notes = self.run.arithmetic.name, problem.notes

    @cached_property
    def _model(self) -> Model:
        return self.run.result_at(len(self))

    @property
    def bias(self) -> Any:
        return self._bias(self._model.lines)

    @property
    def weights(self) -> Array:
        return np.array(self._by_class(self._model.lines[:, 1:]))

    @cached_property
    def classes(self) -> Array:
        """The labels as `y` gave them."""
        values = () if self._y is None else dict.fromkeys(np.ravel(self._y).tolist())
        given = {folded(str(value)): value for value in values}
        labels = [given.get(folded(name), name) for name in self.problem.data.classes]
        return np.array(labels, None if len(set(map(type, labels))) == 1 else object)

    def predict(self, X: Any) -> Array:
        """A label for each row. A tie that is a mistake gives None."""
        found = self._model.predict(self.problem.encoder.encode(X))
        if (found == NO_CLASS).any():
            return np.array([*self.classes.tolist(), None], object)[found]
        return self.classes[found]

    def __len__(self) -> int:
        return len(self.run)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        at = range(len(self))[index]
        return next(self._steps(self.run.trace(at, at + 1)))

    def __iter__(self) -> Iterator[Step]:
        for trace in self.run.traces():
            yield from self._steps(trace)

    def __repr__(self) -> str:
        return f"<{self.stop}: {self.epochs} epochs, {len(self)} steps, {self.updates} updates>"

    def _fingerprint_now(self) -> bytes:
        """All of a small X, or a sample. Replays use X itself: a copy would double the memory."""
        values = self.run.arithmetic.values
        return values[:: 1 + values.size // 65536].tobytes()

    def _steps(self, trace: Trace) -> Iterator[Step]:
        if self._fingerprint != self._fingerprint_now():
            raise InputError("X has changed since training, and steps are replayed from it.")
        units, labels = self.run.arithmetic, [*self.classes.tolist(), None]  # NO_CLASS is last
        parts = (
            trace.steps,
            trace.epochs,
            trace.rows,
            trace.predictions,
            trace.targets,
            trace.updated,
        )
        for sums, after, step, epoch, row, said, target, updated in zip(
            units.sum.floats(trace.sums),
            units.weight.floats(trace.after),
            *(part.tolist() for part in parts),
            strict=True,
        ):
            outcome = self._by_class(sums), labels[said], labels[target], updated
            yield Step(
                step, epoch, row + 1, *outcome, self._bias(after), self._by_class(after[:, 1:])
            )

    def _by_class(self, lines: Array) -> Any:
        if not self.problem.data.binary:
            return lines
        return lines[0] if lines.ndim > 1 else float(lines[0])

    def _bias(self, lines: Array) -> Any:
        return None if self.problem.settings.bias is None else self._by_class(lines[:, 0].copy())


def train(X: Any, y: Any = None, **options: object) -> Trained:
    """Learn from rows or texts X with labels y, or from a built-in or a file named by X.

    The options are those of the command line: `train(X, y, rate=0.1, tie="mistake")`.
    """
    options = {name: v for name, v in options.items() if v is not None or name == "bias"}
    if y is not None:
        return Trained(from_arrays(X, y, options), y)
    if isinstance(X, str) or hasattr(X, "__fspath__"):
        return Trained(load(str(X), options))
    raise InputError("Give the labels y, or the name of a built-in or a file.")


def show(run: Trained, theme: str = "dark", ascii: bool = False) -> None:
    """Open a run in the app, at its start."""
    from .app.launch import launch
    from .app.session import Session

    launch(Session.of(run.problem), theme, ascii)
