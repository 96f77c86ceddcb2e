"""Updates per epoch as bars, on a timeline."""

from dataclasses import dataclass

import numpy as np

from ...core.numbers import Array
from ...core.run import Run
from ..lines import Line

_EIGHTHS = np.array(list(" ▁▂▃▄▅▆▇█"))
WIDEST_BAR = 4


@dataclass(frozen=True)
class Chart:
    lines: list[Line]
    edges: Array  # see Tally.bars
    left: int
    bar_width: int

    def epoch_at(self, column: int) -> int | None:
        bar = (column - self.left) // self.bar_width
        return int(self.edges[bar + 1]) if 0 <= bar < len(self.edges) - 1 else None


def chart(run: Run, epochs: int, updates: int, now: int, width: int, height: int) -> Chart:
    """The first `epochs`, which hold `updates` in all. The bar of epoch `now` is highlighted."""
    left = len(f"{run.epoch_length:,}") + 2
    room, rows = max(1, width - left - 1), max(1, height - 1)
    edges, values = run.tally.bars(epochs, room, updates)
    bar_width = min(WIDEST_BAR, room // max(1, len(values)))
    top = max(1, int(np.ceil(values.max(initial=0))))
    eighths = np.ceil(values * (8 * rows / top) - 1e-9).astype(int)
    current = int(np.searchsorted(edges, now)) - 1
    lines = []
    for row in range(rows):
        chars = _EIGHTHS[np.clip(eighths - 8 * (rows - 1 - row), 0, 8)].tolist()
        bars = [(char * max(1, bar_width - 1)).ljust(bar_width) for char in chars]
        label = f"{top:,}┤" if row == 0 else "│"
        lines.append([(label.rjust(left), "muted"), *_split(bars, current, "bar", "accent")])
    axis = _axis(edges, current, bar_width, room)
    return Chart([*lines, [("└".rjust(left), "muted"), *axis]][:height], edges, left, bar_width)


def _split(bars: list[str], current: int, past: str, present: str) -> Line:
    before, after = bars[: max(0, current)], bars[current + 1 :]
    return [
        ("".join(before), past),
        ("".join(bars[len(before) : current + 1]), present),
        ("".join(after), "faint"),
    ]


def _axis(edges: Array, current: int, bar_width: int, room: int) -> Line:
    """Epoch numbers where they fit, and a pointer under the current bar if it has no number."""
    bars, axis = len(edges) - 1, "─" * room
    every = bar_width > len(str(edges[-1]))
    for bar in range(bars) if every else (0, bars - 1)[: min(2, bars)]:
        label = f"{edges[bar + 1] if bar else 1:,}"
        column = min(bar * bar_width, room - len(label))
        axis = axis[:column] + label + axis[column + len(label) :]
    if current < 0:
        return [(axis, "muted")]
    start = current * bar_width
    stop = start + (len(str(edges[current + 1])) if every else 1)
    pointer = axis[start:stop].replace("─", "▲")
    if not every and pointer != "▲":  # it stands over one of the two numbers
        return [(axis, "muted")]
    return [(axis[:start], "muted"), (pointer, "accent bold"), (axis[stop:], "muted")]
