"""Moves the cursor. A long move runs in the background, and any later move calls it off."""

from collections.abc import Callable
from functools import partial
from time import monotonic

from textual.screen import Screen
from textual.timer import Timer

from ..core.seeking import GoOn, Halt, to_halt, to_step, to_update
from .background import in_background
from .session import Session

SPEEDS = (0.5, 1, 2, 4, 8, 15, 30, 100, 300, 1000, 10_000, 100_000)  # steps a second
LIVE_PERIOD, PATIENCE = 1 / 20, 0.02


class Navigator:
    def __init__(self, screen: Screen[None], session: Session, moved: Callable[[], None]) -> None:
        self.session, self._screen, self._moved = session, screen, moved
        self.speed: float = 2
        self.playing = False
        self._journey: object | None = None
        self._aim: int | None = None  # the step that a journey is bound for, if it is known
        self._reached = 0
        self._timer: Timer | None = None

    @property
    def travelling(self) -> bool:
        return self._journey is not None

    @property
    def _place(self) -> int:
        """Keys pressed on the way count from where the cursor is going."""
        return self.session.cursor if self._aim is None else self._aim

    def stop(self) -> None:
        self._journey, self._aim, self.playing = None, None, False
        self._tick_with(None)
        self._arrive(self.session.cursor)

    def go(self, step: int, news: str = "") -> None:
        run, step = self.session.run, max(0, min(step, self.session.run.limit))
        self.stop()
        if run.is_quick(step):
            self._arrive(min(step, len(run.advance(step))), news)
        else:
            self._travel(partial(to_step, run, step), step, news=news)

    def step(self, by: int) -> None:
        if self.session.updates_only:
            for _ in range(abs(by)):
                self.update(1 if by > 0 else -1)
        else:
            self.go(self._place + by)

    def epoch(self, by: int) -> None:
        run, place = self.session.run, self._place
        epoch = place // run.epoch_length + 1 if by > 0 else run.epoch_of(place) - 1
        self.go(epoch * run.epoch_length)

    def update(self, by: int) -> None:
        run, cursor = self.session.run, self.session.cursor
        number = (
            self.session.state.updates + 1 if by > 0 else run.state_at(max(0, cursor - 1)).updates
        )
        if number <= run.updates:
            self.go(run.step_of_update(number) if number else 0)
        else:
            self._travel(partial(to_update, run, number))

    def run(self) -> None:
        """At the epoch limit, this goes on for as many epochs again."""
        session, run = self.session, self.session.run
        if session.at_end and not run.converged:
            session.double_the_epochs()
        self._travel(partial(to_halt, run, session.cursor, tuple(session.breakpoints)))

    def toggle_play(self) -> None:
        was_moving = self.playing or self.travelling
        self.stop()
        if not was_moving and not self.session.at_end:
            self._play()

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + by, len(SPEEDS) - 1))]
        if self.playing:
            self._play()
        else:
            self.session.news = f"Space plays at {self.speed:,g} steps a second."
        self._moved()

    def _play(self) -> None:
        self.playing = True
        began, taken, session = monotonic(), -1, self.session

        def tick() -> None:
            nonlocal taken
            due = round((monotonic() - began) * self.speed) - taken
            if due > 0 and not self.travelling:
                taken += due
                goal = session.cursor + min(due, int(self.speed) + 1)
                self._travel(partial(to_step, session.run, goal), playing=True)

        self._tick_with(tick, max(1 / 30, 1 / self.speed))
        tick()

    def _travel(
        self,
        trip: Callable[[GoOn], Halt],
        aim: int | None = None,
        playing: bool = False,
        news: str = "",
    ) -> None:
        session, journey = self.session, object()

        def go_on(step: int) -> bool:
            if self._journey is journey:
                self._reached = step
            return self._journey is journey

        def follow() -> None:
            session.cursor = max(session.cursor, self._reached)
            self._moved()

        def done(halt: Halt) -> None:
            if self._journey is journey:
                self._journey, session.halt = None, halt
                self._arrive(halt.step)
                if not playing or session.at_end:
                    self.stop()
                session.news = news

        def failed(message: str) -> None:
            if self._journey is journey:
                self.stop()
                session.news = message

        if not playing:
            self.stop()
            self._tick_with(follow)
        self._journey, self._aim, self._reached = journey, aim, session.cursor
        in_background(self._screen, partial(trip, go_on), done, failed, PATIENCE)

    def _arrive(self, step: int, news: str = "") -> None:
        session = self.session
        session.cursor, session.furthest, session.news = step, max(session.furthest, step), news
        self._moved()

    def _tick_with(self, tick: Callable[[], None] | None, period: float = LIVE_PERIOD) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self._screen.set_interval(period, tick) if tick else None
