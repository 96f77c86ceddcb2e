"""From examples to a Dataset: choose classes, set test rows aside, and encode."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from ...core.arithmetic import MOST_LONG_VALUES
from ...core.chance import generator
from ...core.dataset import MOST_CLASSES, Dataset, Matrix, Rows, positive_class, sort_classes
from ...core.errors import InputError
from ...core.numbers import Array, largest, places_of
from ...core.products import decimal_products
from ...core.settings import Settings
from ...core.wording import count
from ..options import DataOptions
from ..tables.column import Column
from ..tables.profile import TINY
from ..tables.table import check_size
from ..wording import listed, quoted
from .encoder import Encoder, categories_of
from .examples import Examples
from .labels import NONE, find_class, labels_of


class Assembly:
    """Builds `data`, its `encoder`, and `notes` on all that was left out or encoded."""

    def __init__(
        self, train: Examples, test: Examples | None, options: DataOptions, settings: Settings
    ) -> None:
        self.options, self.settings = options, settings
        self.notes = [*train.notes, *train.labels.notes("the labels")]
        names = train.labels.names
        self.wanted = [find_class(name, names) for name in options.classes]
        rows = self._usable(train, "row")
        if not len(rows):
            raise InputError(" ".join(["No rows are left.", *self.notes[-1:]]))
        if len(rows) < len(train.labels.codes) or train.lines is not None:
            names = self._present(train, rows)
        self._choose_classes(sort_classes(names))
        test_rows = None
        if options.holdout:
            test, (rows, test_rows) = train, self._hold_out(train, rows, options.holdout)
        elif test:
            self.notes += [f"Test rows: {note}" for note in test.notes if note not in self.notes]
            test_rows = self._testable(test)
        fitted = self._fit(train, rows)
        tested = self._encode(test, test_rows) if test and test_rows is not None else None
        features, degree, noise = self.encoder.features, self.encoder.degree, self.encoder.noise
        self.data = Dataset(features, self.classes, fitted, tested, self.positive, degree, noise)

    def _usable(self, examples: Examples, noun: str) -> Array:
        labels = examples.labels
        if not self.wanted and examples.gaps is None and labels.codes.min() != NONE:
            return np.arange(len(labels.codes), dtype=np.int32)
        gaps = labels.codes == NONE
        wanted = labels.among(self.wanted) != NONE if self.wanted else ~gaps
        if examples.gaps is not None:
            gaps |= wanted & examples.gaps
        if gaps.any():
            first = int(gaps.argmax())
            lines, left_out = examples.lines, int(gaps.sum())
            where = f"row {first + 1:,}" if lines is None else f"line {lines[first]:,}"
            where = f"{'the first on' if left_out > 1 else 'on'} {where}"
            self.notes.append(f"Left out {count(left_out, noun)} with a missing value, {where}.")
        return np.flatnonzero(wanted & ~gaps)

    def _present(self, train: Examples, rows: Array) -> tuple[str, ...]:
        """The classes that have rows. One that has a single row among many is often a typo."""
        names, counts = train.labels.names, np.bincount(train.labels.codes[rows])
        lone = [quoted(names[code]) for code in np.flatnonzero(counts == 1)]
        if lone and len(rows) > TINY:
            self.notes.append(f"Only one row has the class {listed(lone, 4)}.")
        return tuple(names[code] for code in np.flatnonzero(counts))

    def _choose_classes(self, names: tuple[str, ...]) -> None:
        if len(names) > MOST_CLASSES:
            raise InputError(
                f"{len(names):,} classes is over the limit of {MOST_CLASSES:,}. Is --label right?"
            )
        self.names = self.classes = names
        self.recode: Array | None = None
        name = self.options.positive and find_class(self.options.positive, names)
        if name and len(names) > 2:
            self.classes = sort_classes([name, rest := f"not {name}"])
            self.recode = np.array([self.classes.index(n if n == name else rest) for n in names])
            self.notes.append(
                f"Learning {quoted(name)} against the other {len(names) - 1} classes."
            )
        self.positive = positive_class(self.classes, name)

    def _hold_out(self, examples: Examples, rows: Array, share: Decimal) -> tuple[Array, Array]:
        """The same share of each class, as near as can be, and never a class's last row."""
        y = examples.labels.among(self.names)[rows]
        counts = np.bincount(y)
        due = counts * float(share)
        taken = np.minimum(due.astype(int), counts - 1)
        turns = np.argsort(taken - due, kind="stable")
        short = max(1, int(share * len(rows) + Decimal("0.5"))) - int(taken.sum())
        taken[turns[(taken < counts - 1)[turns]][: max(0, short)]] += 1
        if not taken.any():
            raise InputError("--holdout needs a class with at least two rows.")
        order = generator(self.settings.seed, "holdout").permutation(len(rows))
        order = order[np.argsort(y[order], kind="stable")]
        place = np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)
        held = np.zeros(len(rows), bool)
        held[order] = place < np.repeat(taken, counts)
        return rows[~held], rows[held]

    def _testable(self, test: Examples) -> Array | None:
        rows = self._usable(test, "test row")
        unseen = test.labels.among(self.names)[rows] == NONE
        if unseen.any() and self.recode is None:
            codes = np.unique(test.labels.codes[rows[unseen]])
            names = listed(quoted(test.labels.names[code]) for code in codes)
            if self.options.test and unseen.all():
                known = listed(map(quoted, self.names))
                raise InputError(f"The test rows have classes {names}, but training has {known}.")
            self.notes.append(
                f"Left out {count(int(unseen.sum()), 'test row')} of classes that training does "
                f"not have, so the test scores do not count them: {names}."
            )
            rows = rows[~unseen]
        if not len(rows) and self.options.test:
            raise InputError(" ".join(["No test rows are left.", *self.notes[-1:]]))
        return rows if len(rows) else None

    def _targets(self, examples: Examples, rows: Array) -> Array:
        y = examples.labels.among(self.names)
        y = y if len(rows) == len(y) else y[rows]
        if self.recode is None:
            return y
        return np.asarray(np.append(self.recode, 1 - self.positive).astype(np.int32)[y])

    def _fit(self, train: Examples, rows: Array) -> Rows:
        options, y = self.options, self._targets(train, rows)
        if train.texts is not None:
            from ..texts.tfidf import Vectorizer

            if options.standardize or options.degree > 1:
                raise InputError("--standardize and --degree are for numbers, and these are texts.")
            self.encoder: Encoder = replace(train.encoder, strip=options.strip)
            texts = self.encoder.stripped([train.texts[row] for row in rows.tolist()])
            vectorizer, x = Vectorizer.fit(texts, self.settings.tfidf, y)
            self.encoder = replace(self.encoder, vectorizer=vectorizer)
            return Rows(x, y, texts)
        if options.strip:
            raise InputError("--strip is for texts, and these are numbers.")
        self.encoder = self._with_categories(train, rows)
        x = self._numbers(train, rows)
        if options.standardize or options.degree > 1:
            if not isinstance(x, np.ndarray):
                raise InputError(
                    "--standardize and --degree need dense rows, and these are sparse."
                )
            if options.degree > 1:
                check_size(len(x), x.shape[1] * (x.shape[1] + 3) // 2)
        self._note_rounding(train, x)
        centre, scale = _spread(x) if options.standardize else (None, None)
        self.encoder = replace(self.encoder, centre=centre, scale=scale, degree=options.degree)
        return Rows(self.encoder.finish(x), y)

    def _with_categories(self, train: Examples, rows: Array) -> Encoder:
        if not train.columns:
            return train.encoder
        inputs = list(train.encoder.inputs)
        for at, column in enumerate(train.columns):
            if inputs[at].categories:
                name, values = quoted(inputs[at].name), categories_of(column, rows)
                inputs[at] = replace(inputs[at], categories=values)
                self.notes += labels_of(column).notes(name)
                self.notes.append(
                    f"{name} became {count(len(values), 'indicator')}: {listed(values)}."
                )
        return replace(train.encoder, inputs=tuple(inputs))

    def _note_rounding(self, train: Examples, x: Matrix) -> None:
        asked = self.settings.arithmetic
        exact = asked == "exact" or (asked == "auto" and train.columns and places_of(x) is not None)
        if exact and (long := next(filter(None, map(Column.rounded, train.columns)), None)):
            loss = f"{quoted(long)} was read as {float(long)!r}"
        elif asked == "exact" and (made := self._rounded_values(train, x)):
            loss = f"{made} may be rounded"
        else:
            return
        self.notes.append(
            f"Numbers keep about 16 digits, so {loss}. Arithmetic is exact only from there on."
        )

    def _rounded_values(self, train: Examples, x: Matrix) -> str | None:
        """Those that were not read from text."""
        if self.options.standardize:
            return "standardized values"
        small = x.size * x.shape[1] <= 2 * MOST_LONG_VALUES  # more are refused, if any is long
        if self.options.degree > 1 and small and np.isnan(decimal_products(x)).any():
            return "squares and products"
        huge = not train.columns and largest(x if isinstance(x, np.ndarray) else x.data) >= 2**53
        return "the largest whole numbers" if huge else None

    def _numbers(self, examples: Examples, rows: Array) -> Matrix:
        if examples.x is not None:
            return examples.x if len(rows) == examples.x.shape[0] else examples.x[rows]
        x, notes = self.encoder.numbers(examples.columns, rows)
        self.notes += notes
        return x

    def _encode(self, test: Examples, rows: Array) -> Rows:
        y = self._targets(test, rows)
        if self.encoder.vectorizer is not None and test.texts is not None:
            texts = self.encoder.stripped([test.texts[row] for row in rows.tolist()])
            return Rows(self.encoder.vectorizer.transform(texts), y, texts)
        if self.encoder.vectorizer is not None or test.texts is not None:
            raise InputError("The training and test rows must both be texts, or both numbers.")
        return Rows(self.encoder.finish(self._numbers(test, rows)), y)


def _spread(x: Array) -> tuple[Array, Array]:
    """Each column's mean and deviation. A constant column becomes zeros."""
    with np.errstate(all="ignore"):
        constant = x.min(axis=0) == x.max(axis=0)
        centre = np.where(constant, x[0], x.mean(axis=0))
        scale = np.where(constant, 1, x.std(axis=0))
    if not (np.isfinite(scale) & (scale > 0)).all():
        raise InputError("--standardize cannot scale values that are missing or this extreme.")
    return centre, scale
