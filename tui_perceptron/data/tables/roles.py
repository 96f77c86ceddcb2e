"""Which column is the label, which is the text, and which are features."""

import re
from dataclasses import dataclass, field

import numpy as np

from ...core.errors import InputError
from ..options import DataOptions
from ..wording import listed
from .column import NUMBER
from .header import LABEL_NAMES, TOTAL
from .lookup import find_column, find_columns
from .numerals import is_number
from .profile import MOST_GUESSED, TINY, Profile
from .table import Table

_REMARKED = re.compile(r"(.+?)\s+#.*")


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
    if not label.filled:
        raise InputError(f"The label, {label.title}, is empty. Name another with --label.")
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
