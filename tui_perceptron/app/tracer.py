"""The main screen: panels that all follow one cursor."""

from copy import copy
from functools import partial
from importlib import import_module
from time import monotonic
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid
from textual.screen import Screen

from ..core.trail import next_trail
from ..core.verdict import Verdict, judge
from ..render.screen.scene import Scene, make_scene
from .background import in_background
from .hints import hints, idle_keys
from .keys import KEYS
from .navigator import Navigator
from .panels.arithmetic import ArithmeticPanel
from .panels.banner import Banner
from .panels.headline import Headline
from .panels.keybar import Hint, KeyBar
from .panels.panel import Panel
from .panels.picture import PicturePanel
from .panels.scores import ScoresPanel
from .panels.session_panel import ForeseenPanel
from .panels.steps import StepTable
from .panels.timeline import Timeline
from .session import Session

FRAME = 1 / 60
SCENE_PATIENCE = 0.012


class Tracer(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [key.binding for key in KEYS]
    AUTO_FOCUS = ""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.navigator = Navigator(self, session, self.invalidate)
        self._table, self._scores = StepTable(self.navigator), ScoresPanel(self.navigator)
        self._panels: list[Panel] = []
        self._paint_due = self._making_scene = False
        self._next_paint, self._painted = 0.0, 0
        self._scene_ahead: Scene | None = None
        self._scenes_are_quick = True
        self._judged: object = None

    @property
    def session(self) -> Session:
        return self.navigator.session

    @property
    def is_settled(self) -> bool:
        return not (self._paint_due or self._making_scene or self.navigator.travelling)

    def compose(self) -> ComposeResult:
        navigator = self.navigator
        middle = PicturePanel(navigator), ArithmeticPanel(navigator), Timeline(navigator)
        body = self._table, *middle, self._scores
        head, foot = Headline(navigator), (Banner(navigator), KeyBar(self._hints))
        self._panels = [head, *body, *foot]
        yield from (head, Grid(*body), *foot)

    def on_mount(self) -> None:
        self.adopt(self.session)

    def on_resize(self) -> None:
        self.invalidate()

    def adopt(self, session: Session) -> None:
        """Show another session, at its cursor."""
        step, news, session.cursor = session.cursor, session.news, 0
        self.navigator.stop()
        self.navigator.session = session
        self.navigator.go(step, news)
        in_background(self, session.warm_up, lambda _: None, self.say)

    def say(self, news: str) -> None:
        self.session.news = news
        self.invalidate()

    def invalidate(self) -> None:
        """Keys move the cursor at once and painting keeps its own pace, so no backlog builds."""
        if self._paint_due:
            return
        self._paint_due, wait = True, self._next_paint - monotonic()
        if wait > 0:
            self.set_timer(wait, self._paint)
        else:
            self.call_later(self._paint)

    def _paint(self) -> None:
        began = monotonic()
        self._update_scene()
        self._update_verdict()
        self._paint_due = False
        for panel in self._panels:
            panel.redraw()
        self._next_paint = began + max(FRAME, 1.5 * (monotonic() - began))
        moved, self._painted = self.session.cursor - self._painted, self.session.cursor
        if abs(moved) <= 1 and self.session.is_small:
            self.set_timer(FRAME / 2, partial(self._foresee, moved or 1))

    def _foresee(self, by: int) -> None:
        """One step is mostly followed by another the same way, so draw that one while idle."""
        session, step = self.session, self.session.cursor + by
        if self._paint_due or not (0 <= step <= len(session.run) and session.is_small):
            return
        ahead = copy(session)
        ahead.cursor = step
        ahead.scene = self._scene_ahead = make_scene(
            session.run, step, session.wanted_trail, session.scene
        )
        for panel in self._panels:
            if isinstance(panel, ForeseenPanel):
                panel.foresee(ahead)

    def _update_scene(self) -> None:
        session, last = self.session, self.session.scene
        wanted = session.cursor, session.wanted_trail
        if self._making_scene or (last and (last.step, last.trail_by) == wanted):
            return

        def made(scene: Scene) -> None:
            session.scene, self._making_scene = scene, False
            self._scenes_are_quick = monotonic() - began < SCENE_PATIENCE
            self.invalidate()

        def failed(message: str) -> None:
            session.news, self._making_scene = message, False
            self.query_one(Banner).redraw()

        if session.is_small:
            ahead = self._scene_ahead
            ready = ahead and (ahead.run, ahead.step, ahead.trail_by) == (session.run, *wanted)
            session.scene = ahead if ready else make_scene(session.run, *wanted, last)
            return
        self._making_scene, began = True, monotonic()
        patience = SCENE_PATIENCE if self._scenes_are_quick else 0
        in_background(self, partial(make_scene, session.run, *wanted, last), made, failed, patience)

    def _update_verdict(self) -> None:
        session = self.session
        case = session, session.run.settings, session.run.stop

        def judged(verdict: Verdict) -> None:
            if self._judged == case:
                session.verdict = verdict
                self.invalidate()

        if session.has_ended and self._judged != case:
            self._judged = case
            in_background(self, partial(judge, session.run), judged, self.say)

    def _hints(self) -> list[Hint]:
        return hints(self.navigator, self.has_class("scores"), self._table.has_more_columns)

    def action_step(self, by: int) -> None:
        self.navigator.step(by)

    def action_epoch(self, by: int) -> None:
        self.navigator.epoch(by)

    def action_update(self, by: int) -> None:
        self.navigator.update(by)

    def action_page(self, by: int) -> None:
        if self.has_class("scores"):
            self._scores.scroll_lines(by * max(1, self._scores.size.height - 3))
        else:
            self.navigator.step(by * self._table.page)

    def action_start(self) -> None:
        self.navigator.go(0)

    def action_furthest(self) -> None:
        self.navigator.go(self.session.horizon)

    def action_play(self) -> None:
        self.navigator.toggle_play()

    def action_speed(self, by: int) -> None:
        self.navigator.change_speed(by)

    def action_run(self) -> None:
        self.navigator.run()

    def action_stop(self) -> None:
        if self.navigator.travelling and not self.navigator.playing:
            self.navigator.stop()
            self.say("Stopped. r goes on from here.")
        else:
            self.navigator.stop()
            self.remove_class("scores")

    def action_view(self) -> None:
        self.session.view_number += not self.has_class("scores")
        self.remove_class("scores")
        self.invalidate()

    def action_trail(self) -> None:
        session = self.session
        if "l" not in idle_keys(self.session):
            session.trail_by = next_trail(session.trail_by)
            session.view_number = session.views.index("plane")
            self.invalidate()

    def action_axis(self, axis: int) -> None:
        if "," not in idle_keys(self.session):
            self.session.turn_axis(axis)
            self.invalidate()

    def action_filter(self) -> None:
        self.session.updates_only = not self.session.updates_only
        self.invalidate()

    def action_columns(self, by: int) -> None:
        self._table.scroll_columns(by)

    def action_scores(self) -> None:
        self.toggle_class("scores")
        self.invalidate()

    def action_dialog(self, name: str) -> None:
        """Dialogs are imported on first use, which keeps start-up short."""
        self.navigator.stop()
        import_module(f"{__package__}.dialogs.{name}").show(self)
