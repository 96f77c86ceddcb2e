"""A problem: data, and the settings to learn it with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..core.dataset import Dataset
from ..core.errors import InputError
from ..core.numbers import Array
from ..core.options import read_all
from ..core.settings import RULE_OPTIONS, Settings, resolve
from .builtins import NAMES
from .features import examples
from .features.assemble import Assembly
from .features.encoder import Encoder
from .features.examples import Examples
from .features.labels import Labels
from .options import ALL_OPTIONS, DATA_OPTIONS, DataOptions
from .saved.problem_format import ProblemFile
from .source import Pair, Source, open_source
from .wording import Progress, quietly

Options = Mapping[str, object]


@dataclass(frozen=True, eq=False)
class Problem:
    origin: Source
    options: Options  # as the user gave them, over any problem file's
    data: Dataset
    settings: Settings
    notes: tuple[str, ...]
    encoder: Encoder

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def description(self) -> str:
        return self.origin.file.description

    @property
    def source(self) -> str:
        """DATA as it was typed. Empty when the rows exist only in memory."""
        return self.origin.given

    @property
    def data_options(self) -> DataOptions:
        """Those in force, the problem file's included."""
        return data_options(self.origin, self.options)

    @cached_property
    def unscaled(self) -> "Problem":
        """The same rows in their own units, which is how they are edited and saved."""
        scaled = self.data_options.standardize
        return (
            self.with_options({**self.options, "standardize": False}) if scaled else replace(self)
        )

    def settings_under(self, options: Options) -> Settings:
        return _settings(self.origin, options, self.data.is_text)

    def with_options(self, options: Options, progress: Progress = quietly) -> "Problem":
        """The same source under other options. No file is read twice."""
        settings = self.settings_under(options)
        chosen, old = data_options(self.origin, options), self.settings
        seeded = chosen.holdout or self.origin.file.builtin
        same_draw = settings.seed == old.seed or not seeded
        same_notes = settings.arithmetic == old.arithmetic or self.data.is_text
        if chosen == self.data_options and settings.tfidf == old.tfidf and same_draw and same_notes:
            return replace(self, options=dict(options), settings=settings)
        return build(self.origin, options, progress)

    def with_rows(self, x: Array, labels: Sequence[str]) -> "Problem":
        """Other training rows, in the space of `unscaled.data.train.x[:, :data.inputs]`."""
        data = self.unscaled.data
        if data.sparse:
            raise InputError("Only dense rows of numbers can be edited.")
        encoder = replace(self.unscaled.encoder, degree=1)

        def of_points(x: Array, labels: Sequence[str]) -> Examples:
            return replace(examples.from_values(x, labels, DataOptions()), encoder=encoder)

        train = of_points(x, labels)
        if train.x is None or train.x.shape[1] != data.inputs:
            raise InputError(f"Each row needs {data.inputs} numbers.")
        test = data.test and Examples(
            Labels(data.classes, data.test.y), encoder, x=data.test.x[:, : data.inputs].copy()
        )
        kept: dict[str, object] = {"degree": data.degree} if data.degree > 1 else {}
        kept |= {"standardize": True} if self.data_options.standardize else {}
        names, positive = train.labels.names, data.classes[data.positive]
        if data.binary and len(names) == 2 and positive in names:
            kept["positive"] = positive

        held_out = bool(self.data_options.holdout) or self.origin.held_out

        def make(options: DataOptions) -> Pair:
            if options.features:
                raise InputError("--features cannot pick from edited points. Save them first.")
            if held_out and options.holdout and data.test:  # a new split is of all the rows
                every = np.vstack([x, data.test.x[:, : data.inputs]])
                return of_points(every, [*labels, *(data.classes[k] for k in data.test.y)]), None
            return train, test or None

        origin = self.origin.in_memory(make, _of_rule(self.origin.file.options), held_out)
        return build(origin, _of_rule(self.options) | kept)


def load(source: str, options: Options, progress: Progress = quietly) -> Problem:
    """`source` is a built-in, a problem file, a table, a folder or archive of texts, or -."""
    return build(open_source(source), options, progress)


def from_table_text(name: str, text: str, options: Options) -> Problem:
    return build(Source(name, "", ProblemFile(rows=text)), options)


def from_arrays(X: Any, y: Any, options: Options) -> Problem:
    """X is an array, a list of rows, sparse rows, a DataFrame or a list of texts.

    The `test` option may also be a pair, (X, y).
    """
    pair = options.get("test")
    if isinstance(pair, tuple | list) and len(pair) == 2:
        options = {name: value for name, value in options.items() if name != "test"}
    else:
        pair = None

    def make(chosen: DataOptions) -> Pair:
        if chosen.label:
            raise InputError("label picks a column of a file. Here the labels are y.")
        train = examples.from_values(X, y, chosen)
        return train, examples.values_like(train, pair[0], pair[1]) if pair else None

    return build(Source("arrays", "", ProblemFile(), make), options)


def build(origin: Source, options: Options, progress: Progress = quietly) -> Problem:
    chosen = data_options(origin, options)
    train, test = origin.examples(chosen, _settings(origin, options, False).seed, progress)
    settings = _settings(origin, options, train.texts is not None)
    if train.texts is not None:
        progress("Counting words", None)
    made = Assembly(train, test, chosen, settings)
    notes = tuple(made.notes)
    if origin.given in NAMES and Path(origin.given).exists():
        notes = (f"This is the built-in. For your own, give ./{origin.given}", *notes)
    return Problem(origin, dict(options), made.data, settings, notes, made.encoder)


def data_options(origin: Source, options: Options) -> DataOptions:
    """The user's over the problem file's. Choosing test rows one way undoes the file's way."""
    given, values = read_all(options, ALL_OPTIONS), dict(origin.file.options)
    for one, other in (("test", "holdout"), ("text", "features")):
        if given.get(one) or given.get(other):
            values = {name: value for name, value in values.items() if name not in (one, other)}
    values |= given
    if values.get("test") and values.get("holdout"):
        raise InputError("Give --test or --holdout, not both.")
    return DataOptions(
        **read_all({n: v for n, v in values.items() if n in DATA_OPTIONS}, DATA_OPTIONS)
    )


def _of_rule(options: Options) -> dict[str, object]:
    return {name: value for name, value in options.items() if name in RULE_OPTIONS}


def _settings(origin: Source, options: Options, text: bool) -> Settings:
    return resolve(_of_rule(origin.file.options), _of_rule(options), text=text)
