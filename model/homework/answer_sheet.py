"""A student's table of updates: reading it, and how far it agrees with a worked one."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from perceptron_tui.model.analysis.trace import Row, Tracer
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.trainer import Limits
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import printable
from perceptron_tui.model.written import DASHES, Written, tolerances, written

MOST_ROWS, MOST_TITLES, LONGEST_LINE = 100_000, 20, 100_000
NAMED = re.compile(r"(?<![^\s,;|(])[^\W\d][\w()]{0,20}\s*[=:]")
"""Such as `w =` or `b:`, before a number."""
CELL = re.compile(r"[^\s,;|()\[\]{}\"']+")
EMPTY = re.compile(r"[\s,;|:=+\"-]*|\s*(#+\s|%|```).*")
"""An empty row, a table's rule, or a comment."""
IN_BRACKETS = re.compile(r"\([0-9.]+\)")
BIAS_NAMES = ("b", "w0", "theta0")
Lines = list[tuple[int, str]]
Cells = list[tuple[int, list[str]]]
Rows = list[list[Written]]
Values = tuple[float, ...]


def read_answer(text: str, names: Sequence[str]) -> Rows:
    """`names` are those of the weights. The biases among them may be left out."""
    text = unicodedata.normalize("NFKC", text).translate(DASHES)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if not EMPTY.fullmatch(line)]
    if len(lines) > MOST_ROWS or any(len(line) > LONGEST_LINE for _, line in lines):
        raise InputError(f"it has over {MOST_ROWS:,} rows, or a line of over {LONGEST_LINE:,} characters")
    widths = len(names), sum(not name.endswith("bias") for name in names)
    for place, (_, line) in enumerate(lines[:MOST_TITLES]):
        if (cells := _by_name(line, lines[place + 1 :], names)) is not None:
            return _numbers(cells)
        if {"guess", "target"} <= set(line.split()):  # `trace`'s text, whose remarks start with no number
            count = widths[0] if "bias" in line else widths[1]
            rows = [(number, row.split()) for number, row in lines[place + 1 :]]
            return _numbers([(number, row[-count:]) for number, row in rows if len(row) > count and written(row[0])])

    if re.search(r"\d,\d", text) and re.search(r"[;\t|]|\d -?\d", text):
        try:
            return _in_order([(number, _with_points(line)) for number, line in lines], widths[:1])
        except InputError:
            pass  # so those commas are no decimal marks
    return _in_order(lines, widths)


def _with_points(text: str) -> str:
    return re.sub(r"(?<=\d),(?=\d)", ".", text)


def _by_name(heading: str, lines: Lines, names: Sequence[str]) -> Cells | None:
    """The weights' cells, if this heading names their columns."""
    for separator in ",;\t|":
        titles = [_plain(title) for title in _split(heading, separator)]
        wanted = [_plain(name) for name in names if _plain(name) in titles or not name.endswith("bias")]
        if len(titles) > 1 and set(wanted) <= set(titles):
            if len(wanted) < len(names) and len(titles) > len(wanted) and "guess" not in titles:
                return None  # another column may be the bias, by some other name
            places = [titles.index(name) for name in wanted]
            rows = ((n, _split(line, separator) + [""] * len(titles)) for n, line in lines)
            return [(n, [_with_points(row[place].strip()) for place in places]) for n, row in rows]
    return None


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([re.sub(r"[\r\0]|\\\|", " ", line)], delimiter=separator))


def _plain(name: str) -> str:
    name = re.sub(r"[\s_*`$']", "", name.casefold())
    return "bias" if name in BIAS_NAMES else name


def _in_order(lines: Lines, widths: tuple[int, ...]) -> Rows:
    cells = [(number, CELL.findall(NAMED.sub(" ", line))) for number, line in lines]
    titles = next((place for place, (_, row) in enumerate(cells) if not _is_title(row)), len(cells))
    for number, line in lines[titles:]:
        if widths[0] > 2 and (found := IN_BRACKETS.search(NAMED.sub(" ", line))):
            raise InputError(f"line {number}: {found[0][:20]} may be meant as negative; write it without brackets")
    rows = _numbers(cells[titles:])
    if not rows:
        raise InputError("it has no rows of numbers")
    if len(rows[0]) == widths[0] + 1 and _counts_the_rows(rows):
        return [row[1:] for row in rows]
    if len(rows[0]) not in widths:
        raise InputError(f"its rows have {len(rows[0])} numbers, but need {widths[0]}: the weights, with the bias last")
    return rows


def _is_title(cells: list[str]) -> bool:
    """Or the names of the columns."""
    words = [written(cell) is None for cell in cells]
    return not cells or (words[0] and 2 * sum(words) >= len(words))


def _numbers(cells: Cells) -> Rows:
    rows: Rows = []
    for line, row in cells:
        numbers = [written(cell) for cell in row]
        if None in numbers:
            raise InputError(f"line {line}: {printable(row[numbers.index(None)][:20])!r} is not a number")
        if rows and len(numbers) != len(rows[0]):
            raise InputError(f"line {line} has {len(numbers)} numbers, but the first row has {len(rows[0])}")
        rows.append([number for number in numbers if number])
    return rows


def _counts_the_rows(rows: Rows) -> bool:
    first = rows[0][0].value
    return first in (0, 1) and all(row[0].value == first + place for place, row in enumerate(rows))


class Table:
    """It is worked out only as far as it is read."""

    def __init__(self, rows: Iterator[Row]) -> None:
        self._coming = rows
        self._rows = list[Row]()

    @classmethod
    def of(cls, run: Run, limits: Limits, every_point: bool = False) -> "Table":
        return cls(Tracer(run, every_point).ahead(limits))

    def row(self, place: int) -> Row | None:
        try:
            while len(self._rows) <= place:
                self._rows.append(next(self._coming))
        except (StopIteration, InputError):  # it has ended, or overflowed
            return None
        return self._rows[place]


@dataclass(frozen=True)
class Answer:
    values: list[Values]
    tolerances: list[Values]

    @classmethod
    def of(cls, rows: Rows, width: int, bias_places: Sequence[int]) -> "Answer":
        """Biases that are left out are 0."""
        whole = [row.copy() for row in rows]
        for row in whole:
            if len(row) < width:
                for place in bias_places:
                    row.insert(place, Written(0.0))
        limits = tolerances([number for row in whole for number in row])
        values = [tuple(number.value for number in row) for row in whole]
        return cls(values, [tuple(limits[start : start + width]) for start in range(0, len(limits), width)])

    def __len__(self) -> int:
        return len(self.values)

    def without_first(self) -> "Answer":
        return Answer(self.values[1:], self.tolerances[1:])

    def negated(self) -> "Answer":
        return Answer([tuple(-value for value in row) for row in self.values], self.tolerances)

    def with_first_column_last(self) -> "Answer":
        values = [(*row[1:], row[0]) for row in self.values]
        return Answer(values, [(*row[1:], row[0]) for row in self.tolerances])

    def fits(self, place: int, truth: Values) -> bool:
        if place >= len(self):
            return False
        limits = zip(self.values[place], truth, self.tolerances[place], strict=True)
        return all(abs(value - true) <= limit + 1e-12 for value, true, limit in limits)

    def agreeing(self, table: Table) -> int:
        """How many rows agree, from the first."""
        count = 0
        while count < len(self) and (row := table.row(count)) and self.fits(count, row.values):
            count += 1
        return count

    def is_all_of(self, table: Table) -> bool:
        return self.agreeing(table) == len(self) and not table.row(len(self))
