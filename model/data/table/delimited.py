"""Lines of separated cells, split into columns of text."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.csv

from perceptron_tui.model.data.table.arrays import Cells, Indices, from_texts
from perceptron_tui.model.data.table.table import check_shape
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.progress import Progress
from perceptron_tui.model.words import counted

BLOCK = 1 << 20
LONGEST_LINE = 1 << 22
csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
_COMMENT = re.compile(r"[ \t]*(```|//|[#%]+(\s|$))")


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None
    comments: bool = True
    """Are lines that start with #, % or // passed over?"""


@dataclass(frozen=True)
class Row:
    cells: list[str]
    line: int
    start: int
    end: int
    """Offsets in the text."""

    @property
    def extent(self) -> int:
        """The number of cells, less the empty ones at the end."""
        extent = len(self.cells)
        while extent and not self.cells[extent - 1].strip():
            extent -= 1
        return extent

    def fits(self, width: int) -> bool:
        return self.extent <= width <= len(self.cells)

    def misfit(self, width: int) -> InputError:
        return InputError(f"line {self.line} has {counted(len(self.cells), 'cell')} where other lines have {width:,}")


def squeeze(text: bytes) -> bytes:
    """Runs of spaces and tabs as one space between cells."""
    text = text.replace(b"\t", b" ")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def count_lines(text: bytes) -> int:
    codes = np.frombuffer(text, np.uint8)
    return sum(int(np.count_nonzero(codes[at : at + BLOCK] == ord("\n"))) for at in range(0, len(text), BLOCK))


def read_rows(text: bytes, dialect: Dialect, start: int = 0, line: int = 1, end: int | None = None) -> Iterator[Row]:
    """The rows that begin from `start`, which is on `line`, up to `end`; not blank lines and comments."""
    stream = io.BytesIO(text)
    stream.seek(start)
    number = line - 1
    first = line
    between_rows = True

    def lines() -> Iterator[str]:
        nonlocal number, first, start, between_rows
        while (not between_rows or end is None or stream.tell() < end) and (raw := stream.readline(LONGEST_LINE)):
            number += 1
            if len(raw) == LONGEST_LINE:
                raise InputError(f"line {number} is over the limit of {LONGEST_LINE:,} bytes")
            content = raw.decode(errors="replace")
            if between_rows:
                is_comment = dialect.comments and _COMMENT.match(content) and not content.startswith("#\t")
                if is_comment or not content.strip(" \n"):
                    continue
                first = number
                start = stream.tell() - len(raw)
                between_rows = False
            yield content
        if not between_rows:
            raise InputError(f"line {first} opens a quote that is never closed")

    try:
        for cells in csv.reader(
            lines(),
            delimiter=dialect.separator,
            quotechar=dialect.quote,
            escapechar=dialect.escape,
            skipinitialspace=True,
        ):
            between_rows = True
            yield Row(cells, first, start, stream.tell())
    except csv.Error:
        raise InputError(f"line {first} has a cell that is too long, or a quote that is never closed") from None


def read_columns(
    text: bytes, dialect: Dialect, start: int, width: int, needed: int, progress: Progress
) -> tuple[list[Cells], Indices]:
    """The columns of the rows from `start` on, and each row's line. A row may stop after `needed` cells."""
    line = count_lines(text[:start]) + 1
    stop = len(text[-BLOCK:].rstrip(b"\n")) + max(len(text) - BLOCK, 0)
    check_shape(count_lines(text) - (len(text) - stop) - line + 2, needed)
    blocks, lines = [[from_texts([])] * width], [np.empty(0, np.int32)]
    while start < stop:
        progress(start / stop)
        end = text.find(b"\n", start + max(BLOCK, 1000 * width), stop) + 1 or min(stop + 1, len(text))
        block = text[start:end]
        count = count_lines(block) + (not block.endswith(b"\n"))
        if columns := _split_regular(block, dialect, width, count):
            lines.append(np.arange(line, line + count, dtype=np.int32))
        else:
            rows = list(read_rows(text, dialect, start, line, end))
            cells = {row.line: fitted for row in rows if (fitted := _fit(row, dialect, width, needed))}
            columns = [from_texts([row[index] for row in cells.values()]) for index in range(width)]
            lines.append(np.array(list(cells), np.int32))
            end = max(end, rows[-1].end) if rows else end
            count = count_lines(text[start:end])
        blocks.append(columns)
        start = end
        line = line + count
    return [pa.chunked_array(chunks) for chunks in zip(*blocks, strict=True)], np.concatenate(lines)


def _split_regular(block: bytes, dialect: Dialect, width: int, count: int) -> list[Cells] | None:
    """The columns of a block with one whole row on each line, which Arrow splits many times faster than `csv`."""
    quote = dialect.quote.encode()
    if quote in block and (block.count(quote) % 2 or (dialect.separator != " " and b" " + quote in block)):
        return None
    may_have_comments = dialect.comments and any(mark in block for mark in b"#%/`")
    if may_have_comments and re.search(rb"\n[ \t]*(#|%|//|```)", b"\n" + block):
        return None
    names = [str(index) for index in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator, quote_char=dialect.quote, escape_char=dialect.escape or False
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    return [column.chunk(0) for column in table.columns] if len(table) == count else None


def _fit(row: Row, dialect: Dialect, width: int, needed: int) -> list[str] | None:
    cells = row.cells
    if len(cells) == width:
        return cells
    if needed <= len(cells) and row.extent <= width:
        return (cells + [""] * width)[:width]
    filled = [cell for cell in cells if cell.strip()]
    if not filled or (dialect.comments and cells[0].startswith(("#", "%"))):
        return None
    if dialect.separator == "\t" and len(filled) == needed:  # tabs doubled to line the columns up
        return filled + [""] * (width - needed)
    raise row.misfit(needed)
