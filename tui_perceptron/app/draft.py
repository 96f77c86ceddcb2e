"""Points being edited. Each edit makes a new draft, which is what lets it be undone."""

import csv
import io
from dataclasses import dataclass, replace

import numpy as np

from ..core.numbers import Array, written
from ..core.settings import changes, resolve
from ..data.problem import Problem, from_table_text

Point = tuple[float, ...]


@dataclass(frozen=True)
class Draft:
    base: Problem  # it gives the features, the settings and the test rows
    points: tuple[Point, ...]
    labels: tuple[str, ...]
    classes: tuple[str, ...]  # also those with no point at the moment

    @staticmethod
    def of(problem: Problem) -> "Draft":
        data = problem.data
        points = tuple(map(tuple, data.train.x[:, : data.inputs].tolist()))
        return Draft(problem, points, tuple(data.classes[k] for k in data.train.y), data.classes)

    @property
    def x(self) -> Array:
        return np.array(self.points, float).reshape(-1, self.base.data.inputs)

    def problem(self) -> Problem:
        return self.base.with_rows(self.x, self.labels)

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
        text, data = io.StringIO(), self.base.data
        rows = (
            [*map(written, p), label] for p, label in zip(self.points, self.labels, strict=True)
        )
        csv.writer(text, lineterminator="\n").writerows(
            [[*data.features[: data.inputs], "label"], *rows]
        )
        return text.getvalue()


def typed_problem(text: str, like: Problem) -> Problem:
    """A typed table, under the settings of another problem as far as they fit it."""
    old = like.data
    options = {} if old.is_text else changes(like.settings, resolve())
    problem = from_table_text("typed table", text, {"degree": 2} if old.degree == 2 else {})
    new = problem.data
    if (len(new.features), len(new.classes)) != (len(old.features), len(old.classes)):
        options.pop("init", None)
    if len(new.train) != len(old.train) and not isinstance(like.settings.order, str):
        del options["order"]
    if new.binary and new.classes == old.classes and new.positive != old.positive:
        options["positive"] = old.classes[old.positive]
    return problem.with_options({**problem.options, **options})


def blank_draft(like: Problem) -> Draft:
    """No points, on a plane of x1 and x2 with classes 0 and 1."""
    base = typed_problem("x1,x2,label\n0,0,0\n1,1,1\n", like)
    return Draft(base, (), (), base.data.classes)
