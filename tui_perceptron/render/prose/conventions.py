"""A run's settings in a few words each."""

from ...core.numbers import written
from ...core.options import as_text
from ...core.run import Run


def conventions(run: Run) -> list[str]:
    """Those that shape this run, the most telling first."""
    settings, data = run.settings, run.data
    two_sided = settings.two_sided(data.binary)
    order = settings.order if isinstance(settings.order, str) else "listed order"
    bias = "no bias" if settings.bias is None else f"bias input {written(settings.bias)}"
    phrases = [
        (settings.variant, settings.variant != "plain" or data.is_text),
        (f"margin {written(settings.margin)}", settings.margin or data.is_text),
        (f"rate {written(settings.rate)}", True),
        (f"threshold {written(settings.threshold)}", two_sided and settings.threshold),
        (bias, settings.bias != 1 and not data.is_text),
        (settings.multiclass, not data.binary),
        (f"tie → {settings.tie}", two_sided),
        (run.arithmetic.name, True),
        (bias, settings.bias != 1 and data.is_text),
        ("labels -1/+1", two_sided and settings.labels == "pm1"),
        ("update t × x", two_sided and settings.update == "label"),
        (order, order != "fixed"),
        (f"start {as_text(settings.init)[:30]}", settings.init != "zeros"),
    ]
    return [phrase for phrase, applies in phrases if applies]


def result_title(run: Run) -> str:
    return "Result" if run.settings.variant == "plain" else f"Result ({run.settings.variant})"
