"""Follow-through marking: each row is judged from the student's own numbers before it."""

from itertools import groupby
from typing import NamedTuple

from ...core.rule import NO_CLASS, sign
from .compare import Comparison, Meanings, agrees, is_idle
from .history import Step, Weights
from .senses import GIVEN, Kind, expected, shown
from .worked import Desk, Worked


class Mistake(NamedTuple):
    row: int
    step: int
    column: str
    yours: str
    follows: str  # what the student's own numbers give
    single: bool  # one wrong number or one wrong decision, not several wrong numbers


def follow_through(comparison: Comparison, meanings: Meanings, desk: Desk) -> list[Mistake]:
    return _Marker(comparison, meanings, desk).mistakes()


class _Marker:
    def __init__(self, comparison: Comparison, meanings: Meanings, desk: Desk) -> None:
        self._sheet, self._reading = comparison.sheet, comparison.reading
        self._desk, self._own = desk, Worked(desk, desk.method)
        self._stages = [list(group) for _, group in groupby(meanings, lambda m: m[1].kind)]
        # Wrong weights going in can change which row comes next, so they are looked at first.
        self._stages.sort(key=lambda stage: stage[0][1].kind is not Kind.BEFORE)

    def mistakes(self) -> list[Mistake]:
        found, last = [], self._own.at(self._desk.origin)
        for row in range(self._sheet.rows):
            step = self._reading.locate(self._sheet, row, last, self._own)
            for stage in self._stages:
                if wrong := self._wrong(stage, row, step):
                    column, sense = wrong[0]
                    follows = shown(expected(sense, step, self._own))
                    decision = self._other_decision(stage, row, step)
                    step = decision or self._adopt(wrong, row, step, last)
                    single = len(wrong) == 1 or decision is not None or sense.kind in GIVEN
                    yours = column.cells[row].text
                    found.append(Mistake(row, step.number, column.name, yours, follows, single))
            if is_idle(self._reading, step) and (not found or found[-1].row != row):
                found.append(Mistake(row, step.number, "updated", "true", "false", True))
            if step.moves:
                self._own.rewrite(step)
            elif step.after is not self._own.at(step.number).after:
                self._own.rewrite(self._own.at(step.number)._replace(after=step.after))
            last = step
        return found

    def _wrong(self, stage: Meanings, row: int, step: Step) -> Meanings:
        return [m for m in stage if not agrees(self._sheet, *m, row, step, self._own)]

    def _other_decision(self, stage: Meanings, row: int, step: Step) -> Step | None:
        """The step with another prediction or move, if that is what the student has."""
        kind, own = stage[0][1].kind, self._own
        if not Kind.PREDICTION <= kind <= Kind.AFTER or self._reading.pace == "epoch":
            return None
        if not step.moves:
            return None
        target, classes = int(own.data.train.y[step.row]), range(len(own.data.classes))
        others = []
        for said in (*classes, NO_CLASS):
            if own.data.binary:
                moves: tuple[int, ...] = (sign(target == own.positive) * (said != target),)
            elif own.settings.multiclass == "ovr" and kind is Kind.PREDICTION:
                moves = step.moves
            else:
                moves = tuple((k == target) - (k == said) for k in classes)
            others.append(own.from_moves(step._replace(prediction=said), moves))
        others.append(own.from_moves(step, tuple(-move for move in step.moves)))
        return next((other for other in others if not self._wrong(stage, row, other)), None)

    def _adopt(self, wrong: Meanings, row: int, step: Step, last: Step) -> Step:
        """The step with the student's numbers in it, and the rest worked from those."""
        kind, own = wrong[0][1].kind, self._own
        if kind is Kind.SUM:
            sums = list(step.sums)
            for column, sense in wrong:
                if (value := column.cells[row].value) is not None:
                    sums[sense.line] += own.kind(value) - expected(sense, step, own)
            return own.from_sums(step, tuple(sums))
        if kind not in (Kind.BEFORE, Kind.DELTA, Kind.AFTER):
            return step
        if kind is not Kind.BEFORE or not step.moves:
            return step._replace(after=self._weights(wrong, row, step, step.after))
        back = {"step": 1, "epoch": own.epoch_length, "update": step.number - last.number}
        opening = own.at(step.number - back[self._reading.pace])
        own.rewrite(opening._replace(after=self._weights(wrong, row, step, step.before)))
        return self._reading.locate(self._sheet, row, last, own)

    def _weights(self, wrong: Meanings, row: int, step: Step, weights: Weights) -> Weights:
        weights = weights.copy()
        for column, sense in wrong:
            value, due = column.cells[row].value, expected(sense, step, self._own)
            if value is not None and due is not None and sense.style != "amount":
                off = self._own.kind(value) - due
                weights[sense.line, sense.nth] += -off if sense.style == "threshold" else off
        return weights
