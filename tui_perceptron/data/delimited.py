"""Lines of text split into cells, with the separator and quoting found from the first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from ..core.errors import InputError
from .numerals import is_number

Record = tuple[int, list[str]]  # a line number and its cells
SEPARATORS = "\t;|, "  # on a tie the first wins. A space stands for any run of blanks
COMMENTS = ("#", "%", "//")
_QUOTED = re.compile(r'\s*"((?:[^"]|"")*)"\s*')
csv.field_size_limit(2**31 - 1)  # a document is one cell


def split(head: Sequence[str], rest: Iterable[str]) -> tuple[Iterator[Record], str]:
    """The records, and the separator, which is empty where there is only one column."""
    options = [(mark, _quoted) for mark in SEPARATORS if mark in "".join(head)]
    if any('"' in line for line in head):
        # Quotes in a tab-separated file are more often part of the text than around it.
        options = [
            (mark, reader)
            for mark, _ in options
            for reader in ((_bare, _quoted) if mark == "\t" else (_quoted, _bare))
        ]
    best, separator, read = 0.0, "", _bare
    for mark, reader in options:
        rows: list[list[str]] = []
        with suppress(InputError):
            rows.extend(cells for _, cells in reader(head, mark))
        if (score := _score(rows, mark)) > best:
            best, separator, read = score, mark, reader
    return read(chain(head, rest), separator), separator


def unsplit(lines: Iterable[str]) -> Iterator[Record]:
    """A single column, in which a comma is only a comma. A cell in quotes may span lines."""
    lines = list(lines)
    try:
        records = list(_quoted(lines, "\x1f"))
    except InputError:
        records = list(_bare(lines, ""))
    return ((line, cells or [""]) for line, cells in records)


def _score(rows: list[list[str]], mark: str) -> float:
    """High when the rows are equally wide, and higher when their cells are numbers."""
    rows = [row for row in rows if "".join(row).strip()]
    rows = [row for row in rows if not row[0].lstrip().startswith(COMMENTS)] or rows
    widths = Counter(len(row) for row in reversed(rows) if len(row) > 1)
    if not widths:
        return 0
    width, agreeing = widths.most_common(1)[0]
    body = [row for row in rows if len(row) == width]
    cells = [cell for row in body[-10:] for cell in row[:30] if cell.strip()]
    numeric = sum(map(is_number, cells)) / max(1, len(cells))
    titles = min(rows.index(body[0]), 20)
    even = agreeing / (len(rows) - titles * (0.9 if numeric else 0.5))
    if even < (0.5 if mark == " " and not numeric else 0.3):
        return 0
    return 2 * round(even, 2) + numeric - 0.2 * (mark == " ") + 0.1 * (mark == "\t")


def _quoted(lines: Iterable[str], separator: str) -> Iterator[Record]:
    if separator == " ":
        lines = (line.replace("\t", " ").replace("\xa0", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"Line {line:,} opens a quote that is not closed at the end of its cell. "
            'Close it, and write a quote inside a quoted cell twice: "".'
        ) from None


def _bare(lines: Iterable[str], separator: str) -> Iterator[Record]:
    """Every line is a row and every separator counts, whatever the quotes."""
    for number, line in enumerate(lines, 1):
        cells = line.split() if separator == " " else line.rstrip("\n").split(separator or "\n")
        yield number, list(map(_unquoted, cells)) if '"' in line else cells


def _unquoted(cell: str) -> str:
    match = _QUOTED.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell
