"""Published tables, digit for digit. Numbers are read as decimals, so float noise would show."""

import json
from decimal import Decimal
from pathlib import Path

import pytest


def exactly(text):
    return json.loads(text, parse_float=Decimal)


EXAMPLES = exactly(Path(__file__).with_name("textbooks.json").read_text())


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_worked_example(example, call):
    Path("rows.csv").write_text(example.get("csv", ""))
    problem = [example.get("builtin", "rows.csv"), *example["options"]]
    steps = map(exactly, call(["trace", *problem, "--format", "jsonl"])[1].splitlines())
    ours = [[step[column] for column in example["columns"]] for step in steps]
    assert ours[: len(example["steps"])] == example["steps"]
    result = exactly(call(["train", *problem, "--json"])[1])
    assert result.items() >= example.get("result", {}).items()


@pytest.mark.parametrize(
    ("builtin", "name"),
    [
        ("kittens", "kittens"),
        ("nand", "nand"),
        ("negnevitsky", "negnevitsky-and"),
        ("fausett", "fausett-and"),
        ("lihang", "lihang"),
        ("cs188", "cs188-binary"),
    ],
)
def test_built_in_is_the_books_example(builtin, name, call):
    published = next(example["result"] for example in EXAMPLES if example["name"] == name)
    assert exactly(call(f"train {builtin} --json")[1]).items() >= published.items()


def test_floats_leave_negnevitskys_table(call):
    assert json.loads(call("train negnevitsky --arithmetic float --json")[1])["epochs"] == 4
