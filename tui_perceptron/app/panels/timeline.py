import numpy as np
from textual import events

from ...render.cells import count
from ...render.chart import Chart, chart
from ...render.lines import Line, framed, length
from .session_panel import SessionPanel


class Timeline(SessionPanel):
    """Updates per epoch. A click goes to that epoch's end."""

    _chart: Chart | None = None

    def draw(self, width: int, height: int) -> list[Line]:
        session, run = self.session, self.session.run
        epochs, updates = run.epoch_of(session.horizon), session.horizon_updates
        self._chart = chart(run, epochs, updates, session.epoch, width - 2, max(1, height - 2))
        made, title = (
            session.state.epoch_updates,
            [("─", "frame"), (" Updates per epoch ", "title")],
        )
        full, brief = (
            [(amount, "accent bold"), (" in this epoch", "")]
            for amount in (count(made, "update"), f"{made:,}")
        )
        between = [(" · ", "frame")]
        for caption in (full + between + self._wrong(True), brief + between + self._wrong(False)):
            if length(caption) + 3 <= width - 2:
                return framed(title, self._chart.lines, width, height, caption)
        title[1:] = [(" ", ""), *full, (" ", "")]
        return framed(title, self._chart.lines, width, height, self._wrong(True))

    def _wrong(self, out_of: bool) -> Line:
        if not (scene := self.session.scene):
            return []
        wrong, rows = np.count_nonzero(scene.wrong), len(scene.wrong)
        when = "now" if scene.updates == self.session.state.updates else f"at step {scene.step:,}"
        share = f"{wrong:,} of {rows:,} rows" if out_of else count(wrong, "row")
        return [(share, "bad bold" if wrong else "good bold"), (f" wrong {when}", "")]

    def on_click(self, event: events.Click) -> None:
        if self._chart and (epoch := self._chart.epoch_at(event.x - 1)):
            self.navigator.go(min(epoch * self.session.run.epoch_length, self.session.horizon))
