"""Opening a large CSV file, against pandas.read_csv. Run: python -m benchmarks.reading [ROWS]

Each reader runs in a process of its own. The time is the CPU time of the call, imports aside.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

FEATURES = 20
STYLES = {"4 decimals": "%.4f", "17 digits": "%.17g"}
READERS = {
    "ours": ("from tui_perceptron.data.problem import load", "load(sys.argv[1], {})"),
    "pandas": ("from pandas import read_csv", "read_csv(sys.argv[1])"),
}
TIMED = """
import resource, sys, time
{}
start = time.process_time()
{}
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(time.process_time() - start, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def write(path: Path, rows: int, style: str) -> None:
    chance, line = np.random.default_rng(0), ",".join([style] * FEATURES)
    with path.open("w") as file:
        print(*(f"f{number}" for number in range(FEATURES)), "label", sep=",", file=file)
        for at in range(0, rows, 10_000):
            for row in chance.normal(size=(min(10_000, rows - at), FEATURES)).tolist():
                file.write(line % tuple(row) + (",yes\n" if row[0] > 0 else ",no\n"))


def measure(reader: str, path: Path) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    command = [sys.executable, "-c", TIMED.format(*READERS[reader]), str(path)]
    seconds, memory = subprocess.run(command, capture_output=True, check=True).stdout.split()
    return float(seconds), float(memory)


def main(rows: int = 1_000_000) -> None:
    for name, style in STYLES.items():
        with TemporaryDirectory() as folder:
            write(path := Path(folder, "rows.csv"), rows, style)
            size = path.stat().st_size >> 20
            (ours, memory), (theirs, their_memory) = (measure(one, path) for one in READERS)
        print(
            f"{rows:,} x {FEATURES}, {name}, {size} MB: {ours:.1f} s in {memory:.0f} MB; pandas "
            f"{theirs:.1f} s in {their_memory:.0f} MB; {ours / theirs:.1f}x its time"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
