"""The loop that applies the rule to row after row, interpreted or compiled as the rule is."""

from typing import Any, NamedTuple

from numpy import int64

from .dots import Coming
from .numbers import Array
from .rule import Rule, add, binary_move, multiclass_moves, predict, sign, weigh, weigh_all

NARROW = 8  # rows of fewer features get a loop of their own
DENSE_AHEAD, SPARSE_AHEAD, COLUMNS_AHEAD = 1500, 256, 96  # in values, along rows taken in order
IN_ORDER = 0  # the rows follow each other in memory


class Progress(NamedTuple):
    step: int
    updates: int
    epoch_updates: int  # in the epoch of the latest step
    fewest_wrong: int  # the pocket's score, or 0 when there is nothing to look for


class Plan(NamedTuple):
    """Which rows to take, and when to stop."""

    order: Array  # the rows of one or more whole epochs, taken round and round
    at: int
    epoch_length: int
    last_step: int
    last_update: int
    until_clean: bool
    ahead: int  # ask for rows this many steps early, or IN_ORDER


class Log(NamedTuple):
    """What to write down. An empty array is left out."""

    sums: Array  # sums, predictions and moves have a line per step
    predictions: Array
    moves: Array
    step_weights: Array  # both of these leave their first line for the starting weights
    epoch_weights: Array
    tally: Array  # updates per group of 2 ** tally_shift epochs
    tally_shift: int


def take_steps(
    values: Array,
    columns: Array | None,
    starts: Array,
    targets: Array,
    rule: Rule,
    w: Array,
    lag: Array,
    sums: Array,
    moves: Array,
    progress: Progress,
    plan: Plan,
    log: Log,
) -> tuple[int, int, int, int]:
    """Apply the rule to row after row, changing `w`, and return the new progress.

    `lag`, if it has the shape of `w`, adds up each update times the steps that went without it.
    The mean of the weights over all steps is then `w - lag / steps`.
    """
    step, updates, epoch_updates, fewest_wrong = progress
    order, at, epoch_length, last_step, last_update, until_clean, ahead = plan
    first_step, first_epoch = step, step // epoch_length
    while step < last_step:
        epoch = step // epoch_length
        if step == epoch * epoch_length:
            epoch_updates = 0
        at %= len(order)
        stop = min(last_step, (epoch + 1) * epoch_length)
        while step < stop:
            if len(w) == 1:
                rows = order[at : at + (1 if len(log.sums) else stop - step)]
                given = values, columns, starts, targets, rule, w, rows
                # The same call twice, so that the compiler makes a leaner loop for narrow rows.
                if columns is None and values.shape[1] < NARROW:
                    passed, sums[0], moves[0] = find_move(*given, IN_ORDER)
                else:
                    passed, sums[0], moves[0] = find_move(*given, ahead)
                step += passed
                at += passed
                x, cols = row(values, columns, starts, order[at])
                moved = moves[0] != 0
            else:
                x, cols = row(values, columns, starts, order[at])
                offset, words = offset_ahead(values, columns, starts, order, at, ahead), starts[:0]
                if columns is not None:
                    first, last = columns_ahead(starts, order, at, ahead)
                    words = columns[first:last]
                weigh_all(w, x, cols, rule, sums, Coming(offset, words))
                moved = multiclass_moves(sums, targets[order[at]], rule, moves)
            if moved:
                for k in range(len(w)):
                    if moves[k]:
                        amount = int(moves[k]) * rule.step
                        add(w, k, amount, x, cols, rule)
                        if lag.shape == w.shape:
                            add(lag, k, lag.dtype.type(step) * amount, x, cols, rule)
            if len(log.sums):
                write_step(log, step - first_step, w, sums, moves, rule)
            step += 1
            at += 1
            if moved:
                updates += 1
                epoch_updates += 1
                if len(log.tally):
                    log.tally[epoch >> log.tally_shift] += 1
                if fewest_wrong:
                    wrong = count_wrong(
                        values, columns, starts, targets, rule, w, sums, fewest_wrong
                    )
                    if wrong < fewest_wrong:
                        return step, updates, epoch_updates, wrong
                if updates == last_update:
                    return step, updates, epoch_updates, fewest_wrong
        if step == (epoch + 1) * epoch_length:
            if len(log.epoch_weights):
                write_weights(log.epoch_weights, epoch - first_epoch + 1, w)
            if until_clean and epoch_updates == 0:
                break
    return step, updates, epoch_updates, fewest_wrong


def find_move(
    values: Array,
    columns: Array | None,
    starts: Array,
    targets: Array,
    rule: Rule,
    w: Array,
    rows: Array,
    ahead: int,
) -> tuple[int, Any, int]:
    """Go to the first row that moves the weights, or else the last: its place, sum and move.

    Most steps of a two-class run change nothing, and this short loop is all that they cost.
    """
    place, total, move = 0, 0, 0
    for place in range(len(rows)):
        x, cols = row(values, columns, starts, rows[place])
        coming = Coming(offset_ahead(values, columns, starts, rows, place, ahead), starts[:0])
        total = weigh(w, 0, x, cols, rule, coming)
        move = binary_move(total, sign(targets[rows[place]] == rule.positive), rule)
        if move:
            break
    return place, total, move


def offset_ahead(
    values: Array, columns: Array | None, starts: Array, rows: Array, at: int, ahead: int
) -> Any:
    """How far in memory the values needed later lie from those needed now."""
    if ahead == IN_ORDER:
        return DENSE_AHEAD if columns is None else SPARSE_AHEAD
    now, later = rows[at], rows[min(at + ahead, len(rows) - 1)]
    if columns is None:
        return (int64(later) - int64(now)) * len(values[0])
    return int64(starts[later]) - int64(starts[now])


def columns_ahead(starts: Array, rows: Array, at: int, ahead: int) -> tuple[int, int]:
    """Where the columns lie whose weights are needed next."""
    if ahead == IN_ORDER:
        # As many as this row has, to keep pace with the work, and 3 to round up to a group of 4.
        return starts[rows[at]] + COLUMNS_AHEAD, starts[rows[at] + 1] + COLUMNS_AHEAD + 3
    following = rows[min(at + 1, len(rows) - 1)]
    return int(starts[following]), int(starts[following + 1])


def row(values: Array, columns: Array | None, starts: Array, i: int) -> tuple[Array, Array | None]:
    """Dense `values` has a line per row. Sparse `values` has one line, cut at `starts`."""
    if columns is None:
        return values[i], None
    return values[0][starts[i] : starts[i + 1]], columns[starts[i] : starts[i + 1]]


def count_wrong(
    values: Array,
    columns: Array | None,
    starts: Array,
    targets: Array,
    rule: Rule,
    w: Array,
    sums: Array,
    enough: int,
) -> int:
    wrong = 0
    for i in range(len(targets)):
        x, cols = row(values, columns, starts, i)
        weigh_all(w, x, cols, rule, sums, Coming(DENSE_AHEAD, starts[:0]))
        wrong += int(predict(sums, rule) != targets[i])
        if wrong == enough:
            break
    return wrong


def write_step(log: Log, line: int, w: Array, sums: Array, moves: Array, rule: Rule) -> None:
    log.predictions[line] = predict(sums, rule)
    for k in range(len(w)):
        log.sums[line, k], log.moves[line, k] = sums[k], moves[k]
    write_weights(log.step_weights, line + 1, w)


def write_weights(lines: Array, line: int, w: Array) -> None:
    for k in range(len(w)):
        for j in range(lines.shape[2]):
            lines[line, k, j] = w[k, j]
