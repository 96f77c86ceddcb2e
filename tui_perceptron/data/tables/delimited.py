"""Lines of text split into cells, with the separator and quoting found from the first lines."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from ...core.errors import InputError
from .blocks import Block, with_blocks
from .numerals import is_number

Record = tuple[int, list[str]]  # a line number and its cells
Lines = Iterator[tuple[int, str]]
Reader = Callable[[Lines, str], Iterator[Record]]
SEPARATORS = "\t;|, "  # on a tie the first wins. A space stands for any run of blanks
FIRST_RECORDS = 200  # this many rows that are not blank come one by one, before any Block
_SAMPLE_LINES = 2000
_COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|%|//)")  # #DIV/0! is a spreadsheet's error
_TWO_NUMBERS = re.compile(r"\s*[-+]?\.?\d[\d.]*[\t;|, ]+[-+]?\.?\d")
_QUOTED = re.compile(r'\s*"((?:[^"]|"")*)"\s*')
_OPENED = re.compile(r'\s*"[^"]*')
csv.field_size_limit(2**31 - 1)  # a document is one cell


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def is_comment(cell: str) -> bool:
    return bool(_COMMENT.match(cell))


def starts_like_data(cell: str) -> bool:
    """Two numbers in one cell, as when a row has another separator than the rest."""
    return bool(_TWO_NUMBERS.match(cell))


def split(texts: Iterable[str]) -> tuple[Iterator[Record | Block], str]:
    """The records in pieces of text that end with a line, and the separator, if there is one."""
    texts = iter(texts)
    first = next(texts, "")
    head = list(enumerate(islice(io.StringIO(first), _SAMPLE_LINES), 1))
    best, separator, width = 0.0, "", 1
    read: Reader = _bare
    for mark in (mark for mark in SEPARATORS if mark in first or mark == " "):
        # Quotes in a tab-separated file are more often part of the text than around it.
        readers = [_bare, _quoted] if mark == "\t" else [_quoted, _bare]
        for reader in readers if '"' in first else readers[:1]:
            rows: list[list[str]] = []
            lines, fault = iter(head), 0.0
            try:
                rows.extend(cells for _, cells in reader(lines, mark))
            except InputError:  # which is no fault if the sample merely ends inside a quote
                fault = 0.05 * (len(head) < FIRST_RECORDS or next(lines, None) is not None)
            if (score := _score(rows, mark) - fault) > best:
                best, separator, read = score, mark, reader
                width = Counter(len(row) for row in rows if len(row) > 1).most_common(1)[0][0]
            if reader is _quoted and not fault and len(set(map(len, rows))) == 1:
                break  # it is proper CSV, so its quotes are not stray
    return _records(first, texts, separator, read, width), separator


def unsplit(lines: Iterable[str]) -> Iterator[Record]:
    """A single column, in which a comma is only a comma. A cell in quotes may span lines."""
    numbered = list(enumerate(lines, 1))
    try:
        records = list(_quoted(iter(numbered), "\0"))
    except InputError:
        records = list(_bare(iter(numbered), ""))
    return ((line, cells or [""]) for line, cells in records)


def _records(
    first: str, texts: Iterator[str], separator: str, read: Reader, width: int
) -> Iterator[Record | Block]:
    later = with_blocks(texts, separator) if separator else ((text, None) for text in texts)
    waiting: deque[str] = deque()
    line = seen = 0

    def lines() -> Lines:
        """The waiting lines, and those of later pieces if a quoted cell runs on."""
        nonlocal line
        while True:
            if not waiting:
                waiting.extend(io.StringIO(next(later, ("", None))[0]))
            if not waiting:
                return
            line += 1
            yield line, waiting.popleft()

    for text, block in chain([(first, None)], later):
        if block and seen >= FIRST_RECORDS:
            yield replace(block, line=line + 1)
            line += len(block)
            continue
        if separator == "\t" and read is _bare and _needs_quotes(text, width):
            read = _quoted
        waiting.extend(io.StringIO(text))
        for record in read(lines(), separator):
            yield record
            seen += bool(record[1] and record[1][-1].strip()) or len(record[1]) > 1
            if not waiting:
                break


def _needs_quotes(text: str, width: int) -> bool:
    """Whether quotes make a whole row of tab-separated lines that would be ragged without them."""
    with suppress(InputError):
        for _, cells in _quoted(enumerate(io.StringIO(text), 1), "\t") if '"' in text else ():
            lines = filter(str.strip, "\t".join(cells).split("\n"))
            if len(cells) == width and any(line.count("\t") + 1 != width for line in lines):
                return True
    return False


def _score(rows: list[list[str]], mark: str) -> float:
    """High when the rows are equally wide, and higher when their cells are numbers."""
    rows = [row for row in rows if "".join(row).strip()]
    rows, every = [row for row in rows if not is_comment(row[0])] or rows, len(rows)
    widths = Counter(len(row) for row in reversed(rows) if len(row) > 1)
    if not widths:
        return 0
    width, agreeing = widths.most_common(1)[0]
    body = [row for row in rows if len(row) == width]
    cells = [cell for row in body[-10:] for cell in row[:30] if cell.strip()]
    numeric = sum(map(is_number, cells)) / max(1, len(cells))
    above = rows[: min(rows.index(body[0]), 20)]
    titles = sum(not starts_like_data(row[0]) for row in above)
    even = agreeing / (len(rows) - titles * (0.9 if numeric else 0.5))
    if even < (0.5 if mark == " " and not numeric else 0.3):
        return 0
    numeric -= 0.01 * (len(rows) < every)  # a comment may really be the rest of a quoted cell
    even += 0.2 * (agreeing == len(rows) - titles and numeric > 0.5)
    return 2 * round(even, 2) + numeric - 0.2 * (mark == " ") + 0.1 * (mark == "\t")


def _quoted(lines: Lines, separator: str) -> Iterator[Record]:
    line = 0  # where the record starts

    def texts() -> Iterator[str]:
        nonlocal line
        for number, text in lines:
            line = line or number
            yield " ".join(text.split()) + "\n" if separator == " " else text

    try:
        for cells in csv.reader(texts(), delimiter=separator, skipinitialspace=True, strict=True):
            start, line = line, 0
            yield start, cells
    except csv.Error:
        raise _open_quote(line) from None


def _bare(lines: Lines, separator: str) -> Iterator[Record]:
    """Every line is a row and every separator counts, whatever the quotes."""
    for number, line in lines:
        cells = line.split() if separator == " " else line.rstrip("\n").split(separator or "\n")
        if '"' in line:
            if separator.strip() and any(map(_OPENED.fullmatch, cells)):
                raise _open_quote(number)
            cells = list(map(_unquoted, cells))
        yield number, cells


def _open_quote(line: int) -> InputError:
    return InputError(
        f"Line {line:,} opens a quote that is not closed at the end of its cell. "
        'Close it, and write a quote inside a quoted cell twice: "".'
    )


def _unquoted(cell: str) -> str:
    match = _QUOTED.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell
