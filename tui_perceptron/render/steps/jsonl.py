"""A JSON object per step. Numbers are written by the run's units, so exact ones stay exact."""

import json
from collections.abc import Iterable, Iterator

from ...core.run import Run
from ...core.trace import Trace


def json_lines(run: Run, traces: Iterable[Trace]) -> Iterator[str]:
    data, weight, total = run.data, run.arithmetic.weight.text, run.arithmetic.sum.text
    names = [*map(json.dumps, data.classes), "null"]  # NO_CLASS picks the last

    def by_class(values: Iterable[str]) -> str:
        if data.binary:
            return next(iter(values))
        return _object(f"{name}: {value}" for name, value in zip(names, values, strict=False))

    def change(trace: Trace, line: int) -> str:
        features, values = trace.inputs(line)
        moved = {
            k: _object(
                f"{json.dumps(data.features[j])}: {weight(delta)}"
                for j, delta in zip(features.tolist(), (amount * values).tolist(), strict=True)
            )
            for k, amount in enumerate(trace.amounts[line])
            if amount
        }
        return (
            moved.get(0, "{}") if data.binary else _object(f"{names[k]}: {moved[k]}" for k in moved)
        )

    for trace in traces:
        lines, bias, weights = [], "", ""
        parts = trace.steps, trace.epochs, trace.rows, trace.sums, trace.predictions, trace.targets
        steps = zip(*(part.tolist() for part in (*parts, trace.updated)), strict=True)
        for line, (step, epoch, row, sums, prediction, target, updated) in enumerate(steps):
            if updated or not line:
                after = trace.after[line].tolist()
                bias = (
                    "null" if run.settings.bias is None else by_class(weight(w[0]) for w in after)
                )
                weights = by_class(f"[{', '.join(map(weight, w[1:]))}]" for w in after)
            last = f'"change": {change(trace, line)}' if data.sparse else f'"weights": {weights}'
            lines.append(
                f'{{"step": {step}, "epoch": {epoch}, "row": {row + 1}, '
                f'"sum": {by_class(map(total, sums))}, "prediction": {names[prediction]}, '
                f'"target": {names[target]}, "updated": {"true" if updated else "false"}, '
                f'"bias": {bias}, {last}}}\n'
            )
        yield "".join(lines)


def _object(members: Iterable[str]) -> str:
    return f"{{{', '.join(members)}}}"
