"""A diagnosis in words: the first difference, the right working, the reasons and the marks."""

from shlex import join

from ...core.wording import count
from ...render.cells import clip
from ...render.prose.explain import explain
from .compare import Difference
from .diagnosis import Diagnosis
from .history import Right


def report(diagnosis: Diagnosis, right: Right) -> list[str]:
    cells = next(iter(diagnosis.differences.values()))
    step, by_epoch = right.at(cells[0].step), diagnosis.comparison.reading.pace == "epoch"
    if not step.number:
        where, working = "in the starting weights", []
    elif by_epoch:
        where, working = f"at epoch {step.epoch:,}", _epoch_working(right, step.epoch)
    else:
        where = f"at step {step.number:,} (epoch {step.epoch:,}, row {step.row + 1:,})"
        working = ["", f"Step {step.number:,} goes:", *working_of(right, step.number)]
    lines = [f"The first difference is {where}:", *(f"  {in_words(cell)}" for cell in cells[:6])]
    return [*lines, *working, "", *_why(diagnosis), "", _marks(diagnosis)]


def in_words(difference: Difference) -> str:
    yours = clip(difference.yours, 40) or "blank"
    return f"{difference.column} is {yours}, and should be {difference.expected}"


def working_of(right: Right, number: int) -> list[str]:
    return [f"  {line}" for line in explain(right.run, right.twin(number)).lines]


def _epoch_working(right: Right, epoch: int) -> list[str]:
    lines: list[str] = []
    step = (epoch - 1) * right.epoch_length
    for shown in range(5):
        following = right.update_after(step)
        if following is None or following > epoch * right.epoch_length:
            return lines or ["", "That epoch has no update."]
        step = following
        heading = f"Step {step:,} (row {right.at(step).row + 1:,}) updates:"
        lines += ["", heading, *working_of(right, step)] if shown < 4 else ["", "And so on."]
    return lines


def _why(diagnosis: Diagnosis) -> list[str]:
    explanations = diagnosis.explanations
    if not explanations:
        cut_short = "" if diagnosis.searched_all else " Not every convention could be tried."
        return [f"No explanation was found that accounts for all of it.{cut_short}"]
    lines = ["Why:" if len(explanations) == 1 else "Why (each of these accounts for all of it):"]
    for explanation in explanations:
        options = f" Try {join(explanation.options)}" if explanation.options else ""
        lines.append(f"  {explanation.id}: {explanation.text}{options}")
    return lines


def _marks(diagnosis: Diagnosis) -> str:
    rows, wrong = diagnosis.comparison.sheet.rows, sorted(diagnosis.wrong_rows)
    steps = [f"{diagnosis.differences[row][0].step:,}" for row in wrong[:10]]
    how = "" if diagnosis.mistakes is None else ", judging each from your own numbers before it"
    lost = f"step{'s' * (len(wrong) > 1)} {', '.join(steps)}{', …' * (len(wrong) > 10)}"
    return f"Marks: {rows - len(wrong):,} of {count(rows, 'row')}{how}." + (
        f" Lost at {lost}." if wrong else ""
    )
