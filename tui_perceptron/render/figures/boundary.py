"""One panel of rows, shaded regions, the boundary and its trail."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D

from ...core.model import Model
from ...core.numbers import Array
from ...core.run import Run
from ...core.trail import Limits, Trail
from .style import AGE, GREY, INK, class_colour, class_marker, name_ticks, text
from .view import View, around, grid, sample, view_of

MOST_NAMED_CLASSES, MOST_NAMED_EARLIER = 24, 8
CROWD = 600  # with more rows than this, markers are see-through and wrong ones get no ring
_GRID_CELLS = 3_000_000


class BoundaryPanel:
    """`show` may be called again and again, for the frames of an animation."""

    def __init__(self, axes: Axes, run: Run, pair: tuple[int, int] | None, small: bool) -> None:
        self.axes, self.run, self._pair, self._small = axes, run, pair, small
        self._rows = sample(run.data)
        self._size = float(np.clip(900 / len(self._rows) ** 0.6, 9, 110)) * (0.55 if small else 1)
        self.legend: dict[tuple[int, str], Artist] = {}  # keyed by a rank and a name
        self.remarks: list[str] = []
        self.caveats: list[str] = []

    def view(self, step: int) -> View:
        return view_of(self.run.data, self._rows, self.run.result_at(step), self._pair)

    def extent(self, step: int, others: Sequence[Model]) -> Array:
        """Places that should be in sight: the rows, and a piece of each boundary that is near."""
        view, model = self.view(step), self.run.result_at(step)
        if view.moves:
            edge = float(self.run.settings.threshold) if self.run.data.binary else 0
            return np.vstack([view.points, [edge, 0]])
        assert view.lift
        inner = np.array(around(view.points))
        middle, span = inner.mean(axis=1), inner[:, 1] - inner[:, 0]
        places, wanted = grid(around(view.points, 1.5), 24), [view.points]
        x = view.lift(places.reshape(-1, 2))
        for each in (model, *others):
            if lines := self._borders(places, each.sums(x)):
                border = np.vstack(lines)
                wanted.append(border[[np.abs((border - middle) / span).max(axis=1).argmin()]])
        return np.vstack(wanted)

    def show(self, step: int, limits: Limits, earlier: Trail, by: str | None) -> None:
        run, axes, view = self.run, self.axes, self.view(step)
        for artist in [*axes.collections, *axes.patches]:
            artist.remove()
        self.remarks, self.caveats = [], [view.caveat] if view.caveat else []
        if view.lanes:
            limits = limits[0], (len(run.data.classes) - 0.4, -0.6)
            name_ticks(axes, "y", run.data.classes)
        axes.set(xlim=limits[0], ylim=limits[1])
        axes.set_xlabel(text(view.names[0], 60))
        axes.set_ylabel(text(view.names[1], 50))
        model = run.result_at(step)
        self._regions(view, limits, model)
        if earlier or run.settings.variant != "plain":
            self._other_boundaries(view, limits, step, earlier, by)
        self._points(view, model)

    def _regions(self, view: View, limits: Limits, model: Model) -> None:
        axes, variant = self.axes, self.run.settings.variant
        if view.sums is None:
            axes.axvspan(limits[0][0], 0, color="#EEEEEE", linewidth=0, zorder=0)
            lines = [np.array([[0, limits[1][0]], [0, limits[1][1]]])]
        else:
            places = self._grid(limits, len(model.raw), 240)
            sums = view.sums(places.reshape(-1, 2))
            lines = self._borders(places, sums) if model.raw[:, 1:].any() else []
            if lines:
                for k, lead in self._leads(sums):
                    self._shade(places, lead.reshape(places.shape[:2]), k)
            else:
                self._no_boundary(view, limits, model)
        name = "boundary" if variant == "plain" or self._small else f"{variant} boundary"
        self._draw(lines, (2, name), color=INK, linewidth=2.2, zorder=3)

    def _no_boundary(self, view: View, limits: Limits, model: Model) -> None:
        flat = not model.raw[:, 1:].any()
        self.remarks.append("no boundary" if flat else "boundary out of view")
        if view.lift and not view.moves:
            said = model.predict(view.lift(np.array(limits).mean(axis=1)[None]))[0]
        else:
            said = model.predict(self._rows.x[[0]])[0]
        if said >= 0:
            self._shade(grid(limits, 2), np.ones((2, 2)), said)

    def _shade(self, places: Array, lead: Array, k: int) -> None:
        tint = 1 - 0.14 * (1 - np.array(to_rgb(class_colour(self.run.data, k))))
        across, up = places[0, :, 0], places[:, 0, 1]
        self.axes.contourf(across, up, lead, [0, np.inf], colors=[tuple(tint)], zorder=0)

    def _other_boundaries(
        self, view: View, limits: Limits, step: int, earlier: Trail, by: str | None
    ) -> None:
        run = self.run
        if view.lift is None:
            if earlier:
                self.caveats.append("Earlier boundaries cannot be drawn on these axes.")
            return
        if view.moves:
            self.caveats.append("Grey lines are slices: where other boundaries cut this plane.")
        places = self._grid(limits, len(run.data.features) + len(run.data.classes), 120)
        x = view.lift(places.reshape(-1, 2))
        # Steps in a row with the same boundary share a line and a legend entry.
        shown = (pick for pick in earlier if pick[1].raw[:, 1:].any())
        groups = [list(same) for _, same in groupby(shown, lambda pick: _direction(pick[1]))]
        few = len(groups) <= MOST_NAMED_EARLIER and not self._small
        for i, group in enumerate(groups):
            entry = None
            if few or i in (0, len(groups) - 1):
                # Small panels share one legend, and their numbers differ.
                vague = f"{'later' if i else 'early'} {by}"
                entry = 4, vague if self._small else _when(run, group[0][0], group[-1][0], by)
            lines = self._borders(places, group[0][1].sums(x))
            shade = AGE(i / max(1, len(groups) - 1))
            self._draw(lines, entry, color=shade, linewidth=1.7 if few else 0.9, zorder=1)
        if run.settings.variant != "plain":
            lines = self._borders(places, run.model_at(step).sums(x))
            self._draw(lines, (3, "running weights"), color=GREY, linewidth=1.8, linestyle="--")

    def _points(self, view: View, model: Model) -> None:
        data, rows = self.run.data, self._rows
        style: dict[str, Any]
        for k in np.unique(rows.y).tolist():
            colour, marker = class_colour(data, k), class_marker(data, k)
            across, up = view.points[rows.y == k].T
            alpha = 1 if len(rows) <= CROWD else 0.6
            style = {"edgecolors": "white", "linewidths": 0.4, "alpha": alpha, "zorder": 2}
            self.axes.scatter(across, up, self._size, colour, marker=marker, **style)
            if k < MOST_NAMED_CLASSES and not view.lanes:
                handle = Line2D([], [], color=colour, marker=marker, markersize=8, linestyle="")
                self.legend[0, text(data.classes[k])] = handle
        if len(rows) < len(data.train):
            self.caveats.append(f"Showing {len(rows):,} of {len(data.train):,} rows.")
        elif len(rows) <= CROWD and len(wrong := view.points[model.wrong(rows)]):
            width = 0.9 if len(wrong) < 40 else 0.4
            style = {"facecolors": "none", "edgecolors": INK, "linewidths": width, "zorder": 2}
            self.axes.scatter(wrong[:, 0], wrong[:, 1], 3.2 * self._size, **style)
            ring = Line2D([], [], color=INK, marker="o", markersize=11, fillstyle="none", ls="")
            self.legend[1, "wrong"] = ring

    def _draw(self, lines: list[Array], entry: tuple[int, str] | None, **style: Any) -> None:
        self.axes.add_collection(LineCollection(lines, **style), autolim=False)
        if entry:
            self.legend[entry] = Line2D([], [], **style)

    @staticmethod
    def _grid(limits: Limits, numbers_per_place: int, side: int) -> Array:
        return grid(limits, max(8, min(side, int((_GRID_CELLS / numbers_per_place) ** 0.5))))

    def _leads(self, sums: Array) -> list[tuple[int, Array]]:
        """Each class that wins somewhere, with a function that is above 0 just there."""
        if sums.shape[1] == 1:
            lead, positive = sums[:, 0] - float(self.run.settings.threshold), self.run.data.positive
            return [(positive, lead), (1 - positive, -lead)]
        winners = np.unique(sums.argmax(axis=1)).tolist()
        if len(winners) == 1:
            return []
        # Only winners are rivals, so that a class with the same weights as another leaves no gap.
        second, best = np.partition(sums[:, winners], -2, axis=1)[:, -2:].T
        return [(k, sums[:, k] - np.where(sums[:, k] == best, second, best)) for k in winners]

    def _borders(self, places: Array, sums: Array) -> list[Array]:
        lines: list[Array] = []
        drawn = np.zeros(places.shape[:2], bool)
        for _, lead in self._leads(sums)[:-1]:
            heights = lead.reshape(drawn.shape)
            rest = np.ma.masked_array(heights, drawn)
            contours = contour_generator(places[..., 0], places[..., 1], rest)
            lines += map(np.asarray, contours.lines(0))
            drawn = drawn | (heights > 0)  # a border drawn twice would lose its dashes
        return lines


def _direction(model: Model) -> list[float]:
    """The same for weights that draw the same boundary."""
    numbers = np.append(model.lines, float(model.settings.threshold))
    return list((numbers / np.abs(numbers).max()).round(12))


def _when(run: Run, first: int, last: int, by: str | None) -> str:
    unit = "epoch" if by == "epochs" else "update"
    low, high = (
        run.epoch_of(step) if by == "epochs" else run.state_at(step).updates
        for step in (first, last)
    )
    if low == high:
        return f"after {unit} {low:,}" if low else "at the start"
    return f"after {unit}s {low:,}–{high:,}" if low else f"up to {unit} {high:,}"
