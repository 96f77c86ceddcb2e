"""The ways in which a table's rows can be laid along a run, the likeliest first."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .history import History, Step, at_rest
from .senses import WEIGHTS, WORKING, Kind, Sense
from .sheet import Column, Sheet
from .worked import Desk

_OF_ONE_STEP = Kind.ROW, Kind.INPUT, Kind.TARGET, Kind.SUM, Kind.PREDICTION, Kind.ERROR
_COUNTS = {
    "step": ("step", "step in epoch"),
    "update": ("step", "step in epoch", "update", "update in epoch"),
    "epoch": ("epoch",),
}
Numbers = tuple[int, ...]


class Reading(NamedTuple):
    pace: str  # a row per step, update or epoch
    numbers: Numbers  # of those steps, updates or epochs
    timing: Kind = Kind.AFTER  # of weights whose heading does not say
    has_start: bool = False  # the first row holds the starting weights
    may_pass: bool = True  # if not, it serves only to explain a table that is wrong anyway

    def senses(self, column: Column) -> list[Sense]:
        timed = [
            s._replace(kind=self.timing) if s.kind is Kind.WEIGHT else s for s in column.senses
        ]
        return [sense for sense in timed if self._suits(sense)] or timed

    def _suits(self, sense: Sense) -> bool:
        if sense.kind is Kind.COUNTER:
            return sense.style in _COUNTS[self.pace]
        return self.pace != "epoch" or not (sense.kind in _OF_ONE_STEP or sense.style == "amount")

    def locate(self, sheet: Sheet, row: int, last: Step, history: History) -> Step:
        """The step that a row stands for, given that of the row above."""
        index = row - self.has_start
        if index < 0:
            return history.at(0)
        closing = at_rest(last.after, last.number, last.epoch, last.updates)
        if index == len(self.numbers):
            return closing
        number = self.numbers[index]
        if self.pace == "step":
            return history.at(number)
        if self.pace == "epoch":
            opening, end = (history.at(n * history.epoch_length) for n in (number - 1, number))
            return end._replace(before=opening.after, moves=(int(end.updates > opening.updates),))
        if following := history.update_after(last.number):
            return history.at(following)
        repeats_result = index and row == sheet.rows - 1 and _may_close(sheet)
        return closing if repeats_result else history.at(last.number + 1)

    def steps(self, sheet: Sheet, history: History) -> Iterator[Step]:
        step = history.at(0)
        for row in range(sheet.rows):
            yield (step := self.locate(sheet, row, step, history))

    def describe(self, sheet: Sheet) -> str:
        words = [f"a row per {self.pace}"] + ["the starting weights first"] * self.has_start
        if any(column.may_be(Kind.WEIGHT) for column in sheet.columns):
            words.append(f"weights as they are {self.timing.name.lower()} the {self.pace}")
        return f"Read as {', '.join(words)}."


def readings(sheet: Sheet, desk: Desk) -> list[Reading]:
    plain = [column for column in sheet.columns if column.may_be(Kind.WEIGHT)]
    plain = sheet.of_kind(Kind.WEIGHT) or plain
    # Weights that never change would fit a late reading whatever the update should have been.
    varied = any(len({cell.value for cell in column.cells}) > 1 for column in plain)
    working = sheet.of_kind(Kind.SUM, Kind.PREDICTION)
    timings = {Kind.AFTER: True}
    if plain and working and sheet.columns.index(plain[0]) < sheet.columns.index(working[0]):
        timings = {Kind.BEFORE: True, Kind.AFTER: True}
    elif varied or (plain and working and sheet.rows > 1):
        timings[Kind.BEFORE] = varied
    found = [
        Reading(pace, numbers, timing, has_start, may_pass)
        for end in _ends(sheet)
        for has_start in _starts(sheet, varied)
        if has_start < end
        for pace, numbers in _paces(sheet, slice(has_start, end), desk)
        for timing, may_pass in timings.items()
    ]
    if not found:
        raise sheet.nothing_to_compare()
    return list(dict.fromkeys(found))


def _places(sheet: Sheet) -> list[Column]:
    return sheet.of_kind(Kind.COUNTER, Kind.ROW) or sheet.of_kind(Kind.EPOCH)


def _starts(sheet: Sheet, varied: bool) -> list[bool]:
    firsts = [column.cells[0].value for column in _places(sheet)]
    weighted = any(c.may_be(*WEIGHTS) and c.cells[0].value is not None for c in sheet.columns)
    if sheet.has_working(0) or not weighted or (firsts and all((n or 0) > 0 for n in firsts)):
        return [False]
    if any(first is None or first < 0 for first in firsts) or sheet.of_kind(Kind.SUM):
        return [True]
    if firsts:
        return [True, False]
    return [False, True] if varied or sheet.of_kind(*WORKING) else [False]


def _ends(sheet: Sheet) -> list[int]:
    """Where the steps may end, as the last row may only state the result."""
    if sheet.rows < 2 or not _may_close(sheet):
        return [sheet.rows]
    if _ends_unnumbered(sheet):
        return [sheet.rows - 1]
    return [sheet.rows - 1, sheet.rows] if sheet.of_kind(Kind.SUM) else [sheet.rows]


def _may_close(sheet: Sheet) -> bool:
    """A sum such as nan is a wrong answer, unless it only fills a gap beside final weights."""
    last = sheet.rows - 1
    if all(column.cells[last].blank for column in sheet.of_kind(*WORKING)):
        return True
    weighted = any(c.may_be(*WEIGHTS) and c.cells[last].value is not None for c in sheet.columns)
    return weighted and _ends_unnumbered(sheet) and not sheet.has_working(last)


def _ends_unnumbered(sheet: Sheet) -> bool:
    return any(column.cells[sheet.rows - 1].value is None for column in _places(sheet))


def _paces(sheet: Sheet, body: slice, desk: Desk) -> Iterator[tuple[str, Numbers]]:
    in_turn = tuple(range(1, body.stop - body.start + 1))
    epochs = next((_whole(column, body) for column in sheet.of_kind(Kind.EPOCH)), ())
    epochs = _from_one(epochs)
    of_steps = bool(sheet.of_kind(*_OF_ONE_STEP))
    counters = sheet.of_kind(Kind.COUNTER, Kind.ROW)
    if _rises(epochs) and not of_steps and not counters:
        yield "epoch", epochs
        return
    styles = [{sense.style for sense in column.senses} for column in counters]
    if any("update" in style and "step" not in style for style in styles):
        yield "update", in_turn
    for numbers in _numbered_steps(sheet, body, epochs, desk):
        if _rises(numbers):
            yield "step", numbers
    skipped = (epochs[0] - 1) * desk.right.epoch_length if epochs else 0
    yield "step", tuple(skipped + number for number in in_turn)

    # What follows is guessed, so the table must hold enough not to fit by chance.
    weights = [c for c in sheet.columns if c.may_be(*WEIGHTS, Kind.DELTA) and c.senses[0].nth]
    named = sheet.of_kind(Kind.ROW, Kind.INPUT)
    says_step = any("step" in style and "epoch" not in style for style in styles)
    if named or ((weights or sheet.of_kind(Kind.SUM)) and (len(in_turn) > 2 or not says_step)):
        yield "update", in_turn
    if _rises(epochs) and len(epochs) > 1:
        yield "step", tuple(epoch * desk.right.epoch_length for epoch in epochs)
    counts = any(column.may_be(Kind.UPDATES) for column in sheet.columns)
    if not of_steps and not says_step and (weights or counts) and (not epochs or _rises(epochs)):
        yield "epoch", epochs or in_turn


def _numbered_steps(sheet: Sheet, body: slice, epochs: Numbers, desk: Desk) -> Iterator[Numbers]:
    """Step numbers from each column that can give them, alone or with the epochs."""
    for style in ("step", "", "step in epoch"):
        for column in sheet.columns:
            kind = Kind.COUNTER if style else Kind.ROW
            if Sense(kind, style, 0, 1) not in column.senses or not (
                counts := _whole(column, body)
            ):
                continue
            if 0 not in counts:
                yield _step_numbers(style, counts, epochs, desk)
            # With no 0 in sight, only a table with gaps can be counting from 0.
            numbers = _step_numbers(style, tuple(count + 1 for count in counts), epochs, desk)
            if 0 in counts or (numbers and numbers[-1] - numbers[0] >= len(numbers)):
                yield numbers


def _step_numbers(style: str, counts: Numbers, epochs: Numbers, desk: Desk) -> Numbers:
    length = desk.right.epoch_length
    if style == "step":
        return counts
    if style == "step in epoch":
        pairs = zip(epochs, counts, strict=False) if max(counts) <= length else ()
        return tuple((epoch - 1) * length + count for epoch, count in pairs)
    numbers = [0]
    for i, row in enumerate(counts):
        done, place = divmod(max(numbers[-1], (epochs[i] - 1) * length if epochs else 0), length)
        for epoch, skip in ((done, place), (done + 1, 0)):
            try:
                place = desk.rows(desk.right.settings.order, epoch + 1).index(row - 1, skip)
            except ValueError:
                continue
            numbers.append(epoch * length + place + 1)
            break
        else:
            return ()
    return tuple(numbers[1:])


def _whole(column: Column, body: slice) -> Numbers:
    values = [cell.value for cell in column.cells[body]]
    numbers = tuple(int(value) for value in values if value is not None and 0 <= value < 10**15)
    return numbers if list(numbers) == values else ()


def _from_one(numbers: Numbers) -> Numbers:
    return tuple(number + 1 for number in numbers) if 0 in numbers else numbers


def _rises(numbers: Sequence[int]) -> bool:
    return bool(numbers) and all(a < b for a, b in pairwise(numbers))
