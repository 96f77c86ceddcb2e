"""Marking someone's own table of a run."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from ...core.errors import InputError
from ...core.wording import count
from ...data.problem import Problem
from ...data.tables.read import read_table
from ...render.cells import safe
from .compare import Comparison, Difference, Meanings
from .diagnosis import Explanation, diagnose
from .history import Right
from .pages import KNOWN, check_length, read_page
from .readings import readings
from .report import report
from .senses import GIVEN
from .sheet import Sheet, listed
from .worked import Desk


@dataclass(frozen=True)
class Result:
    differences: dict[int, list[Difference]]  # by step, in order. Step 0 is the start
    explanations: list[Explanation]
    rows: int
    marks: int  # the rows that are right, with follow-through
    lines: list[str]  # the report, safe for a terminal
    notes: list[str]  # how the table was read
    slips: set[int]  # the steps whose rows lost their mark, with follow-through

    @property
    def ok(self) -> bool:
        return not self.differences

    @property
    def first_difference(self) -> Difference | None:
        return next((cells[0] for cells in self.differences.values()), None)

    def to_data(self) -> dict[str, Any]:
        first = self.first_difference
        return {
            "ok": self.ok,
            "first_difference": first and asdict(first),
            "explanations": [
                {"id": e.id, **({"options": list(e.options)} if e.options else {}), "text": e.text}
                for e in self.explanations
            ],
            "rows": self.rows,
            "marks": self.marks,
            "notes": self.notes,
        }


def check(source: str, problem: Problem) -> Result:
    """Mark the table in a file, or on standard input for `-`."""
    right, encoding = Right(problem.data, problem.settings), problem.data_options.encoding
    table = read_table(source, encoding, known=KNOWN, reader=partial(read_page, right))
    check_length(len(table))
    names, notes = list(table.names), list(table.notes)
    if not table.has_header:
        names = _weight_names(len(names), right)
        notes.append(f"The table has no headings, so its columns are taken as {listed(names)}.")
    return check_columns([(name, table.cells(i)) for i, name in enumerate(names)], right, notes)


def _weight_names(columns: int, right: Right) -> list[str]:
    names = ["bias"] * (right.settings.bias is not None)
    names += [f"w{j + 1}" for j in range(min(columns, len(right.data.features)))]
    if columns != len(names) or not right.data.binary:
        raise InputError("The table needs a first line of headings, such as step,sum,bias,w1,w2.")
    return names


def check_columns(
    columns: Sequence[tuple[str, Sequence[str]]], right: Right, notes: Sequence[str] = ()
) -> Result:
    sheet = Sheet(columns, right)
    if sheet.unread:
        notes = [*notes, f"Not understood, and so not checked: {listed(sheet.unread)}."]
    differing = []
    for reading in readings(sheet, Desk(right)):
        comparison = Comparison(sheet, reading)
        if not (meanings := comparison.fit(right)):
            differing.append(comparison)
        elif reading.may_pass:
            _need_answers(sheet, meanings)
            remarks = _stopped_early(comparison, right)
            lines = [f"The table is right: {count(sheet.rows, 'row')}.", *(r.text for r in remarks)]
            notes = [*notes, comparison.reading.describe(sheet)]
            return Result({}, remarks, sheet.rows, sheet.rows, lines, notes, set())
    diagnosis = diagnose(differing, right)
    _need_answers(sheet, diagnosis.meanings)
    by_step: dict[int, list[Difference]] = {}
    for cells in diagnosis.differences.values():
        by_step.setdefault(cells[0].step, []).extend(cells)
    marks = sheet.rows - len(diagnosis.wrong_rows)
    notes = [*notes, diagnosis.comparison.reading.describe(sheet)]
    lines = [safe(line) for line in report(diagnosis, right)]
    slips = {diagnosis.differences[row][0].step for row in diagnosis.wrong_rows}
    return Result(by_step, diagnosis.explanations, sheet.rows, marks, lines, notes, slips)


def _need_answers(sheet: Sheet, meanings: Meanings) -> None:
    if all(sense.kind in GIVEN for _, sense in meanings):
        raise sheet.nothing_to_compare()


def _stopped_early(comparison: Comparison, right: Right) -> list[Explanation]:
    reading, run = comparison.reading, right.run
    if reading.pace == "update":
        *_, last = (step.number for step in reading.steps(comparison.sheet, right))
    else:
        last = reading.numbers[-1] * (right.epoch_length if reading.pace == "epoch" else 1)
    limit = right.settings.epochs * right.epoch_length
    if last >= limit or (run.converged and last >= len(run)):
        return []
    following = right.update_after(last)
    gaps = reading.pace == "step" and reading.numbers[-1] > len(reading.numbers)
    if following is not None and following <= limit:
        more = f"the next update is at step {following:,}"
    elif reading.pace == "update" or (gaps and any(right.at(last).moves)):
        return []  # a list of the updates cannot show an epoch that has none
    else:
        more = "only an epoch with no update shows that the weights are final"
    return [
        Explanation("stopped-early", f"It stops at step {last:,}, before the run ends: {more}.")
    ]
