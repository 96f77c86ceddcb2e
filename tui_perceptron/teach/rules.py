"""The conventions of a run in full sentences: all that is needed to work it by hand."""

from ..core.dataset import Dataset
from ..core.numbers import written
from ..core.settings import Settings
from ..render.digits import bracketed


def rules_in_words(data: Dataset, settings: Settings) -> list[str]:
    products = [f"w{j} × x{j}" for j in range(1, len(data.features) + 1)]
    bias = [] if settings.bias is None else [f"bias × {bracketed(written(settings.bias))}"]
    total = " + ".join(bias + products) + ("." if bias else ". There is no bias.")
    if data.binary:
        return [f"sum = {total}", *_two_classes(data, settings), *_inputs(settings)]
    return [
        f"Each class has its own weights, and its own sum = {total}",
        "Predict the class with the largest sum. Of equal sums, take the first class.",
        _one_against_rest(settings) if settings.multiclass == "ovr" else _argmax(settings),
        *_inputs(settings),
    ]


def _inputs(settings: Settings) -> list[str]:
    if settings.bias is None:
        return []
    return [f"The bias is updated like any weight. Its input x is always {written(settings.bias)}."]


def _two_classes(data: Dataset, settings: Settings) -> list[str]:
    codes = ("0", "1") if settings.labels == "01" else ("-1", "+1")
    names = data.classes[1 - data.positive], data.classes[data.positive]
    no, yes = (
        code if name.lstrip("+") == code.lstrip("+") else f"{name} ({code})"
        for name, code in zip(names, codes, strict=True)
    )
    edge, rate = written(settings.threshold), written(settings.rate)
    tie = {"negative": no, "positive": yes, "mistake": "no class, and that counts as wrong"}
    by_sign = f"{_stride(settings)} × t × x, where t is +1 for target {yes} and -1 for target {no}"
    by_error = settings.update == "error" and settings.tie != "mistake" and not settings.margin
    change = f"{rate} × (target − prediction) × x" if by_error else by_sign
    return [
        f"Predict {yes} if the sum is above {edge}, and {no} if it is below. "
        f"A sum of exactly {edge} predicts {tie[settings.tie]}.",
        f"If the prediction is wrong{_margin(settings)}, update each weight: w ← w + {change}.",
    ]


def _stride(settings: Settings) -> str:
    return written(settings.rate) + " × 2" * (settings.factor == 2)


def _margin(settings: Settings) -> str:
    near = f", or the sum is within {written(settings.margin)} of {written(settings.threshold)}"
    return f"{near} (inclusive)" if settings.margin else ""


def _one_against_rest(settings: Settings) -> str:
    edge = written(settings.threshold)
    tie = {"negative": "says no", "positive": "says yes", "mistake": "is always wrong"}
    return (
        f"Each class learns alone: a sum above {edge} says yes, one below says no, and exactly "
        f"{edge} {tie[settings.tie]}. If a class is wrong{_margin(settings)}, update its weights: "
        f"w ← w + {_stride(settings)} × t × x, where t is +1 for the target class and -1 otherwise."
    )


def _argmax(settings: Settings) -> str:
    margin, rate = written(settings.margin), written(settings.rate)
    close = f", or the target leads by {margin} or less" if settings.margin else ""
    return (
        f"If the prediction is wrong{close}, add {rate} × x to the target's weights, and subtract "
        "it from those of the other class with the largest sum (the first, of equal sums)."
    )
