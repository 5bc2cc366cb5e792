"""A table's rows as CSV, each with the class that a run gives it."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from perceptron_tui.model.data.table import Table, match_inputs
from perceptron_tui.model.data.table.arrays import Cells, from_numpy, from_texts, in_one_piece, scalar, to_numpy
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import STEERING
from perceptron_tui.tui.reports.spreadsheet import FORMULA, HARMLESS

_CONTROL = f"[{STEERING}]"
"""Tabs and line ends are at home in a CSV cell."""
_CELLS_AT_ONCE = 1 << 20


def write_predictions(
    table: Table, run: Run, out: BinaryIO, missing: str = "", with_scores: bool = False
) -> tuple[int, int]:
    """Write every row with a last column `predicted`. Gives how many were left empty, and how many had gaps filled."""
    like = run.data
    table, x, judged = match_inputs(table, like, missing)
    guesses = np.full(len(table), len(like.classes))
    sums = np.full((len(table), run.problem.units if with_scores else 0), np.nan)
    if len(x):
        guesses[judged] = run.predict(x)
        if with_scores:
            sums[judged] = run.sums(x)
    sum_names = [f"sum {name}" for name in like.classes] if run.problem.units > 1 else ["sum"]
    classes = _fields(from_texts([*like.classes, ""]))
    names = _fields(from_texts([*table.names, *sum_names[: sums.shape[1]], "predicted"]))
    out.write(",".join(names.to_pylist()).encode() + b"\n")
    step = _CELLS_AT_ONCE // len(table.columns)
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        columns = [*(in_one_piece(column[rows]) for column in table.columns), *map(from_numpy, sums[rows].T)]
        out.write(_lines([*(_fields(_texts(column)) for column in columns), classes.take(from_numpy(guesses[rows]))]))
    return len(table) - len(x), int(np.isnan(x).any(axis=1).sum()) if np.isnan(x.sum()) else 0


def _texts(cells: Cells) -> Cells:
    """Among numbers, NaN is a gap."""
    return cells if cells.type == pa.string() else pc.if_else(pc.is_nan(cells), scalar(""), cells.cast(pa.string()))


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
