"""The app over a pseudo-terminal. Run: python -m benchmarks.app [DATA_FOLDER]

It is held against a bare Textual app with a 24-row DataTable. With a folder that holds sonar.csv
and 20news-bydate.tar.gz, the long runs are timed too. Use an install with compiled bytecode.
"""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import numpy as np

from .terminal import Terminal

OURS = [sys.executable, "-m", "tui_perceptron"]
BARE = """
from textual.app import App
from textual.widgets import DataTable
class Bare(App):
    def compose(self):
        yield DataTable(cursor_type="row")
    def on_mount(self):
        table = self.query_one(DataTable)
        table.add_columns(*"abcdefghijkl")
        table.add_rows([["ready", *range(row, row + 11)] for row in range(24)])
Bare().run()
"""
TOUR = ["left"] * 8 + ["[", "[", "M", "M", "right", "right", "m", "]", "home", "end"]


def against_a_bare_app(size: tuple[int, int]) -> None:
    apps = {
        "bare": ([sys.executable, "-c", BARE], "ready", ["down"] * 22 + ["up"] * 22),
        "ours": (OURS, "wrong now", ["right"] * 22 + ["left"] * 22),
    }
    starts, steps = {name: [] for name in apps}, {name: [] for name in apps}
    for turn in range(7):
        for name, (command, ready, keys) in apps.items():
            terminal = Terminal(command, size)
            starts[name].append(terminal.until(ready) - terminal.began)
            terminal.drain(0.3)
            steps[name] += [terminal.answer(key)[1] for key in keys if turn < 2]
            terminal.close()
    for what, times in (("first frame", starts), ("a step", steps)):
        ours, bare = median(times["ours"]), median(times["bare"])
        both = f"{ours * 1e3:.1f} ms, bare {bare * 1e3:.1f} ms"
        print(f"{size[0]}x{size[1]} {what}: {both}, ratio {ours / bare:.2f}")


def long_run(name: str, arguments: list[str], ended: str) -> None:
    terminal = Terminal([*OURS, *arguments], (140, 40))
    opened = terminal.until("wrong now") - terminal.began
    terminal.drain(1)
    terminal.send("r")
    began = perf_counter()
    ran = terminal.until(ended) - began
    sleep(4)  # the verdict
    terminal.drain(0.5)
    times = np.array([terminal.answer(key, 0.3) for key in TOUR]) * 1e3
    for _ in range(200):  # a key held down, at five times the usual rate
        terminal.send("left")
        released = perf_counter()
        terminal.drain(0.006)
    lag = (terminal.drain(0.3) or [released])[-1] - released
    print(f"{name}: opens in {opened:.1f} s, runs in {ran:.1f} s, peak {terminal.close():.0f} MB")
    print(
        f"  a key is answered in {median(times[:, 0]):.0f} ms, at worst {times[:, 0].max():.0f} ms"
    )
    print(
        f"  all panels follow in {median(times[:, 1]):.0f} ms, at worst {times[:, 1].max():.0f} ms"
    )
    print(f"  a held key is caught up with {lag * 1e3:.0f} ms after its release")


def main(folder: str = "") -> None:
    for size in (80, 24), (200, 60):
        against_a_bare_app(size)
    with TemporaryDirectory() as scratch:
        rng, path = np.random.default_rng(0), Path(scratch, "million.csv")
        y = rng.integers(2, size=10**6)
        rows = np.c_[rng.normal(size=(10**6, 2)) + y[:, None], y]
        np.savetxt(path, rows, ["%.3f", "%.3f", "%d"], ",")
        long_run("1,000,000 x 2", [str(path), "--epochs", "20"], "Stopped at the limit")
    if folder:
        sonar = ["--tie", "mistake", "--positive", "M", "--epochs", "300000"]
        long_run("sonar", [str(Path(folder, "sonar.csv")), *sonar], "Converged after")
        news = [str(Path(folder, "20news-bydate.tar.gz")), "--strip", "headers,footers,quotes"]
        long_run("20 newsgroups", news, "Stopped at the limit")


if __name__ == "__main__":
    main(*sys.argv[1:])
