"""An exercise as files: the problem, a worksheet to fill in, and its key."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.model import Model
from ..core.numbers import Array
from ..core.run import Run
from ..core.trace import Trace
from ..core.wording import count
from ..data.saved.problem_file import problem_toml
from ..render.digits import weight_lines
from ..render.steps.columns import Column, step_columns
from ..render.steps.escape import for_latex, for_markdown
from ..render.steps.tables import latex_document, markdown_table, step_table
from .exercise import Exercise
from .rules import rules_in_words

_VARIANTS = {
    "plain": "the final weights",
    "averaged": "the mean of the weights after every step",
    "pocket": "the first weights that get the most rows right",
}


class Grid(NamedTuple):
    columns: list[Column]
    cells: list[list[str]]  # a list per column
    to_fill_in: bool = False


Part = str | list[str] | Grid  # a paragraph, a list or a table


def files_of(exercise: Exercise, title: str, format: str) -> dict[str, str]:
    problem = exercise.problem
    run = Run(problem.data, problem.settings).advance()
    write, suffix = (_latex, "tex") if format == "latex" else (_markdown, "md")
    return {
        "problem.toml": problem_toml(problem, Path()),
        f"worksheet.{suffix}": "".join(write(title, _worksheet(run, exercise.spare_epochs))),
        f"key.{suffix}": "".join(write(f"{title}: key", _key(run))),
        "key.csv": "".join(step_table(run, "csv")),
    }


def _columns(run: Run) -> list[Column]:
    left_out = ("before",) if run.data.binary else ("before", "change")
    return [column for column in step_columns(run) if column.group not in left_out]


def _weights(run: Run, model: Model) -> str:
    return "; ".join(weight_lines(model, run.data.classes, 9))


def _given(run: Run, columns: list[Column], rows: Array) -> list[list[str]]:
    """The cells that do not depend on the weights, for steps on these rows."""
    steps = replace(run.trace(0, 1), steps=np.arange(1, len(rows) + 1), rows=rows)
    return [_if_given(column, steps) for column in columns]


def _if_given(column: Column, steps: Trace) -> list[str]:
    return column.cells(steps) if _is_given(column) else [""] * len(steps)


def _is_given(column: Column) -> bool:
    return column.group in ("place", "inputs") or column.key == "target"


def _worksheet(run: Run, spare_epochs: int) -> list[Part]:
    columns = _columns(run)
    of_data = [c for c in columns if _is_given(c) and c.key not in ("step", "epoch")]
    rows = run.engine.rows(0, (run.epochs + spare_epochs) * run.epoch_length)
    return [
        "Train a perceptron on these rows.",
        Grid(of_data, _given(run, of_data, np.arange(len(run.data.train)))),
        [
            f"Start from {_weights(run, run.model_at(0))}.",
            *rules_in_words(run.data, run.settings),
            "Take the rows in the order of the table below. Stop after an epoch with no update.",
        ],
        "Fill in a line for each step. You will not need them all. Then give the number of epochs "
        f"and {_VARIANTS[run.settings.variant]}.",
        Grid(columns, _given(run, columns, rows), to_fill_in=True),
    ]


def _key(run: Run) -> list[Part]:
    columns, steps = _columns(run), run.trace(0, len(run))
    return [
        [
            f"Start: {_weights(run, run.model_at(0))}.",
            f"It converges in {count(run.epochs, 'epoch')}, with {count(run.updates, 'update')}.",
            f"Result: {_weights(run, run.result_at(len(run)))}.",
        ],
        Grid(columns, [column.cells(steps) for column in columns]),
    ]


def _markdown(title: str, parts: list[Part]) -> Iterator[str]:
    yield f"# {title}\n"
    for part in parts:
        yield "\n"
        if isinstance(part, Grid):
            yield from markdown_table(part.columns, [part.cells])
        elif isinstance(part, list):
            yield from (f"- {for_markdown(item)}\n" for item in part)
        else:
            yield f"{for_markdown(part)}\n"


def _latex(title: str, parts: list[Part]) -> Iterator[str]:
    body = [f"\\setlength{{\\parindent}}{{0pt}}\n\\section*{{{title}}}\n"]
    for part in parts:
        if isinstance(part, Grid):
            body.append(_ruled(part))
        elif isinstance(part, list):
            items = "".join(f"\\item {_prose(item)}\n" for item in part)
            body.append(f"\\begin{{itemize}}\n{items}\\end{{itemize}}\n")
        else:
            body.append(f"{_prose(part)}\n\n")
    widest = max(sum(_widths(part)) for part in parts if isinstance(part, Grid))
    return latex_document(body, width=widest // 2 + 1)


def _prose(text: str) -> str:
    return for_latex(re.sub(r"-(?=\d)", "−", text))


def _widths(grid: Grid) -> list[int]:
    """In millimetres, rules and padding included."""
    return [
        max(6 + 2 * max(map(len, [column.title, *cells])), 10 if _is_given(column) else 20)
        for column, cells in zip(grid.columns, grid.cells, strict=True)
    ]


def _ruled(grid: Grid) -> str:
    """A box for each cell. Fixed widths line up with the heading on LaTeX's first pass."""
    shape = "".join(f"p{{{width - 3}mm}}|" for width in _widths(grid))
    heading = [for_latex(column.title) for column in grid.columns]
    rows = (map(for_latex, cells) for cells in zip(*grid.cells, strict=True))
    lines = [" & ".join(f"\\hfil {c}" for c in row) + " \\\\ \\hline\n" for row in (heading, *rows)]
    return (
        f"\\renewcommand{{\\arraystretch}}{{{1.7 if grid.to_fill_in else 1.2}}}\n"
        f"\\begin{{longtable}}{{|{shape}}}\n\\hline\n{lines[0]}\\endhead\n"
        f"{''.join(lines[1:])}\\end{{longtable}}\n"
    )
