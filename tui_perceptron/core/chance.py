"""Random choices that follow from the seed alone."""

from zlib import crc32

import numpy as np


def generator(seed: int, purpose: str) -> "np.random.RandomState":
    """One stream per purpose. NumPy freezes RandomState, so a saved seed keeps its meaning."""
    return np.random.RandomState([seed, crc32(purpose.encode())])
