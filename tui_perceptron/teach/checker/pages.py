"""A page of working as one table: a worksheet, a table for each epoch, rows that stop early."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ...core.errors import InputError
from ...data.tables.aligned import aligned_records, is_aligned
from ...data.tables.blocks import Block
from ...data.tables.delimited import Record, is_comment, split
from ...data.tables.formats import is_markdown, markdown_tables, reader_for
from ...data.tables.header import filled
from ...data.tables.layout import find_table
from ...data.tables.numerals import is_number
from ...data.tables.table import Table
from .headings import Headings
from .history import Right
from .senses import GIVEN, Kind, Sense

MOST_ROWS = 100_000
KNOWN = ("step", "epoch", "sum", "prediction", "bias", "w1")
_TITLE = re.compile(r"[\s#*=_-]*(?:epoch|pass) *(\d{1,9})[\s#*=_:.,;-]*", re.IGNORECASE)


def check_length(rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"A table to check is limited to {MOST_ROWS:,} rows.")


def read_page(right: Right, text: Iterable[str]) -> Table:
    lines = list(islice(text, 10 * MOST_ROWS + 10))
    check_length(len(lines) // 10)  # which leaves room for titles and blank lines
    titles = {n: m[1] for n, line in enumerate(lines, 1) if (m := _TITLE.fullmatch(line))}
    lines = ["\n" if n in titles else line for n, line in enumerate(lines, 1)]
    head = lines[:2000]
    if is_markdown(head):
        records, separator = _from_markdown(lines, right), "|"
    elif is_aligned(head):
        records, separator = list(aligned_records(lines)), " "
    elif read := reader_for(head):
        return read(lines)
    else:
        items, separator = split(["".join(lines)])
        records = [r for i in items for r in (i.records() if isinstance(i, Block) else [i])]
    worded = (r for r in records[:50] if not any(map(is_number, r[1])) and filled(r[1]))
    top = max(worded, key=lambda record: sum(map(bool, _senses(record[1], right))), default=None)
    if top and any(senses := _senses(top[1], right)) and not is_comment(top[1][0]):
        if any(column and column[0].kind is Kind.EPOCH for column in senses):
            titles = {}
        at = records.index(top)
        records[at:] = _regular(records[at:], separator, titles)
    return find_table(records, separator, KNOWN)


def _senses(names: list[str], right: Right) -> list[list[Sense]]:
    return Headings([name.strip() for name in names], right.data, right.settings).senses()


def _from_markdown(lines: list[str], right: Right) -> list[Record]:
    """The tables that hold answers, and not the one that states the problem."""
    tables, loose, _ = markdown_tables(lines)
    answering = {
        names
        for names in {tuple(table[0][1]) for table in tables}
        if any(column and column[0].kind not in GIVEN for column in _senses(list(names), right))
    }
    tables = [table for table in tables if tuple(table[0][1]) in answering] or tables[-1:]
    for (line, names), *_ in tables:
        if names != tables[0][0][1]:
            raise InputError(f"A table with other headings starts at line {line:,}. Keep only one.")
    return [record for table in tables for record in table] or loose


def _regular(records: list[Record], separator: str, titles: dict[int, str]) -> Iterator[Record]:
    """The header once, short rows filled with blanks, and the titles' epochs as a column."""
    (line, header), *rows = records
    yield line, header + ["epoch"] * bool(titles)
    # Where no row is full, spaces may have cut a heading in two.
    may_pad = separator != " " or any(len(cells) == len(header) for _, cells in rows)
    epoch, waiting = "", sorted(titles, reverse=True)
    for line, cells in rows:
        while waiting and waiting[-1] < line:
            epoch = titles[waiting.pop()]
        if cells == header or not filled(cells):
            continue
        starts = cells[:1] if separator == " " else cells
        if may_pad and any(map(is_number, starts)) and not is_comment(cells[0]):
            cells = cells + [""] * (len(header) - len(cells))
        if titles and len(cells) >= len(header):
            cells = [*(cells if filled(cells[len(header) :]) else cells[: len(header)]), epoch]
        yield line, cells
