"""A comparison as a table and in words."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len

from ...core.comparison import Parting, Spread
from ...core.run import Run
from ..cells import pad, safe
from ..digits import percent

_HOW = {
    "row": "they take different rows",
    "prediction": "they predict differently",
    "update": "they predict the same but update differently",
}


def parting_sentence(runs: Sequence[Run], parting: Parting | None) -> str:
    if parting is None:
        return "The runs never part: they make the same predictions and update at the same steps."
    epochs = {run.epoch_of(parting.step) for run in runs}
    epoch = f" (epoch {epochs.pop():,})" if len(epochs) == 1 else ""
    return f"The runs part at step {parting.step:,}{epoch}, where {_HOW[parting.what]}."


def comparison_table(
    names: Sequence[str], results: Sequence[Mapping[str, Spread]], seeds: int
) -> list[str]:
    """A line per run, with the `measures` as columns."""
    keys = list(dict.fromkeys(key for result in results for key in result))
    rows = [["", *(key.replace("_", " ") for key in keys)]]
    for name, result in zip(names, results, strict=True):
        rows.append(
            [safe(name), *(_cell(k, result[k], seeds) if k in result else "" for k in keys)]
        )
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "   ".join(pad(cell, widths[i], right=i > 0) for i, cell in enumerate(row)) for row in rows
    ]
    return lines if seeds == 1 else [f"Mean ± standard deviation over {seeds:,} seeds", *lines]


def _cell(key: str, spread: Spread, seeds: int) -> str:
    if key == "converged":
        if seeds == 1:
            return "yes" if spread.mean else "no"
        return f"{round(spread.mean * seeds):,} of {seeds:,}"
    text = percent if key.endswith("error") else f"{{:,.{int(seeds > 1)}f}}".format
    return text(spread.mean) + ("" if seeds == 1 else f" ± {text(spread.sd)}")
