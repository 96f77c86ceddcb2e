"""The perceptron rule, and the loop that applies it.

This one body serves dense and sparse rows, integers and floats. Small runs interpret it and large
runs compile it, so it keeps to the Python that numba knows. It is one file because numba renews
its cache only when the compiled function's own file changes.

`w` has a line of weights per class, or a single line for two classes, with the bias first. A row
is its values `x` and their columns `cols`, which is None for dense data.
"""

from typing import Any, NamedTuple

from .numbers import Array

NO_CLASS = -1
WIDE = 16  # rows this long may be added up in any order, so that they fill the vector unit


class Rule(NamedTuple):
    step: Any  # rate * factor
    bias_input: Any
    threshold: Any
    margin: Any
    tie: int  # the side that a tie predicts: -1, +1, or 0 for neither
    positive: int
    one_vs_rest: bool


def sign(positive: bool) -> int:
    return 2 * int(positive) - 1  # not an if, which the processor would often guess wrong


def side(total: Any, rule: Rule) -> int:
    if total == rule.threshold:
        return rule.tie
    return sign(total > rule.threshold)


def binary_move(total: Any, t: int, rule: Rule) -> int:
    """For a row on side t: +1 to add the row to the weights, -1 to subtract it, 0 to leave them."""
    lead = t * (total - rule.threshold)
    if lead > rule.margin:
        return 0
    return t if side(total, rule) != t or rule.margin > 0 else 0


def multiclass_moves(sums: Array, target: int, rule: Rule, moves: Array) -> bool:
    """Fill in each class's move, and say whether there is any."""
    if rule.one_vs_rest:
        moved = False
        for k in range(len(sums)):
            moves[k] = binary_move(sums[k], sign(k == target), rule)
            moved |= moves[k] != 0
        return moved
    rival = highest(sums, target)
    lead = sums[target] - sums[rival]
    wrong = lead < 0 or (lead == 0 and rival < target)
    moves[:] = 0
    if wrong or (rule.margin > 0 and lead <= rule.margin):
        moves[target], moves[rival] = 1, -1
        return True
    return False


def add(w: Array, k: int, amount: Any, x: Array, cols: Array | None, rule: Rule) -> None:
    w[k, 0] += amount * rule.bias_input
    for p in range(len(x)):
        w[k, column(cols, p)] += amount * x[p]


def dot(w: Array, k: int, x: Array, cols: Array | None) -> Any:
    total = 0
    for p in range(len(x)):
        total += w[k, column(cols, p)] * x[p]
    return total


def wide_dot(w: Array, k: int, x: Array, cols: Array | None) -> Any:
    """The same, but the compiler may reorder its additions."""
    return dot(w, k, x, cols)


def weigh(w: Array, k: int, x: Array, cols: Array | None, rule: Rule) -> Any:
    total = dot(w, k, x, cols) if len(x) < WIDE else wide_dot(w, k, x, cols)
    return rule.bias_input * w[k, 0] + total


def weigh_all(w: Array, x: Array, cols: Array | None, rule: Rule, sums: Array) -> None:
    if cols is None or len(w) == 1:
        for k in range(len(w)):
            sums[k] = weigh(w, k, x, cols, rule)
    else:
        # A word's weights for all classes lie together in memory, so go word by word. Four
        # at a time, because each addition to `sums` must wait for the last one to be stored.
        for k in range(len(w)):
            sums[k] = rule.bias_input * w[k, 0]
        for p in range(0, len(x), 4):
            (a, xa), (b, xb) = term(x, cols, p), term(x, cols, p + 1)
            (c, xc), (d, xd) = term(x, cols, p + 2), term(x, cols, p + 3)
            for k in range(len(w)):
                sums[k] = sums[k] + w[k, a] * xa + w[k, b] * xb + w[k, c] * xc + w[k, d] * xd


def predict(sums: Array, rule: Rule) -> int:
    if len(sums) > 1:
        return highest(sums, NO_CLASS)
    said = side(sums[0], rule)
    return NO_CLASS if said == 0 else rule.positive if said > 0 else 1 - rule.positive


def highest(sums: Array, other_than: int) -> int:
    best = 1 if other_than == 0 else 0
    for k in range(best + 1, len(sums)):
        if k != other_than and sums[k] > sums[best]:
            best = k
    return best


def column(cols: Array | None, p: int) -> Any:
    return p + 1 if cols is None else cols[p] + 1


def term(x: Array, cols: Array | None, p: int) -> tuple[Any, Any]:
    """A column and its value, which is 0 past the end of the row."""
    return (column(cols, p), x[p]) if p < len(x) else (0, 0)


def row(values: Array, columns: Array | None, starts: Array, i: int) -> tuple[Array, Array | None]:
    """Dense `values` has a line per row. Sparse `values` has one line, cut at `starts`."""
    if columns is None:
        return values[i], None
    return values[0][starts[i] : starts[i + 1]], columns[starts[i] : starts[i + 1]]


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
    ahead: int  # ask for dense rows this many steps before they are needed, or 0 for never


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
                passed, sums[0], moves[0] = find_move(
                    values, columns, starts, targets, rule, w, rows, ahead
                )
                step += passed
                at += passed
                x, cols = row(values, columns, starts, order[at])
                moved = moves[0] != 0
            else:
                x, cols = row(values, columns, starts, order[at])
                weigh_all(w, x, cols, rule, sums)
                moved = multiclass_moves(sums, targets[order[at]], rule, moves)
            if moved:
                for k in range(len(w)):
                    if moves[k]:
                        amount = int(moves[k]) * rule.step
                        add(w, k, amount, x, cols, rule)
                        if lag.shape == w.shape:
                            add(lag, k, float(step) * amount, x, cols, rule)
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
        if columns is None and ahead and place + ahead < len(rows):
            for p in range(0, values.shape[1], 8):
                prefetch(values[rows[place + ahead]], p)
        x, cols = row(values, columns, starts, rows[place])
        total = weigh(w, 0, x, cols, rule)
        move = binary_move(total, sign(targets[rows[place]] == rule.positive), rule)
        if move:
            break
    return place, total, move


def prefetch(array: Array, p: int) -> None:
    """Compiled, this asks the processor to start loading array[p]. See compiled.py."""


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
        weigh_all(w, x, cols, rule, sums)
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


def shuffle(epochs: Array, first_epoch: int, seed: int) -> None:
    """Fill each line with its epoch's order (Fisher-Yates), which needs no earlier epoch's."""
    for line in range(len(epochs)):
        key = scramble(scramble(seed) + first_epoch + line)
        for i in range(epochs.shape[1]):
            j = scramble(key + i * 0x9E3779B9) * (i + 1) >> 32
            epochs[line, i] = epochs[line, j]
            epochs[line, j] = i


def scramble(number: int) -> int:
    """A 32-bit hash whose products fit in 63 bits, so that Python and numba agree on it."""
    number &= 0xFFFFFFFF
    number = (number ^ number >> 16) * 0x21F0AAAD & 0xFFFFFFFF
    number = (number ^ number >> 15) * 0x735A2D97 & 0xFFFFFFFF
    return number ^ number >> 15
