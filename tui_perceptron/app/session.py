"""What the tracer is looking at: a run, one cursor in it, and how it is shown."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ..core.breakpoints import Breakpoint
from ..core.engine import State
from ..core.run import Run
from ..core.seeking import Halt
from ..core.settings import MOST_EPOCHS
from ..core.trail import path_columns
from ..core.verdict import Verdict
from ..data.problem import Problem
from ..render.screen.scatter import Plane
from ..render.screen.scene import Scene

if TYPE_CHECKING:
    from ..teach.quiz import Quiz
    from .draft import Draft

CHECKPOINT_MEMORY = 80 << 20


@dataclass(eq=False)
class Session:
    problem: Problem
    run: Run
    cursor: int = 0
    furthest: int = 0  # nothing past this, or past the cursor, is shown
    halt: Halt | None = None  # where running last stopped, and why
    verdict: Verdict | None = None
    scene: Scene | None = None  # on large data it may trail the cursor for a moment
    breakpoints: list[Breakpoint] = field(default_factory=list)
    remarks: dict[int, list[str]] = field(default_factory=dict)  # by step, from --against
    marking: list[str] = field(default_factory=list)  # its full report
    drafts: list["Draft"] = field(default_factory=list)  # what the editor can undo to
    quiz: "Quiz | None" = None
    news: str = ""  # said until the cursor next moves
    unsaved: bool = False
    file: str = ""  # the problem file that it was last saved as or opened from
    updates_only: bool = False
    trail_by: str | None = None
    view_number: int = 0
    pair: tuple[int, int] = (0, 1)
    _known_updates: dict[int, int] = field(default_factory=dict)
    _plane: Plane | None = None

    @staticmethod
    def of(problem: Problem) -> "Session":
        file = problem.source if problem.source.lower().endswith(".toml") else ""
        return Session(problem, Run(problem.data, problem.settings, CHECKPOINT_MEMORY), file=file)

    def successor(self, problem: Problem) -> "Session":
        """Another problem, at the same step and seen in the same way."""
        session = Session.of(problem)
        session.cursor, session.unsaved, session.trail_by = self.cursor, self.unsaved, self.trail_by
        session.updates_only, session.breakpoints = self.updates_only, self.breakpoints
        session.file = self.file
        if problem.data.inputs == self.run.data.inputs:
            session.view_number, session.pair = self.view_number, self.pair
        return session

    def warm_up(self) -> None:
        """Do ahead what would hold up the first step."""
        if vectorizer := self.problem.encoder.vectorizer:
            vectorizer.spans("any words é")
        engine = self.run.engine
        engine.prepare(engine.step_work * engine.epoch_length if self.run.data.sparse else 0)

    @property
    def is_small(self) -> bool:
        """Whether a scene costs less than the thread that would make it."""
        run, tests = self.run, len(self.run.data.test or ())
        return run.engine.step_work * (len(run.data.train) + tests) < 20_000 and len(run) < 10_000

    @property
    def state(self) -> State:
        return self.run.state_at(self.cursor)

    @property
    def epoch(self) -> int:
        return self.run.epoch_of(self.cursor)

    @property
    def horizon(self) -> int:
        return max(self.cursor, self.furthest)

    @property
    def horizon_updates(self) -> int:
        if self.horizon not in self._known_updates:
            self._known_updates = {self.horizon: self.run.state_at(self.horizon).updates}
        return self._known_updates[self.horizon]

    @property
    def at_end(self) -> bool:
        return self.cursor == self.run.limit

    @property
    def halted(self) -> Halt | None:
        return self.halt if self.halt and self.halt.step == self.cursor else None

    @property
    def has_ended(self) -> bool:
        """Whether the cursor stands where the run's outcome is known."""
        return self.at_end or bool(self.halted and self.halted.cycle)

    @cached_property
    def views(self) -> list[str]:
        data = self.run.data
        if data.sparse:
            return ["document", "words", "sums"] if data.is_text else ["sums", "words"]
        first = ["plane", "sums"] if data.inputs <= 2 else ["sums", "plane"]
        return [*first, "weights"] if path_columns(self.run) else first

    @property
    def view(self) -> str:
        return self.views[self.view_number % len(self.views)]

    @property
    def wanted_trail(self) -> str | None:
        return {"weights": "updates", "plane": self.trail_by}.get(self.view)

    @property
    def plane(self) -> Plane:
        if not self._plane or self._plane.pair != self.pair:
            self._plane = Plane(self.run.data, self.pair)
        return self._plane

    def double_the_epochs(self) -> None:
        """The problem changes too, so that what is saved gives this same run."""
        epochs = min(MOST_EPOCHS, 2 * self.run.settings.epochs)
        self.run.allow(epochs)
        self.problem = self.problem.with_options({**self.problem.options, "epochs": epochs})
        self.verdict = None

    def turn_axis(self, axis: int) -> None:
        """Put the next feature that is not on show on one axis of the slice."""
        inputs, pair = self.run.data.inputs, list(self.pair)
        if self.view == "plane":
            pair[axis] = (pair[axis] + 1) % inputs
            pair[axis] = (pair[axis] + (pair[0] == pair[1])) % inputs
        self.pair, self.view_number = (pair[0], pair[1]), self.views.index("plane")
