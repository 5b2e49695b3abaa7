"""CSV, TSV and xlsx as people save them: with a title, empty rows or a total at the foot."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import median_low

import chardet
import clevercsv
import pandas as pd

from treeleak.errors import InputError
from treeleak.tables.numbers import fit, written
from treeleak.tables.table import Table
from treeleak.tables.workbook import largest_sheet

MOST_BYTES = 20 * 2**20  # after decompression too
MOST_ROWS = 100_000
MOST_COLUMNS = 200
MOST_CELLS = 1_000_000
LIMITS = (
    f"{MOST_BYTES >> 20} MB (also once unpacked), {MOST_ROWS:,} rows, {MOST_COLUMNS} columns "
    f"and {MOST_CELLS:,} cells"
)

Rows = dict[int, list[str]]  # by line number

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]  # those that spreadsheets write
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average|avg\.?|median):?", re.IGNORECASE)


def read_table(path: str | Path) -> Table:
    """Read a file. Ask the result for `.numbers(column)` or `.text(column)`."""
    with Path(path).open("rb") as file:
        return parse_table(file.read(MOST_BYTES + 1), str(path))


def parse_table(data: bytes, name: str) -> Table:
    """The same for a file's bytes, such as an upload."""
    if len(data) > MOST_BYTES:
        raise _too_large(name)
    if data.startswith(b"PK\x03\x04"):
        sheet, notices = largest_sheet(data, name, MOST_BYTES, MOST_CELLS)
        return _table(name, _filled(enumerate(sheet, 1), name), notices, point_is_usual=True)
    if not data.strip():
        raise InputError(name, "the file is empty")
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]
    lines = io.TextIOWrapper(io.BytesIO(data), encoding or "utf-8", errors="replace").read()
    if encoding is None or "\0" in lines:
        raise InputError(name, "not a table that can be read; save it as CSV (UTF-8) or xlsx")
    dialect = clevercsv.Sniffer().sniff(lines[:4000], delimiters=list(",;\t|"))
    if dialect is None or not dialect.delimiter:
        raise InputError(name, "found no columns separated by commas, semicolons or tabs")
    rows = _filled(_split(lines, dialect.delimiter, name), name)
    return _table(name, rows, [], point_is_usual=dialect.delimiter != ";")


def _split(text: str, delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(name, f"a quotation mark is out of place ({error})", line) from None


def _filled(numbered: Iterable[tuple[int, list[str]]], name: str) -> Rows:
    """The rows that hold something, with their cells trimmed."""
    rows: Rows = {}
    widest = 0
    for line, row in numbered:
        widest = max(widest, len(row))
        if widest > MOST_COLUMNS or len(rows) > MOST_ROWS or len(rows) * widest > MOST_CELLS:
            raise _too_large(name)
        cells = [" ".join(cell.split()) for cell in row]
        if any(cells):
            rows[line] = cells
    return rows


def _table(name: str, rows: Rows, notices: list[str], point_is_usual: bool) -> Table:
    if len(rows) < 2:
        raise InputError(name, "a table needs a row of column names and rows of values")
    header_line = _header_line(rows, name)
    header = rows[header_line]
    body = {line: row for line, row in rows.items() if line > header_line and row != header}
    while body and _is_footer(next(reversed(body.values())), header):
        line, row = body.popitem()
        notices.append(f"Left out line {line}, a total or note: {' '.join(row).strip()[:40]}")
    if not body:
        raise InputError(name, "no rows of values under the column names", header_line)
    for line, row in body.items():
        if any(row[len(header) :]):
            cause = f"{len(row)} cells under {len(header)} column names; is a separator unquoted?"
            raise InputError(name, cause, line)

    padded = [(row + [""] * len(header))[: len(header)] for row in body.values()]
    names = [title or f"column {i}" for i, title in enumerate(header, 1)]
    cells = pd.DataFrame(padded, index=list(body), columns=names, dtype=str)
    cells = cells.loc[:, (cells != "").any().to_numpy() | [bool(title) for title in header]]
    if (repeated := cells.columns[cells.columns.duplicated()]).size:
        raise InputError(name, f"two columns are named {repeated[0]!r}", header_line)
    return Table(name, cells, tuple(notices), point_is_usual)


def _header_line(rows: Rows, name: str) -> int:
    """The first row about as full as the table. Titles and notes above it are narrower."""
    top = list(rows.items())[:50]
    usual = median_low([_width(row) for _, row in top if _width(row) > 1] or [1])
    line, row = next((line, row) for line, row in top if _width(row) > usual / 2)
    if fit(written(pd.Series(row, dtype=str))).any(axis=1).all():
        raise InputError(name, "the first row holds numbers; add a row of column names", line)
    return line


def _width(row: list[str]) -> int:
    return sum(map(bool, row))


def _is_footer(row: list[str], header: list[str]) -> bool:
    first, *others = filter(None, row)
    lone_words = not others and _width(header) > 1 and " " in first
    return lone_words or bool(_SUMMARY.fullmatch(first))


def _too_large(name: str) -> InputError:
    return InputError(name, f"the table is too large; the limits are {LIMITS}")
