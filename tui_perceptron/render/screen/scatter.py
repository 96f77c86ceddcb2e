"""The rows and the boundary, drawn by asking the model about every dot of the picture."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...core.chance import generator
from ...core.dataset import Dataset
from ...core.metrics import leads
from ...core.model import Model
from ...core.numbers import Array
from ...core.products import with_products
from ...core.rule import NO_CLASS
from ..cells import safe
from ..classes import legend, slots
from ..lines import Line
from .canvas import Canvas, Range
from .marks import DIRECTIONS, draw_brackets, draw_normal, draw_points, draw_regions, octant
from .scene import Scene

MOST_POINTS = 30_000
TRAIL_SHADES = 6
FEW_CLASSES = 8  # with more, the previous boundary is only clutter


@dataclass(frozen=True)
class Picture:
    title: str
    lines: list[Line]
    caption: Line


@lru_cache(2)
def sample(rows: int) -> Array | slice:
    """Enough rows to show the density of any number."""
    if rows <= MOST_POINTS:
        return slice(None)
    return np.sort(generator(0, "sample").permutation(rows)[:MOST_POINTS])


@dataclass(frozen=True)
class Plane:
    """Two features. Any others are held at their means, and a single one gives a number line."""

    data: Dataset
    pair: tuple[int, int] = (0, 1)

    @cached_property
    def shown(self) -> Array | slice:
        return sample(len(self.data.train))

    @cached_property
    def points(self) -> tuple[Array, Array]:
        return self.place(self.shown)

    @cached_property
    def ranges(self) -> tuple[Range, Range]:
        xs, ys = self.place(slice(None))
        lanes = Range(-len(self.data.classes), 1)
        return Range.around(xs), lanes if self.data.inputs == 1 else Range.around(ys)

    @cached_property
    def _rest(self) -> Array:
        means = np.asarray(self.data.train.x[self.shown, : self.data.inputs].mean(axis=0))
        means[list(self.pair[: self.data.inputs])] = 0
        return means

    @property
    def names(self) -> tuple[str, str]:
        x, y = (safe(self.data.features[j]) if j < self.data.inputs else "" for j in self.pair)
        return x, y

    def place(self, rows: Array | slice) -> tuple[Array, Array]:
        x, (first, second) = self.data.train.x, self.pair
        if self.data.inputs == 1:  # a lane per class, so that no point hides another
            return x[rows, 0], -np.array(slots(self.data), float)[self.data.train.y[rows]]
        return x[rows, first], x[rows, second]

    def canvas(self, width: int, height: int) -> Canvas:
        return Canvas(*self.ranges, width, height, square=self.data.inputs > 1)

    def terms(self, model: Model) -> Array:
        """Each sum here as a polynomial: a column per line, for 1, x, y, x², xy and y²."""
        inputs, rest = self.data.inputs, self._rest
        directions = np.zeros((2, inputs))
        directions[range(min(2, inputs)), self.pair[:inputs]] = 1
        weights = model.lines[:, 1:]
        slopes, bends = weights[:, :inputs] @ directions.T, np.zeros((len(weights), 3))
        if self.data.degree == 2:
            first, second = np.triu_indices(inputs)

            def form(a: Array, b: Array) -> Array:
                return np.asarray(
                    weights[:, inputs:] @ (a[first] * b[second] + b[first] * a[second])
                )

            x, y = directions
            slopes = slopes + np.column_stack([form(rest, x), form(rest, y)])
            bends = np.column_stack([form(x, x) / 2, form(x, y), form(y, y) / 2])
        centre = with_products(rest[None]) if self.data.degree == 2 else rest[None]
        return np.vstack([model.sums(centre), slopes.T, bends.T])

    def classes(self, model: Model, xs: Array, ys: Array) -> Array:
        terms = self.terms(model)
        powers = [np.ones_like(xs), xs, ys]
        powers += [xs * xs, xs * ys, ys * ys] if self.data.degree == 2 else []
        return model.decide(np.array(powers).T @ terms[: len(powers)])


def draw_model(canvas: Canvas, plane: Plane, scene: Scene, colour: bool) -> Line:
    """Draw the regions and boundaries, and return a caption that says what cannot be seen."""
    data, fine, model = plane.data, canvas.grid(fine=True), scene.model
    regions = plane.classes(model, *canvas.grid())
    draw_regions(canvas, regions, slots(data), colour)
    if (origin := int(canvas.cells(0.0, 0.0))) >= 0 and data.inputs > 1:
        canvas.put(origin, "+", "muted")
    for age, earlier in enumerate(scene.trail):
        shade = TRAIL_SHADES * (age + 1) // len(scene.trail)
        canvas.edges(plane.classes(earlier, *fine), f"trail{shade}")
    if scene.previous and not scene.trail and len(data.classes) <= FEW_CLASSES:
        canvas.edges(plane.classes(scene.previous, *fine), "faint")
    variant = model.settings.variant
    beside = variant != "plain" and canvas.edges(plane.classes(scene.result, *fine), "variant")
    key = [(f"── {variant}", "variant")] if beside else []
    terms = plane.terms(model)
    (constant, right, up), foot = terms[:3, 0], None
    if data.binary and not terms[3:].any() and (right or up):
        level = float(model.settings.threshold) - constant
        foot = draw_normal(
            canvas, right, up, level, canvas.cells(*(v[:2000] for v in plane.points))
        )
    if canvas.edges(plane.classes(model, *fine), "boundary"):
        return key
    said = "a tie" if regions[0] == NO_CLASS else safe(data.classes[regions[0]])
    if foot:
        why = f"line is off the {DIRECTIONS[octant(*foot)]}"
    elif not model.raw.any():
        why = f"zero weights: all is {said}"
    elif not model.raw[:, 1:].any():
        why = f"bias alone: all is {said}"
    else:
        why = f"no boundary in view: all is {said}"
    return [*key, (" " * bool(key) + why, "warning")]


def scatter(plane: Plane, scene: Scene, width: int, height: int, colour: bool = True) -> Picture:
    data, canvas = plane.data, plane.canvas(width, height)
    caption = draw_model(canvas, plane, scene, colour)
    _draw_rows(canvas, scene, plane.shown, plane.points, plane.place(_current(scene)))
    lines = canvas.lines(
        *plane.names, legend(data.classes, slots(data), width - len(plane.names[1]) - 2)
    )
    if data.inputs <= 2:
        return Picture("Boundary", lines, caption or _key(data))
    return Picture("Slice", lines, caption or [("other features at their means", "muted")])


def sums_picture(
    scene: Scene, shown: Array | slice, width: int, height: int, colour: bool
) -> Picture:
    """Each row at its own sum, where it cannot appear on the wrong side of the boundary."""
    data, model = scene.run.data, scene.model
    edge = float(model.settings.threshold) if data.binary else 0.0

    def place(rows: Array | slice) -> tuple[Array, Array]:
        sums, numbers = model.sums(data.train.x[rows]), np.arange(1, len(data.train) + 1)[rows]
        return sums[:, 0] if data.binary else leads(sums, data.train.y[rows]), numbers

    points = place(shown)
    across = Range.around(np.append(points[0], edge), edge)
    canvas = Canvas(across, Range(0.5, len(data.train) + 0.5), width, height)
    above = canvas.grid()[0] > edge
    if data.binary:
        draw_regions(canvas, np.where(above, data.positive, 1 - data.positive), slots(data), colour)
    else:
        canvas.shade(np.flatnonzero(~above), "on-mistake")
    canvas.edges(canvas.grid(fine=True)[0] > edge, "boundary")
    _draw_rows(canvas, scene, shown, points, place(_current(scene)))
    name = "sum" if data.binary else "lead"
    lines = canvas.lines(name, "row", legend(data.classes, slots(data), width - 5))
    if data.binary:
        return Picture("Sums", lines, _key(data))
    return Picture("Leads", lines, [("lead: own sum − best other sum", "muted")])


def _current(scene: Scene) -> Array:
    return scene.run.engine.rows(max(0, scene.step - 1), scene.step)


def _draw_rows(
    canvas: Canvas,
    scene: Scene,
    shown: Array | slice,
    points: tuple[Array, Array],
    current: tuple[Array, Array],
) -> None:
    labels, places = scene.run.data.train.y, slots(scene.run.data)
    crowded = len(labels) > canvas.width * canvas.height
    cells = canvas.cells(*points)
    if crowded:  # a crowd would bury the boundary, so it gives way
        cells[canvas.holds("boundary")[cells]] = -1
    draw_points(canvas, cells, labels[shown], scene.wrong[shown], places)
    for cell in canvas.cells(*current).tolist():
        draw_brackets(canvas, cell)


def _key(data: Dataset) -> Line:
    sampled = "  sampled" if len(data.train) > MOST_POINTS else ""
    return [
        ("●", "wrong"),
        (" wrong  ", "muted"),
        ("[ ]", "accent"),
        (" this row", "muted"),
        (sampled, "muted"),
    ]
