"""Which character separates the cells of a text file."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from perceptron_tui.model.data.table.cells import is_number
from perceptron_tui.model.data.table.delimited import LONGEST_LINE, Dialect, Row, read_rows, squeeze
from perceptron_tui.model.data.table.quotes import find_stray_quotes, without_quotes_at
from perceptron_tui.model.errors import InputError

SEPARATORS = "\t;,| "
"""Of two that split a file equally well the earlier wins, as it is less likely to stand inside a cell."""
NO_SEPARATOR = "\x1f"
HEADER_BONUS = 0.6
MOST_TITLES = 10
_DECIMAL_COMMA_THEN_PIPE = re.compile(rb"[0-9],[0-9][0-9eE+-]{0,30}\|")


def first_rows(text: bytes, dialect: Dialect, start: int = 0) -> list[Row]:
    """Enough of the rows that hold anything to judge the file by."""
    rows: list[Row] = []
    for row in read_rows(text, dialect, start, text.count(b"\n", 0, start) + 1, start + LONGEST_LINE):
        if row.extent:
            rows.append(row)
            if len(rows) == 200 or (len(rows) >= 12 and row.end - rows[0].start > 50_000):
                break
    return rows


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells, leaning to the later rows, since titles come first."""
    later = rows[len(rows) // 2 :]
    counts = Counter(len(row.cells) for row in [*reversed(rows), *later] if not row.cells[0].startswith(("#", "%")))
    return counts.most_common(1)[0][0] if counts else len(rows[-1].cells)


def find_separator(text: bytes) -> str:
    return best_separator(text, separator_scores(text, _score))


def best_separator(text: bytes, scores: dict[str, float]) -> str:
    best = max(scores, key=scores.__getitem__, default=NO_SEPARATOR)
    if best == "," and scores.get("|") == scores[","] and _DECIMAL_COMMA_THEN_PIPE.search(_head(text)):
        return "|"
    return best


def separator_scores(text: bytes, score_of: Callable[[bytes, str], float]) -> dict[str, float]:
    """For those that split it at all."""
    head = _head(text)
    scores = {
        separator: score_of(squeeze(head) if separator == " " else head, separator)
        for separator in SEPARATORS
        if separator.encode() in head
    }
    return {separator: score for separator, score in scores.items() if score > 0}


def _head(text: bytes) -> bytes:
    return text[: text.find(b"\n", 1 << 19) + 1 or len(text)][: LONGEST_LINE + 1]


def _score(head: bytes, separator: str) -> float:
    """High where the rows come out equally long, under a header that fits, with no numbers left to split."""
    rows, width = split_rows(without_quotes_at(head, find_stray_quotes(head, separator)), separator)
    if width < 2:
        return 0
    top = next((row for row in rows[:MOST_TITLES] if row.extent >= width), rows[0])
    # Under the wrong separator a title can pass for a header: one that Excel padded, or any of as many words.
    is_title = top.cells[-1].endswith((",,", ";;")) or (separator == " " and any(map(_is_several, rows[-1].cells[:20])))
    return evenness(rows, width) + HEADER_BONUS * (could_be_header(top, width) and not is_title)


def split_rows(head: bytes, separator: str) -> tuple[list[Row], int]:
    """The first rows and their usual width, which is 0 if they cannot be read."""
    try:
        # The head may end inside a quoted cell, which the added quote closes; otherwise it is in a comment.
        rows = first_rows(head + b'\n# "\n', Dialect(separator))
    except InputError:
        return [], 0
    return rows, usual_width(rows) if rows else 0


def evenness(rows: Sequence[Row], width: int) -> float:
    even = [row for row in rows if row.fits(width)]
    sample = even[-20:]
    unsplit = sum(any(map(_is_several, row.cells[:20])) for row in sample) / len(sample)
    return len(even) / len(rows) * (1 - unsplit / 2)


def could_be_header(row: Row, width: int) -> bool:
    return row.extent == width and not any(any(_parts(cell)) for cell in row.cells[:20])


def _parts(cell: str) -> list[bool]:
    return [is_number(part) for part in re.split(f'["{SEPARATORS}]+', cell.strip()[:100])]


def _is_several(cell: str) -> bool:
    if is_number(cell) and " " not in cell.strip():
        return False
    return bool(re.search(f'"[{SEPARATORS}]"', cell)) or any(left and right for left, right in pairwise(_parts(cell)))
