"""A verdict in a student's words: how the run ended, why, and what would help."""

import numpy as np

from ...core.cycle import Cycle
from ...core.numbers import written
from ...core.run import Run
from ...core.verdict import Verdict
from ...core.wording import count
from ..cells import safe

MOST_ROWS_NAMED = 8


def ending(run: Run, cycle: Cycle | None) -> str:
    """One sentence on how the run ended, or on where it stands."""
    epochs, updates = count(run.epochs, "epoch"), count(run.updates, "update")
    if run.converged:
        return f"Converged after {epochs} and {updates}: the last epoch changed nothing."
    if cycle:
        then = f"weights after epoch {cycle.epoch:,}" if cycle.epoch else "starting weights"
        every = "epoch" if cycle.period == 1 else count(cycle.period, "epoch")
        return f"It will never converge: the {then} come back every {every}."
    if run.stop:
        return f"Stopped at the limit of {epochs}, after {updates}, without converging."
    return f"Not finished: {count(len(run), 'step')} and {updates} so far."


def describe(run: Run, verdict: Verdict) -> list[str]:
    """Short sentences, of which the first is the `ending`."""
    if verdict.separable is None:
        why = ["Whether any weights get every row right is unknown: no quick proof was found."]
    elif verdict.separable:
        why = [] if run.converged else _outlook(run, verdict)
    elif run.converged:
        why = [_impossible(run, verdict.conflict), "Only rounding let the run end."]
    else:
        why = [_impossible(run, verdict.conflict), *_remedies(run, verdict.conflict)]
    return [ending(run, verdict.cycle), *why, *_left_out(run), *_margin(run, verdict)]


def _outlook(run: Run, verdict: Verdict) -> list[str]:
    settings = run.settings
    possible = "The rows are separable: some weights get every one right."
    if verdict.surrounded is not None:
        name = safe(run.data.classes[verdict.surrounded])
        return [
            possible,
            f"But no {_boundary(run)} cuts {name} off from all the rest, which one-vs-rest needs "
            "before it can stop. Try --multiclass argmax.",
        ]
    if verdict.will_converge:
        if not run.result_at(len(run)).wrong(run.data.train).any():
            possible = "The weights already get every row right."
        return [possible, "The convergence theorem promises an end, given enough epochs."]
    if _unseen(run):
        return [possible]
    roomy = (settings.bias or verdict.margin) and (run.data.binary or settings.multiclass != "ovr")
    if verdict.cycle and roomy and not run.arithmetic.exact:
        return [possible, "Rounding keeps the run from them. Try --arithmetic exact."]
    if settings.bias:
        return [possible]
    fix = "a smaller --rate, or --bias 1" if settings.threshold else "--bias 1"
    if verdict.cycle:
        return [possible, f"But with no bias the rule need not find them. Try {fix}."]
    return [possible, f"With no bias, more epochs may or may not find them. If not, try {fix}."]


def _impossible(run: Run, conflict: tuple[int, ...]) -> str:
    if _are_twins(run, conflict):
        first, second = (safe(run.data.classes[run.data.train.y[row]]) for row in conflict)
        same = "count the same words" if run.data.is_text else "have the same features"
        return (
            f"Not separable: {_rows(conflict)} {same}, but one is {first} and the other {second}, "
            "so one of them is always wrong."
        )
    model = ""
    if not run.settings.bias:
        threshold = run.settings.threshold if run.data.binary else 0
        model = " with no bias" + (f" and threshold {written(threshold)}" if threshold else "")
    together = {1: "", 2: " both"}.get(len(conflict), " all")
    present = np.unique(run.data.train.y[list(conflict)])
    overlap = ""
    if not run.data.binary and len(present) == 2:
        overlap = ", of classes " + " and ".join(safe(run.data.classes[k]) for k in present)
        together = "," + together
    return f"Not separable{model}: no weights get {_rows(conflict)}{overlap}{together} right."


def _remedies(run: Run, conflict: tuple[int, ...]) -> list[str]:
    tips = []
    if _are_twins(run, conflict):
        tips.append("Check their labels, or add a feature that tells them apart.")
    elif not run.settings.bias:
        tips.append("A bias (--bias 1) lets the boundary go anywhere, which may help.")
    elif run.data.degree == 1 and not run.data.sparse:
        tips.append("A curved boundary (--degree 2) may help.")
    if run.settings.variant == "plain":
        tips.append("More epochs cannot end it, but --variant pocket keeps the best weights seen.")
    return tips


def _left_out(run: Run) -> list[str]:
    unseen = _unseen(run)
    if run.converged or not unseen:
        return []
    return [f"--order leaves out {count(unseen, 'row')}, which the rule never learns from."]


def _margin(run: Run, verdict: Verdict) -> list[str]:
    if verdict.margin is None:
        return []
    sentences = [f"The largest possible margin is {verdict.margin:.5g}."]
    if verdict.update_bound is not None:
        made = f"made {run.updates:,}" if run.converged else f"has made {run.updates:,} so far"
        bound = count(verdict.update_bound, "update")
        sentences.append(f"So Novikoff's theorem allows at most {bound}, and this run {made}.")
    return sentences


def _unseen(run: Run) -> int:
    order = run.settings.order
    return 0 if isinstance(order, str) else len(run.data.train) - len(set(order))


def _are_twins(run: Run, conflict: tuple[int, ...]) -> bool:
    x = run.data.train.x
    return len(conflict) == 2 and not (x[[conflict[0]]] != x[[conflict[1]]]).sum()


def _boundary(run: Run) -> str:
    return "straight boundary" if run.data.degree == 1 else "curve of degree 2"


def _rows(rows: tuple[int, ...]) -> str:
    names = [str(row + 1) for row in rows]
    if len(names) == 1:
        return f"row {names[0]}"
    if len(names) > MOST_ROWS_NAMED:
        names[MOST_ROWS_NAMED - 2 :] = [f"{len(names) - MOST_ROWS_NAMED + 2} others"]
    return f"rows {', '.join(names[:-1])} and {names[-1]}"
