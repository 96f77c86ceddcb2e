"""A table held against a history, under one reading of it."""

from dataclasses import dataclass
from decimal import Decimal

from ...core.rule import NO_CLASS
from .history import History, Step
from .readings import Reading
from .senses import MEASURED, WEIGHTS, Kind, Sense, expected, shown
from .sheet import NO_CLASS_WORDS, Column, Sheet
from .written import NOISE, is_near

LOOK_AHEAD = 100  # rows past the first difference that may still settle what a column means
Meanings = list[tuple[Column, Sense]]  # in the order in which a step is worked


@dataclass(frozen=True)
class Difference:
    step: int  # 0 for the starting weights
    column: str  # as it is headed in the table
    yours: str
    expected: str


def agrees(
    sheet: Sheet, column: Column, sense: Sense, row: int, step: Step, history: History
) -> bool:
    cell = column.cells[row]
    if not step.moves and sense.kind not in WEIGHTS:
        return True
    if sense.style == "name" and (named := sheet.class_of(cell)) is not None:
        return history.data.classes[named] == expected(sense, step, history)
    if sense.kind is Kind.PREDICTION and cell.value is None:
        # At a tie, a blank says that there is no class. Elsewhere it is only unanswered.
        tied = history.data.binary and step.sums[0] == history.settings.threshold
        if (cell.blank and tied) or cell.text.lower() in NO_CLASS_WORDS:
            return step.prediction == NO_CLASS
    if cell.blank:
        return True
    value = expected(sense, step, history)
    if value is None and sense.kind in MEASURED:
        return cell.value == 0 or cell.text.lower() in NO_CLASS_WORDS
    if value is None or isinstance(value, str):
        return value is None and sense.style == "name" and cell.value == 0
    return is_near(
        cell, value, column.slacks.get(cell, NOISE) if sense.kind in MEASURED else Decimal(0)
    )


def is_idle(reading: Reading, step: Step) -> bool:
    """Whether a table of updates goes on after the last one."""
    return reading.pace == "update" and bool(step.moves) and not any(step.moves)


class Comparison:
    """A column agrees only if one of its senses holds all the way down."""

    def __init__(self, sheet: Sheet, reading: Reading) -> None:
        self.sheet, self.reading = sheet, reading
        self._senses = [(column, reading.senses(column)) for column in sheet.columns]

    def fit(self, history: History) -> Meanings | None:
        """What each column means, if the history accounts for the whole table."""
        meanings, rows = self.closest(history, give_up=True)
        return meanings if rows == self.sheet.rows else None

    def closest(self, history: History, give_up: bool = False) -> tuple[Meanings, int]:
        """Each column's longest-lasting sense, and how many rows come before a difference."""
        sheet, alive = self.sheet, list(self._senses)
        good_rows = sheet.rows
        for row, step in enumerate(self.reading.steps(sheet, history)):
            differs = is_idle(self.reading, step)
            for i, (column, senses) in enumerate(alive):
                if len(senses) == 1 and agrees(sheet, column, senses[0], row, step, history):
                    continue
                left = [s for s in senses if agrees(sheet, column, s, row, step, history)]
                if not left and give_up:
                    return [], row
                if len(left) < len(senses):
                    alive[i], differs = (column, left or senses[:1]), differs or not left
            if differs:
                good_rows = min(good_rows, row)
            if row > good_rows + LOOK_AHEAD:
                break
        meanings = [(column, senses[0]) for column, senses in alive]
        return sorted(meanings, key=lambda meaning: meaning[1].kind), good_rows

    def differences(self, meanings: Meanings, history: History) -> dict[int, list[Difference]]:
        """By row of the table."""
        found = {}
        for row, step in enumerate(self.reading.steps(self.sheet, history)):
            cells = [
                Difference(
                    step.number,
                    column.name,
                    column.cells[row].text,
                    _in_their_words(sense, column.cells[row].text, expected(sense, step, history)),
                )
                for column, sense in meanings
                if not agrees(self.sheet, column, sense, row, step, history)
            ]
            if is_idle(self.reading, step):
                cells.insert(0, Difference(step.number, "updated", "true", "false"))
            if cells:
                found[row] = cells
        return found


def _in_their_words(sense: Sense, yours: str, value: object) -> str:
    if sense.kind is Kind.UPDATED or sense.style in ("wrong", "right"):
        for words in (("false", "true"), ("no", "yes")):
            if yours.lower() in words:
                return words[bool(value)]
    return shown(value)
