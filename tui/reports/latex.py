"""A table of any length and width as a LaTeX document, with every column on the page."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

SPECIALS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$", "|": "$|$"},
}
PORTRAIT, LANDSCAPE = 480, 725
"""The room between the margins of A4. All widths are in points, in the small font."""
GAP, WIDEST_COLUMN = 8, 280
"""The space around a column, and the width past which its cells wrap."""
CHARACTER_WIDTHS = {
    **dict.fromkeys(" .,fijl", 3.1),
    **dict.fromkeys("()rst", 3.7),
    **dict.fromkeys("0123456789acegoz", 4.7),
    **dict.fromkeys("bdhknpquvxy", 5.2),
    **dict.fromkeys("MW+", 11.5),
}
OTHER_WIDTH = 7.8
"""Each is at least what LaTeX gives that character."""
REPEATED = 2
"""These first columns say which row it is, so each part of a wide table has them."""


def document(headings: list[str], rows: Iterator[list[str]], rows_at_once: int) -> Iterator[str]:
    """The page is turned for a wide table. Columns that still do not fit follow in further tables."""
    block = list(islice(rows, rows_at_once))
    is_wide = sum(width + GAP for width in _widths([headings, *block])) > PORTRAIT
    yield r"\documentclass{article}"
    yield rf"\usepackage[a4paper,{'landscape,' if is_wide else ''}margin=2cm]{{geometry}}"
    yield from (r"\usepackage{longtable}", rf"\setlength{{\tabcolsep}}{{{GAP // 2}pt}}", r"\begin{document}", r"\small")
    while True:
        yield from _tables([headings, *block], LANDSCAPE if is_wide else PORTRAIT)
        if not (block := list(islice(rows, rows_at_once))):
            break
    yield r"\end{document}"


def _tables(table: list[list[str]], room: int) -> Iterator[str]:
    widths = _widths(table)
    parts = [list(range(REPEATED))]
    for column in range(REPEATED, len(widths)):
        if sum(widths[each] + GAP for each in [*parts[-1], column]) > room:
            parts.append(list(range(REPEATED)))
        parts[-1].append(column)
    for part in parts:
        kinds = "".join("r" if widths[column] < WIDEST_COLUMN else f"p{{{WIDEST_COLUMN}pt}}" for column in part)
        heading, *lines = (" & ".join(_cell(cells[column]) for column in part) for cells in table)
        yield rf"\begin{{longtable}}{{{kinds}}}"
        yield heading + r" \\ \hline \endhead"
        yield from (line + r" \\" for line in lines)
        yield r"\end{longtable}"


def _widths(table: list[list[str]]) -> list[float]:
    return [min(max(map(_width, set(column))), WIDEST_COLUMN) for column in zip(*table, strict=True)]


def _width(text: str) -> float:
    return sum(CHARACTER_WIDTHS.get(character, OTHER_WIDTH) for character in _in_ascii(text))


def _in_ascii(text: str) -> str:
    """Accents are dropped and other letters numbered, since plain LaTeX has no font for most."""
    if text.isascii() and text.isprintable():
        return text
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return "".join(letter if " " <= letter <= "~" else f"U+{ord(letter):04X}" for letter in letters)


def _cell(text: str) -> str:
    if re.fullmatch(r"[-+0-9.(), ]*[0-9)]", text) and _width(text) < WIDEST_COLUMN:
        return f"${text}$"
    if symbol := re.fullmatch(r"(w|alpha)([0-9]+)", text):
        letter = "w" if symbol[1] == "w" else r"\alpha"
        return f"${letter}_{{{symbol[2]}}}$"
    between = "" if _width(text) < WIDEST_COLUMN else r"\hspace{0pt plus 1pt}"  # a long name may break anywhere
    return between.join(SPECIALS.get(letter, letter) for letter in _in_ascii(text))
