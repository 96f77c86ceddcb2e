"""A run: checkpoints plus replay, so that any step is one seek away."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from threading import Lock

import numpy as np

from .arithmetic import MOST_UPDATES
from .checkpoints import Checkpoints
from .dataset import Dataset
from .engine import Engine, State
from .errors import InputError
from .model import Model
from .numbers import Array, largest
from .settings import Settings
from .tally import Tally
from .trace import Trace

CHECKPOINT_MEMORY = 160 << 20
LITTLE_MEMORY = 32 << 20  # for a run that is read from start to end, with few seeks
BLOCK_CELLS = 1 << 17  # numbers in one block of replayed steps


class Run:
    """Steps are counted from 1, and "at step n" means after it: step 0 is the start.

    A run is computed only as far as `advance` has taken it. One thread may advance it while
    others look at the steps that are already there.
    """

    def __init__(self, data: Dataset, settings: Settings, memory: int = CHECKPOINT_MEMORY) -> None:
        self.data, self.settings = data, settings
        self.engine = Engine(data, settings)
        self.arithmetic = self.engine.arithmetic
        self.epoch_length = self.engine.epoch_length
        self.tally = Tally()
        self.updates = 0
        self.converged = False
        self._steps = 0
        self._head = self.engine.start()
        self._checkpoints = Checkpoints(self._head, memory)
        self._head_is_shared = True
        self._advancing = Lock()
        self._pocketed = [0]  # the steps at which the pocket took new weights
        self._fewest_wrong = self._wrong(self._head) if settings.variant == "pocket" else 0
        self._can_converge = True

    def __len__(self) -> int:
        return self._steps

    @property
    def limit(self) -> int:
        """The last step, as far as is known."""
        return self._steps if self.converged else self.settings.epochs * self.epoch_length

    @property
    def stop(self) -> str | None:
        if self.converged:
            return "converged"
        return "epoch-limit" if self._steps == self.limit else None

    @property
    def epochs(self) -> int:
        return self.epoch_of(self._steps)

    def epoch_of(self, step: int) -> int:
        return -(-step // self.epoch_length)

    def allow(self, epochs: int) -> None:
        """Raise the epoch limit."""
        self.settings = replace(self.settings, epochs=max(epochs, self.settings.epochs))

    def advance(self, to: int | None = None, go_on: Callable[[], bool] = lambda: True) -> "Run":
        """Compute up to a step, or to the end. `go_on` is asked every few milliseconds."""
        if to is not None and to <= self._steps:
            return self
        with self._advancing:
            first = self._steps
            while (
                last := min(self.limit, self.limit if to is None else to)
            ) > self._steps and go_on():
                # The run may converge at any epoch, so count on little more work than is done.
                likely = min(last - first, 4 * max(self.epoch_length, self._steps - first))
                self.engine.prepare(likely * self.step_work)
                self._take_slice(last)
            if self.stop:
                self._checkpoints.remember(self._head)
                self._head_is_shared = True
        return self

    @property
    def step_work(self) -> int:
        """The most multiplications that a new step takes. The pocket scores every row."""
        return self.engine.step_work * (len(self.data.train) if self._fewest_wrong else 1)

    @property
    def slice_steps(self) -> int:
        """How many new steps take a few milliseconds."""
        return max(1, self.engine.slice_steps * self.engine.step_work // self.step_work)

    def is_quick(self, step: int) -> bool:
        """Whether this step can be reached within a frame, with no wait for the compiler."""
        new = (step := min(step, self.limit)) - self._steps
        work, frame = new * self.step_work, self.engine.slice_steps * self.engine.step_work
        if new <= 0:
            return step - self._checkpoints.before_step(step).step <= 4 * self.engine.slice_steps
        return self.engine.ready and work <= frame and not self._advancing.locked()

    def _take_slice(self, last: int) -> None:
        if self._head_is_shared:
            self._head, self._head_is_shared = self._head.copy(), False
        engine, head = self.engine, self._head
        last = min(last, head.step + self.slice_steps)
        self.tally.make_room(self.epoch_of(last))
        counts, shift = self.tally.bins
        log = engine.log()._replace(tally=counts, tally_shift=shift)
        wrong = engine.play(
            head, last, log, until_clean=self._can_converge, fewest_wrong=self._fewest_wrong
        )
        if head.updates > MOST_UPDATES:
            raise InputError(f"Stopped after {MOST_UPDATES:,} updates, before a sum can overflow.")
        if wrong < self._fewest_wrong:
            self._fewest_wrong = wrong
            self._pocketed.append(head.step)
        # Space the checkpoints so that copying them costs little beside the steps between.
        self._checkpoints.offer(
            head, max(engine.slice_steps, 80 * head.weights.size // engine.step_work)
        )
        self._steps, self.updates = head.step, head.updates
        if self._can_converge and head.step % self.epoch_length == 0 and not head.epoch_updates:
            # A listed order can leave out rows that are wrong, and then nothing changes any more.
            self._can_converge = isinstance(self.settings.order, str) or not self._wrong(head)
            self.converged = self._can_converge

    def _wrong(self, state: State) -> int:
        return int(self.model(state.weights).wrong(self.data.train).sum())

    def state_at(self, step: int) -> State:
        """The state after a step that has been computed. Do not change it."""
        if not 0 <= step <= self._steps:
            raise IndexError(f"step {step} is outside the {self._steps} steps of this run")
        state = self._checkpoints.before_step(step)
        if state.step == step:
            return state
        # Stop once shortly before, so that stepping back need not start from the checkpoint again.
        for stop in (step - max(1, self.engine.slice_steps // 8), step):
            if state.step < stop:
                state = state.copy()
                while state.step < stop:
                    self.engine.play(state, min(stop, state.step + self.engine.slice_steps))
                self._checkpoints.remember(state, anchor=stop < step)
        return state

    def step_of_update(self, number: int) -> int:
        """The step that made an update, counted from 1."""
        state = self._checkpoints.before_update(number).copy()
        while state.updates < number and state.step < self._steps:
            last = min(self._steps, state.step + self.engine.slice_steps)
            self.engine.play(state, last, last_update=number)
        self._checkpoints.remember(state)
        return state.step

    def model(self, raw: Array) -> Model:
        return Model(raw, self.arithmetic.weight.denominator, self.settings, self.data.positive)

    def model_at(self, step: int) -> Model:
        """The running weights."""
        return self.model(self.state_at(step).weights)

    def result_at(self, step: int) -> Model:
        """The variant's weights: running, averaged or pocket."""
        if self.settings.variant == "pocket":
            return self.model_at(self._pocketed[bisect_right(self._pocketed, step) - 1])
        state = self.state_at(step)
        model = self.model(state.weights)
        if self.settings.variant == "plain" or step == 0:
            return model
        if state.lag.dtype == object:
            totals = state.weights * step - state.lag
            return replace(model, raw=totals, denominator=model.denominator * step)
        totals = state.weights * float(step)
        exact = self.arithmetic.exact and largest(totals) + largest(state.lag) < 2**53
        totals -= state.lag
        if exact:
            return replace(model, raw=totals.astype(np.int64), denominator=model.denominator * step)
        totals /= float(model.denominator * step)
        return replace(model, raw=totals, denominator=1)

    def trace(self, start: int, stop: int, weights: bool = True) -> Trace:
        """The steps after `start`, up to and including `stop`, with all weights or the bias."""
        return self._replay(
            self.engine.scratch(self.state_at(start)), min(stop, self._steps), weights
        )

    def traces(
        self, start: int = 0, stop: int | None = None, weights: bool = True
    ) -> Iterator[Trace]:
        """The same in blocks of bounded size, advancing the run as far as they need."""
        self.advance(start)
        if start > self._steps:
            return
        state = self.engine.scratch(self.state_at(start))
        block = max(1, BLOCK_CELLS // (8 + (state.weights.size if weights else len(state.weights))))
        while state.step < (last := min(self.limit, self.limit if stop is None else stop)):
            last = min(last, state.step + block)
            self.engine.prepare((last - start) * self.step_work * 4)
            yield self._replay(state, min(last, len(self.advance(last))), weights)

    def _replay(self, state: State, stop: int, weights: bool) -> Trace:
        start, count = state.step, stop - state.step
        log = self.engine.log(count, weights)
        history = log.step_weights
        history[:1] = state.weights[:, : history.shape[2]]
        self.engine.play(state, stop, log)
        steps, rows = np.arange(start + 1, stop + 1), self.engine.rows(start, stop)
        logged = log.sums, log.predictions, log.moves, history[:-1], history[1:]
        return Trace(self.data, self.arithmetic, self.epoch_length, steps, rows, *logged)

    def epoch_weights(self, first: int, last: int) -> Array:
        """The raw weights after each epoch from `first` to `last`. Epoch 0 is the start."""
        state = self.engine.scratch(self.state_at(first * self.epoch_length))
        log = self.engine.log(epochs=last - first + 1)
        log.epoch_weights[0] = state.weights
        self.engine.play(state, last * self.epoch_length, log)
        return log.epoch_weights
