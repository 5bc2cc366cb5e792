"""Column arithmetic on a long, narrow table. numpy goes a row at a time, so many rows are first laid side by side."""

import numpy as np

from perceptron_tui.model.arrays import Floats

WIDE = 1024
"""Cells in a row at which numpy runs at full speed."""


def _side_by_side(rows: Floats) -> tuple[Floats, Floats]:
    """Views of the table: wide rows that each hold many of its own, and the few that are left over."""
    together = WIDE // rows.shape[1]
    end = len(rows) - len(rows) % together
    return rows[:end].reshape(-1, together * rows.shape[1]), rows[end:]


def _is_narrow(rows: Floats) -> bool:
    return 1 < WIDE // rows.shape[1] < len(rows) and rows.flags.c_contiguous


def reduce(operation: np.ufunc, rows: Floats) -> Floats:
    """To one value for each column."""
    if _is_narrow(rows):
        wide, rest = _side_by_side(rows)
        rows = np.vstack([operation.reduce(wide, axis=0).reshape(-1, rows.shape[1]), rest])
    reduced: Floats = operation.reduce(rows, axis=0)
    return reduced


def apply(operation: np.ufunc, rows: Floats, values: Floats, out: Floats | None = None) -> Floats:
    """To each cell and its column's value."""
    out = np.empty(rows.shape) if out is None else out
    if not _is_narrow(rows):
        operation(rows, values, out=out)
        return out
    wide, rest = _side_by_side(rows)
    wide_out, rest_out = _side_by_side(out)
    operation(wide, np.tile(values, wide.shape[1] // len(values)), out=wide_out)
    operation(rest, values, out=rest_out)
    return out
