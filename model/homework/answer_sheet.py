"""A student's table as text: the weights after each update, a row each; or a table as `trace` writes it."""

import re

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.words import printable
from perceptron_tui.model.written import DASHES, Written, written

MOST_ROWS, MOST_TITLES = 100_000, 20
NAMED = re.compile(r"(?<![^\s,;|(])[^\W\d][\w()]{0,20}\s*[=:]")
"""Such as `w =` or `b:`, before a number."""
CELL = re.compile(r"[^\s,;|()\[\]{}\"']+")
RULED = re.compile(r"[\s,;|:=+\"-]*|\s*[#%].*")
"""An empty row, a table's rule, or a comment."""
Rows = list[list[Written]]


def read_answer(text: str, widths: tuple[int, ...]) -> Rows:
    """`widths` are the numbers that a row may hold, the usual count first."""
    lines = [
        (number, line) for number, line in enumerate(text.translate(DASHES).split("\n"), 1) if not RULED.fullmatch(line)
    ]
    if len(lines) > MOST_ROWS:
        raise InputError(f"it has over {MOST_ROWS:,} rows")
    if any(re.search(r"\d,\d", line) for _, line in lines) and any(
        re.search(r"[;\t|]|\d \-?\d", line) for _, line in lines
    ):
        try:
            return _rows([(number, re.sub(r"(?<=\d),(?=\d)", ".", line)) for number, line in lines], widths[:1])
        except InputError:
            pass  # so those commas are no decimal marks
    return _rows(lines, widths)


def _rows(lines: list[tuple[int, str]], widths: tuple[int, ...]) -> Rows:
    rows: Rows = []
    from_trace = 0
    for place, (_, line) in enumerate(lines[:MOST_TITLES]):
        if from_trace := _weights_under(CELL.findall(line), widths):
            lines = lines[place + 1 :]
            break
    for line_number, line in lines:
        cells = CELL.findall(NAMED.sub(" ", line))
        numbers = [written(cell) for cell in cells]
        if not rows and not from_trace and _is_heading(cells, numbers):
            continue
        if from_trace and not (numbers and numbers[0]):
            continue  # its closing remarks
        if from_trace:
            cells, numbers = cells[-from_trace:], numbers[-from_trace:]
        if None in numbers:
            raise InputError(f"line {line_number}: {printable(cells[numbers.index(None)][:20])!r} is not a number")
        if rows and len(numbers) != len(rows[0]):
            raise InputError(f"line {line_number} has {len(numbers)} numbers, but the first row has {len(rows[0])}")
        rows.append([number for number in numbers if number])
    if not rows and not from_trace:
        raise InputError("it has no rows of numbers")
    if rows and len(rows[0]) == widths[0] + 1 and _counts_the_rows(rows):
        return [row[1:] for row in rows]
    if rows and len(rows[0]) not in widths:
        raise InputError(f"its rows have {len(rows[0])} numbers, but need {widths[0]}: the weights, with the bias last")
    return rows


def _is_heading(cells: list[str], numbers: list[Written | None]) -> bool:
    """A title, or the names of the columns."""
    return (
        not cells or (numbers[0] is None and 2 * numbers.count(None) >= len(cells)) or numbers.count(None) == len(cells)
    )


def _weights_under(heading: list[str], widths: tuple[int, ...]) -> int:
    """How many columns at the end hold the weights, if this is the heading of a trace; or else 0."""
    names = {cell.casefold() for cell in heading}
    if not {"guess", "target"} <= names:
        return 0
    return widths[0] if "bias" in names else widths[-1]


def _counts_the_rows(rows: Rows) -> bool:
    first = rows[0][0].value
    return first in (0, 1) and all(row[0].value == first + place for place, row in enumerate(rows))
