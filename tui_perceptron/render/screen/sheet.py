"""Lays the step table out in a given width. What does not fit scrolls between pinned columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from rich.cells import cell_len

from ...core.numbers import Array
from ...core.rule import NO_CLASS
from ...core.run import Run
from ..cells import clip, pad, safe
from ..classes import short_names, slots
from ..lines import Line, fit, length
from ..steps.columns import Column, moved_classes, step_columns
from .ledger import Block

HEADINGS = {
    "place": ("Steps",),
    "inputs": ("features", "x"),
    "before": ("weights before", "before"),
    "sums": ("sum per class", "sums"),
    "change": ("update",),
}
BRIEF_TITLES = {"Δbias": "Δb"}
LEAST_TEXT = 12


@dataclass(frozen=True)
class Slot:
    """A column as it is drawn. Numbers line up on their points."""

    column: Column
    title: str
    whole: int  # cells before the point, or all the cells of a text
    fraction: int
    extra: int  # cells for a mark beside the value
    group: str

    @property
    def width(self) -> int:
        return max(cell_len(self.title), self.whole + self.fraction + self.extra)


@dataclass(frozen=True)
class Layout:
    slots: tuple[Slot, ...]
    gap: int
    divider: str
    hidden: tuple[int, int] = (0, 0)  # columns scrolled out on the left and on the right

    def between(self, place: int) -> str:
        same = place == 0 or self.slots[place - 1].group == self.slots[place].group
        return " " * (self.gap if place else 0) if same else self.divider

    @property
    def width(self) -> int:
        return 2 + sum(len(self.between(i)) + slot.width for i, slot in enumerate(self.slots))


class Sheet:
    def __init__(self, run: Run) -> None:
        self._run, self._slots = run, slots(run.data)
        self._columns = [c for c in step_columns(run) if c.group != "after" and c.key != "step"]
        self._sum_line = {
            c.key: k for k, c in enumerate(c for c in self._columns if c.group == "sums")
        }
        self._sizes: dict[str, tuple[int, int]] = {}
        self._measured: dict[str, Sequence[Block]] = {}
        self._names = short_names(run.data.classes, 15)
        self._brief_names = short_names(run.data.classes, 10)

    def layout(self, blocks: Sequence[Block], width: int, scroll: int) -> Layout:
        """Columns only ever grow, so that the table does not jitter."""
        left = tuple(self._slot(c, blocks) for c in self._columns if c.group == "place")
        middle = [c for c in self._columns if c.group != "place"]
        if len(middle) * 3 < width:
            everything = (*left, *(self._slot(column, blocks) for column in middle))
            brief = tuple(replace(s, title=BRIEF_TITLES.get(s.title, s.title)) for s in everything)
            roomy = (Layout(everything, gap, " │ ") for gap in (2, 1))
            for layout in (*roomy, Layout(everything, 1, "│"), Layout(brief, 1, "│")):
                if layout.width <= width:
                    return layout
        binary, tight = self._run.data.binary, width < 110
        pinned = [c for c in middle if c.group == "outcome" or (c.group == "sums" and binary)]
        moving = sorted((c for c in middle if c not in pinned), key=self._urgency)
        right = tuple(self._slot(column, blocks, tight) for column in pinned)
        scroll, shown = min(scroll, len(moving) - 1), list[Slot]()

        def arranged(*more: Slot) -> Layout:
            hidden = scroll, len(moving) - scroll - len(shown)
            return Layout((*left, *shown, *more, *right), 1, "│" if tight else " │ ", hidden)

        for column in moving[scroll:]:
            slot = self._slot(column, blocks, tight)
            over = arranged(slot).width - width
            if over > 0 and not column.numeric and slot.whole - over >= LEAST_TEXT:
                slot, over = replace(slot, whole=slot.whole - over), 0
            if over > 0:
                break
            shown.append(slot)
        return arranged()

    def _urgency(self, column: Column) -> int:
        """With more than two classes, their sums are what must not be missed."""
        data = self._run.data
        if column.key == "moved" and len(data.classes) > 4:
            return 0
        if column.key == "text":
            return 2 if len(data.classes) <= 4 else 1
        return {"sums": 1, "inputs": 0 if len(data.features) <= 3 else 2}.get(column.group, 3)

    def _slot(self, column: Column, blocks: Sequence[Block], tight: bool = False) -> Slot:
        binary, title = self._run.data.binary, clip(safe(column.title), 16)
        if column.group == "outcome":
            whole = max(len("target"), *map(cell_len, self._brief_names if tight else self._names))
            return Slot(column, title, whole, 0, 2 * (column.key == "target"), "outcome")
        if column.key == "moved":
            size = max(map(cell_len, self._brief_names)) + 1
            return Slot(column, title, size if binary else 2 * size + 1, 0, 0, column.group)
        whole, fraction = self._sizes.get(column.key, (1, 0))
        seen = self._measured.get(column.key, ())
        for block in (b for b in blocks if b not in seen):
            for cell in set(block.cells(column)):
                before = len(cell.partition(".")[0]) if column.numeric else cell_len(safe(cell))
                whole = max(whole, before)
                fraction = max(fraction, len(cell) - before) if column.numeric else 0
        self._sizes[column.key], self._measured[column.key] = (whole, fraction), blocks
        if column.group != "sums":
            return Slot(column, title, whole, fraction, 0, column.group)
        if binary:
            return Slot(column, title, whole, fraction, 0, "outcome")
        return Slot(
            column, self._brief_names[self._sum_line[column.key]], whole, fraction, 1, "sums"
        )

    def _moved(self, moves: Array) -> str:
        data = self._run.data
        return moved_classes(
            moves, [self._brief_names[data.positive]] if data.binary else self._brief_names, " "
        )

    def top(self, layout: Layout, title: str) -> Line:
        """The groups' names, to stand in the top of the frame."""
        line: Line = []
        places = range(len(layout.slots))
        for group, members in groupby(places, key=lambda i: layout.slots[i].group):
            first, *rest = members
            lead = layout.between(first).replace("│", "┬").replace(" ", "─") if first else "─"
            room = layout.slots[first].width + (not first)
            room += sum(layout.gap + layout.slots[i].width for i in rest)
            names = (title,) if group == "place" else HEADINGS.get(group, ())
            if layout.slots[first].column.key == "text":
                names = ()
            name = next((f" {name} " for name in names if len(name) + 2 <= room), "")
            role = "title" if group == "place" else "muted"
            line += [(lead, "frame"), (name, role), ("─" * (room - len(name)), "frame")]
        return line

    def heading(self, layout: Layout) -> Line:
        line = [("  ", "")]
        for place, slot in enumerate(layout.slots):
            title = "  " * (slot.column.key == "target") + slot.title
            line += [
                (layout.between(place), "frame"),
                (pad(title, slot.width, slot.column.numeric), "heading"),
            ]
        return line

    def row(
        self, layout: Layout, block: Block, at: int, marker: str, look: str, width: int
    ) -> Line:
        """`look` is a role that the whole row takes."""
        trace, run = block.trace, self._run
        step, said, target = (
            int(trace.steps[at]),
            int(trace.predictions[at]),
            int(trace.targets[at]),
        )
        right, moves = said == target, trace.moves[at]
        # An epoch opens with its number in bold, and closes with a rule under it.
        place_role = "muted underline" if step % run.epoch_length == 0 else "muted"
        opens = (step - 1) % run.epoch_length == 0
        line = [(marker, "accent bold" if marker.strip() in "▶▷" else "bad bold")]
        for place, slot in enumerate(layout.slots):
            column, role = slot.column, ""
            line.append((layout.between(place), "frame"))
            if column.group == "outcome":
                index, mark = (target, "✓ " if right else "✗ ") if slot.extra else (said, "")
                names = (
                    self._names
                    if slot.whole >= max(map(cell_len, self._names))
                    else self._brief_names
                )
                name, role = (
                    ("none", "muted")
                    if index == NO_CLASS
                    else (names[index], f"class{self._slots[index]}")
                )
                line += [
                    (mark, "good" if right else "bad bold"),
                    (pad(name, slot.width - len(mark)), role),
                ]
                continue
            cell = self._moved(moves) if column.key == "moved" else block.cells(column)[at]
            if not column.numeric:
                cell = "(empty)" if column.key == "text" and not cell else safe(cell)
                line.append(
                    (
                        pad(clip(cell, slot.width), slot.width),
                        "accent" if column.key == "moved" else "",
                    )
                )
                continue
            cell += " " * (slot.fraction - len(cell) + len(cell.partition(".")[0]))
            if column.group == "sums":
                k = self._sum_line[column.key]
                role = "bold" if run.data.binary or k == said else ""
                if slot.extra:
                    cell, role = cell + " ↑↓"[moves[k]], f"{role} accent" if moves[k] else role
            else:
                role = {"place": place_role, "change": "accent"}.get(column.group, "")
            line.append(
                (cell.rjust(slot.width), "bold" if opens and column.key == "epoch" else role)
            )
        return _merged(
            [(text, f"{role} {look}") for text, role in fit(line, max(width, length(line)))]
        )


def _merged(line: Line) -> Line:
    """Fewer spans draw faster."""
    merged: Line = []
    for text, role in line:
        if merged and (role == merged[-1][1] or text.isspace()):
            merged[-1] = (merged[-1][0] + text, merged[-1][1])
        elif text:
            merged.append((text, role))
    return merged
