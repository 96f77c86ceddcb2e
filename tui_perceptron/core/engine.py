"""Feeds a dataset to the rule, in the right order, interpreted or compiled."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .arithmetic import choose_arithmetic
from .chance import shuffle
from .dataset import Dataset
from .dots import LINE, WIDE
from .errors import InputError
from .numbers import Array
from .settings import Settings
from .stepping import DENSE_AHEAD, IN_ORDER, SPARSE_AHEAD, Log, Plan, Progress, take_steps

# Work is counted in multiplications. Each slice of it takes a few milliseconds.
STEP_OVERHEAD = 12  # for each line of weights
INTERPRETED_SLICE, COMPILED_SLICE = 20_000, 8_000_000
WORTH_COMPILING = 1_000_000  # interpreting this much takes about as long as loading numba

_compiled_kinds: set[tuple[object, ...]] = set()


@dataclass(eq=False)
class State:
    """Everything about a run after some step."""

    weights: Array
    lag: Array  # see take_steps
    step: int = 0
    updates: int = 0
    epoch_updates: int = 0

    def copy(self) -> "State":
        return replace(self, weights=_aligned(self.weights), lag=self.lag.copy("K"))


def _aligned(w: Array) -> Array:
    """A copy whose first weight after the bias starts a cache line, for whole vector loads."""
    room = np.empty(w.size + LINE, w.dtype)
    skip = -(room.ctypes.data + w.strides[1]) // w.itemsize % LINE
    copy = room[skip : skip + w.size].reshape(w.shape, order="C" if w.flags.c_contiguous else "F")
    copy[:] = w
    return copy


class Engine:
    def __init__(self, data: Dataset, settings: Settings) -> None:
        self.arithmetic = choose_arithmetic(data, settings)
        self._settings, self._rows = settings, len(data.train)
        values, start = self.arithmetic.values, self.arithmetic.start
        # Unsigned indices spare the compiled code a test for negative ones.
        if data.sparse:
            columns = data.train.x.indices.astype(np.int32, copy=False).view(np.uint32)
            starts = data.train.x.indptr.astype(np.uint32)
        else:
            columns, starts = None, np.empty(0, np.uint32)
        targets = data.train.y.astype(np.int32)
        rule = self.arithmetic.rule
        if start.dtype == np.int64:  # a Python int times a 32-bit value would have only 32 bits
            rule = rule._replace(step=np.int64(rule.step))
        self._inputs = np.atleast_2d(values), columns, starts, targets, rule
        self._order = self._plain_order()
        self._shuffled = range(0), self._order
        self.epoch_length = len(self._order)
        self.step_work = len(start) * (values.size // self._rows + STEP_OVERHEAD)
        early = SPARSE_AHEAD if data.sparse else DENSE_AHEAD
        rows_early = 1 + early * self._rows // (values.size + 1)
        self._ahead = IN_ORDER if settings.order == "fixed" else rows_early

        self._kind = start.dtype, data.sparse, start.flags.c_contiguous
        self._take_steps: Any = take_steps
        self._shuffle: Any = shuffle
        self.compiling = False
        # Both builds give the same digits, except for the last bit of a wide, dense float sum.
        # There the build is chosen once, so that replays agree with the run.
        same_digits = self.arithmetic.exact or data.sparse or values.shape[1] < WIDE
        self.can_compile = start.dtype != object
        self._may_switch = same_digits and self.can_compile
        large = self.step_work * self.epoch_length * settings.epochs > WORTH_COMPILING
        self._must_compile = large and not same_digits
        if self._kind in _compiled_kinds:
            self.compile()

    @property
    def compiled(self) -> bool:
        return self._take_steps is not take_steps

    @property
    def ready(self) -> bool:
        """Whether a step can be taken without waiting for the compiler."""
        return self.compiled or not self._must_compile

    @property
    def slice_steps(self) -> int:
        work = INTERPRETED_SLICE if self.ready and not self.compiled else COMPILED_SLICE
        return int(max(1, work // self.step_work))

    def prepare(self, work: int = 0) -> None:
        """Compile if the run needs it, or if `work` makes it worth the wait."""
        if not self.ready or (work > WORTH_COMPILING and self._may_switch and not self.compiled):
            self.compiling = True
            try:
                self.compile()
            finally:
                self.compiling = False

    def compile(self) -> None:
        from . import compiled

        # Load it before switching, so that no other thread waits on a half-ready build.
        state = State(self.arithmetic.start, self._lag(averaged=False))
        no_steps = Plan(self._order, 0, self.epoch_length, 0, 0, False, 0)
        self._take(compiled.take_steps, state, no_steps, self.log())
        if self._settings.order in ("shuffle", "shuffle-once"):
            compiled.shuffle(np.empty((0, 0), np.uint32), 0, 0)
        self._shuffle, self._take_steps = compiled.shuffle, compiled.take_steps
        _compiled_kinds.add(self._kind)

    def start(self) -> State:
        return State(self.arithmetic.start, self._lag(self._settings.variant == "averaged"))

    def scratch(self, state: State) -> State:
        """A copy to replay on, for those who want no average."""
        return replace(state, weights=_aligned(state.weights), lag=self._lag(averaged=False))

    def log(self, steps: int = 0, weights: bool = True, epochs: int = 0) -> Log:
        """A log with room for steps, with all weights or only the bias, or for epochs."""
        shape, dtype = self.arithmetic.start.shape, self.arithmetic.start.dtype
        return Log(
            sums=np.empty((steps, shape[0]), dtype),
            predictions=np.empty(steps, np.int32),
            moves=np.empty((steps, shape[0]), np.int8),
            step_weights=np.empty(
                (steps and steps + 1, shape[0], shape[1] if weights else 1), dtype
            ),
            epoch_weights=np.empty((epochs, *shape), dtype),
            tally=np.empty(0, np.int64),
            tally_shift=0,
        )

    def play(
        self,
        state: State,
        last_step: int,
        log: Log | None = None,
        *,
        last_update: int = 0,
        until_clean: bool = False,
        fewest_wrong: int = 0,
    ) -> int:
        """Move `state` on to a step, an update, a clean epoch or a better pocket score.

        It stops at whichever comes first, and returns the pocket score.
        """
        if state.step >= last_step:
            return fewest_wrong
        self.prepare()
        order, at = self._schedule(state.step, last_step)
        ends = int(last_step), int(last_update), until_clean
        plan = Plan(order, at, self.epoch_length, *ends, self._ahead)
        return self._take(self._take_steps, state, plan, log or self.log(), fewest_wrong)

    def rows(self, start: int, stop: int) -> Array:
        """The rows taken from step `start` to step `stop`."""
        order, at = self._schedule(start, stop)
        return order[(at + np.arange(stop - start)) % len(order)].astype(np.intp)

    def _take(self, build: Any, state: State, plan: Plan, log: Log, wrong: int = 0) -> int:
        w = state.weights
        scratch = np.empty(len(w), w.dtype), np.empty(len(w), np.int8)
        progress = Progress(state.step, state.updates, state.epoch_updates, wrong)
        state.step, state.updates, state.epoch_updates, wrong = build(
            *self._inputs, w, state.lag, *scratch, progress, plan, log
        )
        return int(wrong)

    def _lag(self, averaged: bool) -> Array:
        """Unused, it is a stand-in with the same layout, so that one compiled build serves both."""
        start = self.arithmetic.start
        shape = start.shape if averaged else (2, 2)
        dtype = object if start.dtype == object else float  # 64-bit integers would overflow
        return np.zeros(shape, dtype, order="C" if start.flags.c_contiguous else "F")

    def _plain_order(self) -> Array:
        listed = self._settings.order
        if isinstance(listed, str):
            return np.arange(self._rows, dtype=np.uint32)
        if max(listed) > self._rows:
            raise InputError(f"--order names row {max(listed)}, but there are {self._rows} rows.")
        return np.array(listed, np.uint32) - 1

    def _schedule(self, start: int, stop: int) -> tuple[Array, int]:
        """An order that covers these steps, and where in it they begin."""
        length = self.epoch_length
        if self._settings.order == "shuffle":
            wanted = range(start // length, max(start, stop - 1) // length + 1)
        elif self._settings.order == "shuffle-once":
            wanted = range(1)
        else:
            return self._order, start % length
        epochs, order = self._shuffled
        if wanted[0] not in epochs or wanted[-1] not in epochs:
            lines = np.zeros((len(wanted), length), np.uint32)
            self._shuffle(lines, wanted[0], self._settings.seed)
            epochs, order = self._shuffled = wanted, lines.reshape(-1)
        return order, (start - epochs[0] * length) % len(order)
