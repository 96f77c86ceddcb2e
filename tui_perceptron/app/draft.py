"""Points being edited. Each edit makes a new draft, which is what lets it be undone."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.dataset import Dataset
from ..core.numbers import Array, written
from ..core.settings import changes, resolve
from ..data.problem import Problem, from_table_text
from ..data.tables.delimited import as_csv

Point = tuple[float, ...]


@dataclass(frozen=True)
class Draft:
    base: Problem  # it gives the features, the settings and the test rows
    points: tuple[Point, ...]
    labels: tuple[str, ...]
    classes: tuple[str, ...]  # also those with no point at the moment

    @staticmethod
    def of(problem: Problem) -> "Draft":
        data = problem.unscaled.data
        points = tuple(map(tuple, data.train.x[:, : data.inputs].tolist()))
        return Draft(problem, points, tuple(data.classes[k] for k in data.train.y), data.classes)

    @property
    def x(self) -> Array:
        return np.array(self.points, float).reshape(-1, self.base.data.inputs)

    @property
    def _resets(self) -> dict[str, str]:
        shape = len(self.points), len(self.base.data.features)
        return _unfitting(self.base, shape, len(set(self.labels)))

    @property
    def remark(self) -> str:
        """What the edits do to the settings."""
        return " ".join(_said(self._resets))

    def problem(self) -> Problem:
        resets = self._resets
        fitted = self.base.with_options({**self.base.options, **resets})
        problem = fitted.with_rows(self.x, self.labels)
        return replace(problem, notes=(*_said(resets), *problem.notes))

    def added(self, point: Point, label: str) -> "Draft":
        return replace(self, points=(*self.points, point), labels=(*self.labels, label))

    def moved(self, at: int, point: Point) -> "Draft":
        return replace(self, points=(*self.points[:at], point, *self.points[at + 1 :]))

    def relabelled(self, at: int) -> "Draft":
        label = self.classes[(self.classes.index(self.labels[at]) + 1) % len(self.classes)]
        return replace(self, labels=(*self.labels[:at], label, *self.labels[at + 1 :]))

    def without(self, at: int) -> "Draft":
        points, labels = self.points, self.labels
        return replace(
            self, points=points[:at] + points[at + 1 :], labels=labels[:at] + labels[at + 1 :]
        )

    def with_new_class(self) -> "Draft":
        names = (str(number) for number in range(len(self.classes), 2 * len(self.classes) + 1))
        return replace(
            self, classes=(*self.classes, next(n for n in names if n not in self.classes))
        )

    def as_table(self) -> str:
        pairs = zip(self.points, self.labels, strict=True)
        return _header(self.base.data) + as_csv([*map(written, x), label] for x, label in pairs)


def _header(data: Dataset) -> str:
    return as_csv([[*data.features[: data.inputs], "label"]])


def typed_problem(text: str, like: Problem) -> Problem:
    """A typed table, under the settings of another problem as far as they fit it.

    With the same features, it is an edit of that problem, and keeps its test rows.
    """
    old = like.data
    # Under the header that it was given, no feature is taken for an id.
    same = not old.sparse and text.startswith(_header(old))
    typed = from_table_text("typed table", text, {"features": f"1-{old.inputs}"} if same else {})
    new = typed.data
    if not (old.sparse or new.sparse) and list(new.features) == list(old.features[: old.inputs]):
        edited = replace(Draft.of(typed), base=like).problem()
        return replace(edited, notes=(*typed.notes, *edited.notes))
    options = {} if old.is_text or new.is_text else _handed_on(like)
    resets = _unfitting(like, new.train.x.shape, len(new.classes))
    problem = typed.with_options(options | resets)
    dropped = ["The test rows were left behind, since the features have changed."] * bool(old.test)
    return replace(problem, notes=(*problem.notes, *_said(resets), *dropped))


def _handed_on(old: Problem) -> dict[str, object]:
    """Its settings, for new rows. A problem file's limit on epochs was chosen for its own rows."""
    settings = changes(old.settings, resolve())
    return {n: value for n, value in settings.items() if n != "epochs" or n in old.options}


def _said(resets: dict[str, str]) -> list[str]:
    return [
        f"The listed {name} no longer fits, so it is now {new}." for name, new in resets.items()
    ]


def _unfitting(old: Problem, shape: tuple[int, ...], classes: int) -> dict[str, str]:
    """Defaults in place of a listed start or order that other rows no longer fit."""
    data, settings, options = old.data, old.settings, {}
    if not isinstance(settings.init, str) and (shape[1], classes) != (
        len(data.features),
        len(data.classes),
    ):
        options["init"] = "zeros"
    if not isinstance(settings.order, str) and shape[0] != len(data.train):
        options["order"] = "fixed"
    return options


def blank_draft(like: Problem) -> Draft:
    """No points, on a plane of x1 and x2 with classes 0 and 1."""
    start = from_table_text("new problem", "x1,x2,label\n0,0,0\n1,1,1\n", {})
    base = start.with_options(_handed_on(like) | _unfitting(like, (0, 2), 2))
    return Draft(base, (), (), base.data.classes)
