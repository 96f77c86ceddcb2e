"""Where a problem's rows come from. Files are read once and kept, for changes of options."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from ..core.errors import InputError, suggestion
from . import builtins
from .features import examples
from .features.examples import Examples
from .options import DataOptions
from .saved.problem_format import ProblemFile, read_problem_file
from .tables.read import name_of, read_table, table_from_text
from .tables.table import Table
from .wording import Progress, about

if TYPE_CHECKING:
    from .texts.corpus import Corpus

Read = TypeVar("Read")
Pair = tuple[Examples, Examples | None]  # training and test


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    given: str  # as typed for DATA, or empty for rows that exist only in memory
    file: ProblemFile
    make: Callable[[DataOptions], Pair] | None = None  # for rows that were never a table
    held_out: bool = False  # whether the test rows that `make` gives came from a holdout
    _read: dict[tuple[object, ...], object] = field(default_factory=dict)
    _stamps: dict[str, object] = field(default_factory=dict)  # of each file, when it was read

    def table(
        self, options: DataOptions, progress: Progress, known: Sequence[str] = ()
    ) -> Table | None:
        """The table, unless the rows are generated, edited or a folder of texts."""
        rows, path = self.file.rows, self.file.data
        if rows is not None:
            return self._typed(rows, known)
        if path is None or holds_texts(path):
            return None
        key = (path,) if path == "-" else (path, options.encoding, options.sheet)
        self._stamps.setdefault(path, _stamp(path))
        return self._once(
            key, lambda: read_table(path, options.encoding, progress, options.sheet, known)
        )

    @property
    def changed_files(self) -> set[str]:
        """Those that no longer hold what was read from them."""
        return {path for path, stamp in self._stamps.items() if _stamp(path) != stamp}

    def test_source(self, given: str) -> "Source":
        return self._once(("test", given), lambda: open_source(given))

    def examples(self, options: DataOptions, seed: int, progress: Progress) -> Pair:
        train, test = self._own(options, seed, progress)
        if options.holdout:
            return train, None
        if options.test:
            return train, self._test(train, options.test, options, progress)
        if self.file.test_rows is not None:
            with about(f"{self.name}, test rows"):
                return train, examples.like(
                    train, self._typed(self.file.test_rows, train.encoder.names)
                )
        return train, test

    def _own(self, options: DataOptions, seed: int, progress: Progress) -> Pair:
        if table := self.table(options, progress):
            with about(self.name):
                return examples.from_table(table, options), None
        if self.make:
            return self.make(options)
        generated = self.file.builtin if self.file.builtin in builtins.GENERATORS else None
        for name in ("label", "text") if generated else ("label", "text", "features"):
            if getattr(options, name):
                raise InputError(f"--{name} picks from a table, and {self.name} is not one.")
        if generated:
            train, test = (builtins.draw(generated, seed, p) for p in ("train", "test"))
            return examples.from_values(*train, options), examples.from_values(*test, options)
        corpus = self._corpus(options, progress)
        texts = examples.from_texts(corpus.texts, corpus.labels, corpus.notes)
        if not corpus.test_texts:
            return texts, None
        return texts, examples.from_texts(corpus.test_texts, corpus.test_labels)

    def _test(
        self, train: Examples, given: str, options: DataOptions, progress: Progress
    ) -> Examples:
        if given == "-" == self.file.data:
            raise InputError("Standard input cannot hold both the training and the test rows.")
        other = self.test_source(given)
        if table := other.table(replace(options, sheet=None), progress, train.encoder.names):
            with about(other.name):
                return examples.like(train, table)
        if other.file.data is None:
            raise InputError(f"--test takes a table or a folder of texts, and {given} is neither.")
        corpus = other._corpus(options, progress)
        texts = corpus.test_texts or corpus.texts
        return examples.from_texts(texts, corpus.test_labels or corpus.labels, corpus.notes)

    def _typed(self, text: str, known: Sequence[str]) -> Table:
        with about(self.name):
            return self._once(("typed", text), lambda: table_from_text(text, known))

    def _corpus(self, options: DataOptions, progress: Progress) -> "Corpus":
        def read() -> "Corpus":
            from .texts.corpus import read_corpus
            from .texts.newsgroups import fetch

            path = Path(self.file.data) if self.file.data else fetch(progress)
            return read_corpus(path, options.classes or None, options.encoding, progress)

        return self._once(("corpus", options.encoding, frozenset(options.classes)), read)

    def _once(self, key: tuple[object, ...], read: Callable[[], Read]) -> Read:
        if key not in self._read:
            self._read[key] = read()
        return cast(Read, self._read[key])

    def in_memory(
        self, make: Callable[[DataOptions], Pair], options: Mapping[str, object], held_out: bool
    ) -> "Source":
        """The same name over other rows."""
        old = self.file
        file = ProblemFile(old.description, old.name, old.credit, options=options)
        return Source(self.name, "", file, make, held_out)


def open_source(given: str) -> Source:
    """A built-in, a problem file, a table or a folder of texts. Only a problem file is read now."""
    if given in builtins.NAMES:
        return Source(given, given, read_problem_file(builtins.file_of(given), "utf-8"))
    if given != "-" and not os.path.exists(given):  # noqa: PTH110 - it never raises
        raise InputError(f"There is no file or built-in {given!r}.{_nearest(given)}")
    if given.lower().endswith(".toml") and Path(given).is_file():
        file = read_problem_file(Path(given), None)
        return Source(file.name or Path(given).stem, given, file, _stamps={given: _stamp(given)})
    return Source(name_of(given), given, ProblemFile(data=given))


def _stamp(path: str) -> tuple[int, int] | None:
    if path == "-" or not Path(path).is_file():
        return None
    status = Path(path).stat()
    return status.st_size, status.st_mtime_ns


def _nearest(given: str) -> str:
    try:
        beside = [
            str(path) for path, _ in zip(Path(given).parent.iterdir(), range(2000), strict=False)
        ]
    except (OSError, ValueError):
        beside = []
    return suggestion(given, [*builtins.NAMES, *beside])


def holds_texts(path: str) -> bool:
    from .texts.corpus import is_corpus

    return path != "-" and is_corpus(Path(path))
