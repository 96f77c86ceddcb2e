"""TF-IDF: a text becomes a sparse row with a number for each word that it holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from ..core.dataset import Matrix
from ..core.errors import InputError
from ..core.numbers import Array

_WORD = re.compile(r"\w\w+")


@dataclass(frozen=True, eq=False)
class Vectorizer:
    style: str
    words: Sequence[str]
    weights: Array

    @classmethod
    def fit(cls, texts: Sequence[str], style: str) -> tuple["Vectorizer", Matrix]:
        words = sorted({word for text in texts for word in _WORD.findall(text.lower())})
        if not words:
            raise InputError("There are no words in the training texts.")
        counts = cls(style, words, np.ones(len(words))).transform(texts)
        found_in = np.bincount(counts.indices, minlength=len(words))
        fitted = cls(style, words, np.log((1 + len(texts)) / (1 + found_in)) + 1)
        return fitted, fitted.transform(texts)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

    def transform(self, texts: Sequence[str]) -> Matrix:
        from scipy.sparse import csr_array

        columns: list[int] = []
        starts = [0]
        for text in texts:
            columns += [self._columns[w] for w in _WORD.findall(text.lower()) if w in self._columns]
            starts.append(len(columns))
        parts = np.ones(len(columns)), np.array(columns, np.int32), np.array(starts, np.int32)
        x = csr_array(parts, shape=(len(texts), len(self.words)))
        x.sum_duplicates()
        if self.style == "rich":
            x.data = 1 + np.log(x.data)
        x.data *= self.weights[x.indices]
        x.data /= np.repeat(np.sqrt((x * x).sum(axis=1)), np.diff(x.indptr))
        return x

    def spans(self, text: str) -> list[tuple[int, int, int]]:
        found = ((match, self._columns.get(match[0].lower())) for match in _WORD.finditer(text))
        return [(*match.span(), column) for match, column in found if column is not None]

    def to_data(self) -> dict[str, Any]:
        return {"style": self.style, "words": list(self.words), "weights": self.weights.tolist()}

    @classmethod
    def from_data(cls, data: Any) -> "Vectorizer":
        match data:
            case {"style": "rich" | "plain" as style, "words": list(words), "weights": list(sizes)}:
                named = set(map(type, words)) == {str} and len(set(words)) == len(sizes)
                sized = all(type(size) is float and 0 < size < 1e9 for size in sizes)
                if named and sized and len(words) == len(sizes):
                    return cls(style, words, np.array(sizes))
        raise InputError("The model's list of words is damaged.")
