"""Why a table differs: every explanation that accounts for the whole of it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from ...core.errors import InputError
from ...core.options import as_text
from .compare import Comparison
from .conventions import Candidates, Changes
from .history import Right
from .marking import Mistake, follow_through
from .worked import Desk, Fault, Method, OutOfWork, Worked

SEARCH_WORK = 500_000  # under half a second
MOST_FOLLOW_THROUGH = 10_000_000
MOST_READINGS, ENOUGH_ROWS = 8, 30
MOST_CHANGES, NO_ACCOUNT = 4, 99
MOST_CONVENTIONS = 4

_FAULTS = {
    Fault.BIAS_PER_FEATURE: "The bias is updated once for each feature. In a program, its update "
    "is inside the loop over the features: move it out.",
    Fault.BIAS_FROZEN: "The bias is never updated. It changes on every update, as a weight does.",
    Fault.SIGN_REVERSED: "Each update goes the wrong way, as with prediction minus target. The "
    "error is target minus prediction.",
    Fault.STALE_PREDICTIONS: "The predictions are all made with the weights from the start of the "
    "epoch. Each row must see the weights that the row before it left.",
    Fault.ZERO_ONE_LABEL: "Rows of the negative class never update, as when a target of 0 is used "
    "in t × x. That rule needs targets of -1 and +1.",
}
_ORDERS = {"fixed": "the rows keep their order", "shuffle": "the rows are shuffled"}
_TIES = {
    "negative": "a tie predicts the negative class",
    "positive": "a tie predicts the positive class",
    "mistake": "a tie counts as a mistake",
}


@dataclass(frozen=True)
class Explanation:
    id: str
    text: str
    options: tuple[str, ...] = ()  # that reproduce the table


class Diagnosis:
    """One reading of a table that differs from the right run."""

    def __init__(self, comparison: Comparison, right: Right) -> None:
        self.comparison, self._right = comparison, right
        self.meanings, _ = comparison.closest(right)
        self.differences = comparison.differences(self.meanings, right)
        self.mistakes = self._follow_through()
        self.faults: list[Explanation] = []
        self.conventions: list[Changes] = []
        self.searched_all = False

    def _follow_through(self) -> list[Mistake] | None:
        """None on text, and when the table skips over too many steps to work through."""
        reading, right = self.comparison.reading, self._right
        skipped = reading.numbers[0] - 1 if reading.pace != "update" else 0
        skipped *= (right.epoch_length if reading.pace == "epoch" else 1) * (not reading.has_start)
        desk = Desk(right, origin=skipped)
        desk.allowance = MOST_FOLLOW_THROUGH
        if not right.data.sparse:
            with suppress(OutOfWork):
                return follow_through(self.comparison, self.meanings, desk)
        return None

    def find_faults(self, desk: Desk) -> None:
        method, settings = desk.method, desk.right.settings
        for fault, text in _FAULTS.items():
            # The t × x rule has no factor of 2, whatever the book's rule has.
            unscaled = replace(settings, update="label")
            ways = [settings, unscaled] if fault is Fault.ZERO_ONE_LABEL else [settings]
            if any(self._fits(desk, Method(way, method.positive, fault)) for way in ways):
                self.faults.append(Explanation(fault.value, text))
        floats = replace(method, settings=replace(settings, arithmetic="float"))
        if desk.right.run.arithmetic.exact and not desk.origin:
            text = (
                "The table was worked in floating point, where 0.3 - 0.1 is not quite 0.2, and it "
                "misses a tie. Round the sum before comparing it, or use fractions."
            )
            if self._fits(desk, floats):
                self.faults.append(Explanation("float-rounding", text, ("--arithmetic", "float")))
            elif self._fits(desk, replace(floats, bias_first=True)):
                self.faults.append(Explanation("float-rounding", text))

    def find_conventions(self, desk: Desk, candidates: Iterable[tuple[Changes, Method]]) -> None:
        for changes, method in candidates:
            if any(_outdoes(found, changes) for found in self.conventions):
                continue
            if self._fits(desk, method):
                kept = [found for found in self.conventions if not _outdoes(changes, found)]
                self.conventions = [*kept, changes]

    def _fits(self, desk: Desk, method: Method) -> bool:
        try:
            return self.comparison.fit(Worked(desk, method)) is not None
        except InputError:  # settings that this data cannot have
            return False

    @property
    def slip(self) -> Explanation | None:
        if self.mistakes is None:
            return None
        rows = self.comparison.sheet.rows
        if len(self.mistakes) == 1:
            row, step, column, yours, follows, single = self.mistakes[0]
            if single:
                where = f"at step {step:,}" if step else "in the starting weights"
                rest = " All that comes after follows correctly from it." * (row < rows - 1)
                what = f"{column} is {yours or 'blank'}, not {follows}"
                return Explanation("slip", f"There is one slip, {where}: {what}.{rest}")
        if sum(map(len, self.differences.values())) == 1:
            text = "One cell is wrong, and the rest goes on from the right value."
            return Explanation("miscopied", text)
        return None

    @property
    def wrong_rows(self) -> set[int]:
        """A row that has found its way back to the right answer loses no mark."""
        own = self.differences if self.mistakes is None else {m.row for m in self.mistakes}
        return self.differences.keys() & own

    @property
    def doubt(self) -> float:
        """How much has to be supposed to account for the table under this reading."""
        costs = [len(changes) + ("init" in changes) / 2 for changes in self.conventions]
        return min([NO_ACCOUNT, *costs] + [0.9] * len(self.faults) + [1.2] * bool(self.slip))

    @property
    def explanations(self) -> list[Explanation]:
        ranked = sorted(self.conventions, key=lambda changes: (len(changes), "init" in changes))
        conventions = [_convention(changes, self._right) for changes in ranked[:MOST_CONVENTIONS]]
        slips = [slip] if (slip := self.slip) else []
        # A start read from the table can absorb any slip in its first row.
        if ranked and (len(ranked[0]) > 1 or "init" in ranked[0]):
            return [*self.faults, *slips, *conventions]
        return [*self.faults, *conventions, *slips]


def _outdoes(one: Changes, other: Changes) -> bool:
    """It changes no more. Both other rules for a tie are worth knowing of, though."""
    other_tie = one != other and one | {"tie": None} == other | {"tie": None} and "tie" in one
    return one.keys() <= other.keys() and not other_tie


def diagnose(comparisons: list[Comparison], right: Right, origin: int = 0) -> Diagnosis:
    """The reading under which the table makes the most sense, with its explanations."""
    sheet = comparisons[0].sheet
    if len(comparisons) > 1:
        reach = {each: each.closest(right, give_up=True)[1] for each in comparisons}
        furthest = max(comparisons, key=reach.__getitem__)
        if reach[furthest] >= ENOUGH_ROWS:
            comparisons = [furthest]
        elif sheet.rows > 2 * ENOUGH_ROWS:  # the top of a long table shows how to read it
            top = sheet.top(2 * ENOUGH_ROWS)
            chosen = diagnose([Comparison(top, each.reading) for each in comparisons], right)
            comparisons = [Comparison(sheet, chosen.comparison.reading)]
        else:
            comparisons = list(dict.fromkeys([*comparisons[:MOST_READINGS], furthest]))
    found = [Diagnosis(comparison, right) for comparison in comparisons]
    if not right.data.sparse:
        with suppress(OutOfWork):
            _search(found, Desk(right, origin))
    return min(found, key=lambda d: (d.doubt, len(d.wrong_rows) if d.doubt == NO_ACCOUNT else 0))


def _search(found: list[Diagnosis], desk: Desk) -> None:
    rows = found[0].comparison.sheet.rows
    desk.allowance = SEARCH_WORK + min(MOST_FOLLOW_THROUGH, 4 * rows * desk.step_work)
    for diagnosis in found:
        diagnosis.find_faults(desk)
    searches = [(d, Candidates(d.comparison, d.meanings, desk)) for d in found]
    for count in range(1, MOST_CHANGES + 1):
        if count > min(diagnosis.doubt for diagnosis in found) + 1.1:
            break
        if count == 3:
            searches = sorted(searches, key=lambda s: (s[0].doubt, len(s[0].wrong_rows)))
            searches = searches[: MOST_READINGS // 2]
            for diagnosis, candidates in searches:
                diagnosis.find_conventions(desk, candidates.by_the_book())
        for diagnosis, candidates in searches:
            diagnosis.find_conventions(desk, candidates.with_changes(count))
    for diagnosis in found:
        diagnosis.searched_all = True


def _convention(changes: Changes, right: Right) -> Explanation:
    if "positive" in changes:
        changes = changes | {"positive": right.data.classes[changes["positive"]]}
    options = tuple(
        word for name, value in changes.items() for word in (f"--{name}", as_text(value))
    )
    words = [_in_words(name, as_text(value)) for name, value in changes.items()]
    reasons = " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
    return Explanation("convention", f"The table is right if {reasons}.", options)


def _in_words(name: str, value: str) -> str:
    by_error = "updates use target minus prediction"
    return {
        "tie": _TIES.get(value, ""),
        "labels": "the targets are -1 and +1, so that the error is ±2"
        if value == "pm1"
        else "the targets are 0 and 1, so that the error is ±1",
        "update": by_error if value == "error" else "updates use t × x",
        "bias": "there is no bias" if value == "none" else f"the bias input is {value}",
        "init": f"the weights start at {value}",
        "order": _ORDERS.get(value, f"the rows come as {value}"),
        "positive": f"the positive class is {value}",
        "multiclass": "each class is trained against the rest"
        if value == "ovr"
        else "only the true class and its best rival move",
    }.get(name, f"the {name} is {value}")
