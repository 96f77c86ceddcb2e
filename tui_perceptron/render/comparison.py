"""A comparison in words."""

from collections.abc import Sequence

from ..core.comparison import Parting
from ..core.run import Run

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
