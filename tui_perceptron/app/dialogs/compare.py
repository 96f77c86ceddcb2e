"""One problem under several settings, side by side."""

from collections.abc import Iterable
from functools import partial
from math import ceil
from typing import BinaryIO, ClassVar

from textual.binding import Binding, BindingType
from textual.timer import Timer
from textual.widget import Widget

from ...core.comparison import Parting, label, rate_remark, variations
from ...core.errors import InputError
from ...core.run import Run
from ...core.trail import next_trail
from ...data.files import file_stem
from ...data.options import ALL_OPTIONS
from ...data.wording import Progress
from ...render.figures import write_comparison
from ...render.prose.comparison import parting_sentence
from ...render.screen.panes import panes
from ...render.screen.scatter import Plane
from ...render.screen.scene import Scene
from ..background import in_background
from ..lockstep import find_parting, scenes_towards
from ..panels.keybar import Hint
from ..panels.panel import Drawing
from ..tracer import Tracer
from .dialog import CLOSE, Dialog
from .export import Draw, FileForm
from .form import Field, Form, typed

MOST_PANES, MEMORY = 9, 100 << 20
HELP = "Any setting and its values, such as tie=negative,positive or preset=raschka,lihang."
KEYS = {
    "right,n": ("→", "step", "step(1)"),
    "left": ("←", "back", "step(-1)"),
    "]": ("]", "epoch", "epoch(1)"),
    "r,end": ("r", "run", "run"),
    "p": ("p", "parting", "parting"),
    "x": ("x", "export", "export"),
    "space": ("space", "play", "play"),
    "l": ("l", "trail", "trail"),
    "home": ("Home", "start", "go(0)"),
    "[": ("[", "back an epoch", "epoch(-1)"),
    "c": ("c", "change", "close"),
    "escape,q": ("esc", "close", "leave"),
}


class WhatToVary(Form):
    heading = "Compare"

    def __init__(self, tracer: Tracer) -> None:
        super().__init__()
        self._tracer = tracer

    def body(self) -> Iterable[Widget]:
        return self.laid_out({"vary": Field("vary", typed("rate=0.1,0.2,0.4,0.8"), HELP)})

    def hints(self) -> list[Hint]:
        return [("enter", "compare", "submit"), CLOSE]

    def action_submit(self) -> None:
        session, spec = self._tracer.session, self.value("vary")
        problem = session.problem

        def make_runs(progress: Progress) -> list[tuple[str, Run]]:
            chosen = variations([spec], ALL_OPTIONS)
            if len(chosen) > MOST_PANES:
                raise InputError(f"The screen compares up to {MOST_PANES} runs.")
            problems = [problem.with_options({**problem.options, **v}, progress) for v in chosen]
            runs = [Run(p.data, p.settings, MEMORY // len(problems)) for p in problems]
            return list(zip(map(label, chosen), runs, strict=True))

        def made(named: list[tuple[str, Run]]) -> None:
            self.tell(HELP)
            self.app.push_screen(Comparison(problem.name, named, session.cursor))

        self.work(make_runs, made)


class Comparison(Dialog):
    DEFAULT_CLASSES = "full"
    BINDINGS: ClassVar[list[BindingType]] = [Binding(keys, hint[2]) for keys, hint in KEYS.items()]

    def __init__(self, name: str, named: list[tuple[str, Run]], step: int) -> None:
        super().__init__()
        self._problem_name, self._named, self._runs = name, named, [run for _, run in named]
        self._planes = [Plane(run.data) for run in self._runs]
        self._goal, self._step, self._scenes = step, 0, list[Scene]()
        self._trail_by: str | None = None if self._runs[0].data.sparse else "updates"
        self._parting: Parting | None = None
        self._on_the_way = False
        self._player: Timer | None = None

    def body(self) -> Iterable[Widget]:
        names = [name for name, _ in self._named]
        yield Drawing(
            lambda w, h: panes(names, self._planes, self._scenes, w, h, not self.app.no_color)
        )

    def hints(self) -> list[Hint]:
        return list(KEYS.values())

    def on_mount(self) -> None:
        def search(progress: Progress) -> Parting | None:
            def go_on() -> bool:
                progress("Looking for the step where they part", None)
                return True

            return find_parting(self._runs, go_on)

        def found(parting: Parting | None) -> None:
            self._parting = parting
            self.tell(f"{parting_sentence(self._runs, parting)} {rate_remark(self._runs) or ''}")

        self.action_go(self._goal)
        self.work(search, found)

    def action_go(self, step: int) -> None:
        self._goal = max(0, min(step, max(run.limit for run in self._runs)))
        if not self._on_the_way:
            self._on_the_way = True
            leg = partial(scenes_towards, self._runs, self._goal, self._trail_by, self._scenes)
            in_background(self, leg, self._arrive, self._fail, 0.02)

    def _fail(self, message: str) -> None:
        self._goal, self._on_the_way = self._step, False
        self.complain(message)

    def _arrive(self, place: tuple[int, list[Scene]]) -> None:
        (self._step, self._scenes), self._on_the_way = place, False
        epoch = ceil(self._step / self._runs[0].epoch_length)
        self.retitle(f"{self._problem_name} · epoch {epoch} · step {self._step}")
        self.redraw()
        goal = min(self._goal, max(run.limit for run in self._runs))
        if (self._step, self._scenes[0].trail_by) != (goal, self._trail_by):
            self.call_later(self.action_step, 0)

    def action_step(self, by: int) -> None:
        self.action_go(min(self._goal, max(run.limit for run in self._runs)) + by)

    def action_epoch(self, by: int) -> None:
        length = self._runs[0].epoch_length
        self.action_go(
            (self._step // length + 1 if by > 0 else (self._step - 1) // length) * length
        )

    def action_run(self) -> None:
        self.action_go(max(run.limit for run in self._runs))

    def action_parting(self) -> None:
        if self._parting:
            self.action_go(self._parting.step)

    def action_play(self) -> None:
        if self._player:
            self._player.stop()
        self._player = (
            None if self._player else self.set_interval(1 / 8, partial(self.action_step, 1))
        )

    def action_trail(self) -> None:
        if not self._runs[0].data.sparse:
            self._trail_by = next_trail(self._trail_by)
            self.action_step(0)

    def action_export(self) -> None:
        step, trail, title = self._step, self._trail_by, self._problem_name

        def draw(file: BinaryIO, format: str) -> list[str]:
            return write_comparison(file, format, self._named, step, trail=trail, title=title)

        self.app.push_screen(ExportComparison(f"{file_stem(title)}-compared.png", draw))

    def action_leave(self) -> None:
        if self._on_the_way and self._goal > self._step + 1:
            self._goal = self._step
        else:
            self.close_all()


class ExportComparison(FileForm):
    heading = "Export the comparison"

    def __init__(self, name: str, draw: Draw) -> None:
        super().__init__()
        self._file_name, self._draw = name, draw

    def body(self) -> Iterable[Widget]:
        help = "End it in .png, .svg, .pdf or .gif."
        return self.laid_out({"path": Field("file", typed(self._file_name), help)})

    def action_submit(self) -> None:
        self.write_figure(self._draw)


def show(tracer: Tracer) -> None:
    tracer.app.push_screen(WhatToVary(tracer))
