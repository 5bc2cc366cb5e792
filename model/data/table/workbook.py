"""A sheet of a workbook, as CSV in which each line is the row of that number."""

import csv
import io
import re
import zipfile
from collections.abc import Sequence
from typing import Any, NamedTuple

from perceptron_tui.model.data.table.cells import clean, listed, shortened, spell
from perceptron_tui.model.data.table.table import Decisions, check_shape
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.progress import Progress

LARGE_AREA = 2_000_000
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+[0-9]+:)?([A-Z]{1,3})([0-9]+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})([0-9]+)"[^>]*(?<!/)>(?!</)')


def is_workbook(content: bytes) -> bool:
    return content[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def find_sheet(names: Sequence[str], text: str) -> str:
    """The sheet that the user means by a name, in any letter case, or by a number from 1."""
    if not names:
        raise InputError("--sheet applies to workbooks, and this is none")
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    known = numbered | {clean(name).casefold(): name for name in names}
    if (name := known.get(clean(text).casefold())) is None:
        raise InputError(f"--sheet: there is no sheet '{shortened(text)}'; choose from {listed(names)}")
    return name


class Sheet(NamedTuple):
    csv: bytes
    passed: tuple[str, ...]
    """A remark on the other sheets."""
    all_names: tuple[str, ...]


def read_sheet(content: bytes, wanted: str, decisions: Decisions, progress: Progress) -> Sheet:
    """The wanted sheet, or else the visible one with the most cells.

    A workbook's only sheet serves under any name, since the training file's choice is passed on to further files.
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if content[:2] == b"PK":
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                for name in archive.namelist():
                    if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                        _check_for_stray_cells(archive.read(name))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        listing = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in listing)
        offered = [sheet.name for sheet in listing if sheet.visible == SheetVisibleEnum.Visible]
        if wanted and len(names) > 1:
            offered = [find_sheet(names, wanted)]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in offered]
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"not a spreadsheet that can be read ({error})") from None
    sheets = [sheet for sheet in sheets if sheet.start]
    if not sheets:
        raise InputError(f"the sheet {shortened(offered[0])} is empty" if wanted and offered else "the file is empty")
    by_name = {sheet.name: sheet for sheet in sheets}
    sheet = by_name[decisions.settle("sheet", lambda: max(sheets, key=lambda sheet: sheet.height * sheet.width).name)]
    check_shape(sheet.height, sheet.width)
    others = [other.name for other in sheets if other is not sheet]
    passed = (f"sheets other than {shortened(sheet.name)} (--sheet reads {listed(others, 3)})",) if others else ()
    return Sheet(_as_csv(sheet, progress), passed, names)


def _check_for_stray_cells(xml: bytes) -> None:
    """calamine makes room for every cell up to the farthest, which for one at AZ1048576 is 1.7 GB."""
    declared = _DIMENSION.search(xml, 0, 5000)
    last_row = re.match(rb'row r="([0-9]+)"', xml[xml.rfind(b'row r="') :][:30])
    if (
        declared
        and last_row
        and last_row[1] == declared[2]
        and _column_number(declared[1]) * int(declared[2]) < len(xml)
    ):
        return
    cells = [(_column_number(letters), int(row), letters) for letters, row in _FILLED_CELL.findall(xml)]
    if not cells:
        return
    rightmost, lowest = max(cells), max(cells, key=lambda cell: cell[1])
    if rightmost[0] * lowest[1] > max(LARGE_AREA, 50 * len(cells)):
        _, row, letters = lowest if lowest[1] > 50 * len(cells) ** 0.5 else rightmost
        raise InputError(f"the cell {letters.decode()}{row} lies far outside the table; delete it, or save as CSV")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _as_csv(sheet: Any, progress: Progress) -> bytes:
    text = io.StringIO()
    done = 0
    writer = csv.writer(text, lineterminator="\n")
    try:
        for done, row in enumerate(sheet.iter_rows(), 1):
            if done % 1000 == 0:
                progress(min(done / sheet.height, 1))
            cells = [spell(cell) if isinstance(cell, float) else " ".join(str(cell).splitlines()) for cell in row]
            writer.writerow(cells if any(cells) else [])
    except BaseException as error:  # Rust's panic is no Exception, and its class cannot be imported
        if not isinstance(error, OverflowError | ValueError) and type(error).__name__ != "PanicException":
            raise
        raise InputError(f"row {done + 1} has a date or time that is out of range; format it as a number") from None
    return text.getvalue().encode()
