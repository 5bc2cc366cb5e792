"""What stands above a table's data: titles, the header, and a row of units."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.table.cells import LABEL_NAMES, NO_NUMBER, fold, is_missing, is_number
from perceptron_tui.model.data.table.delimited import Dialect, Row, count_lines

_UNIT = re.compile(r"[(\[].*[)\]]|.*[/²³°%].*|[kcmµn]?[mgslv]|min|h|hz|years?|units?|-", re.IGNORECASE)
_JUDGED = 40
"""Columns at each end of a row that are enough to tell a header from data."""


class Heading(NamedTuple):
    header: tuple[str, ...]
    start: int
    """The offset at which the data begins."""
    passed: tuple[str, ...]


class Sample:
    """The first rows of a table, as a measure of what its data looks like."""

    def __init__(self, rows: Sequence[Row], width: int) -> None:
        self.width = width
        self.rows = [row for row in rows if row.fits(width)]
        self.places = [index for index in range(width) if min(index, width - 1 - index) < _JUDGED]
        self.values = {index: Counter(row.cells[index].strip().lower() for row in self.rows) for index in self.places}
        later = self.rows[len(self.rows) // 2 :][-20:]
        self.numeric = {
            index
            for index in self.places
            if any(is_number(row.cells[index]) for row in later)
            and sum(is_number(row.cells[index]) - _is_word(row.cells[index]) for row in later) >= 0
        }

    def recurs(self, row: Row, index: int) -> bool:
        return self.values[index][row.cells[index].strip().lower()] > 1

    def is_title(self, row: Row) -> bool:
        filled = [cell for cell in row.cells if cell.strip()]
        if not row.fits(self.width):
            return 2 * sum(map(is_number, filled)) <= len(filled) and not is_number(filled[0])
        plausible = 0 not in self.numeric and any(map(is_number, filled))
        return row.extent < self.width and self.may_be_title(row) and not plausible and row is not self.rows[-1]

    def may_be_title(self, row: Row) -> bool:
        """Whether a row such as `Rows,150` is a title, given that a header follows."""
        if not row.fits(self.width):
            return True
        short = row.extent <= 2 and (row.extent < self.width or 0 in self.numeric)
        return short and _is_word(row.cells[0]) and not self.recurs(row, 0)

    def is_header(self, row: Row) -> bool:
        if not row.fits(self.width):
            return False
        words = [index for index in self.places if _is_word(row.cells[index])]
        numbers = [row.cells[index].strip() for index in self.places if is_number(row.cells[index])]
        odd = [index for index in words if index in self.numeric or not self.recurs(row, index)]
        if not numbers and any(index in self.numeric for index in words):
            return 2 * len(odd) > len(words)
        if self.is_numbered_as_by_pandas(row):
            return True
        if not numbers:
            if self.ends_in_a_class(row):
                return False
            return 2 * len(odd) > len(words) and (not self.numeric or _names_label(row.cells))
        if _names_label([row.cells[index] for index in odd]) and len(odd) == len(words) and len(self.rows) > 2:
            return True
        if len(odd) == len(words) and self._is_numbering(row, numbers):
            return True
        return sum(index in self.numeric for index in words) > len(numbers)

    def ends_in_a_class(self, row: Row) -> bool:
        return self.recurs(row, self.width - 1) and not _names_label(row.cells)

    def _is_numbering(self, row: Row, numbers: list[str]) -> bool:
        """Whether the numbers are names: years, or the 0, 1, 2 that pandas gives to columns."""
        numbers = numbers[: _JUDGED - 1]
        if not re.fullmatch(r"0|(19|20)[0-9][0-9]", numbers[0]) or len(self.rows) < 8 or len(numbers) < 2:
            return False
        counting = numbers == [str(int(numbers[0]) + step) for step in range(len(numbers))]
        last = self.width - 1
        return counting and not self.recurs(row, last) and max(self.values[last].values()) > 1

    def is_numbered_as_by_pandas(self, row: Row) -> bool:
        """0,1,2 above rows in which the last of those is no class, and the classes repeat."""
        last = self.width - 1
        if row is not self.rows[0] or self.width < 3 or row.cells[: self.width] != list(map(str, range(self.width))):
            return False
        classes_repeat = all(count > 1 for cell, count in self.values[last].items() if cell != str(last))
        return classes_repeat and not self.recurs(row, last)

    def merit(self, row: Row) -> tuple[bool, int, bool, int]:
        """Orders the rows that could be the header."""
        # Over one column of numbers a later row may be data with a slip, which must not pass for a header.
        place = row.line if len(self.numeric) > 1 else -row.line
        return _names_label(row.cells), len({*row.cells} - {""}), not self.is_units(row), place

    def is_units(self, row: Row) -> bool:
        cells = [row.cells[index].strip() for index in self.numeric] if self.is_header(row) else []
        return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= max(len(cells), 1)


def find_heading(text: bytes, dialect: Dialect, rows: Sequence[Row], width: int, choices: Choices) -> Heading:
    sample = Sample(rows, width)
    if choices.header == "no":
        first = next((row for row in rows if not sample.is_title(row)), rows[0])
        return Heading((), first.start, _titles(rows[: rows.index(first)]))
    if special := _size_line(text, rows, width) or _header_without_row_names(rows, width):
        return special
    guess = guessed_heading(text, dialect, rows, sample)
    if choices.header == "yes" and not guess.header:
        first = next((row for row in sample.rows if row.start >= guess.start), rows[0])
        return Heading(tuple((first.cells + [""] * width)[:width]), first.end, guess.passed)
    return guess


def _size_line(text: bytes, rows: Sequence[Row], width: int) -> Heading | None:
    """A first line such as `150 4`, which gives the number of rows below it and perhaps of their inputs."""
    first = rows[0]
    cells = [cell.strip() for cell in first.cells[: first.extent]]
    if not cells[0].isdecimal() or len(cells[0]) > 9 or len(rows) < 2:
        return None
    gives_width = len(cells) > 1 and cells[1] in (str(width - 1), str(width))
    pairs = zip(cells, rows[1].cells, strict=False)
    words_over_numbers = any(_is_word(cell) and is_number(below) for cell, below in pairs)
    stands_out = first.extent != width or words_over_numbers
    if not (stands_out and (gives_width or len(cells) == 1)) or not all(map(is_number, rows[1].cells[:1])):
        return None
    if int(cells[0]) != count_lines(text[first.end :].strip()) + 1:
        return None
    return Heading((), first.end, (f"line {first.line} (the size)",))


def _header_without_row_names(rows: Sequence[Row], width: int) -> Heading | None:
    """R writes its rows' numbers first, and gives that column no heading."""
    first = rows[0]
    numbers = [row.cells[0].strip() for row in rows[1:]]
    if len(first.cells) != width - 1 or len(first.cells) < 2 or not all(map(_is_word, first.cells)):
        return None
    if len(numbers) < 2 or not all(number.isdecimal() for number in numbers) or len(set(numbers)) < len(numbers):
        return None
    return Heading(("", *first.cells), first.end, ()) if numbers[:2] == ["1", "2"] else None


def data_frame_heading(rows: Sequence[Row], width: int, is_indented: bool, choices: Choices) -> Heading | None:
    """pandas writes its index first, under an empty heading or none, and numbers the columns that have no names."""
    first, *below = rows
    cells = [cell.strip() for cell in first.cells[: first.extent]]
    end = first.end
    if is_indented and below and below[0].extent == 1:  # the name of the index, on a line of its own
        end = below.pop(0).end
    index = [row.cells[0].strip() for row in below]
    if choices.header == "no" or len(index) < 2 or width < 3:
        return None
    counts_from_zero = index[:3] == ["0", "1", "2"][: len(index)]
    is_index = len(set(index)) == len(index) and all(cell.isdecimal() or _is_word(cell) for cell in index)
    names = cells[1:] if len(cells) == width else cells
    numbers = [name for name in names if not _is_word(name)]
    if len(names) != width - 1 or numbers != [str(place) for place in range(len(numbers))]:
        return None
    if len(cells) == width:
        is_header = not cells[0] and bool(numbers) and (counts_from_zero or (is_index and len(numbers) > 1))
    else:
        is_header = len(first.cells) < width and (is_indented or (counts_from_zero and is_index))
    return Heading(("", *names), end, ()) if is_header else None


def guessed_heading(text: bytes, dialect: Dialect, rows: Sequence[Row], sample: Sample) -> Heading:
    width = sample.width
    above: list[Row] = []
    headers: list[Row] = []
    doubtful = list(takewhile(sample.may_be_title, rows))
    preface = next((count for count, row in enumerate(rows[: len(doubtful) + 1]) if sample.is_header(row)), 0)
    for row in rows:
        if not sample.is_title(row) and (len(above) >= preface or not sample.numeric):
            if not sample.is_header(row) or (headers and not sample.numeric):
                break
            headers.append(row)
        above.append(row)
    below = rows[len(above) :]
    if headers:
        best = max(headers, key=sample.merit)
        following = above[above.index(best) + 1 :]
        units = following[:1] if following and sample.is_units(following[0]) else []
        passed = _titles(above[: above.index(best)]) + tuple(f"line {row.line} (units)" for row in units)
        names = [best.cells[0].lstrip("#") or best.cells[0], *best.cells[1:width]]
        return Heading(tuple(names), (units or [best])[0].end, passed)
    if not below:
        return Heading((), rows[0].start, ())
    if above and (last := above[-1]).end == below[0].start and not last.fits(width) and last.extent > 1:
        line = text[last.start : last.end]
        if len(last.cells) == width - 1 and line.startswith(b'"') and text.startswith(b'"', last.end):
            return Heading(("", *last.cells), last.end, _titles(above[:-1]))  # R gives its row names no header
        prose = dialect.separator == " " or b", " in line or b":" in line or line.startswith((b"#", b"%"))
        if not prose or fold(last.cells[-1]) in LABEL_NAMES:
            raise last.misfit(width)
    start = above[-1].end if above else text.rfind(b"\n", 0, below[0].start) + 1
    return Heading(_commented_header(text[:start], dialect, width), start, _titles(above))


def _commented_header(above: bytes, dialect: Dialect, width: int) -> tuple[str, ...]:
    """Names in a comment just above the data, which is how numpy writes them."""
    line = above[:-1].rpartition(b"\n")[2].decode()
    names = line.lstrip("# ").replace('"', "").split(dialect.separator) if line.startswith(("#", "%")) else []
    prose = dialect.separator == " " and _names_label(names[1:-1])
    return tuple(names) if len(names) == width and all(map(_is_word, names)) and not prose else ()


def _titles(rows: Sequence[Row]) -> tuple[str, ...]:
    if len(rows) > 1:
        return (f"lines {rows[0].line}-{rows[-1].line} (title)",)
    return tuple(f"line {row.line} (title)" for row in rows)


def _is_word(cell: str) -> bool:
    return not (is_missing(cell) or cell.strip().lower() in NO_NUMBER or is_number(cell))


def _names_label(cells: Sequence[str]) -> bool:
    return any(cell.strip().lower() in LABEL_NAMES for cell in cells)
