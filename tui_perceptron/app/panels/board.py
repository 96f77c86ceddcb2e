"""The scatter that points are edited on."""

from math import floor, log10

import numpy as np
from textual import events

from ...render.cells import safe
from ...render.classes import legend, slots
from ...render.lines import Line
from ...render.screen.canvas import Canvas, Range
from ...render.screen.marks import draw_brackets, draw_points
from ...render.screen.scatter import Plane, draw_model
from ...render.screen.scene import Scene
from ..draft import Draft, Point
from .panel import Panel


class Board(Panel):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.reframe(draft)

    def reframe(self, draft: Draft) -> None:
        """Fit the picture to a draft. Single edits leave the frame alone, so nothing jumps."""
        self.draft = draft
        self.scene: Scene | None = None
        self.encoder = draft.base.encoder  # that of the scene's problem
        self._ranges = [Range.around(values) for values in draft.x.T]
        self._canvas = Canvas(self._ranges[0], self._ranges[1], 60, 18)
        self.crosshair = self._snapped(self._ranges[0].middle, self._ranges[1].middle)

    @property
    def places(self) -> list[int]:
        """The palette's slots for the draft's classes, as in the tracer where they can be."""
        data = self.scene.run.data if self.scene else self.draft.base.data
        known = dict(zip(data.classes, slots(data), strict=True))
        spare = iter(range(len(known), len(known) + len(self.draft.classes)))
        return [known[name] if name in known else next(spare) for name in self.draft.classes]

    @property
    def under_crosshair(self) -> int | None:
        canvas = self._canvas
        here = np.flatnonzero(canvas.cells(*self.draft.x.T) == canvas.cells(*self.crosshair))
        return int(here[-1]) if len(here) else None

    def _steps(self) -> tuple[float, float]:
        """Round numbers, no larger than a cell, so that every cell can be reached."""
        canvas = self._canvas
        return canvas.across.step_within(canvas.width), canvas.up.step_within(canvas.height)

    def _snapped(self, *point: float) -> Point:
        return tuple(
            round(round(value / step) * step, -floor(log10(step))) + 0.0
            for value, step in zip(point, self._steps(), strict=True)
        )

    def nudge(self, right: int, up: int) -> None:
        """At the edge, the picture makes room."""
        (x, y), (across, high) = self.crosshair, self._steps()
        self.crosshair = self._snapped(x + right * across, y + up * high)
        for axis, (value, shown) in enumerate(zip(self.crosshair, self._ranges, strict=True)):
            if not shown.low < value < shown.high:
                air = shown.span / 8
                self._ranges[axis] = Range(
                    min(shown.low, value - air), max(shown.high, value + air)
                )

    def draw(self, width: int, height: int) -> list[Line]:
        draft, scene, data = self.draft, self.scene, self.draft.base.data
        canvas = self._canvas = Canvas(self._ranges[0], self._ranges[1], width, height)
        wrong = np.zeros(len(draft.points), bool)
        if scene:
            encoder = self.encoder  # points keep their own units, and the model may be standardized
            seen = (
                canvas
                if encoder.scale is None or encoder.centre is None
                else canvas.rescaled(encoder.centre, encoder.scale)
            )
            draw_model(seen, Plane(scene.run.data), scene, self.colour)
            wrong = scene.wrong if len(scene.wrong) == len(wrong) else wrong
        labels = np.array([draft.classes.index(label) for label in draft.labels], int)
        draw_points(canvas, canvas.cells(*draft.x.T), labels, wrong, self.places)
        cell = int(canvas.cells(*self.crosshair))
        if cell >= 0 and self.under_crosshair is None:
            canvas.put(cell, "+", "accent bold")
        draw_brackets(canvas, cell)
        x_name, y_name = map(safe, data.features[:2])
        return canvas.lines(x_name, y_name, legend(draft.classes, self.places, width * 2 // 3))

    def aim(self, event: events.MouseEvent) -> bool:
        """Put the crosshair under the mouse, and say whether the mouse is on the picture."""
        point = self._canvas.point_at(
            event.screen_x - self.region.x, event.screen_y - self.region.y
        )
        if point:
            self.crosshair = self._snapped(*point)
        return bool(point)
