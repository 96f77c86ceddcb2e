from collections import Counter
from collections.abc import Iterable

from rich.cells import cell_len
from textual.widget import Widget

from ...core.wording import count
from ...data.options import DATA_OPTIONS
from ...data.preview import Preview
from ...data.problem import build
from ...data.wording import Progress
from ...render.cells import clip, pad, safe
from ...render.lines import Line, fit, paragraphs
from ..panels.keybar import Hint
from ..panels.panel import Drawing
from ..session import Session
from ..tracer import Tracer
from .dialog import CLOSE
from .form import Chooser, Field, option_field, shown
from .loader import Loader

GUESS = "(guess)"
COLUMNS_ONLY = ("label", "text", "features", "standardize", "degree", "sheet")
SAMPLE_LINES = 3


class PreviewForm(Loader):
    """The first rows and what was guessed about them, which can be changed before they load."""

    DEFAULT_CLASSES = "large"

    def __init__(self, tracer: Tracer, seen: Preview) -> None:
        super().__init__(tracer)
        self._seen, self.heading = seen, f"Preview of {seen.origin.name}"
        self._options: dict[str, str] = {}

    def body(self) -> Iterable[Widget]:
        seen = self._seen
        fields = {
            name: option_field(option, option.default) for name, option in DATA_OPTIONS.items()
        }
        if seen.columns:
            likeliest = sorted(range(len(seen.columns)), key=lambda at: at not in seen.candidates)
            # A column with no name of its own goes by its number.
            unique = Counter(seen.columns)
            names = [GUESS]
            names += [
                n if (n := seen.columns[at]) and unique[n] == 1 else str(at + 1) for at in likeliest
            ]
            fields["label"] = Field("label", Chooser(names), DATA_OPTIONS["label"].help)
        for name in () if seen.columns else COLUMNS_ONLY:
            fields[name].display = False
        yield Drawing(self._draw, id="sample")
        yield from self.laid_out(fields)

    def hints(self) -> list[Hint]:
        return [("↓ ↑", "field", ""), ("← →", "choose", ""), ("enter", "load", "submit"), CLOSE]

    def _typed(self) -> dict[str, str]:
        values = {name: self.value(name) for name in DATA_OPTIONS}
        unset = {name: (GUESS, "", shown(o, o.default)) for name, o in DATA_OPTIONS.items()}
        return {name: value for name, value in values.items() if value not in unset[name]}

    def on_input_changed(self) -> None:
        self.on_chooser_changed()

    def on_chooser_changed(self) -> None:
        def looked(seen: Preview) -> None:
            self._seen = seen
            self.tell("")
            self.redraw()

        if (options := self._typed()) != self._options:
            self._options = options
            self.work(lambda progress: self._seen.with_options(options, progress), looked)

    def action_submit(self) -> None:
        options, seen = self._typed(), self._seen

        def start(progress: Progress) -> Session:
            if seen.problem and seen.problem.options == options:
                return Session.of(seen.problem)
            return Session.of(build(seen.origin, options, progress))

        self.work(start, self.adopt)

    def _draw(self, width: int, height: int) -> list[Line]:
        seen = self._seen
        if seen.problem:
            data = seen.problem.data
            sizes = f"{count(len(data.train), 'row')}, {count(len(data.features), 'feature')}"
            summary = [
                [(f"{sizes}. {len(data.classes)} classes: {safe(', '.join(data.classes))}", "good")]
            ]
            summary += paragraphs(map(safe, seen.problem.notes), width, "muted")
        else:
            summary = paragraphs([safe(seen.error)], width, "bad")
        lines = [*self._sample(width), *summary]
        if seen.problem and len(lines) > height:
            lines[height - 1 :] = [[("… After loading, i shows all the notes.", "muted italic")]]
        return lines

    def _sample(self, width: int) -> list[Line]:
        seen = self._seen
        roles = dict.fromkeys(seen.features, ("feature", ""))
        roles |= {
            at: (name, "accent")
            for at, name in ((seen.label, "label"), (seen.text, "text"))
            if at is not None
        }
        lines: list[Line] = [[] for _ in range(2 + min(SAMPLE_LINES, len(seen.sample)))]
        # The label comes first, so that it shows however wide the table is.
        for at in sorted(range(len(seen.columns)), key=lambda at: at != seen.label)[:width]:
            use, role = roles.get(at, ("left out" if seen.problem else "", "muted"))
            cells = [
                f"{at + 1}:{seen.columns[at]}",
                use,
                *(row[at] for row in seen.sample[:SAMPLE_LINES]),
            ]
            size = min(50 if at == seen.text else 16, max(cell_len(safe(cell)) for cell in cells))
            for line, cell, look in zip(
                lines, cells, ("bold", "italic", *[""] * SAMPLE_LINES), strict=False
            ):
                line.append((pad(clip(safe(cell), size), size + 2), f"{role} {look}"))
        return [fit(line, width) for line in lines] if seen.columns else []
