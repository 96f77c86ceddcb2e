"""The picture is read back, cell by cell, and held against the model itself."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import dataset

from tui_perceptron.core.products import with_products
from tui_perceptron.core.run import Run
from tui_perceptron.core.settings import resolve
from tui_perceptron.data.problem import from_arrays
from tui_perceptron.render.lines import fit, length, wrap
from tui_perceptron.render.screen.canvas import GUTTER
from tui_perceptron.render.screen.marks import ARROWS
from tui_perceptron.render.screen.scatter import Plane, scatter, sums_picture
from tui_perceptron.render.screen.scene import make_scene

CORNERS = dataset([[-1, -1], [1, 1]], [0, 1])
SIZE = 66, 32


def cells(picture):
    lines = ([(char, role) for text, role in line for char in text] for line in picture.lines[1:-1])
    return [cell for line in lines for cell in line[GUTTER:]]


@pytest.mark.parametrize(
    ("init", "arrow"),
    [("0,1,1", "↗"), ("-0.5,1,0", "→"), ("0.3,0,-2", "↓"), ("0,-1,1", "↖"), ("0.2,-3,0", "←")],
)
def test_the_line_the_shading_and_the_arrow_are_the_weights(init, arrow):
    bias, w1, w2 = map(float, init.split(","))
    plane = Plane(CORNERS)
    drawn = cells(scatter(plane, make_scene(Run(CORNERS, resolve({"init": init})), 0), *SIZE))
    canvas = plane.canvas(*SIZE)
    xs, ys = canvas.grid()
    sums = bias + w1 * xs + w2 * ys
    one_cell = (
        abs(w1) * canvas.across.span / canvas.width + abs(w2) * canvas.up.span / canvas.height
    )
    on_line = np.array(["boundary" in role for _, role in drawn])
    assert on_line.sum() >= canvas.height - 2
    assert (np.abs(sums[on_line]) <= one_cell).all()
    for (_, role), total in zip(drawn, sums, strict=True):
        assert abs(total) < 1e-9 or ("on-region0" in role) == (total > 0)
    assert [char for char, _ in drawn if char in ARROWS] == [arrow]


@pytest.mark.parametrize("degree", [1, 2])
def test_a_slice_is_the_model_with_the_other_features_at_their_means(degree):
    rng = np.random.default_rng(0)
    x = rng.normal(1, 1, size=(30, 4))
    problem = from_arrays(x, np.arange(30) % 3, {"degree": degree, "epochs": 3})
    model = Run(problem.data, problem.settings).advance().model_at(90)
    xs, ys = rng.normal(0, 3, size=(2, 500))
    full = np.tile(x.mean(axis=0), (500, 1))
    full[:, 3], full[:, 1] = xs, ys
    expected = model.predict(with_products(full) if degree == 2 else full)
    assert len(set(expected)) > 1
    assert np.array_equal(Plane(problem.data, (3, 1)).classes(model, xs, ys), expected)


def test_by_their_sums_right_rows_stand_on_their_own_side():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(20, 6))
    run = Run(dataset(x, x[:, 0] + x[:, 5] > 0), resolve({"margin": 5})).advance()
    drawn = cells(sums_picture(make_scene(run, len(run)), slice(None), *SIZE, True))
    sides = {
        (char, role.split()[0]) for char, role in drawn if char in "●▲" and "cursor" not in role
    }
    assert sides == {("●", "on-region0"), ("▲", "on-region1")}


@given(st.lists(st.tuples(st.text("ab 猫é"), st.sampled_from(["", "bold"]))), st.integers(2, 12))
def test_lines_fit_their_width_and_lose_no_letter(line, width):
    assert length(fit(line, width)) == width
    wrapped = wrap(line, width)
    assert max(map(length, wrapped)) <= width

    def letters(spans):
        return "".join(text for text, _ in spans).replace(" ", "")

    assert "".join(map(letters, wrapped)) == letters(line)


def test_a_crowd_shows_density_and_leaves_the_boundary_in_view():
    x = np.random.default_rng(0).normal(size=(50_000, 2))
    run = Run(dataset(x, x[:, 0] > 0), resolve({"init": "0,1,0"}))
    drawn = cells(scatter(Plane(run.data), make_scene(run, 0), *SIZE))
    assert sum("boundary" in role for _, role in drawn) >= SIZE[1] - 3
    assert {"·", "●", "▲"} <= {char for char, _ in drawn}
