"""A table's rows as CSV, each with the class that a run gives it."""

from collections.abc import Callable, Sequence
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from perceptron_tui.model.arrays import Floats, Labels
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.table import Table, match_inputs
from perceptron_tui.model.data.table.arrays import Cells, from_numpy, from_texts, in_one_piece, scalar, to_numpy
from perceptron_tui.model.words import STEERING
from perceptron_tui.tui.files.spreadsheet import FORMULA, HARMLESS

_CONTROL = f"[{STEERING}]"
"""Tabs and line ends are at home in a CSV cell."""
_CELLS_AT_ONCE = 1 << 20


def write_predictions(table: Table, like: Dataset, classify: Callable[[Floats], Labels], out: BinaryIO) -> int:
    """Write every row with a last column `predicted`, and return in how many that is left empty."""
    table, x, judged = match_inputs(table, like)
    guesses = np.full(len(table), len(like.classes))
    if len(x):
        guesses[judged] = classify(x)
    classes = _fields(from_texts([*like.classes, ""]))
    names = _fields(from_texts([*table.names, "predicted"]))
    out.write(",".join(names.to_pylist()).encode() + b"\n")
    step = _CELLS_AT_ONCE // len(table.columns)
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        fields = [_fields(in_one_piece(column[rows]).cast(pa.string())) for column in table.columns]
        out.write(_lines([*fields, classes.take(from_numpy(guesses[rows]))]))
    return len(table) - len(x)


def _fields(cells: Cells) -> Cells:
    """The cells as they stand in CSV: safe for a terminal and a spreadsheet, and quoted where they need it."""
    if _are_numbers(cells):
        return cells
    cells = pc.replace_substring_regex(pc.ascii_trim_whitespace(cells), _CONTROL, " ")
    formulas = pc.and_not(pc.match_substring_regex(cells, FORMULA), pc.match_substring_regex(cells, HARMLESS))
    cells = pc.if_else(formulas, _joined([scalar("'"), cells]), cells)
    quoted = _joined([scalar('"'), pc.replace_substring(cells, '"', '""'), scalar('"')])
    return pc.if_else(pc.match_substring_regex(cells, '[",\n]'), quoted, cells)


def _are_numbers(cells: Cells) -> bool:
    try:
        cells[:100].cast(pa.float64())
        return bool(np.isfinite(to_numpy(cells.cast(pa.float64()))).all())
    except pa.ArrowInvalid:
        return False


def _joined(parts: Sequence[Cells], between: str = "") -> Cells:
    return pc.binary_join_element_wise(*parts, scalar(between))


def _lines(fields: Sequence[Cells]) -> bytes:
    lines = _joined([_joined(fields, ","), scalar("\n")])
    return bytes(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()])
