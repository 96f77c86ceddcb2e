"""Whether a run can end, and why. Whatever has not been shown is None."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations
from time import monotonic

import numpy as np

from .cycle import Cycle, find_cycle
from .dataset import Rows
from .inequalities import System, largest_wins, two_sides
from .numbers import Array, places_of
from .proofs import Margin, find_conflict, find_margin
from .run import Run
from .solver import check_time

SECONDS = 3.0
MOST_VALUES, MOST_SPARSE_VALUES, MOST_INEQUALITIES = 30_000_000, 2_000_000, 4_000_000
MOST_WORK = 100_000_000  # the weights, times the square of how many inequalities can bind them
MOST_PAIRS = 200


@dataclass(frozen=True)
class Verdict:
    cycle: Cycle | None = None
    separable: bool | None = None  # whether any weights get every training row right
    conflict: tuple[int, ...] = ()  # rows, counted from 0, that no weights get all right
    margin: float | None = None
    update_bound: int | None = None
    will_converge: bool = False  # the convergence theorem holds, so enough epochs would end it
    surrounded: int | None = None  # under ovr, a class that cannot be cut off from the rest


def judge(run: Run, seconds: float = SECONDS) -> Verdict:
    """What can be shown in about this long. The run may be at any stage, or still advancing."""
    deadline = monotonic() + seconds
    verdict = Verdict(find_cycle(run), separable=_shown_separable(run) or None)
    with suppress(TimeoutError, ArithmeticError), np.errstate(all="ignore"):
        for finding in _findings(run, verdict, deadline):
            verdict = finding
    return verdict


def _shown_separable(run: Run) -> bool:
    """Whether the run's own weights get every row right, and not by the luck of rounding."""
    data, x = run.data, run.data.train.x
    as_given = data.sparse or (run.arithmetic.exact and not data.noise and data.degree == 1)
    if run.converged and as_given:
        return True
    return any(
        not model.wrong(data.train).any()
        and (as_given or not len(model.near_ties(x, model.sums(x), data.noise)))
        for model in (weights_at(len(run)) for weights_at in (run.result_at, run.model_at))
    )


def _findings(run: Run, verdict: Verdict, deadline: float) -> Iterator[Verdict]:
    """Ever fuller verdicts, so that running out of time loses only the rest."""
    data, settings = run.data, run.settings
    if not verdict.separable and (twins := _twins(data.train, deadline)):
        yield replace(verdict, separable=False, conflict=twins)
        return
    ovr = not data.binary and settings.multiclass == "ovr"
    sees_all = isinstance(settings.order, str) or len(set(settings.order)) == len(data.train)
    # The theorem needs room between the classes. With a bias, separable classes always have some.
    promising = sees_all and not ovr and not verdict.cycle
    if verdict.separable:
        yield (verdict := replace(verdict, will_converge=promising and bool(settings.bias)))
    rows, width = data.train.x.shape
    if rows * width > (MOST_SPARSE_VALUES if data.sparse else MOST_VALUES):
        return
    if _too_large(rows, width + 1):
        return
    check_time(deadline)
    questions = _Questions(run, deadline)
    if not verdict.separable:
        if conflict := questions.conflict():
            yield replace(verdict, separable=False, conflict=conflict)
            return
        verdict = replace(verdict, separable=True, will_converge=promising and bool(settings.bias))
        yield verdict
    if ovr and not run.converged:
        yield (verdict := replace(verdict, surrounded=questions.surrounded()))
        certain = verdict.surrounded is None and bool(settings.bias) and not verdict.cycle
        yield (verdict := replace(verdict, will_converge=sees_all and certain))
    classic = not (run.arithmetic.start.any() or settings.threshold or settings.margin)
    if margin := questions.margin(with_bound=classic and data.binary):
        yield replace(
            verdict,
            margin=margin.size,
            update_bound=margin.bound,
            will_converge=verdict.will_converge or promising,
        )


class _Questions:
    """Puts a run's rows and settings to the solver."""

    def __init__(self, run: Run, deadline: float) -> None:
        self._data, self._settings, self._deadline = run.data, run.settings, deadline
        self._x: Array = run.data.train.x.toarray() if run.data.sparse else run.data.train.x
        self._y = run.data.train.y
        self._bias = run.settings.bias or Decimal(0)
        self._factors = run.data.inputs if run.data.degree == 2 else 0
        short = places_of(self._x[:, : run.data.inputs]) is not None
        self._noise = 0 if short else run.data.noise or float(not run.arithmetic.exact)

    def margin(self, with_bound: bool) -> Margin | None:
        system = replace(self._whole(), factors=self._factors)
        margin = find_margin(system, self._deadline, with_bound)
        blur = self._data.noise * system.rounding(np.ones(system.width))
        return margin if margin and margin.size > blur else None

    def _whole(self) -> System:
        if self._data.binary:
            return two_sides(self._x, self._y == self._data.positive, self._bias)
        classes, (rows, width) = len(self._data.classes), self._x.shape
        if _too_large(rows * (classes - 1), classes * (width + 1)):
            raise TimeoutError
        return largest_wins(self._x, self._y, classes, self._bias)

    def conflict(self) -> tuple[int, ...]:
        if self._data.binary:
            return self._split(self._y == self._data.positive)
        # Two classes that overlap are quicker to find and easier to see than a clash of many.
        pairs = combinations(range(len(self._data.classes)), 2)
        for _, (first, second) in zip(range(MOST_PAIRS), pairs, strict=False):
            rows = np.flatnonzero((self._y == first) | (self._y == second))
            pair = two_sides(self._x[rows], self._y[rows] == second, self._bias, "negative")
            if len(rows) and (conflict := self._ask(pair)):
                return tuple(rows[list(conflict)].tolist())
        return self._ask(self._whole())

    def surrounded(self) -> int | None:
        return next((k for k in range(len(self._data.classes)) if self._split(self._y == k)), None)

    def _split(self, positive: Array) -> tuple[int, ...]:
        threshold = self._settings.threshold
        if self._bias or not threshold:
            return self._ask(two_sides(self._x, positive, self._bias, self._settings.tie))
        # A threshold alone acts as a bias whose sign is fixed: it says which side the origin is on.
        x = np.vstack([self._x, np.zeros(self._x.shape[1])])
        conflict = self._ask(two_sides(x, np.append(positive, threshold < 0), Decimal(1)))
        return tuple(row for row in conflict if row < len(self._x))

    def _ask(self, system: System) -> tuple[int, ...]:
        return find_conflict(replace(system, factors=self._factors), self._deadline, self._noise)


def _too_large(inequalities: int, weights: int) -> bool:
    return inequalities > MOST_INEQUALITIES or min(inequalities, weights) ** 2 * weights > MOST_WORK


def _twins(rows: Rows, deadline: float) -> tuple[int, ...]:
    """Two equal rows with different labels, if there are any."""
    keys = _fingerprints(rows, deadline)
    ranked = np.sort(keys)
    if not (ranked[1:] == ranked[:-1]).any():
        return ()
    order = np.argsort(keys)
    labels = rows.y[order]
    for at in np.flatnonzero((ranked[1:] == ranked[:-1]) & (labels[1:] != labels[:-1])):
        check_time(deadline)
        alike = np.flatnonzero(keys == ranked[at])
        first, second = alike[0], alike[rows.y[alike] != rows.y[alike[0]]][0]
        if not (rows.x[[first]] != rows.x[[second]]).sum():
            return int(first), int(second)
    return ()


def _fingerprints(rows: Rows, deadline: float) -> Array:
    """A number per row, the same for equal rows. Integer sums do not depend on their order."""
    salts = _mixed(np.sqrt(np.arange(2.0, rows.x.shape[1] + 2))) | np.uint64(1)
    if not isinstance(rows.x, np.ndarray):
        terms = np.append(np.uint64(0), _mixed(rows.x.data) * salts[rows.x.indices])
        return np.asarray(np.diff(terms.cumsum()[rows.x.indptr]))
    keys, batch = np.empty(len(rows), np.uint64), max(1, (1 << 16) // len(salts))
    for at in range(0, len(rows), batch):
        check_time(deadline)
        keys[at : at + batch] = _mixed(rows.x[at : at + batch]) @ salts
    return keys


def _mixed(values: Array) -> Array:
    bits = (values + 0.0).view(np.uint64)  # adding 0 turns -0 into 0
    bits = (bits ^ bits >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray(bits ^ bits >> np.uint64(29))
