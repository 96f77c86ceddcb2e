"""A look at a source before it is loaded, so that guesses can be changed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..core.errors import InputError
from .problem import Problem, build, data_options
from .roles import Profile
from .source import Source, open_source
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
    classes: tuple[str, ...] = ()

    def with_options(
        self, options: Mapping[str, object], progress: Progress = quietly
    ) -> "Preview":
        """The same source under other options, without reading it again."""
        return _look(self.origin, options, progress)


def preview(source: str, options: Mapping[str, object], progress: Progress = quietly) -> Preview:
    """Raises InputError only for a source that cannot be read, or an option that is mistyped."""
    return _look(open_source(source), options, progress)


def _look(origin: Source, options: Mapping[str, object], progress: Progress) -> Preview:
    seen = Preview(origin)
    if table := origin.table(data_options(origin, options), progress):
        seen = replace(
            seen,
            columns=tuple(name or f"x{at + 1}" for at, name in enumerate(table.names)),
            sample=tuple(zip(*(c.cells(SAMPLE_ROWS) for c in table.columns), strict=True)),
            rows=len(table),
            candidates=tuple(
                at for at in range(len(table.columns)) if Profile(table, at).candidate
            ),
        )
    try:
        problem = build(origin, options, progress)
    except InputError as error:
        return replace(seen, error=str(error))
    seen = replace(seen, problem=problem, classes=problem.data.classes)
    if problem.encoder.label is None:
        return replace(seen, rows=len(problem.data.train))
    used = tuple(one.position for one in problem.encoder.inputs)
    seen = replace(seen, label=problem.encoder.label.position)
    return replace(seen, text=used[0]) if problem.data.is_text else replace(seen, features=used)
