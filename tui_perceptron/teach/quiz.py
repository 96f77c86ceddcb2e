"""A question on each step of a run, marked as a table of one row would be."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..core.dataset import Dataset
from ..core.errors import InputError
from ..core.settings import Settings
from ..core.wording import count
from ..render.cells import safe
from ..render.digits import rounded
from .checker.compare import Comparison, Difference
from .checker.diagnosis import Explanation, diagnose
from .checker.history import Number, Right, Weights
from .checker.readings import Reading
from .checker.report import in_words, working_of
from .checker.senses import shown
from .checker.sheet import NO_CLASS_WORDS, Sheet
from .checker.written import parts, read_cell
from .rules import rules_in_words

MOST_FEATURES, MOST_CLASSES = 8, 5
FLOAT_DIGITS = 4  # floats are shown cut short, so answers cannot be asked to match any further


@dataclass(frozen=True)
class Field:
    key: str
    title: str
    hint: str


@dataclass(frozen=True)
class Question:
    step: int
    title: str
    given: list[str]
    fields: list[Field]


@dataclass(frozen=True)
class Feedback:
    wrong: list[str]  # the keys of the fields that are wrong
    explanations: list[Explanation]
    lines: list[str]

    @property
    def right(self) -> bool:
        return not self.wrong


class Quiz:
    """All its text is safe for a terminal. Only the first answer at each step is scored."""

    def __init__(self, data: Dataset, settings: Settings) -> None:
        if data.sparse:
            raise InputError("The quiz is worked by hand, so it cannot take text or sparse rows.")
        sizes = (data.features, MOST_FEATURES, "features"), (data.classes, MOST_CLASSES, "classes")
        for items, most, what in sizes:
            if len(items) > most:
                raise InputError(
                    f"The quiz is worked by hand, so it takes up to {most} {what}, and this data "
                    f"has {len(items):,}. Pick some with --{what}."
                )
        self._right, self._data = Right(data, settings), data
        self._scored: dict[int, bool] = {}
        self._suffixes = [""] if data.binary else [f"[{name}]" for name in data.classes]
        self._skip = int(settings.bias is None)
        self._names = ["bias", *(f"w{j + 1}" for j in range(len(data.features)))][self._skip :]

    @property
    def score(self) -> tuple[int, int]:
        """Steps right, and steps answered."""
        return sum(self._scored.values()), len(self._scored)

    @property
    def rules(self) -> list[str]:
        return [safe(line) for line in rules_in_words(self._data, self._right.settings)]

    def question(self, number: int) -> Question:
        """On a step, counted from 1."""
        step, data, names = self._right.at(number), self._data, ", ".join(self._names)
        inputs = ", ".join(map(self._digits, data.train.x[step.row].tolist()))
        given = [f"x = ({inputs}), target {data.classes[data.train.y[step.row]]}"]
        for line, of in enumerate(self._suffixes):
            weights = ", ".join(map(self._digits, self._line(step.before, line)))
            given.append(f"({names}){of} = ({weights})")
        neither = ["none"] * (data.binary and self._right.settings.tie == "mistake")
        fields = [
            *(Field(f"sum{of}", safe(f"sum{of}"), "a number") for of in self._suffixes),
            Field("prediction", "prediction", safe(" or ".join([*data.classes, *neither]))),
            *(
                Field(f"weights{of}", safe(f"new weights{of}"), f"{names}, or empty if unchanged")
                for of in self._suffixes
            ),
        ]
        title = f"Step {number:,}: epoch {step.epoch:,}, row {step.row + 1:,}"
        return Question(number, title, [safe(line) for line in given], fields)

    def mark(self, number: int, answers: Mapping[str, str]) -> Feedback:
        """`answers` holds what was typed in each field. An unreadable one raises InputError."""
        cells = self._cells(number, {key: text.strip() for key, text in answers.items()})
        columns = [(name, [text]) for name, (_, text) in cells.items()]
        sheet = Sheet(columns, self._right, may_round_to_whole=False)
        comparison = Comparison(sheet, Reading("step", (number,)))
        differences: list[Difference] = []
        explanations = []
        if not comparison.fit(self._right):
            diagnosis = diagnose([comparison], self._right, origin=number - 1)
            differences = diagnosis.differences[0]
            # Enough changes of convention would fit any one step.
            explanations = [e for e in diagnosis.explanations if len(e.options) <= 4]
            explanations = [e for e in explanations if e.id != "miscopied"]
        self._scored.setdefault(number, not differences)
        lines = [f"{in_words(difference)}." for difference in differences] or ["Right."]
        lines += [*working_of(self._right, number), *(e.text for e in explanations[:2])]
        wrong = list(dict.fromkeys(cells[difference.column][0] for difference in differences))
        return Feedback(wrong, explanations, [safe(line) for line in lines])

    def _cells(self, number: int, answers: Mapping[str, str]) -> dict[str, tuple[str, str]]:
        """Each column's field and text."""
        cells = {}
        for of in self._suffixes:
            key = f"sum{of}"
            cells[key] = key, self._number(answers.get(key, "").replace(",", "."), key)
        cells["prediction"] = "prediction", self._prediction(answers.get("prediction", ""))
        for line, of in enumerate(self._suffixes):
            key = f"weights{of}"
            if read_cell(typed := answers.get(key, "")).blank:
                texts = [shown(w) for w in self._line(self._right.at(number).before, line)]
            elif len(texts := [self._number(t, key) for t in parts(typed)]) != len(self._names):
                needed = f"{count(len(self._names), 'number')}: {', '.join(self._names)}"
                raise InputError(safe(f"The new {key} need {needed}."))
            cells |= {name + of: (key, t) for name, t in zip(self._names, texts, strict=True)}
        return cells

    def _number(self, text: str, key: str) -> str:
        cell = read_cell(text)
        if cell.value is None or not any(map(str.isdigit, text)):
            raise InputError(safe(f"Type the {key} in digits, such as -0.5."))
        if cell.digits > FLOAT_DIGITS and not self._right.run.arithmetic.exact:
            return f"{cell.value:.{FLOAT_DIGITS - 1}e}"
        return text

    def _prediction(self, text: str) -> str:
        classes, value = self._data.classes, read_cell(text).value
        if text.casefold() in [*map(str.casefold, classes), *NO_CLASS_WORDS]:
            return text
        started = [name for name in classes if name.casefold().startswith(text.casefold())]
        if text[:1].isalpha() and len(started) == 1:
            return started[0]
        if self._data.binary and value in (-1, 0, 1):
            return text
        raise InputError(safe(f"The prediction is {' or '.join(classes)}."))

    def _line(self, weights: Weights, line: int) -> list[Number]:
        return [weights[line, j + self._skip] for j in range(len(self._names))]

    def _digits(self, number: Number) -> str:
        return shown(number) if self._right.run.arithmetic.exact else rounded(float(number))
