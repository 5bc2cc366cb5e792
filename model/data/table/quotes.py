"""Stray quotes: those that open a cell by accident, and would swallow the rows up to the next quote."""

import re
from collections.abc import Sequence
from itertools import pairwise

from perceptron_tui.model.data.table.cells import is_missing, is_number

_QUOTED = rb'"(?:[^"]++|"")*+"'
_OPEN_ON_ITS_LINE = rb'"(?:[^"\n]++|"")*+'
_OTHER_BYTES = bytes(set(range(256)) - set(b'"\n'))
_JUDGED_BYTES, _JUDGED_LINES = 1 << 16, 20


def find_stray_quotes(text: bytes, separator: str) -> list[int]:
    """Their offsets. A quoted cell may span lines, but not lines that are each a row of the table."""
    if b'"' not in text or b'"' not in text.translate(None, _OTHER_BYTES).replace(b'""', b""):
        return []  # every line has an even number of them
    between = re.escape(separator.encode())
    plain = rb"[^%b\n]*+" % between
    closed_cell = rb'(?: *+%b"|(?! *"))%b' % (_OPEN_ON_ITS_LINE, plain)
    open_line = re.compile(rb"^(?:%b%b)*+ *+(%b)$" % (closed_cell, between, _OPEN_ON_ITS_LINE), re.MULTILINE)
    proper_cell = rb'(?: *+%b *?|(?! *")%b)' % (_QUOTED, plain)
    proper_row = re.compile(rb"%b(?:%b%b)*$" % (proper_cell, between, proper_cell), re.MULTILINE)

    strays: list[int] = []
    at = 0
    while opening := open_line.search(text, at):
        start, at = opening.span()
        row = proper_row.match(text, start)
        end = min(row.end() if row else len(text), at + _JUDGED_BYTES)
        lines = [_cells(line, between) for line in text[start:end].split(b"\n", _JUDGED_LINES)[:_JUDGED_LINES]]
        lines = [cells for cells in lines if cells != [""]]
        if len(lines) <= 2 and not strays and text.find(b'"', at) < 0:
            break  # the file may have been cut short inside a quoted cell, which is an error
        if _are_rows(lines, len(_cells(row[0], between)), separator) if row else _are_even(lines):
            strays.append(opening.start(1))
        elif row:
            at = row.end()
    return strays


def without_quotes_at(text: bytes, offsets: Sequence[int]) -> bytes:
    if not offsets:
        return text
    return b"".join(text[after + 1 : before] for after, before in pairwise([-1, *offsets, len(text)]))


def _cells(row: bytes, between: bytes) -> list[str]:
    """A quote that is not closed at the end of a cell is a character like any other."""
    cell = rb"(?:^|(?<=%b))(?: *%b(?= *(?:%b|$))|[^%b]*)" % (between, _QUOTED, between, between)
    return [found.decode(errors="replace").strip() for found in re.findall(cell, row)]


def _are_even(lines: Sequence[list[str]]) -> bool:
    width = len(lines[0])
    return width > 1 and 3 * sum(len(cells) == width for cells in lines) > 2 * len(lines)


def _are_rows(lines: Sequence[list[str]], joined_width: int, separator: str) -> bool:
    """For lines that also make one proper row. Prose can have as many commas by chance, so more is asked of them."""
    if not _are_even(lines):
        return False
    width = len(lines[0])
    columns = zip(*(cells for cells in lines if len(cells) == width), strict=True)
    has_numbers = any(
        any(map(is_number, column)) and all(is_number(cell) or is_missing(cell) for cell in column)
        for column in columns
    )
    if joined_width != width:
        return has_numbers and len(lines) > 2
    return has_numbers or separator == "\t" or (len(lines) > 2 and width > 2) or len(lines) > 5
