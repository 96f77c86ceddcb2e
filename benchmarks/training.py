"""Training through the Python API, beside scikit-learn and mlpack, and streaming a trace.

Run: python -m benchmarks.training [DATA_FOLDER]. Runs are warm, checkpoints included, and the best
of five. With a folder that holds 20news-bydate.tar.gz, sparse text is timed too.
"""

import subprocess
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter
from timeit import timeit

import mlpack
import numpy as np
from sklearn.linear_model import Perceptron

import tui_perceptron
from tui_perceptron.data.problem import load

from .text import ARCHIVE, THREE, news_options

SHAPES = (200, 2), (100_000, 2), (208, 60), (100_000, 20), (100_000, 100), (10_000, 784)
THEIRS = {"preset": "sklearn", "order": "fixed", "arithmetic": "float"}
CONVENTIONS = {
    "exact": {"arithmetic": "exact"},
    "tie negative, 0/1": {"preset": "hackeling"},
    "threshold, no bias": {"preset": "negnevitsky"},
    "margin": {"preset": "fausett"},
    "averaged": {"variant": "averaged"},
    "shuffle": {"order": "shuffle"},
}


def best(*jobs: Callable[[], object]) -> list[float]:
    """The jobs take turns, so that a busy spell of the machine falls on all of them."""
    return np.min([[timeit(job, number=1) for job in jobs] for _ in range(5)], axis=0).tolist()


def noisy(rows: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """A linear rule with 2% of the labels flipped, and one row twice, so that no run converges."""
    rng = np.random.default_rng(rows + width)
    x = rng.normal(size=(rows, width))
    y = (x @ rng.normal(size=width) > 0) ^ (rng.random(rows) < 0.02)
    x[-1], y[-1] = x[0], not y[0]
    return x, y.astype(int)


def epochs_for(x: object, y: np.ndarray, options: dict[str, object]) -> int:
    epochs = 2
    tui_perceptron.train(x, y, epochs=1 + 10**6 // len(y), **options)  # long enough to compile
    while best(partial(tui_perceptron.train, x, y, epochs=epochs, **options))[0] < 0.1:
        epochs *= 2
    return epochs


def race(name: str, x: object, y: np.ndarray, **own: object) -> float:
    options = THEIRS | own
    epochs = epochs_for(x, y, options)
    theirs = Perceptron(tol=None, shuffle=False, max_iter=epochs, fit_intercept=not own)
    jobs = [
        partial(tui_perceptron.train, x, y, epochs=epochs, **options),
        partial(theirs.fit, x, y),
    ]
    if isinstance(x, np.ndarray):
        jobs.append(partial(mlpack.perceptron, training=x, labels=y, max_iterations=epochs))
    ours, second, *third = best(*jobs)
    run, ratio = jobs[0](), second / ours
    equal = np.allclose(run.weights, theirs.coef_.squeeze(), rtol=1e-9, atol=1e-9)
    beside = f", {third[0] / ours:.1f}x mlpack" if third else ""
    step = f"{ours / len(run) * 1e9:.1f} ns a step"
    weights = "equal weights" if equal else "OTHER WEIGHTS"
    print(f"{name}: {step}, {ratio:.1f}x scikit-learn{beside}, {weights}")
    return ratio


def texts(folder: Path) -> list[float]:
    """No bias: on empty texts, its last bit would decide ties differently in the two programs."""
    every, three = (
        load(str(folder / ARCHIVE), news_options(groups) | {"tfidf": "plain"}).data.train
        for groups in ((), THREE)
    )
    return [
        race("text, 20 groups", every.x, every.y, bias=None),
        race("text, 3 groups", three.x, three.y, bias=None),
        race("text, 2 classes", every.x, every.y < 10, bias=None),
    ]


def conventions() -> None:
    x, y = noisy(100_000, 20)
    x = x.round(3)
    epochs = epochs_for(x, y, THEIRS)
    for name, own in CONVENTIONS.items():
        asked = {"shuffle": name == "shuffle", "tol": None, "max_iter": epochs}
        theirs, ours = best(
            partial(Perceptron(**asked).fit, x, y),
            partial(tui_perceptron.train, x, y, epochs=epochs, **THEIRS | own),
        )
        print(f"100000x20, {name}: {theirs / ours:.1f}x scikit-learn")


def streaming() -> None:
    for format in ("csv", "jsonl", "table"):
        command = [sys.executable, "-m", "tui_perceptron", "trace", "blobs", "--epochs", "5000"]
        began = perf_counter()
        subprocess.run([*command, "--format", format], stdout=subprocess.DEVNULL, check=True)
        print(f"trace --format {format}: {10**6 / (perf_counter() - began):,.0f} steps a second")


def main(folder: str = "") -> None:
    warnings.simplefilter("ignore")
    dense = [race(f"{rows}x{width}", *noisy(rows, width)) for rows, width in SHAPES]
    sparse = texts(Path(folder)) if folder else []
    for name, ratios in {"dense": dense, "text": sparse, "all": dense + sparse}.items():
        if ratios:
            print(f"{name}: geometric mean {geometric_mean(ratios):.2f}x, least {min(ratios):.1f}x")
    conventions()
    streaming()


if __name__ == "__main__":
    main(*sys.argv[1:])
