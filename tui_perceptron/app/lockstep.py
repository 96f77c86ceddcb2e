"""Several runs under one cursor."""

from collections.abc import Callable, Sequence
from time import monotonic

from ..core.comparison import Parting, first_parting
from ..core.run import Run
from ..render.screen.scene import Scene, make_scene

SECONDS_A_LEG = 0.04


def scenes_towards(
    runs: Sequence[Run], goal: int, trail_by: str | None, last: Sequence[Scene]
) -> tuple[int, list[Scene]]:
    """Go as far towards a step as one short leg allows. A run that has ended stays at its end."""
    deadline, stride = monotonic() + SECONDS_A_LEG, 64
    while (reached := _reached(runs)) < min(goal, max(run.limit for run in runs)):
        for run in runs:
            run.advance(min(goal, reached + stride))
        if monotonic() > deadline:
            break
        stride *= 2
    step = min(goal, _reached(runs))
    earlier: Sequence[Scene | None] = last or [None] * len(runs)
    pairs = zip(runs, earlier, strict=True)
    return step, [make_scene(run, min(step, len(run)), trail_by, scene) for run, scene in pairs]


def _reached(runs: Sequence[Run]) -> int:
    return min((len(run) for run in runs if not run.stop), default=max(map(len, runs)))


def find_parting(runs: Sequence[Run], go_on: Callable[[], bool]) -> Parting | None:
    """Run them only as far as it takes to see them part."""
    start = 0
    while start < max(run.limit for run in runs) and go_on():
        stop = 4 * start + 64
        for run in runs:
            run.advance(stop, go_on)
        if parting := first_parting(runs, start, go_on):
            return parting
        start = stop
    return None
