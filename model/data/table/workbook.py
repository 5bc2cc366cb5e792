"""A spreadsheet's main sheet, as CSV in which each line is the row of that number."""

import csv
import io

from perceptron_tui.model.data.table.cells import shortened, spell
from perceptron_tui.model.data.table.table import check_shape
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.progress import Progress

MAX_UNPACKED = 1 << 30


def is_workbook(content: bytes) -> bool:
    return content[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheet_as_csv(content: bytes, progress: Progress) -> tuple[bytes, tuple[str, ...]]:
    """The visible sheet with the most cells, and a remark on the others."""
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if content[:2] == b"PK":
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                    raise InputError(f"unpacks to over the limit of {MAX_UNPACKED:,} bytes; save it as CSV")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"not a spreadsheet that can be read ({error})") from None
    sheets = [sheet for sheet in sheets if sheet.start]
    if not sheets:
        raise InputError("the file is empty")
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    check_shape(sheet.height, sheet.width)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for done, row in enumerate(sheet.iter_rows()):
        progress(min(done / sheet.height, 1))
        cells = [spell(cell) if isinstance(cell, float) else " ".join(str(cell).splitlines()) for cell in row]
        writer.writerow(cells if any(cells) else [])
    return text.getvalue().encode(), (f"sheets other than {shortened(sheet.name)}",) if len(sheets) > 1 else ()
