"""What `train` reports, as data and as text."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from ...core.dataset import Rows
from ...core.metrics import evaluate
from ...core.model import Model
from ...core.numbers import Array, plain
from ...core.options import as_data
from ...core.run import Run
from ...core.verdict import Verdict
from ...core.wording import count
from ..cells import safe
from ..digits import weight_lines
from .conventions import conventions, result_title
from .report import accuracy_in_words, report_lines
from .verdict import describe
from .words import strongest_words

MOST_WEIGHTS_SHOWN = 100


def result_data(run: Run, verdict: Verdict, notes: Sequence[str]) -> dict[str, Any]:
    data, model = run.data, run.result_at(len(run))

    def by_class(pick: Callable[[Array], object]) -> object:
        values = [pick(line) for line in model.lines]
        return values[0] if data.binary else dict(zip(data.classes, values, strict=True))

    return {
        "rows": len(data.train),
        "features": len(data.features) if data.is_text else list(data.features),
        "classes": list(data.classes),
        "positive": data.classes[data.positive] if data.binary else None,
        "arithmetic": run.arithmetic.name,
        "stop": run.stop,
        "epochs": run.epochs,
        "steps": len(run),
        "updates": run.updates,
        "bias": None if run.settings.bias is None else by_class(lambda w: plain(w[0])),
        **({} if data.is_text else {"weights": by_class(lambda w: list(map(plain, w[1:])))}),
        "cycle": verdict.cycle and asdict(verdict.cycle),
        "separable": verdict.separable,
        "margin": verdict.margin,
        "update_bound": verdict.update_bound,
        "train": _scores(model, data.train, data.classes),
        "test": _scores(model, data.test, data.classes) if data.test else None,
        "settings": {name: as_data(value) for name, value in vars(run.settings).items()},
        "notes": list(notes),
    }


def _scores(model: Model, rows: Rows, classes: Sequence[str]) -> dict[str, Any]:
    report = evaluate(model, rows)
    columns = report.precision, report.recall, report.f1, report.support
    return {
        "rows": report.rows,
        "accuracy": plain(report.accuracy),
        "f1": plain(report.weighted(report.f1)),
        "per_class": {
            name: dict(
                zip(("precision", "recall", "f1", "support"), map(plain, scores), strict=True)
            )
            for name, *scores in zip(classes, *columns, strict=True)
        },
        "confusion": report.confusion[:, :-1].tolist(),
    }


def result_text(name: str, run: Run, verdict: Verdict) -> str:
    data, model = run.data, run.result_at(len(run))
    sizes = [count(len(data.train), "row"), count(len(data.features), "feature")]
    sizes.append(
        f"{data.classes[data.positive]} against {data.classes[1 - data.positive]}"
        if data.binary
        else count(len(data.classes), "class", "classes")
    )
    lines = [f"{name}: {', '.join(sizes)}", ", ".join(conventions(run)), ""]
    lines += [*describe(run, verdict), ""]
    variant = result_title(run)
    if data.sparse:
        lines.append(f"{variant}, by each class's strongest features:")
        for label, words in zip(data.classes, strongest_words(model, data, 8), strict=True):
            lines.append(f"  {label}: {', '.join(words)}")
    else:
        each = weight_lines(model, data.classes, MOST_WEIGHTS_SHOWN)
        lines += (
            [f"{variant}: {each[0]}"] if data.binary else [f"{variant}:", *(f"  {w}" for w in each)]
        )
    for title, rows in (("Training", data.train), ("Test", data.test)):
        if rows:
            report = evaluate(model, rows)
            lines += ["", f"{title} rows: {accuracy_in_words(report)}"]
            lines += report_lines(report, data.classes)
    return "\n".join(map(safe, lines))
