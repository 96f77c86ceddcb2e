"""Where a problem's rows come from. Files are read once and kept, for changes of options."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.errors import InputError, suggestion
from . import builtins, examples
from .examples import Examples
from .options import DataOptions
from .problem_format import ProblemFile, read_problem_file
from .table import PACKERS, Table, name_of, read_table, table_from_text
from .wording import Progress, about

if TYPE_CHECKING:
    from .corpus import Corpus

Pair = tuple[Examples, Examples | None]  # training and test


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    given: str  # as typed for DATA, or empty for rows that exist only in memory
    file: ProblemFile
    make: Callable[[DataOptions], Pair] | None = None  # for rows that were never a table
    _read: dict[tuple[object, ...], Any] = field(default_factory=dict)

    def table(self, options: DataOptions, progress: Progress) -> Table | None:
        """The training table, unless the rows are generated, edited or a folder of texts."""
        if self.file.rows is not None:
            return self._typed(self.file.rows)
        if self.file.data is None or _is_corpus(self.file.data):
            return None
        return self._table(self.file.data, options.encoding, options.sheet, (), progress)

    def examples(self, options: DataOptions, seed: int, progress: Progress) -> Pair:
        train, test = self._own(options, seed, progress)
        if options.holdout:
            return train, None
        if options.test:
            return train, self._test(train, options.test, options, progress)
        if self.file.test_rows is not None:
            with about(f"{self.name}, test rows"):
                return train, examples.like(train, self._typed(self.file.test_rows))
        return train, test

    def _own(self, options: DataOptions, seed: int, progress: Progress) -> Pair:
        if table := self.table(options, progress):
            with about(self.name):
                return examples.from_table(table, options), None
        if self.make:
            return self.make(options)
        if self.file.builtin in builtins.GENERATORS:
            train, test = (builtins.draw(self.file.builtin, seed, p) for p in ("train", "test"))
            return examples.from_values(*train, options), examples.from_values(*test, options)
        for name in ("label", "text", "features"):
            if getattr(options, name):
                raise InputError(f"--{name} picks columns, and {self.name} is a folder of texts.")
        corpus = self._corpus(self.file.data, options, progress)
        texts = examples.from_texts(corpus.texts, corpus.labels, corpus.notes)
        if not corpus.test_texts:
            return texts, None
        return texts, examples.from_texts(corpus.test_texts, corpus.test_labels)

    def _test(
        self, train: Examples, path: str, options: DataOptions, progress: Progress
    ) -> Examples:
        if path == "-" == self.file.data:
            raise InputError("Standard input cannot hold both the training and the test rows.")
        other = open_source(path)
        if other.file.data and _is_corpus(other.file.data):
            corpus = self._corpus(other.file.data, options, progress)
            texts = corpus.test_texts or corpus.texts
            return examples.from_texts(texts, corpus.test_labels or corpus.labels, corpus.notes)
        if other.file.data:
            known = tuple(one.name for one in train.encoder.inputs if train.encoder.named)
            table = self._table(other.file.data, options.encoding, None, known, progress)
        elif other.file.rows is not None:
            table = self._typed(other.file.rows)
        else:
            raise InputError(f"--test takes a table or a folder of texts, and {path} is neither.")
        with about(name_of(path)):
            return examples.like(train, table)

    def _typed(self, text: str) -> Table:
        if (text,) not in self._read:
            with about(self.name):
                self._read[text,] = table_from_text(text)
        table: Table = self._read[text,]
        return table

    def _table(
        self,
        path: str,
        encoding: str | None,
        sheet: str | None,
        known: tuple[str, ...],
        progress: Progress,
    ) -> Table:
        key = (path,) if path == "-" else (path, encoding, sheet)
        if key not in self._read:
            self._read[key] = read_table(path, encoding, progress, sheet, known)
        table: Table = self._read[key]
        return table

    def _corpus(self, path: str | None, options: DataOptions, progress: Progress) -> "Corpus":
        from .corpus import read_corpus

        key = path, options.encoding, frozenset(options.classes)
        if key not in self._read:
            if path is None:
                from .newsgroups import fetch

                path = str(fetch(progress))
            classes = options.classes or None
            self._read[key] = read_corpus(Path(path), classes, options.encoding, progress)
        corpus: Corpus = self._read[key]
        return corpus

    def in_memory(
        self, make: Callable[[DataOptions], Pair], options: Mapping[str, object]
    ) -> "Source":
        """The same name over other rows."""
        return Source(self.name, "", ProblemFile(self.file.description, options=options), make)


def open_source(given: str) -> Source:
    """A built-in, a problem file, a table or a folder of texts. Only a problem file is read now."""
    if given in builtins.NAMES:
        return Source(given, given, read_problem_file(builtins.file_of(given), "utf-8"))
    if given != "-" and not os.path.exists(given):  # noqa: PTH110 - it never raises
        raise InputError(f"There is no file or built-in {given!r}.{_nearest(given)}")
    if given.lower().endswith(".toml") and Path(given).is_file():
        file = read_problem_file(Path(given), None)
        return Source(file.name or Path(given).stem, given, file)
    return Source(name_of(given), given, replace(ProblemFile(), data=given))


def _nearest(given: str) -> str:
    try:
        beside = [
            str(path) for path, _ in zip(Path(given).parent.iterdir(), range(2000), strict=False)
        ]
    except (OSError, ValueError):
        beside = []
    return suggestion(given, [*builtins.NAMES, *beside])


def _is_corpus(path: str) -> bool:
    suffixes = [suffix.lower() for suffix in Path(path).suffixes]
    if path == "-" or (Path(path).is_file() and suffixes[-1:] in ([".csv"], [".tsv"], [".xlsx"])):
        return False
    if suffixes and suffixes[-1] in PACKERS and ".tar" not in suffixes:
        return False
    from .corpus import is_corpus

    return is_corpus(Path(path))
