"""The cells of an xlsx workbook, as text."""

import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineWorkbook

from treeleak.errors import InputError

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,3})(\d{1,9})["'][^<>/]*>""")


def largest_sheet(
    data: bytes, name: str, most_bytes: int, most_cells: int
) -> tuple[list[list[str]], list[str]]:
    """The rows of the sheet with the most cells, and a notice if there were others."""
    try:
        _check_size(zipfile.ZipFile(io.BytesIO(data)), name, most_bytes, most_cells)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names
        ]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(name, f"not an xlsx workbook that can be read ({error})") from None
    filled = [sheet for sheet in sheets if sheet.height]
    if not filled:
        raise InputError(name, "the workbook is empty")
    sheet = max(filled, key=lambda sheet: sheet.height * sheet.width)
    rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    notice = f"Read the sheet {sheet.name!r}, the largest of {len(filled)}."
    return rows, [notice] if len(filled) > 1 else []


def _check_size(archive: zipfile.ZipFile, name: str, most_bytes: int, most_cells: int) -> None:
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError(name, "an archive, but not an xlsx workbook; save it as CSV or xlsx")
    if sum(member.file_size for member in archive.infolist()) > most_bytes:
        raise InputError(name, f"the workbook is over {most_bytes >> 20} MB once unpacked")
    # The reader fills the rectangle up to the last cell, so one stray cell can cost gigabytes.
    cells = 0
    for member in archive.infolist():
        with archive.open(member) as file:
            places = _FILLED_CELL.findall(file.read(most_bytes))
        columns = max(map(_column_number, {letters for letters, _ in places}), default=0)
        cells += columns * max((int(row) for _, row in places), default=0)
    if cells > most_cells:
        raise InputError(name, f"its sheets span {cells:,} cells; the limit is {most_cells:,}")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters.upper())))


def _text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
