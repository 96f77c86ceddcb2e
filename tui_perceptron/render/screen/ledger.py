"""The step table's rows, replayed a block at a time as they come into view."""

from dataclasses import dataclass, field

from ...core.run import Run
from ...core.trace import Trace, join
from ..steps.columns import Column, shows_weights

BLOCK, KEPT_BLOCKS = 32, 12


@dataclass(eq=False)
class Block:
    trace: Trace
    _cells: dict[str, list[str]] = field(default_factory=dict)

    def cells(self, column: Column) -> list[str]:
        if column.key not in self._cells:
            self._cells[column.key] = column.cells(self.trace)
        return self._cells[column.key]


class Ledger:
    """Its rows are counted from 0, and are every step or only the updates."""

    def __init__(self, run: Run, updates_only: bool) -> None:
        self.run, self.updates_only = run, updates_only
        self._blocks: dict[int, Block] = {}

    def row(self, index: int) -> tuple[Block, int]:
        """A row of the part of the run that has been computed: its block, and its place there."""
        number, place = divmod(index, BLOCK)
        block = self._blocks.pop(number, None)
        if block is None or place >= len(block.trace):
            replay = self._updates if self.updates_only else self._steps
            block = Block(replay(number * BLOCK))
        self._blocks[number] = block
        if len(self._blocks) > KEPT_BLOCKS:
            del self._blocks[next(iter(self._blocks))]
        return block, place

    def _steps(self, first: int) -> Trace:
        if self.run.is_quick(first + BLOCK):
            self.run.advance(first + BLOCK)  # so that the next steps find their rows ready
        return self.run.trace(first, first + BLOCK, shows_weights(self.run))

    def _updates(self, first: int) -> Trace:
        parts, found = [], first
        while found < min(first + BLOCK, self.run.updates):
            start = self.run.step_of_update(found + 1) - 1
            trace = self.run.trace(start, start + 8 * BLOCK, shows_weights(self.run))
            parts.append(trace[trace.updated])
            found += len(parts[-1])
        return join(parts)[:BLOCK]
