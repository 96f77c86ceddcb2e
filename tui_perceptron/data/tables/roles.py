"""Which column is the label, which is the text, and which are features."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...core.errors import InputError, suggestion
from ...core.numbers import Array
from ..features.labels import folded
from ..options import DataOptions
from ..wording import listed, quoted
from .column import MISSING, MISSING_NUMBER, NUMBER
from .header import LABEL_NAMES, TOTAL
from .layout import Table
from .numerals import is_number

MOST_GUESSED = 100  # distinct values in a guessed label or category
TINY = 20  # rows, too few to expect values to repeat
_ID = re.compile(
    r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*|unnamed: ?0|index|idx|row_?id|#)|.*[a-z](Id|ID)"
)
_COUNTER = re.compile(
    r"(?i)(row|obs|case|sample|serial|record|example|s|sl|sr)?[\W_]*(code )?"
    r"(no|nr|num|number|names?|n°|№)?\.?|.{3,}id|\.\.\.1"
)
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ T].*)?|\d{1,2}:\d\d(:\d\d)?")
_MEASURE = re.compile(r"[-−+]?\d[\d.,]{0,20} ?([^\d\s.,][^\d\s]{0,9})")
_FRACTION = re.compile(r"[-−+]?((\d+ )?\d+ ?[/⁄] ?\d+|\d* ?[¼-¾⅐-⅞])")
_REMARKED = re.compile(r"(.+?)\s+#.*")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


class Profile:
    """What a column holds."""

    def __init__(self, table: Table, at: int) -> None:
        self.table, self.at, self.column = table, at, table.columns[at]
        self.title = table.title(at)
        self.numbers, self.words = len(table), 0
        if self.column.words:
            self.numbers = int(np.count_nonzero(self.column.codes == NUMBER))
            self.words = int(np.count_nonzero(self._worded))
        self.filled = self.numbers + self.words
        if not self.numbers:  # among words, "-" and "none" are words too
            self.filled = len(table) - int(np.count_nonzero(self.column.holds(MISSING)))

    @property
    def _worded(self) -> Array:
        return np.asarray((self.column.codes != NUMBER) & ~self.column.holds(MISSING_NUMBER))

    @cached_property
    def values(self) -> Array:
        """The distinct numbers. A long column that starts with many is not searched further."""
        # Asking for the counts spares start-up the import of numpy.ma.
        start, _ = np.unique(self.column.numbers[:20_000], return_counts=True)
        whole = len(start) > 10_000 or len(self.column) <= 20_000
        values = start if whole else np.unique(self.column.numbers)
        return np.asarray(values[~np.isnan(values)])

    @cached_property
    def spellings(self) -> list[str]:
        return [word for word in self.column.words if word.lower() not in MISSING]

    @property
    def distinct(self) -> int:
        words = self.spellings
        return len(self.values) + len(words if len(words) > 1000 else set(map(folded, words)))

    @property
    def sparse(self) -> bool:
        """Whether using it would cost nearly all the rows."""
        return 4 * self.filled < len(self.table)

    @property
    def whole(self) -> bool:
        return bool((self.values % 1 == 0).all())

    @property
    def numeric(self) -> bool:
        """Whether any words in it are strays. Those of 2, 4, more and of ticket codes are not."""
        if self.words and all(map(_FRACTION.fullmatch, self.spellings[:50])):
            return True
        if not self.numbers and len(self.spellings) > min(10, self.filled / 2):
            units = [_MEASURE.fullmatch(word) for word in self.spellings[:50]]
            return all(units) and len({unit and unit[1] for unit in units}) == 1  # 36.7 mm
        if not self.words or not self.numbers:
            return bool(self.numbers)
        if self.words >= max(10, self.filled / 5):
            return len(self.spellings) < 10 and (len(self.values) > TINY or not self.whole)
        return self.numbers >= self.words or not self.whole

    @property
    def repeats(self) -> bool:
        return self.distinct <= MOST_GUESSED and 2 * self.distinct <= self.filled

    @cached_property
    def sentences(self) -> bool:
        if self.numeric or not self.words:
            return False
        return self.length >= (5 if self.repeats else 2.5)

    @cached_property
    def length(self) -> float:
        """The mean number of words in a cell."""
        sample = self.spellings[:200]
        text = " ".join(cell[:1000] for cell in sample)
        return (len(text.split()) + len(_UNSPACED.findall(text)) / 2) / max(1, len(sample))

    @cached_property
    def is_id(self) -> bool:
        table, name = self.table, self.column.name
        if table.has_header and (_ID.fullmatch(name) or (self.at == 0 and not name)):
            return True
        if self.at or len(table.columns) < 3 or self.numbers != len(table) or not self.whole:
            return False
        if table.has_header:
            numbers = self.column.numbers
            counts = np.array_equal(numbers, numbers[0] + np.arange(len(table)))
            return bool(_COUNTER.fullmatch(name)) and (counts or len(table) > TINY) and self._unique
        return len(table) >= 100 and self._unique

    @property
    def _unique(self) -> bool:
        """Codes that run into millions may repeat a little, as a returning patient's does."""
        values = np.unique(self.column.numbers)
        codes = values[0] > 9999 and values[-1] > 1e6
        return len(values) >= self.numbers * (0.9 if codes else 1)

    @property
    def candidate(self) -> bool:
        if self.is_id or self.sparse or not self.whole or not 2 <= self.distinct <= MOST_GUESSED:
            return False
        return (self.repeats or self.filled <= TINY) and not self.sentences

    def refuse_strays(self) -> None:
        if self.words:
            row = int(self._worded.argmax())
            word = self.column.words[self.column.codes[row]]
            if _FRACTION.fullmatch(word):
                advice = "Write fractions as decimals, or leave the column out with --features."
            else:
                advice = "Correct it, or leave the cell empty to skip the row."
            raise self.refusal(row, f"is not a number. {advice}")

    def refusal(self, row: int, why: str) -> InputError:
        word = quoted(self.column.words[self.column.codes[row]])
        return InputError(f"Line {self.table.lines[row]:,}, {self.title}: {word} {why}")

    def objection(self) -> str | None:
        """Why it is no feature unless it is asked for."""
        if self.is_id:
            return "it is an id"
        if self.sparse:
            return "most of its cells are empty" if self.filled else "it is empty"
        if self.numeric:
            return None
        if self.distinct == 1 < len(self.table):
            return "it holds only one word"
        if self.sentences:
            return "it holds text, which --text learns from"
        if all(map(_DATE.fullmatch, self.spellings[:20])):
            return "it holds dates or times"
        if self.repeats or (self.filled <= TINY and self.distinct < max(3, self.filled)):
            return None
        return f"it holds {self.distinct:,} different words"


@dataclass
class Roles:
    label: int
    text: int | None = None
    features: list[int] = field(default_factory=list)
    categorical: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def choose_roles(table: Table, options: DataOptions) -> Roles:
    if len(table.columns) < 2:
        raise InputError(
            "Found only one column. Put commas, semicolons, tabs or spaces between the features "
            "and the label."
        )
    profiles = [Profile(table, at) for at in range(len(table.columns))]
    text = find_column(table, options.text, "--text") if options.text else None
    features = find_columns(table, options.features)
    if text is not None and features:
        raise InputError("Give --text or --features, not both.")
    if options.label:
        roles = Roles(find_column(table, options.label, "--label"))
    else:
        taken = {text, *features}
        roles = _guess_label([p for p in profiles if p.at not in taken] or profiles)
    label = profiles[roles.label]
    if roles.label in (text, *features):
        raise InputError(f"The label, {label.title}, cannot also be learnt from.")
    _check_label(label)
    if text is not None:
        roles.text = text
    elif len(features) == 1 and profiles[features[0]].sentences:
        roles.text = features[0]
    else:
        roles.features = features
        if not features:
            _guess_features(roles, [p for p in profiles if p is not label])
    for profile in (profiles[at] for at in roles.features):
        if profile.numeric:
            profile.refuse_strays()
        else:
            roles.categorical.add(profile.at)
    return roles


def _guess_label(profiles: list[Profile]) -> Roles:
    names = {p.column.name.casefold(): p for p in profiles}
    named = [names[name] for name in LABEL_NAMES if name in names]
    last = next((p for p in reversed(profiles) if not p.sparse), profiles[-1])
    if len(named) == 1:
        return Roles(
            named[0].at, notes=[f"The label is {named[0].title}."] * (named[0] is not last)
        )
    if named or last.candidate:
        label = named[0] if named else last
        return Roles(label.at, notes=[f"The label is {label.title}. --label picks another."])
    candidates = [p for p in profiles if p.candidate]
    if last.distinct == 1 and (not candidates or last.words or len(last.table) <= TINY):
        return Roles(last.at)  # which is then refused for having one class
    if len(candidates) == 1:
        title = candidates[0].title
        return Roles(candidates[0].at, notes=[f"The label is {title}, the only one that can be."])
    if not candidates:
        raise InputError(
            f"No column looks like a label: 2 to {MOST_GUESSED} words or whole numbers that "
            "repeat. Name it with --label."
        )
    choices = listed(f"{p.title} ({p.distinct} values)" for p in candidates)
    raise InputError(f"Which column is the label? Name it with --label. It could be {choices}.")


def _check_label(label: Profile) -> None:
    words, codes = label.column.words, label.column.codes
    if label.distinct > 2 and _ends_in_total(label):
        raise label.refusal(-1, "looks like a summary of the rows, not a class. Remove the line.")
    for code, word in enumerate(words[:MOST_GUESSED]):
        if (bare := _REMARKED.fullmatch(word)) and (is_number(bare[1]) or bare[1] in words):
            row = int((codes == code).argmax())
            raise label.refusal(row, "ends in a comment. Put it on a line of its own.")
    if label.numeric and label.words <= max(1, label.filled / 50) < label.numbers:
        label.refuse_strays()
    if not label.whole and label.distinct > TINY / 2:
        raise InputError(
            f"The label, {label.title}, holds measurements, and a perceptron learns classes. "
            "Name another column with --label."
        )


def _ends_in_total(label: Profile) -> bool:
    """As "average" is also a fair name for a class, that row must hold the means."""
    codes = label.column.codes
    word = "" if codes[-1] == NUMBER else label.column.words[codes[-1]]
    if not TOTAL.fullmatch(word) or codes[-1] in codes[:-1]:
        return False
    columns = (c.numbers for c in label.table.columns if not c.words)
    means = (np.isclose(x[-1], x[:-1].mean(), 0.01, 0.05) for x in columns)
    return word[0].lower() not in "ma" or all(means)


def _guess_features(roles: Roles, profiles: list[Profile]) -> None:
    objections = {profile: profile.objection() for profile in profiles}
    roles.features = [p.at for p in profiles if not objections[p]]
    texts = [p for p in profiles if not p.numeric and not p.is_id and p.length > 1]
    if len(roles.features) == 1 and any(p.at in roles.features and p.length >= 3 for p in texts):
        roles.features = []  # a few sentences, each of them many times
    if not roles.features and texts:
        text = max(texts, key=lambda profile: profile.length)
        roles.text, objections[text] = text.at, None
        roles.notes.append(f"The texts are in {text.title}.")
    left_out = [f"Left out {p.title}: {why}." for p, why in objections.items() if why]
    if not roles.features and roles.text is None:
        raise InputError(
            " ".join(["No features are left.", *left_out[:5], "Name some with --features."])
        )
    roles.notes += left_out


def named_column(table: Table, name: str) -> int | None:
    """By its exact name, else by one that differs only in case or spacing."""
    found = [at for at, known in enumerate(table.names) if known == name]
    key = folded(name)
    found = found or [at for at, known in enumerate(table.names) if folded(known) == key]
    if len(found) > 1:
        numbers = listed(str(at + 1) for at in found)
        raise InputError(f"Columns {numbers} are all named {quoted(name)}. Rename them.")
    return found[0] if found else None


def find_column(table: Table, name: str, option: str) -> int:
    width = len(table.columns)
    if (at := named_column(table, name)) is not None:
        return at
    if name.isdecimal() and len(name) < 10 and 1 <= int(name) <= width:
        return int(name) - 1
    hint = suggestion(name, table.names) if table.has_header and not name.isdecimal() else ""
    names = f": {listed(table.names)}" if table.has_header else ""
    hint = hint or f" The columns are 1 to {width}{names}."
    raise InputError(f"{option}: there is no column {quoted(name)}.{hint}")


def find_columns(table: Table, names: tuple[str, ...]) -> list[int]:
    columns: list[int] = []
    for name in names:
        ends = re.fullmatch(r"(\d+) *- *(\d+)", name)
        if ends and name not in table.names:
            first, last = (find_column(table, end, "--features") for end in ends.groups())
            if first > last:
                raise InputError(f"--features: the range {name} runs backwards.")
            columns += range(first, last + 1)
        else:
            columns.append(find_column(table, name, "--features"))
    return list(dict.fromkeys(columns))
