"""Text with a separator between its cells, and all that people put around such a table."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from perceptron_tui.model.data.choices import SEPARATOR_NAMES, Choices
from perceptron_tui.model.data.table.cells import decimal_marks, fold, is_number, names_a_label
from perceptron_tui.model.data.table.delimited import Dialect, Row, count_lines, read_columns, squeeze
from perceptron_tui.model.data.table.heading import Heading, data_frame_heading, find_heading
from perceptron_tui.model.data.table.quotes import find_stray_quotes, without_quotes_at
from perceptron_tui.model.data.table.separators import NO_SEPARATOR, find_separator, first_rows, usual_width
from perceptron_tui.model.data.table.table import Decisions, Table, check_shape, is_empty, name_columns
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.progress import Progress
from perceptron_tui.model.words import counted

_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -/:-@|])"?[,;\t]*\n', re.IGNORECASE)
_QUOTED_ROW = re.compile(rb'^"((?:[^"\n]|"")*)"[,;\t]*$', re.MULTILINE)
_COMMENT_START = re.compile(rb"\n[ \t]*(?:#|%|//)")
_TOTALS = frozenset({"total", "totals", "total:", "grandtotal", "sum"})


def parse_separated(text: bytes, name: str, choices: Choices, decisions: Decisions, progress: Progress) -> Table:
    declared = _SEPARATOR_LINE.match(text)
    start = declared.end() if declared else 0
    if decisions.settle("rows are quoted", _has_whole_rows_quoted, text):
        text = _QUOTED_ROW.sub(lambda row: row[1].replace(b'""', b'"'), text)
    separator = choices.separator_character
    if not separator and declared:
        separator = declared[1].decode().replace('"', ",")
    separator = separator or decisions.settle("separator", find_separator, text)
    is_indented = separator == " " and _has_indented_header(text)
    if separator == " ":
        text = squeeze(text)
    strays = decisions.settle("stray quotes", find_stray_quotes, text, separator)
    text = without_quotes_at(text, strays)
    dialect = Dialect(separator, comments=choices.comments != "keep")
    rows = first_rows(text, dialect, start)
    if decisions.settle("has single quotes", _has_single_quotes, rows):
        dialect = replace(dialect, quote="'")
        rows = first_rows(text, dialect, start)
    _check_rows(rows, choices, decisions)

    width = decisions.settle("width", usual_width, rows)
    needed = max(row.extent for row in rows if row.extent <= width)
    check_shape(0, width)
    found = decisions.settle("heading of a data frame", data_frame_heading, rows, needed, is_indented, choices)
    names, first_row, above = found or decisions.settle("heading", find_heading, text, dialect, rows, needed, choices)
    heading = Heading(tuple(names), first_row, tuple(above))
    columns, lines = read_columns(text, dialect, heading.start, width, needed, progress)
    while len(columns) > needed and is_empty(columns[-1]).all():
        columns.pop()
    header = heading.header and heading.header + ("",) * (len(columns) - needed)
    marks = decimal_marks(cell for row in rows[-50:] if row.start >= heading.start for cell in row.cells[:100])
    decimal = decisions.settle("decimal marks", lambda: "".join(sorted(marks)) or ("." if separator == "," else ""))
    table = Table(name, name_columns(header, len(columns)), tuple(columns), lines, header, decimal)
    passed = (*heading.passed, *_comments_among_rows(text, heading, table))
    if strays:
        passed += (f"{counted(len(strays), 'stray quote')} (from line {count_lines(text[: strays[0]]) + 1})",)
    read_as = _separator_name(separator), "header" if header else "no header"
    if decisions.settle("ends in totals", _ends_in_totals, table):
        passed += (f"line {table.lines[-1]} (totals)",)
        table = table.keep(np.arange(len(table)) < len(table) - 1)
    return replace(table, passed=passed, read_as=read_as)


def _check_rows(rows: Sequence[Row], choices: Choices, decisions: Decisions) -> None:
    if not rows:
        raise InputError("the file is empty")
    if re.fullmatch(r"\s*[(\[]+[-+.0-9]+", rows[-1].cells[0]):
        raise InputError(f"line {rows[-1].line} has its numbers in brackets; write them without")
    if not (choices.label or choices.header) and decisions.settle("is transposed", _is_transposed, rows):
        raise InputError("its points seem to be columns; transpose it so that each is a row, or give --label")


def _is_transposed(rows: Sequence[Row]) -> bool:
    """Few long rows, each a name and then numbers, of which one is named as labels are."""
    names = [row.cells[0].strip() for row in rows]
    if not 2 <= len(rows) <= rows[-1].extent - 1 or len(set(names)) < len(names) or any(map(is_number, names)):
        return False
    numeric = sum(all(map(is_number, row.cells[1 : row.extent][:50])) for row in rows)
    return numeric >= len(rows) - 1 and (names_a_label(names[-1]) or (numeric == len(rows) and names_a_label(names[0])))


def _has_whole_rows_quoted(text: bytes) -> bool:
    """As a spreadsheet saves a CSV that it had opened as one column."""
    lines = [line for line in text[:20_000].split(b"\n")[:-1] if line.strip()] or text.split(b"\n")[:1]
    rows = [_QUOTED_ROW.fullmatch(line) for line in lines]
    return all(row and re.search(rb"[^0-9,].*[,;\t]|[,;\t].*[^0-9]|[;\t]", row[1]) for row in rows)


def _has_indented_header(text: bytes) -> bool:
    """The first line is indented, and ends where the lines below do, as when pandas or R prints a table."""
    first, *below = text[:20_000].lstrip(b"\n").decode(errors="replace").split("\n")[:4]
    return first.startswith(" ") and all(len(line) == len(first) and line[0] != " " for line in below if line)


def _has_single_quotes(rows: Sequence[Row]) -> bool:
    """Some column has them round every cell of the later rows."""
    later = [[cell.strip() for cell in row.cells[:200]] for row in rows[len(rows) // 2 :]]
    return any(all(re.fullmatch("'[^']*'", cell) for cell in column) for column in zip(*later, strict=False))


def _separator_name(separator: str) -> str:
    if separator == NO_SEPARATOR:
        return "one column"
    names = {character: name for name, character in SEPARATOR_NAMES.items()}
    return f"{names.get(separator, separator)}-separated"


def _comments_among_rows(text: bytes, heading: Heading, table: Table) -> tuple[str, ...]:
    """A row such as `# 1,2,yes` may be data, so the user is told."""
    if not (b"#" in text or b"%" in text or (b"/" in text and b"//" in text)):  # one byte is far quicker to look for
        return ()
    start = 0 if not heading.header else heading.start
    line = count_lines(text[:start])
    text = b"\n" + text[start:]
    at, found = 0, []
    for match in _COMMENT_START.finditer(text):
        line += text.count(b"\n", at, match.start() + 1)
        at = match.start() + 1
        found.append(line)
    skipped: list[int] = np.setdiff1d(found, table.lines).tolist() if found else []
    if not skipped:
        return ()
    which = f"line {skipped[0]}" if len(skipped) == 1 else f"{counted(len(skipped), 'line')} from line {skipped[0]} on"
    return (f"{which} (taken for comment)",)


def _ends_in_totals(table: Table) -> bool:
    first = table.columns[0]
    if len(table) < 4 or fold(first[-1].as_py()) not in _TOTALS:
        return False
    return bool(pc.index(first, first[-1]).as_py() == len(table) - 1)
