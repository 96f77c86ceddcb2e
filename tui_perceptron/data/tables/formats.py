"""Tables that are not plain delimited text: Markdown, ARFF, svmlight and JSON."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ...core.errors import InputError
from ...core.wording import count
from ..wording import quoted
from .aligned import aligned_records, is_aligned
from .delimited import Record, split
from .layout import find_table
from .numerals import is_number
from .table import Table, check_size, fill

Reader = Callable[[Iterable[str]], Table]
_RULE = re.compile(r"[|+]?( *:?[-=]+:? *[|+])*( *:?[-=]+:? *)[|+]?")
_SVMLIGHT = re.compile(r"[^\s:,]+\s+(qid:\d+\s+)?\d+:[-+.\deE]+(\s+\d+:\S+)*\s*(#.*)?")
_POINT = re.compile(r"[(\[]+ *[-−+]?[\d.]+ *(, *[-−+]?[\d.]+ *)+[)\]]")
_LATEX = ("\\begin{tabular", "\\begin{longtable")
# After a word and one space, #tag is part of the cell.
_REMARKED = re.compile(
    r'(?=[^#]*(?<![^\s,;|])[-+.]?\d)([^#"]*[^\s,;|#"])(\s+# |(\s\s+|(?<=\d)\s)#[a-z])'
)
_LAST_CELL = re.compile(r"[,;|\t]")
_ARFF_CELL = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,]+"""


def reader_for(head: Sequence[str]) -> Reader | None:
    lines = [text for line in head if (text := line.strip()) and not text.startswith(("%", "#"))]
    if not lines:
        return None
    if lines[0].lower().startswith(("@relation", "@attribute")):
        return _arff
    if re.match(r'(\[\s*)?\{\s*("[^"]*"\s*:|$)|\[$', lines[0]):
        return _json
    if any(line.startswith(_LATEX) for line in lines[:200]):
        raise InputError("A LaTeX table cannot be read. Save it as CSV or Markdown.")
    if is_markdown(lines):
        return _markdown
    if _POINT.match(lines[-1]):
        return _points
    pairs = [line for line in lines[:20] if len(line.split(None, 1)) > 1]
    if ":" in "".join(pairs[:1]) and 2 * sum(bool(_SVMLIGHT.fullmatch(p)) for p in pairs) > len(
        pairs
    ):
        return _svmlight
    if _has_remarks(lines):
        return _remarked
    return _aligned if is_aligned(head) else None


def _points(lines: Iterable[str]) -> Table:
    """As a homework sheet lists them: (0.5, 1) → +1."""
    cells = (re.findall(r"[^\s,()\[\]:→]+", line.replace("->", " ")) for line in lines)
    return find_table(enumerate(cells, 1), " ")


def _is_rule(line: str) -> bool:
    return ("|" in line or "+" in line) and bool(_RULE.fullmatch(line))


def is_markdown(lines: Sequence[str]) -> bool:
    return any(_is_rule(line.strip()) for line in lines[:200]) and any("|" in s for s in lines)


def markdown_tables(lines: Iterable[str]) -> tuple[list[list[Record]], list[Record], int]:
    """Each table with its header first, the rows under no header, and how many lines are prose."""
    tables: list[list[Record]] = []
    loose: list[Record] = []
    prose, ended = 0, True
    for number, line in enumerate(map(str.strip, lines), 1):
        if _is_rule(line):
            if ended and loose:
                tables.append([loose.pop()])
                prose, loose, ended = prose + len(loose), [], False
        elif "|" in line:
            parts = re.findall(r"((?:\\.|[^|])*)\|", line.removeprefix("|") + "|")
            cells = parts[:-1] if len(parts) > 1 and not parts[-1] else parts
            (loose if ended else tables[-1]).append((number, list(map(_unstyled, cells))))
        else:
            prose, ended = prose + bool(line), ended or len(tables[-1]) > 1
    if tables:
        tables[-1] += loose
    return tables, loose, prose


def _markdown(lines: Iterable[str]) -> Table:
    tables, loose, prose = markdown_tables(lines)
    if not tables:
        return find_table(loose, "|")
    if len(tables) > 1:
        raise InputError(f"A second table starts at line {tables[1][0][0]:,}. Keep only one.")
    (_, header), *records = tables[0]
    table = fill(_checked(records, len(header)), header, len(header), "|")
    notes = [f"Skipped {count(prose, 'line')} around the table."] if prose else []
    return replace(table, notes=(*notes, *table.notes))


def _unstyled(cell: str) -> str:
    plain = re.sub(r"^(\*\*|\*|`|\$)(.+)\1$", r"\2", cell.strip())
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", plain)  # any punctuation may be escaped


def _aligned(lines: Iterable[str]) -> Table:
    return find_table(aligned_records(lines), " ")


def _has_remarks(lines: Sequence[str]) -> bool:
    """Comments after rows that are mostly numbers. In a text, # is part of the text."""
    remarked = [match[1] for line in lines if "#" in line and (match := _REMARKED.match(line))]
    if not remarked:
        return False
    # After a word, it is a comment only if that word also ends a row that has none.
    bare = {_LAST_CELL.split(line)[-1].strip() for line in lines if "#" not in line}
    ends = [cells[-1].strip() for line in remarked if len(cells := _LAST_CELL.split(line)) > 1]
    if ends and not any(is_number(end) or end in bare for end in ends):
        return False
    words = re.split(r"[\s,;|]+", " ".join(map(_unremarked, lines[-200:])))
    return 3 * sum(map(is_number, words)) >= len(words)


def _unremarked(line: str) -> str:
    return f"{match[1]}\n" if (match := _REMARKED.match(line)) else line


def _remarked(lines: Iterable[str]) -> Table:
    table = find_table(*split(["".join(map(_unremarked, lines))]))
    return replace(table, notes=("Skipped the comments at the ends of rows.", *table.notes))


def _checked(records: Iterable[Record], width: int) -> Iterator[Record]:
    for line, cells in records:
        if len(cells) != width:
            raise InputError(
                f"Line {line:,} has {count(len(cells), 'cell')} where the header has {width}."
            )
        yield line, cells


def _arff(lines: Iterable[str]) -> Table:
    """SciPy's reader is not used: it refuses string attributes and sparse rows."""
    numbered = enumerate(map(str.strip, lines), 1)
    content = ((number, line) for number, line in numbered if line and line[0] != "%")
    names, zeros = [], []
    for number, line in content:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@attribute"):
            name = re.match(rf"\s+({_ARFF_CELL.replace(',', '{')})\s*(.*)", line[10:])
            if not name or name[2].lower().startswith("relational"):
                raise InputError(f"Line {number:,} declares an attribute that cannot be read.")
            names.append(_arff_cells(name[1])[0] if name[1][0] in "'\"" else name[1])
            values = _arff_cells(name[2].strip("{} ")) if name[2].startswith("{") else []
            zeros.append(values[0] if values else "0")  # what a sparse row leaves out
    if not names:
        raise InputError("There is no @attribute line.")
    check_size(1, len(names))
    rows = ((number, _arff_row(number, line, zeros)) for number, line in content)
    return fill(_checked(rows, len(names)), names, len(names), "")


def _arff_row(number: int, line: str, zeros: list[str]) -> list[str]:
    if not line.startswith("{"):
        return _arff_cells(line)
    cells, parts = list(zeros), _arff_cells(line.strip("{}"))
    try:
        for index, value in zip(parts[::2], parts[1::2], strict=True):
            cells[int(index)] = value
    except (ValueError, IndexError):
        raise InputError(f"Line {number:,} is not a sparse row such as {{0 1.5, 3 yes}}.") from None
    return cells


def _arff_cells(line: str) -> list[str]:
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    cells = []
    for cell in re.findall(_ARFF_CELL, line):
        if cell[0] == "%":
            break
        if cell[0] in "'\"":
            cell = re.sub(r"\\(.)", lambda match: escapes.get(match[1], match[1]), cell[1:-1])
        cells.append(cell)
    return cells


def _svmlight(lines: Iterable[str]) -> Table:
    bare = (re.sub(r"#.*|\sqid:\d+(?!\S)", "", line).strip() for line in lines)
    content = [(number, line) for number, line in enumerate(bare, 1) if line]
    first, last = 1, 1
    for number, line in content:
        indices = list(map(int, re.findall(r"\s(\d{1,9}):[^\s:]+(?!\S)", line)))
        if len(set(indices)) != len(line.split()) - 1:
            raise InputError(f"Line {number:,} is not a label and pairs such as 1:0.5 3:2.")
        first, last = min([first, *indices]), max([last, *indices])
    width = last - first + 2
    check_size(len(content), width)

    def rows() -> Iterator[Record]:
        for number, line in content:
            label, *pairs = line.split()
            cells = ["0"] * (width - 1) + [label]
            for index, _, value in (pair.partition(":") for pair in pairs):
                cells[int(index) - first] = value
            yield number, cells

    names = [*(f"x{index}" for index in range(first, last + 1)), "label"]
    return replace(fill(rows(), names, width, ""), omits_zeros=True)


def _json(lines: Iterable[str]) -> Table:
    """JSON Lines, or one array of objects. Numbers keep the digits that they were written with."""
    import json

    text, records = "".join(lines), []
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    between, at, line = re.compile(r"[\s,\[\]]*"), 0, 1
    while (gap := between.match(text, at)) and gap.end() < len(text):
        line += text.count("\n", at, gap.end())
        try:
            value, at = decoder.raw_decode(text, gap.end())
            if not isinstance(value, dict):
                raise ValueError
            records.append((line, dict(_flat(value, ""))))
        except (ValueError, RecursionError):
            start = quoted(text[gap.end() : gap.end() + 50].split("\n")[0])
            raise InputError(
                f"Line {line:,} does not start a whole JSON object: {start}."
            ) from None
        line += text.count("\n", gap.end(), at)
    names = list(dict.fromkeys(chain.from_iterable(row for _, row in records)))
    if not names:
        raise InputError("There are no rows.")
    check_size(len(records), len(names))
    rows = ((number, [row.get(name, "") for name in names]) for number, row in records)
    return fill(rows, names, len(names), "")


def _flat(value: object, name: str) -> Iterator[tuple[str, str]]:
    """Nested values as columns: point.x for an object's, x1 and x2 for a list's."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flat(item, f"{name}.{key}" if name else key)
    elif isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from _flat(item, f"{name}{number}")
    elif isinstance(value, str):
        yield name, value.encode(errors="replace").decode().replace("\0", " ")
    else:
        yield name, "" if value is None else str(value).lower()
