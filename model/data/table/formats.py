"""From a file's bytes to its table, whatever the format. The content decides, never the file's name."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from perceptron_tui.model.data.table.arff import is_arff, parse_arff
from perceptron_tui.model.data.table.cells import clean, decimal_marks, fold
from perceptron_tui.model.data.table.delimited import Dialect, read_columns, squeeze
from perceptron_tui.model.data.table.heading import find_heading
from perceptron_tui.model.data.table.libsvm import is_libsvm, parse_libsvm
from perceptron_tui.model.data.table.separators import find_separator, first_rows, usual_width
from perceptron_tui.model.data.table.table import Table, check_shape, is_empty, name_columns, naming
from perceptron_tui.model.data.table.workbook import is_workbook, sheet_as_csv
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.progress import Progress, unwatched

_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -/:-@|])"?[,;\t]*\n', re.IGNORECASE)
# A table has too few words to tell more code pages apart: each one added takes files from the likelier ones.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp932", "gb18030")
_TOTALS = frozenset({"total", "totals", "total:", "grandtotal", "sum"})


def parse_table(content: bytes, name: str, progress: Progress = unwatched) -> Table:
    name = clean(name)
    with naming(name):
        if is_workbook(content):
            text, passed = sheet_as_csv(content, lambda share: progress(0.8 * share))
            table = _parse_delimited(text, name, ",", 0, lambda share: progress(0.8 + 0.2 * share))
            return replace(table, decimal=".", passed=passed + table.passed)
        text = _as_utf8(bytes(content))
        if is_arff(text):
            return parse_arff(text, name, progress)
        if is_libsvm(text):
            return parse_libsvm(text, name, progress)
        if re.match(rb'\s*(\{\s*"|\[\s*[{\[]|<[?!a-zA-Z][^\n]*>\s*[<\n])', text[:1000]):
            raise InputError("holds JSON or markup, not a table; save it as CSV")
        if declared := _SEPARATOR_LINE.match(text):
            return _parse_delimited(text, name, declared[1].decode().replace('"', ","), declared.end(), progress)
        return _parse_delimited(text, name, find_separator(text), 0, progress)


def _as_utf8(content: bytes) -> bytes:
    """The text in UTF-8, with plain line ends."""
    if not content.isascii() or content.count(b"\0", 0, 100) > 3:
        import chardet

        encoding = chardet.detect(content, max_bytes=len(content), include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise InputError("not a text file or a spreadsheet")
        content = content.decode(encoding, errors="replace").encode()
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content


def _parse_delimited(text: bytes, name: str, separator: str, start: int, progress: Progress) -> Table:
    dialect = Dialect(separator)
    if separator == " ":
        text = squeeze(text)
    rows = first_rows(text, dialect, start)
    if not rows:
        raise InputError("the file is empty")
    if re.fullmatch(r"\s*[(\[]+[-+.0-9]+", rows[-1].cells[0]):
        raise InputError(f"line {rows[-1].line} has its numbers in brackets; write them without")
    width = usual_width(rows)
    needed = max(row.extent for row in rows if row.extent <= width)
    check_shape(0, width)
    heading = find_heading(text, dialect, rows, needed)
    columns, lines = read_columns(text, dialect, heading.start, width, needed, progress)
    while len(columns) > needed and is_empty(columns[-1]).all():
        columns.pop()
    header = heading.header and heading.header + ("",) * (len(columns) - needed)
    marks = decimal_marks(cell for row in rows[-50:] if row.start >= heading.start for cell in row.cells[:100])
    decimal = "".join(sorted(marks)) or ("." if separator == "," else "")
    names = name_columns(header, len(columns))
    return _without_totals(Table(name, names, tuple(columns), lines, header, decimal, passed=heading.passed))


def _without_totals(table: Table) -> Table:
    first = table.columns[0]
    if len(table) < 4 or fold(first[-1].as_py()) not in _TOTALS or pc.index(first, first[-1]).as_py() < len(table) - 1:
        return table
    passed = (*table.passed, f"line {table.lines[-1]} (totals)")
    return replace(table.keep(np.arange(len(table)) < len(table) - 1), passed=passed)
