"""Someone's table: its columns understood, its blanks filled in, and its precision known."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np

from ...core.errors import InputError
from ...render.cells import clip, safe
from .headings import WHEN, Headings, squeezed
from .history import Right
from .senses import GIVEN, MEASURED, WEIGHTS, WORKING, Kind, Sense, shown
from .written import Cell, Precision, parts, read_cell, six_digit_slack

NO_CLASS_WORDS = frozenset(["none", "null", "neither", "tie", "undecided", "?"])
ZERO = Cell("", Decimal(0), False)
_VECTOR = re.compile(rf"({WHEN}|)(weights?|w|theta|θ|x|inputs?|features)(vector)?({WHEN}|′|)")
_FAILED = re.compile(r"[+-]?(nan|inf(inity)?)|#[A-Z/0]+[!?]?", re.IGNORECASE)
_VALUES = {"01": {0, 1}, "pm1": {-1, 0, 1}, "wrong": {0, 1}, "right": {0, 1}, "move": {-1, 0, 1}}


@dataclass(eq=False)
class Column:
    name: str
    cells: list[Cell]
    senses: list[Sense]
    slacks: dict[Cell, Decimal] = field(default_factory=dict)

    def only(self, *kinds: Kind) -> bool:
        return all(sense.kind in kinds for sense in self.senses)

    def may_be(self, *kinds: Kind) -> bool:
        return any(sense.kind in kinds for sense in self.senses)


class Sheet:
    def __init__(
        self,
        written: Iterable[tuple[str, Sequence[str]]],
        right: Right,
        may_round_to_whole: bool = True,
    ) -> None:
        self._right = right
        self.classes = _class_spellings(right.data.classes)
        named = [part for name, cells in written for part in self._split_vectors(name, cells)]
        senses = Headings([name for name, _ in named], right.data, right.settings).senses()
        columns = [
            Column(name, list(map(read_cell, cells)), meanings)
            for (name, cells), meanings in zip(named, senses, strict=True)
        ]
        columns = [column for column in columns if not all(cell.blank for cell in column.cells)]
        for column in columns:
            self._keep_likely_senses(column)
        self.columns = [column for column in columns if column.senses]
        self.unread = [column.name for column in columns if not column.senses]
        if all(column.only(*GIVEN) for column in self.columns):
            raise self.nothing_to_compare()
        self._tell_before_from_after()
        self._drop_idle_rows()
        self.rows = len(self.columns[0].cells)
        self._measure(may_round_to_whole)
        self._fill_blanks()

    def nothing_to_compare(self) -> InputError:
        unread = f" Not understood: {listed(self.unread)}." if self.unread else ""
        return InputError(
            "The table has nothing to compare. It needs a heading such as sum, prediction, bias "
            f"or w1, with answers below it.{unread}"
        )

    def top(self, rows: int) -> "Sheet":
        top = copy(self)
        top.rows = rows
        return top

    def of_kind(self, *kinds: Kind) -> list[Column]:
        return [column for column in self.columns if column.only(*kinds)]

    def class_of(self, cell: Cell) -> int | None:
        keys = cell.text, cell.text.removeprefix("'"), cell.text.casefold(), cell.value
        return next((self.classes[key] for key in keys if key in self.classes), None)

    def has_working(self, row: int) -> bool:
        """Whether a row holds a sum or a prediction, as a row of weights alone does not."""
        cells = [column.cells[row] for column in self.of_kind(*WORKING)]
        return any(cell.value is not None or self.class_of(cell) is not None for cell in cells)

    def _split_vectors(self, name: str, cells: Sequence[str]) -> list[tuple[str, Sequence[str]]]:
        """A column of (1, 0.2, 0.1) becomes w0, w1 and w2."""
        if not (match := _VECTOR.fullmatch(squeezed(name))):
            return [(name, cells)]
        vectors = [parts(cell) for cell in cells]
        size, width = max(map(len, vectors), default=0), len(self._right.data.features)
        if size not in (width, width + 1) or name in self._right.data.features:
            return [(name, cells)]
        letter = "x" if match[2][0] in "xif" else "w"
        vectors = [v if len(v) == size else [c] * size for v, c in zip(vectors, cells, strict=True)]
        # Counted from 1, one number too many is read as a bias at either end.
        return [
            (f"{match[1]}{letter}{j} {match[4]}".strip(), values)
            for j, values in enumerate(zip(*vectors, strict=True), 1)
        ]

    def _keep_likely_senses(self, column: Column) -> None:
        """Those that make sense of the most cells."""
        if column.may_be(Kind.ROW, Kind.EPOCH):  # x3, #3, Epoch 3
            labels = {c: re.fullmatch(r"[^\W\d]*[ _#]*(\d+)", c.text) for c in set(column.cells)}
            column.cells = [read_cell(m[1]) if (m := labels[c]) else c for c in column.cells]
        if column.may_be(Kind.PREDICTION) and any(cell.text == "+" for cell in column.cells):
            minus = Cell("-", Decimal(-1), False)
            column.cells = [minus if c.text in ("-", "−") else c for c in column.cells]
        cells = {cell for cell in column.cells if not cell.blank}
        counts = {s: sum(self._could_be(s, cell) for cell in cells) for s in column.senses}
        most = max(counts.values(), default=0)
        if column.may_be(Kind.PREDICTION, Kind.TARGET):
            self._rule_out_codes(counts, cells)
        # Other columns of words may be remarks, such as "add x" under "update".
        answers = column.only(*WEIGHTS, Kind.DELTA) or column.may_be(Kind.SUM, Kind.PREDICTION)
        if most or answers or any(c.value is not None or _FAILED.fullmatch(c.text) for c in cells):
            column.senses = [sense for sense in column.senses if counts[sense] == most]
        else:
            column.senses = []

    def _rule_out_codes(self, counts: dict[Sense, int], cells: set[Cell]) -> None:
        """A lone 1 that names a class is that class, and a 0 is no class only among -1 and +1."""
        named = len(cells) == 1 and self.class_of(*cells) is not None
        signed = self._right.settings.labels == "pm1" or any(cell.value == -1 for cell in cells)
        for sense in counts:
            if sense.kind in (Kind.PREDICTION, Kind.TARGET) and sense.style != "name":
                counts[sense] -= named or (sense.style == "pm1" and not signed)

    def _could_be(self, sense: Sense, cell: Cell) -> bool:
        if sense.style == "name":
            return self.class_of(cell) is not None
        if cell.value is None or sense.kind in MEASURED:
            return cell.value is not None
        if sense.kind is Kind.ERROR and sense.style in ("01", "pm1"):
            return abs(cell.value) in (0, 1, 2)
        if sense.kind is Kind.UPDATED or sense.style in _VALUES:
            return cell.value in _VALUES[sense.style or "01"]
        return cell.value == cell.value.to_integral_value() and cell.value >= 0

    def _tell_before_from_after(self) -> None:
        """Of two sets of weights, the plain ones are what the others are not."""
        plain = self.of_kind(Kind.WEIGHT)
        first = {column.senses[0]: column for column in reversed(plain)}
        before, after = self.of_kind(Kind.BEFORE), self.of_kind(Kind.AFTER)
        if len(first) == len(plain) and not before and not after:
            return
        for column in plain:
            early = not before and (bool(after) or first[column.senses[0]] is column)
            kind = Kind.BEFORE if early else Kind.AFTER
            column.senses = [sense._replace(kind=kind) for sense in column.senses]

    def _drop_idle_rows(self) -> None:
        """Repeated headings, dividers, and the end of a table that was never filled in."""
        answers = [column for column in self.columns if not column.only(*GIVEN)]
        rows = range(len(answers[0].cells))
        answered = [
            any(not c.cells[i].blank and c.cells[i].text != c.name for c in answers) for i in rows
        ]
        if not any(answered):
            raise self.nothing_to_compare()
        unchanged = not self.of_kind(*WORKING)  # then a row of blanks says that nothing moved
        last = len(rows) if unchanged else max(i for i in rows if answered[i])
        places = self.of_kind(Kind.COUNTER, Kind.ROW, Kind.INPUT) or self.of_kind(Kind.EPOCH)
        for column in self.of_kind(Kind.EPOCH):  # it is often written only once
            if places != [column]:
                _carry([column], None)
        kept = [
            i
            for i in rows[: last + 1]
            if answered[i] or any(column.cells[i].value is not None for column in places)
        ]
        for column in self.columns:
            column.cells = [column.cells[i] for i in kept]
        if epochs := self.of_kind(Kind.EPOCH):
            _carry(epochs[:1], None)

    def _measure(self, may_round_to_whole: bool) -> None:
        x = self._right.data.train.x
        x = x.data if self._right.data.sparse else x
        # Whole inputs and a table of whole numbers are exact sums, not rounded ones.
        may_round = may_round_to_whole and bool(np.any(x != np.rint(x)))
        reach = Decimal(max(1.0, float(np.abs(x).max(initial=0))))
        ceiling = 1000 * reach * (1 + reach * self._right.settings.rate)
        floats = not self._right.run.arithmetic.exact
        groups: dict[Kind, list[Column]] = {Kind.INPUT: [], Kind.SUM: [], Kind.WEIGHT: []}
        for column in self.columns:
            if column.may_be(*MEASURED):
                kind = next((k for k in (Kind.SUM, Kind.INPUT) if column.may_be(k)), Kind.WEIGHT)
                groups[kind].append(column)
        whole = not any(cell.places for column in groups[Kind.SUM] for cell in column.cells)
        for kind, columns in groups.items():
            cells = {cell for column in columns for cell in column.cells}
            exact = Precision.of(cells, ceiling)
            rounded = Precision.of(cells, ceiling, may_round and whole and kind is not Kind.INPUT)
            for column in columns:
                telling = column.only(*MEASURED) and any(cell.value for cell in column.cells)
                precision = rounded if telling else exact
                column.slacks = {
                    cell: max(precision.slack(cell), six_digit_slack(cell) * floats)
                    for cell in set(column.cells)
                }
                column.slacks[ZERO] = min(exact.noise, exact.slack(ZERO))

    def _fill_blanks(self) -> None:
        for column in self.of_kind(Kind.DELTA, Kind.UPDATED, Kind.ERROR, Kind.UPDATES):
            marks = {cell.text for cell in column.cells if not cell.blank}
            if len(marks) == 1 and marks <= set("✓✔✗✘x*") and column.senses[0].style != "right":
                ticked = Cell(marks.pop(), Decimal(1), False)
                column.cells = [cell if cell.blank else ticked for cell in column.cells]
            if not column.only(Kind.UPDATES):
                column.cells = [ZERO if cell.blank else cell for cell in column.cells]
        by_weight = defaultdict(list)
        for column in sorted(self.of_kind(*WEIGHTS), key=lambda column: column.senses[0].kind):
            by_weight[column.senses[0].line, column.senses[0].nth].append(column)
        if self._written_now_and_then([c for columns in by_weight.values() for c in columns]):
            return
        places = self.of_kind(Kind.COUNTER, Kind.EPOCH)
        from_start = all((column.cells[0].value or 0) <= 1 for column in places)
        for where, columns in by_weight.items():
            start = read_cell(shown(self._right.at(0).after[where]))
            _carry(columns, start if from_start else None)

    def _written_now_and_then(self, columns: list[Column]) -> bool:
        """Whether the weights are given only as each epoch ends, so that a blank says nothing."""
        skip, length = int(not self.has_working(0)), self._right.epoch_length
        filled = {
            i + 1 - skip
            for column in columns
            for i, cell in enumerate(column.cells)
            if not cell.blank and i >= skip
        }
        ends = {*range(length, self.rows - skip + 1, length), self.rows - skip}
        return bool(self.of_kind(*WORKING)) and filled in (ends, {self.rows - skip})


def _carry(columns: list[Column], last: Cell | None) -> None:
    """A blank repeats what was written last in these columns."""
    slack = None
    for i in range(len(columns[0].cells)):
        for column in columns:
            if not column.cells[i].blank:
                last, slack = column.cells[i], column.slacks.get(column.cells[i])
            elif last is not None:
                column.cells[i] = last
                if slack is not None:
                    column.slacks.setdefault(last, slack)


def _class_spellings(classes: Sequence[str]) -> dict[object, int]:
    spellings: dict[object, int] = {}
    for spell in (str, lambda name: safe(name).strip(), str.casefold, _as_number):
        for index, name in enumerate(classes):
            spellings.setdefault(spell(name), index)
    spellings.pop(None, None)
    return spellings


def _as_number(name: str) -> Decimal | None:
    return read_cell(name).value if name[-1:].isdigit() else None


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - 8:,} more" if len(names) > 8 else ""
    return ", ".join(repr(clip(safe(name), 30)) for name in names[:8]) + more
