"""Pictures of runs. matplotlib is imported only once one is written, and any thread may do that."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, BinaryIO

from ...core.errors import InputError
from ...core.run import Run
from ...core.trail import path_columns

if TYPE_CHECKING:
    from .panels import Pane

FORMATS = ("png", "svg", "pdf", "gif")
KINDS = {
    "boundary": "The rows and the boundary",
    "epochs": "A panel per epoch",
    "curve": "The learning curve",
    "weights": "The path of the weights",
    "confusion": "The confusion matrix",
    "words": "The strongest words or features",
    "report": "The confusion matrix and the strongest words",
}
COMPARISON_KINDS = ("boundary", "curve")
MOST_CLASSES_IN_REPORT = 6  # with more, it is too wide for a slide and so is not the default


def kinds(run: Run) -> list[str]:
    """The kinds of picture that this run has, its default first."""
    data = run.data
    has = {"weights": bool(path_columns(run)), "report": data.is_text}
    on_text = "report" if len(data.classes) <= MOST_CLASSES_IN_REPORT else "confusion"
    default = on_text if data.is_text else "boundary"
    return [default, *(kind for kind in KINDS if kind != default and has.get(kind, True))]


def format_of(path: PurePath) -> str:
    if (ending := path.suffix.lower()[1:]) not in FORMATS:
        raise InputError(
            f"A picture's name must end in .png, .svg, .pdf or .gif, not {path.name!r}."
        )
    return ending


def write_picture(
    file: BinaryIO,
    format: str,
    run: Run,
    step: int | None = None,
    *,
    kind: str | None = None,
    trail: str | None = None,
    pair: tuple[int, int] | None = None,
    title: str = "",
) -> list[str]:
    """Draw the run after a step, by default its latest, and return any notes for the user.

    `pair` is two features to slice along. A GIF of the boundary plays the run up to the step.
    """
    step = len(run) if step is None else step
    moving = format == "gif" or trail
    kind = kind or ("boundary" if moving else kinds(run)[0])
    if kind not in kinds(run):
        raise InputError(f"This data has no {kind} picture. It has {', '.join(kinds(run))}.")

    from . import charts
    from .panels import Boundaries, Pane, epoch_panes
    from .style import save, styled

    with styled(format) as notes:
        if kind == "boundary":
            _write_boundaries(file, format, [Pane("", run, step)], title, trail, pair)
        elif kind == "epochs":
            save(Boundaries(epoch_panes(run, step), title, trail, pair).still(), file, format)
        elif kind == "curve":
            save(charts.curves([Pane("", run, step)], title), file, format)
        elif kind == "weights":
            save(charts.weight_path(run, step, title, trail or "updates"), file, format)
        else:
            save(
                charts.scores(run, step, title, kind != "words", kind != "confusion"), file, format
            )
    return notes


def write_comparison(
    file: BinaryIO,
    format: str,
    runs: Sequence[tuple[str, Run]],
    step: int | None = None,
    *,
    kind: str | None = None,
    trail: str | None = None,
    title: str = "",
) -> list[str]:
    """The same for named runs: a panel each, or their learning curves, as on text, together."""
    from .charts import curves
    from .panels import Pane
    from .style import save, styled

    panes = [Pane(name, r, len(r) if step is None else min(step, len(r))) for name, r in runs]
    with styled(format) as notes:
        if kind == "curve" or (not kind and format != "gif" and panes[0].run.data.is_text):
            save(curves(panes, title), file, format)
        else:
            _write_boundaries(file, format, panes, title, trail, None)
    return notes


def _write_boundaries(
    file: BinaryIO,
    format: str,
    panes: Sequence["Pane"],
    title: str,
    trail: str | None,
    pair: tuple[int, int] | None,
) -> None:
    from .panels import Boundaries
    from .style import save, save_frames

    boundaries = Boundaries(panes, title, trail, pair)
    if format == "gif":
        save_frames(boundaries.frames(), file)
    else:
        save(boundaries.still(), file, format)
