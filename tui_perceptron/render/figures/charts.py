"""Figures without a boundary: learning curves, the path of the weights, confusions and words."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter, StrMethodFormatter

from ...core.comparison import measures
from ...core.metrics import evaluate
from ...core.numbers import Array
from ...core.run import Run
from ...core.trail import path_columns, solution_region, trail
from ..digits import percent
from ..prose.words import class_weights, strongest
from . import style
from .panels import Pane, where
from .style import add_legend, name_ticks, new_figure, text
from .view import around

MOST_MARKS, MOST_MOVES, MOST_WORD_PANELS = 120, 200, 24
_SCORING_WORK = 300_000_000
_LONG_RUN = 2000  # epochs. Beyond it the axis is logarithmic, or the early fall would not show


def curves(panes: Sequence[Pane], title: str) -> Figure:
    """The error above, and the updates per epoch below."""
    figure = new_figure(title)
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[3, 2])
    long = max(pane.run.epoch_of(pane.step) for pane in panes) > _LONG_RUN
    entries: list[tuple[str, Artist]] = []
    for i, pane in enumerate(panes):
        steps = _marks(pane.run, pane.step, long)
        found = [measures(pane.run, step) for step in steps.tolist()]
        epochs, colour = steps / pane.run.epoch_length, style.COLOURS[i % len(style.COLOURS)]
        marker = style.MARKERS[i % len(style.MARKERS)]
        look = {"marker": marker, "markersize": 5, "markevery": ceil(len(steps) / 20)}
        drawn = slice(1 if long else 0, None)  # a logarithmic axis has no epoch 0
        for key, rows, dashes in (("train_error", "training", "-"), ("test_error", "test", "--")):
            if key in found[0]:
                shade = style.ORANGE if len(panes) == 1 and rows == "test" else colour
                points = epochs[drawn], [each[key] for each in found[drawn]]
                (line,) = top.plot(*points, dashes, color=shade, clip_on=False, **look)
                if len(panes) == 1 or rows == "training":
                    entries.append((text(pane.name) if len(panes) > 1 else f"{rows} rows", line))
        rates = np.diff([each["updates"] for each in found]) / np.diff(epochs)
        if len(panes) == 1:
            bottom.stairs(rates, epochs, color=colour, fill=True, alpha=0.8)
        else:
            bottom.stairs(rates, epochs, color=colour, baseline=None, linewidth=1.5)
    if len(panes) > 1 and any(pane.run.data.test for pane in panes):
        entries.append(("training rows", Line2D([], [], color=style.GREY)))
        entries.append(("test rows", Line2D([], [], color=style.GREY, linestyle="--")))
    variants = {pane.run.settings.variant for pane in panes}
    whose = f" of {variants.pop()} weights" if len(variants) == 1 and variants != {"plain"} else ""
    top.set(ylabel="rows wrong", ylim=(0, None), title=f"Error{whose} as it learns")
    top.yaxis.set_major_formatter(PercentFormatter(1))
    bottom.set(xlabel="epoch", ylabel="updates per epoch", ylim=(0, None))
    if long:
        bottom.set(xscale="log", xlim=(1, None))
        bottom.xaxis.set_minor_formatter(NullFormatter())
    else:
        bottom.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    bottom.xaxis.set_major_formatter(StrMethodFormatter("{x:,.12g}"))
    for axes in (top, bottom):
        axes.grid(axis="y")
    add_legend(figure, entries, below=True)
    return figure


def _marks(run: Run, step: int, long: bool) -> Array:
    """The steps to score: ends of epochs, or steps within them when there is only one or two."""
    scoring = len(run.data.train) * run.engine.step_work
    most = int(np.clip(_SCORING_WORK // scoring, 12, MOST_MARKS))
    epochs = run.epoch_of(step)
    if epochs <= 2:
        return np.unique(np.linspace(0, step, most).round().astype(np.int64))
    picks = (np.geomspace if long else np.linspace)(1, epochs, most).round().astype(np.int64)
    return np.unique(np.minimum(np.append(0, picks) * run.epoch_length, step))


def weight_path(run: Run, step: int, title: str, by: str) -> Figure:
    figure = new_figure(title)
    axes, columns = figure.subplots(), list(path_columns(run) or ())
    models = [*(model for _, model in trail(run, step, by, MOST_MOVES)), run.model_at(step)]
    path = np.array([model.lines[0, columns] for model in models])
    limits = around(path, 0.35)
    entries: list[tuple[str, Artist]] = []
    note = "" if len(run.data.features) + bool(run.settings.bias) == 2 else " · two of the weights"
    if (region := solution_region(run, limits)) is not None:
        if len(region):
            (patch,) = axes.fill(*region.T, color=style.GREEN, alpha=0.2, linewidth=0)
            entries.append(("every row right", patch))
        else:
            note = " · no region of solutions in view"
    moves = np.diff(path, axis=0)
    real = moves.any(axis=1)
    if real.any():
        shades = style.AGE(np.linspace(0, 1, len(moves))[real]) if real.sum() > 1 else style.INK
        look: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1, "width": 0.004}
        axes.quiver(*path[:-1][real].T, *moves[real].T, color=shades, zorder=2, **look)
        entries.append((f"{by}, light to dark", Line2D([], [], color=style.GREY)))
    entries.append(("start", axes.plot(*path[0], "s", color=style.ORANGE, markersize=9)[0]))
    entries.append(("now", axes.plot(*path[-1], "o", color=style.BLUE, markersize=9)[0]))
    across, up = (f"w{c} ({text(run.data.features[c - 1])})" if c else "bias" for c in columns)
    axes.set(xlim=limits[0], ylim=limits[1], xlabel=across, ylabel=up)
    axes.set_title(where(run, step) + note, fontsize=11)
    axes.grid()
    add_legend(figure, entries)
    return figure


def scores(run: Run, step: int, title: str, confusion: bool, words: bool) -> Figure:
    """The confusion matrix, the strongest words, or the two side by side."""
    classes = len(run.data.classes)
    rows, columns = style.panel_grid(min(classes, MOST_WORD_PANELS))
    side = float(np.clip(3 + 0.36 * classes, 5, 12))
    widths = [side + 0.6] * confusion + [max(6.4, 2.5 * columns)] * words
    height = max(style.SLIDE[1], side * confusion, 2.6 * rows * words)
    figure = new_figure(title, (max(sum(widths), 7.2), height))
    parts = figure.subfigures(1, len(widths), squeeze=False, width_ratios=widths)[0]
    if confusion:
        _confusion(parts[0], run, step)
    if words:
        _words(parts[-1], run, step)
    return figure


def _confusion(part: SubFigure, run: Run, step: int) -> None:
    data, axes = run.data, part.subplots()
    report = evaluate(run.result_at(step), data.test or data.train)
    undecided = report.confusion[:, -1].any()
    counts = report.confusion if undecided else report.confusion[:, :-1]
    shares = counts / np.maximum(report.support, 1)[:, None]
    shades = LinearSegmentedColormap.from_list("share", ["white", style.BLUE])
    axes.imshow(shares, cmap=shades, vmin=0, vmax=1, interpolation="none")
    few = len(counts) <= 6
    if len(counts) <= 30:
        for (true, said), number in np.ndenumerate(counts):
            if number or few:
                colour = "white" if shares[true, said] > 0.65 else style.INK
                look = {"ha": "center", "va": "center", "fontsize": 13 if few else 8}
                axes.text(said, true, f"{number:,}", look, color=colour)
    names = [*data.classes, "no class"][: counts.shape[1]]
    slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    name_ticks(axes, "x", names, **(slant if len(names) * max(map(len, names)) > 36 else {}))
    name_ticks(axes, "y", data.classes)
    axes.set(xlabel="predicted class", ylabel="true class")
    axes.spines[:].set_visible(True)
    which = "test" if data.test else "training"
    part.suptitle(f"{percent(report.accuracy)} of {report.rows:,} {which} rows right", fontsize=12)


def _words(part: SubFigure, run: Run, step: int) -> None:
    data, model = run.data, run.result_at(step)
    shown = min(len(data.classes), MOST_WORD_PANELS)
    rows, columns = style.panel_grid(shown)
    most = 15 if rows == 1 else 8
    for k in range(shown):
        pull = class_weights(model, k)
        best = strongest(pull, most)
        axes = part.add_subplot(rows, columns, k + 1)
        axes.barh(np.arange(len(best)), pull[best], 0.7, color=style.class_colour(data, k))
        axes.set_yticks(range(len(best)), [text(data.features[j], 16) for j in best])
        axes.tick_params(axis="y", length=0)
        axes.locator_params(axis="x", nbins=3)
        axes.set_ylim(max(len(best), 5) - 0.4, -0.6)
        axes.set_title(text(data.classes[k], 22), fontsize=11, loc="center")
    of_all = "" if shown == len(data.classes) else f" of the first {shown} classes"
    part.suptitle(f"Strongest {'words' if data.is_text else 'features'}{of_all}", fontsize=12)
    part.supxlabel("weight toward the class", fontsize=12)
