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
        counts = [
            (count(session.state.epoch_updates, "update"), "accent bold"),
            (" in this epoch", ""),
        ]
        caption: Line = []
        if scene := session.scene:
            wrong = int(scene.wrong.sum())
            when = "now" if scene.updates == session.state.updates else f"at step {scene.step:,}"
            share = (f"{wrong:,} of {len(scene.wrong):,}", "bad bold" if wrong else "good bold")
            caption = [share, (f" rows wrong {when}", "")]
        title = [("─", "frame"), (" Updates per epoch ", "title")]
        if length(counts + caption) + 6 <= width - 2:
            caption = [*counts, (" ─ ", "frame"), *caption]
        elif length(brief := _brief(session.state.epoch_updates, caption)) + 3 <= width - 2:
            caption = brief
        else:
            title[1:] = [(" ", ""), *counts, (" ", "")]
        self._chart = chart(run, epochs, updates, session.epoch, width - 2, max(1, height - 2))
        return framed(title, self._chart.lines, width, height, caption)

    def on_click(self, event: events.Click) -> None:
        if self._chart and (epoch := self._chart.epoch_at(event.x - 1)):
            self.navigator.go(min(epoch * self.session.run.epoch_length, self.session.horizon))


def _brief(updates: int, wrong: Line) -> Line:
    """Both counts without the words that the title and the other panels give."""
    rows = [(text.partition(" of ")[0], role) for text, role in wrong]
    return [(f"{updates:,}", "accent bold"), (" in this epoch", ""), (" · ", "frame"), *rows]
