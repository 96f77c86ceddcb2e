"""The words that weigh most."""

import numpy as np

from ...core.dataset import Dataset
from ...core.model import Model
from ...core.numbers import Array


def class_weights(model: Model, index: int) -> Array:
    """How much each feature speaks for a class."""
    if len(model.raw) > 1:
        return model.lines[index, 1:]
    return model.lines[0, 1:] * (1 if index == model.positive else -1)


def strongest(weights: Array, most: int) -> Array:
    """The indices of the largest weights above 0, largest first."""
    found = np.flatnonzero(weights > 0)
    if len(found) > most:
        found = np.sort(found[np.argpartition(-weights[found], most)[:most]])
    return found[np.argsort(-weights[found], kind="stable")]


def strongest_words(model: Model, data: Dataset, most: int) -> list[list[str]]:
    return [
        [data.features[j] for j in strongest(class_weights(model, index), most)]
        for index in range(len(data.classes))
    ]
