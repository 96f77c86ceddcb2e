"""Rows past those that are kept as written, which are parsed a whole block at a time."""

import numpy as np
import pytest

from tui_perceptron.data.tables import column
from tui_perceptron.data.tables import read as table

ODD = {"NA": None, "": None, "inf": None, "1e999": None, "²": None, "一": None, "$5": 5, " 7 ": 7}


@pytest.mark.parametrize("separator, mark", [(",", "."), (";", ",")])
def test_odd_cells_deep_in_a_table(tmp_path, monkeypatch, separator, mark):
    monkeypatch.setattr(column, "ROWS_AS_WRITTEN", 100)
    monkeypatch.setattr(table, "_BLOCK", 20_000)
    x = np.random.default_rng(0).normal(size=(60_000, 3))
    rows = [[repr(value).replace(".", mark) for value in row] for row in x.tolist()]
    for at, (cell, number) in enumerate(ODD.items(), 1):
        rows[at * 7000][1], x[at * 7000, 1] = cell, number
    text = "".join(separator.join([*row, "yes\n"]) for row in rows)
    (path := tmp_path / "long.csv").write_text(text, encoding="utf-8")
    *features, label = table.read_table(str(path)).columns
    np.testing.assert_array_equal(np.transpose([one.numbers for one in features]), x)
    assert features[1].words == [cell for cell, number in ODD.items() if number is None]
    assert label.cells() == ["yes"] * len(x)
