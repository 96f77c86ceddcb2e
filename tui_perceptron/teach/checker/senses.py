"""What a column can stand for, and what it should then hold at a step."""

from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from ...core.numbers import written
from ...core.rule import NO_CLASS, sign
from .history import History, Number, Step


class Kind(IntEnum):
    """In the order in which a step is worked, so that the first difference is the cause."""

    COUNTER = 1
    EPOCH = 2
    ROW = 3
    INPUT = 4
    TARGET = 5
    BEFORE = 6
    SUM = 7
    PREDICTION = 8
    ERROR = 9
    UPDATED = 10
    DELTA = 11
    AFTER = 12
    UPDATES = 13
    WEIGHT = 14  # before or after: the reading of the whole table decides


GIVEN = frozenset([Kind.COUNTER, Kind.EPOCH, Kind.ROW, Kind.INPUT, Kind.TARGET])
WEIGHTS = frozenset([Kind.BEFORE, Kind.AFTER, Kind.WEIGHT])
MEASURED = WEIGHTS | {Kind.INPUT, Kind.SUM, Kind.DELTA}
WORKING = frozenset([Kind.SUM, Kind.PREDICTION, Kind.ERROR, Kind.UPDATED])


class Sense(NamedTuple):
    kind: Kind
    style: str = ""
    line: int = 0  # of weights
    nth: int = 0  # 0 for the bias, or a feature counted from 1. For a counter, its first value


def expected(sense: Sense, step: Step, history: History) -> Number | str | None:
    """A number, a class name, or None where there is no bias or no class."""
    kind, style, line, index = sense
    settings, data = history.settings, history.data
    if kind in WEIGHTS or kind is Kind.DELTA:
        if style == "amount":
            return step.moves[line] * history.stride
        if index == 0 and settings.bias is None:
            return settings.threshold if style == "threshold" else None
        if kind is Kind.DELTA:
            value = history.change(step, line, index)
        else:
            value = (step.before if kind is Kind.BEFORE else step.after)[line, index]
        return -value if style == "threshold" else value
    match kind:
        case Kind.SUM:
            total = step.sums[line]
            return total - type(total)(settings.threshold) if style == "less threshold" else total
        case Kind.INPUT:
            return data.train.x.item(step.row, index - 1) if index else settings.bias
        case Kind.PREDICTION:
            return code(step.prediction, style, history)
        case Kind.TARGET:
            return code(int(data.train.y[step.row]), style, history)
        case Kind.ERROR:
            return _error(style, step, history)
        case Kind.UPDATED:
            return step.moves[0] if style == "move" else int(any(step.moves))
        case Kind.UPDATES:
            return _count("update" if style == "so far" else "update in epoch", step, history)
        case Kind.ROW:
            return step.row + index
    return _count(style, step, history) - 1 + index


def code(class_index: int, style: str, history: History) -> int | str | None:
    """A class as a table writes it."""
    if class_index == NO_CLASS:
        return 0 if style == "pm1" else None
    if style in ("01", "pm1"):
        positive = class_index == history.positive
        return sign(positive) if style == "pm1" else int(positive)
    return history.data.classes[class_index] if style == "name" else class_index


def _error(style: str, step: Step, history: History) -> int:
    target = int(history.data.train.y[step.row])
    wrong = step.prediction != target
    if style in ("wrong", "right"):
        return int(wrong == (style == "wrong"))
    if style == "move":  # a margin or a tie moves the weights with no error to show for it
        return step.moves[0]
    if step.prediction == NO_CLASS:
        return sign(target == history.positive)
    return sign(target == history.positive) * wrong * {"01": 1, "pm1": 2, "reversed": -1}[style]


def _count(style: str, step: Step, history: History) -> int:
    opening = (step.epoch - 1) * history.epoch_length
    if style == "update in epoch":
        return step.updates - history.at(opening).updates
    if style == "step in epoch":
        return step.number - opening
    return {"step": step.number, "update": step.updates, "epoch": step.epoch}[style]


def shown(value: Number | str | None) -> str:
    if isinstance(value, Decimal | float):
        return written(value)
    return "none" if value is None else str(value)
