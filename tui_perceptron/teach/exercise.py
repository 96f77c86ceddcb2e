"""Fresh problems in small, friendly numbers, found by drawing until one behaves as asked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from string import ascii_uppercase

import numpy as np

from ..core.chance import generator
from ..core.dataset import Dataset, Rows
from ..core.errors import InputError
from ..core.numbers import decimals_in, written
from ..core.run import Run
from ..core.settings import Settings, resolve
from ..core.wording import count
from ..data.problem import Problem, from_table_text

# Work is counted in steps. Drawing rows and setting up a run each cost as much as some steps.
DRAWING, SETTING_UP, FIRST_SEARCH = 10, 40, 200_000
LATER_SEARCH = 8 * FIRST_SEARCH  # once one is found, the request is known to be possible
MOST_REPEATS = 500  # draws in a row that bring no new rows. Then there are no more to be had


@dataclass(frozen=True)
class Request:
    options: Mapping[str, object]  # of the rule
    seed: int = 0
    epochs: int = 3  # the last of them is the clean one
    tie: bool | None = None  # None if either will do
    rows: int = 4
    inputs: int = 2
    classes: int = 2


@dataclass(frozen=True)
class Exercise:
    problem: Problem
    spare_epochs: int  # blank ones on the worksheet, which would otherwise tell when the run ends


def exercises(request: Request, how_many: int) -> Iterator[Exercise]:
    """Each has different rows. A longer series begins with the shorter one."""
    settings = resolve(request.options, {"seed": request.seed, "epochs": request.epochs})
    _refuse_the_impossible(request, settings)
    seen: set[frozenset[tuple[float, ...]]] = set()
    for number in range(how_many):
        random = generator(request.seed, f"exercise {number}")
        run = _search(request, settings, random, seen)
        yield Exercise(_as_problem(request, run), random.randint(1, 4))


def _refuse_the_impossible(request: Request, settings: Settings) -> None:
    if request.rows < request.classes:
        raise InputError(f"{request.classes} classes need at least {request.classes} rows.")
    if "init" not in request.options or settings.init != "zeros":
        return
    if request.epochs == 1:
        raise InputError("Weights of zero get some row wrong, so --epochs must be at least 2.")
    by_side = settings.two_sided(request.classes == 2)
    if request.tie is False and not (by_side and settings.threshold):
        raise InputError("From weights of zero the first step is a tie. Drop --no-tie or --init.")


def _search(
    request: Request,
    settings: Settings,
    random: "np.random.RandomState",
    seen: set[frozenset[tuple[float, ...]]],
) -> Run:
    work, step_work = 0, 1 if request.classes == 2 else request.classes
    repeats, drawn = 0, set()
    while work < (LATER_SEARCH if seen else FIRST_SEARCH) and repeats < MOST_REPEATS:
        work += DRAWING
        # Some ties need tenths, but whole numbers get the first chance.
        tenths = work > FIRST_SEARCH // 2 and bool(request.tie) and bool(random.randint(2))
        if (data := _draw_rows(request, settings, random, tenths)) is None:
            continue
        points = frozenset(map(tuple, np.column_stack([data.train.x, data.train.y]).tolist()))
        repeats = repeats + 1 if seen and points in drawn else 0
        drawn.add(points)
        if points in seen:
            continue
        run = Run(data, _with_start(request, settings, random)).advance()
        work += SETTING_UP + len(run) * step_work
        enough = run.updates >= min(2, request.epochs - 1, request.rows - 1)
        as_asked = run.converged and run.epochs == request.epochs and enough
        if as_asked and request.tie in (None, _has_tie(run)):
            seen.add(points)
            return run
    tie = {None: "", True: " with a tie", False: " without a tie"}[request.tie]
    found = f"only {count(len(seen), 'problem')}" if seen else "no problem"
    raise InputError(
        f"Found {found} in small numbers converging in {count(request.epochs, 'epoch')}{tie} under "
        "these settings. Ask for another number of --epochs or --rows, or for other settings."
    )


def _draw_rows(
    request: Request, settings: Settings, random: "np.random.RandomState", tenths: bool
) -> Dataset | None:
    """Distinct points, labelled by hidden weights so that they can be separated."""
    reach = 3 if request.inputs > 1 else 6
    side = 2 * reach + 1
    low = -reach if random.randint(2) or settings.bias is None else 0
    picks = list(dict.fromkeys(random.randint(side**request.inputs, size=4 * request.rows)))
    x = np.column_stack(np.unravel_index(picks, [side] * request.inputs)) + low
    x = x[x.any(axis=1)][: request.rows]
    hidden = random.randint(-20, 21, (request.inputs, request.classes))
    centre = x.mean(axis=0) if settings.bias and len(x) else 0
    y = ((x - centre) @ hidden + random.random_sample(request.classes)).argmax(axis=1)
    if len(x) < request.rows or len(set(y.tolist())) < request.classes:
        return None
    names = ("0" if settings.labels == "01" else "-1", "1")
    classes = names if request.classes == 2 else tuple(ascii_uppercase[: request.classes])
    features = [f"x{j + 1}" for j in range(request.inputs)]
    return Dataset(features, classes, Rows(x / (10 if tenths else 1), y))


def _with_start(request: Request, settings: Settings, random: "np.random.RandomState") -> Settings:
    """A few times the rate, or tenths where only they can land on the threshold."""
    if "init" in request.options:
        return settings
    unit, most = settings.rate, 3
    if settings.threshold % unit and request.tie is not False:
        unit, most = Decimal(1).scaleb(-decimals_in(settings.threshold)), 9
    lines = 1 if request.classes == 2 else request.classes
    draws = random.randint(-most, most + 1, (lines, request.inputs + (settings.bias is not None)))
    return replace(settings, init=tuple(tuple(unit * n for n in line) for line in draws.tolist()))


def _has_tie(run: Run) -> bool:
    return bool(run.trace(0, len(run), weights=False).ties.any())


def _as_problem(request: Request, run: Run) -> Problem:
    data, settings = run.data, run.settings
    rows = zip(data.train.x.tolist(), data.train.y.tolist(), strict=True)
    lines = [[*data.features, "target"], *([*map(written, x), data.classes[y]] for x, y in rows)]
    options = {**request.options, "init": settings.init}
    if settings.init == "random" or settings.order in ("shuffle", "shuffle-once"):
        options["seed"] = settings.seed
    return from_table_text("exercise", "".join(",".join(line) + "\n" for line in lines), options)
