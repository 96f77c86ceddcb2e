"""The built-in problems, which are problem files in the datasets package."""

import tomllib
from importlib import import_module
from pathlib import Path

import numpy as np

from ..core.chance import generator
from ..core.numbers import Array

NAMES = (
    *("kittens", "and", "or", "nand", "xor", "blobs", "circles", "trio", "iris"),
    *("negnevitsky", "fausett", "lihang", "cs188", "posts", "newsgroups"),
)
PLACES = 4  # few enough that generated points stay exact


def builtins() -> dict[str, str]:
    """Each one's name and what it shows, in teaching order."""
    return {name: tomllib.loads(file_of(name).read_text("utf-8"))["description"] for name in NAMES}


def file_of(name: str) -> Path:
    return Path(import_module("tui_perceptron.datasets").__path__[0], f"{name}.toml")


def _blobs(chance: "np.random.RandomState") -> tuple[Array, Array]:
    labels = np.repeat([1, -1], 100)
    return chance.normal(0.15 * labels[:, None], 0.15, (len(labels), 2)), labels


def _circles(chance: "np.random.RandomState") -> tuple[Array, Array]:
    inner = np.repeat([True, False], 40)
    radius = np.where(inner, chance.uniform(0.1, 0.5, 80), chance.uniform(0.8, 1.1, 80))
    angle = chance.uniform(0, 2 * np.pi, 80)
    points = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    return points, np.where(inner, "inner", "outer")


GENERATORS = {"blobs": _blobs, "circles": _circles}


def draw(name: str, seed: int, part: str) -> tuple[Array, Array]:
    """Shuffled points and their labels. Each part, train or test, is a draw of its own."""
    chance = generator(seed, f"{name} {part}")
    points, labels = GENERATORS[name](chance)
    order = chance.permutation(len(labels))
    return points[order].round(PLACES) + 0.0, labels[order]
