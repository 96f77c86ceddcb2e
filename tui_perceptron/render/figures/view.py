"""How a figure lays rows on a plane, so that a row on the wrong side is one that is wrong."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...core.chance import generator
from ...core.dataset import Dataset, Matrix, Rows
from ...core.metrics import leads
from ...core.model import Model
from ...core.numbers import Array
from ...core.products import products
from ...core.trail import Limits

MOST_POINTS = 3000


@dataclass(frozen=True, eq=False)
class View:
    names: tuple[str, str]
    points: Array  # a line (across, up) per row
    # The sums of the viewed model at places on the plane. None where across is a row's lead.
    sums: Callable[[Array], Array] | None
    lift: Callable[[Array], Array] | None = None  # the features at places on the plane
    lanes: bool = False  # up is only the class
    moves: bool = False  # the axes depend on the weights
    caveat: str = ""


def sample(data: Dataset) -> Rows:
    """The training rows, or a random part of them in which no small class is lost."""
    rows = data.train
    if len(rows) <= MOST_POINTS:
        return rows
    counts = np.maximum(np.bincount(rows.y), 1)
    chances = np.maximum(MOST_POINTS / len(rows), min(10, MOST_POINTS / len(counts)) / counts)
    kept = np.flatnonzero(generator(0, "picture").random_sample(len(rows)) < chances[rows.y])
    return Rows(rows.x[kept], rows.y[kept])


def view_of(data: Dataset, rows: Rows, model: Model, pair: tuple[int, int] | None) -> View:
    if not data.sparse and (pair or data.inputs <= 2):
        return _of_features(data, rows, model, pair)
    if len(data.classes) > 3:
        across = leads(model.sums(rows.x), rows.y)
        names = "sum for the row's own class − highest other sum", "class"
        return View(names, np.column_stack([across, _lanes(rows)]), None, lanes=True, moves=True)
    return _of_sum(data, rows, model) if data.binary else _of_three_sums(data, rows, model)


def _of_features(data: Dataset, rows: Rows, model: Model, pair: tuple[int, int] | None) -> View:
    columns = list(pair or range(data.inputs))
    means = rows.x[:, : data.inputs].mean(axis=0)

    def lift(places: Array) -> Array:
        x = np.tile(means, (len(places), 1))
        x[:, columns] = places[:, : len(columns)]
        # A grid needs no exact decimals, and with_products is slower for finding them.
        return np.hstack([x, products(x)]) if data.degree == 2 else x

    def sums(places: Array) -> Array:
        parts = np.array_split(places, 1 + len(places) * len(data.features) // 2_000_000)
        return np.vstack([model.sums(lift(part)) for part in parts])

    if data.inputs == 1:
        points = np.column_stack([rows.x[:, 0], _lanes(rows)])
        return View((data.features[0], "class"), points, sums, lift, lanes=True)
    caveat = (
        "A slice, with the other features at their means: a row can seem to be on the wrong side."
    )
    names = data.features[columns[0]], data.features[columns[1]]
    return View(names, rows.x[:, columns], sums, lift, caveat=caveat if data.inputs > 2 else "")


def _of_sum(data: Dataset, rows: Rows, model: Model) -> View:
    across = model.sums(rows.x)[:, 0]
    name = f"weighted sum of all {len(data.features):,} {'words' if data.is_text else 'features'}"
    if data.sparse:
        points = np.column_stack([across, _lanes(rows)])
        return View((name, "class"), points, lambda at: at[:, :1], lanes=True, moves=True)
    direction = _widest_direction(rows.x)
    points = np.column_stack([across, (rows.x - rows.x.mean(axis=0)) @ direction])
    lift = _through_the_mean(rows.x, points, np.array([model.lines[0, 1:], direction]))
    return View((name, "first principal component"), points, lambda at: at[:, :1], lift, moves=True)


def _of_three_sums(data: Dataset, rows: Rows, model: Model) -> View:
    """Two differences of sums decide among three classes, so the plane loses nothing."""
    sums, (first, second, third) = model.sums(rows.x), data.classes
    points, directions = sums[:, 1:] - sums[:, :1], model.lines[1:, 1:] - model.lines[0, 1:]
    return View(
        (f"sum for {second} − sum for {first}", f"sum for {third} − sum for {first}"),
        points,
        lambda at: np.column_stack([np.zeros(len(at)), at]),
        None if data.sparse else _through_the_mean(rows.x, points, directions),
        moves=True,
    )


def _through_the_mean(x: Matrix, points: Array, directions: Array) -> Callable[[Array], Array]:
    spread = x.std(axis=0)
    back = np.linalg.pinv(directions * spread).T * spread
    middle, mean = points.mean(axis=0), x.mean(axis=0)
    return lambda places: mean + (places - middle) @ back


def _widest_direction(x: Array) -> Array:
    """The first principal axis of the standardized features, by power iteration."""
    spread = x.std(axis=0)
    scale = 1 / np.where(spread > 0, spread, np.inf)
    standard, direction = (x - x.mean(axis=0)) * scale, np.linspace(1, 2, x.shape[1])
    for _ in range(20):
        direction = standard @ direction @ standard
        direction /= np.linalg.norm(direction) or 1
    return np.asarray(direction * scale)


def _lanes(rows: Rows) -> Array:
    scatter = generator(0, "lanes").uniform(-0.3, 0.3, len(rows))
    return np.asarray(rows.y + (scatter if len(rows) > 30 else 0), float)


def around(points: Array, room: float = 0.08) -> Limits:
    """Limits that hold these points with some room to spare."""
    low, high = points.min(axis=0), points.max(axis=0)
    size = np.maximum(np.abs(low), np.abs(high))
    spare = np.where(high - low > 1e-13 * size, room * (high - low), np.where(size, size / 2, 1))
    (left, bottom), (right, top) = low - spare, high + spare
    return (left, right), (bottom, top)


def grid(limits: Limits, side: int) -> Array:
    """Evenly spaced places, shaped (up, across, 2)."""
    return np.stack(np.meshgrid(*(np.linspace(*ends, side) for ends in limits)), axis=2)
