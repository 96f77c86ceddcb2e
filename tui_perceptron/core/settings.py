"""The conventions on which textbooks differ, and each book's choice of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, localcontext
from typing import Any

from .errors import InputError
from .options import (
    Option,
    as_text,
    choice,
    decimal,
    items,
    one_of,
    option,
    options_of,
    read_all,
    whole,
)

MOST_EPOCHS = 10**12
Start = str | tuple[tuple[Decimal, ...], ...]
Order = str | tuple[int, ...]


def _rate(value: object) -> Decimal:
    if (rate := decimal(value)) <= 0:
        raise InputError("must be above 0")
    return rate


def _margin(value: object) -> Decimal:
    if (margin := decimal(value)) < 0:
        raise InputError("must be 0 or more")
    return margin


def _bias(value: object) -> Decimal | None:
    return None if as_text(value).strip().lower() == "none" else decimal(value)


def _start(value: object) -> Start:
    text = as_text(value).strip().lower()
    if text in ("zeros", "random"):
        return text
    try:
        return tuple(tuple(map(decimal, items(group))) for group in text.split(";"))
    except InputError:
        raise InputError("must be zeros, random or numbers such as 0,0.3,-0.1") from None


def _order(value: object) -> Order:
    text = as_text(value).strip().lower()
    if text in ("fixed", "shuffle", "shuffle-once"):
        return text
    try:
        return tuple(map(whole(1, 2**31), items(text)))
    except InputError:
        raise InputError("must be fixed, shuffle, shuffle-once or rows such as 1,3,3") from None


@dataclass(frozen=True)
class Settings:
    rate: Decimal = option(Decimal(1), _rate, "The learning rate, which scales each update.", "X")
    epochs: int = option(1000, whole(1, MOST_EPOCHS), "The most passes over the rows.", "N")
    tie: str = choice(
        "negative",
        "positive",
        "mistake",
        help="What a sum equal to the threshold predicts. A mistake always updates.",
    )
    labels: str = choice("01", "pm1", help="Targets written 0/1 or -1/+1.")
    update: str = choice(
        "error", "label", help="Add (target - prediction) * x, or t * x where t is -1 or +1."
    )
    bias: Decimal | None = option(Decimal(1), _bias, "The bias weight's constant input.", "X|none")
    threshold: Decimal = option(Decimal(0), decimal, "The sum is compared with this.", "X")
    margin: Decimal = option(
        Decimal(0), _margin, "Also update on a row that is right by no more than this.", "X"
    )
    init: Start = option(
        "zeros",
        _start,
        "The starting weights: the bias first if there is one, and ; between classes.",
        "zeros|random|B,W1,W2",
    )
    order: Order = option(
        "fixed",
        _order,
        "The order of the rows. A list is one epoch's rows.",
        "fixed|shuffle|shuffle-once|1,3,3",
    )
    seed: int = option(0, whole(0, 2**32 - 1), "Every random choice follows from it.", "N")
    multiclass: str = choice(
        "argmax",
        "ovr",
        help="Move the true class and its best rival, or train each class against the rest.",
    )
    variant: str = choice(
        "plain",
        "averaged",
        "pocket",
        help="The result: the last weights, their mean over all steps, or the best seen.",
    )
    arithmetic: str = choice(
        "auto", "exact", "float", help="Exact decimals as by hand, or float64 as in a program."
    )
    tfidf: str = choice(
        "rich",
        "plain",
        help="Rich adds word beginnings and pairs, and favours words that tell classes apart. "
        "Plain is scikit-learn's TF-IDF.",
    )

    @property
    def factor(self) -> int:
        """The size of target minus prediction on a mistake."""
        return 2 if (self.update, self.labels) == ("error", "pm1") else 1

    def two_sided(self, binary: bool) -> bool:
        """Whether the two-class rule applies, with its tie, threshold and factor."""
        return binary or self.multiclass == "ovr"

    def stride(self, binary: bool) -> Decimal:
        """The multiple of a row that an update adds."""
        with localcontext(prec=100):
            return self.rate * (self.factor if self.two_sided(binary) else 1)


def _book(labels: str, update: str, tie: str, **others: str) -> dict[str, str]:
    return {"labels": labels, "update": update, "tie": tie, **others}


PRESETS = {
    "hackeling": _book("01", "error", "negative"),
    "negnevitsky": _book("01", "error", "positive", bias="none", threshold="0.2"),
    "fausett": _book("pm1", "label", "mistake", margin="0.2"),
    "raschka": _book("pm1", "error", "positive"),
    "cs188": _book("pm1", "label", "positive"),
    "lihang": _book("pm1", "label", "mistake"),
    "sklearn": _book("pm1", "label", "mistake", multiclass="ovr", order="shuffle"),
}
SOURCES = {
    "hackeling": "Hackeling, Mastering Machine Learning with scikit-learn.",
    "negnevitsky": "Negnevitsky, Artificial Intelligence.",
    "fausett": "Fausett, Fundamentals of Neural Networks.",
    "raschka": "Raschka, Python Machine Learning, 1st edition.",
    "cs188": "UC Berkeley's CS188 notes.",
    "lihang": "Li Hang, Statistical Learning Methods.",
    "sklearn": "scikit-learn's Perceptron.",
}
# scikit-learn damps the bias update by 0.01 on sparse input, which is a bias input of 0.1.
PRESETS_ON_TEXT = {"sklearn": {"tfidf": "plain", "bias": "0.1"}}
RESET_BY_PRESETS = ("bias", "threshold", "margin", "multiclass", "variant")
TEXT_DEFAULTS = {
    "rate": "0.1",
    "epochs": "10",
    "bias": "0.1",
    "margin": "1",
    "order": "shuffle",
    "variant": "averaged",
}

SETTINGS = options_of(Settings)
PRESET = Option(
    "preset", None, one_of(*PRESETS), "A source's conventions, by name.", choices=tuple(PRESETS)
)
RULE_OPTIONS = {"preset": PRESET, **SETTINGS}


def preset_options(name: str, text: bool) -> dict[str, object]:
    defaults = {setting: SETTINGS[setting].default for setting in RESET_BY_PRESETS}
    return defaults | PRESETS[name] | (PRESETS_ON_TEXT.get(name, {}) if text else {})


def resolve(*layers: Mapping[str, object], text: bool = False) -> Settings:
    """Settings from layers of options, lowest first. In a layer, options beat its preset."""
    values: dict[str, Any] = dict(TEXT_DEFAULTS) if text else {}
    for layer in layers:
        given = read_all(layer, RULE_OPTIONS)
        if preset := given.pop("preset", None):
            values |= preset_options(preset, text)
        values |= given
    return Settings(**read_all(values, SETTINGS))


def changes(settings: Settings, base: Settings) -> dict[str, Any]:
    """The options that turn `base` into `settings`."""
    return {name: value for name, value in vars(settings).items() if value != getattr(base, name)}
