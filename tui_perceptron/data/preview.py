"""A look at a source before it is loaded, so that guesses can be changed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..core.dataset import MOST_CLASSES, sort_classes
from ..core.errors import InputError
from .features.labels import labels_of
from .options import DataOptions
from .problem import Problem, build, data_options
from .source import Source, open_source
from .tables.profile import Profile
from .tables.roles import choose_roles
from .tables.table import Table
from .wording import Progress, quietly

SAMPLE_ROWS = 20


@dataclass(frozen=True, eq=False)
class Preview:
    """Columns are counted from 0. There are none for generated points and folders of texts."""

    origin: Source
    problem: Problem | None = None  # ready to run, unless there is an error
    error: str = ""  # what these options leave to be settled, such as which column is the label
    columns: tuple[str, ...] = ()
    sample: tuple[tuple[str, ...], ...] = ()  # the first rows
    rows: int = 0
    candidates: tuple[int, ...] = ()  # the columns that could be the label
    label: int | None = None
    text: int | None = None
    features: tuple[int, ...] = ()
    classes: tuple[str, ...] = ()  # all that the label column has, whatever --classes keeps

    def with_options(
        self, options: Mapping[str, object], progress: Progress = quietly
    ) -> "Preview":
        """The same source under other options, without reading it again."""
        return _look(self.origin, options, progress)


def preview(source: str, options: Mapping[str, object], progress: Progress = quietly) -> Preview:
    """Raises InputError only for a source that cannot be read, or an option that is mistyped."""
    return _look(open_source(source), options, progress)


def _look(origin: Source, options: Mapping[str, object], progress: Progress) -> Preview:
    seen, chosen = Preview(origin), data_options(origin, options)
    if table := origin.table(chosen, progress):
        seen = _columns(seen, table, chosen)
    try:
        problem = build(origin, options, progress)
    except InputError as error:
        return replace(seen, error=str(error))
    rows, classes = seen.rows or len(problem.data.train), seen.classes or problem.data.classes
    return replace(seen, problem=problem, rows=rows, classes=classes)


def _columns(seen: Preview, table: Table, options: DataOptions) -> Preview:
    seen = replace(
        seen,
        columns=table.names,
        sample=tuple(zip(*(column.cells(SAMPLE_ROWS) for column in table.columns), strict=True)),
        rows=len(table),
        candidates=tuple(at for at in range(len(table.columns)) if Profile(table, at).candidate),
    )
    try:
        roles = choose_roles(table, options)
    except InputError:  # building the problem gives the same error
        return seen
    classes = sort_classes(labels_of(table.columns[roles.label]).names[:MOST_CLASSES])
    features = tuple(roles.features)
    return replace(seen, label=roles.label, text=roles.text, features=features, classes=classes)
