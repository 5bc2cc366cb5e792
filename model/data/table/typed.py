"""Formats whose cells are numbers and words already, as a table."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from perceptron_tui.model.data.table.arrays import Cells, from_numpy, from_texts, in_one_piece, scalar
from perceptron_tui.model.data.table.cells import listed, shortened
from perceptron_tui.model.data.table.table import Decisions, Table, check_shape, name_columns
from perceptron_tui.model.errors import InputError

Arrays = Mapping[str, NDArray[Any]]
_TEST = re.compile(r"test|tst|^[xy]_?te$", re.IGNORECASE)
_VALIDATION = re.compile(r"val(?!ue)|dev(?!i)", re.IGNORECASE)
_NAN = from_numpy(np.array([np.nan]))[0]


def from_arrow(table: Any, name: str, kind: str) -> Table:
    check_shape(table.num_rows, table.num_columns)
    header, columns, passed = [], [], []
    for title, column in zip(table.column_names, table.columns, strict=True):
        if title.startswith("__index_level_"):  # pandas's index
            continue
        try:
            columns.append(_cells(in_one_piece(column)))
            header.append(title)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            passed.append(f"{shortened(title)} (nested)")
    if not columns:
        raise InputError("it has no columns of numbers or words")
    lines = np.arange(1, table.num_rows + 1, dtype=np.int32)
    names = name_columns(header, len(header))
    return Table(name, names, tuple(columns), lines, tuple(header), ".", passed=tuple(passed), read_as=(kind,))


def _cells(column: Cells) -> Cells:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return pc.fill_null(column.cast(pa.float64(), safe=False), _NAN)
    return pc.fill_null(column.cast(pa.string()), scalar(""))


def from_arrays(arrays: Arrays, name: str, kind: str, decisions: Decisions) -> Table:
    """The training rows, with the test rows beside them if arrays such as `x_test` and `y_test` hold those."""
    aside = decisions.settle("test arrays", _not_for_training, arrays)
    table = _as_table({key: array for key, array in arrays.items() if key not in aside}, name, kind)
    if not aside:
        return table
    for_testing = [key for key in aside if _TEST.search(key)] or aside
    has_labels = len(for_testing) == 1 + (table.label is not None)
    test = (
        _as_table({key: arrays[key] for key in for_testing}, f"{name} ({for_testing[0]})", kind) if has_labels else None
    )
    return replace(table, test=test, passed=(f"{listed(aside)} (not for training)",))


def _not_for_training(arrays: Arrays) -> list[str]:
    vectors, tables = _vectors_and_tables(arrays)
    has_several_sets = len(tables) > 1 or (not tables and len(vectors) > 2)
    aside = [key for key in arrays if _TEST.search(key) or _VALIDATION.search(key)]
    return aside if has_several_sets and len(aside) < len(arrays) else []


def _vectors_and_tables(arrays: Arrays) -> tuple[dict[str, NDArray[Any]], list[str]]:
    vectors = {key: array.ravel() for key, array in arrays.items() if 1 < array.size == max(array.shape, default=0)}
    return vectors, [key for key, array in arrays.items() if array.ndim >= 2 and key not in vectors and array.size > 1]


def _as_table(arrays: Arrays, name: str, kind: str) -> Table:
    """One table with the label among its columns; or one table of inputs, and one list of labels that fits it."""
    vectors, tables = _vectors_and_tables(arrays)
    if not tables and len(vectors) in (1, 2):  # a file of labels, or one input and its labels
        tables = [min(vectors, key=str.lower)]
        del vectors[tables[0]]
    if len(tables) != 1:
        raise InputError(f"it must hold one table of inputs, and perhaps their labels; it has {listed(list(arrays))}")
    x = arrays[tables[0]]
    labels = [key for key, vector in vectors.items() if len(vector) == len(x)]
    if not labels and x.ndim == 2:  # a point to a column, as is usual in MATLAB
        labels = [key for key, vector in vectors.items() if len(vector) == x.shape[1]]
        x = x.T if labels else x
    if len(labels) > 1:
        raise InputError(f"any of {listed(labels)} could be the labels; save only one with the inputs")

    check_shape(len(x), x.size // len(x) + len(labels))
    columns = [_array_cells(column) for column in (*x.reshape(len(x), -1).T, *(vectors[key] for key in labels))]
    names = name_columns([""] * (len(columns) - 1) + labels if labels else (), len(columns))
    lines = np.arange(1, len(x) + 1, dtype=np.int32)
    label = len(columns) - 1 if labels else None
    return Table(name, names, tuple(columns), lines, decimal=".", label=label, read_as=(kind,))


def _array_cells(values: NDArray[Any]) -> Cells:
    if values.dtype.kind in "biuf":
        return from_numpy(values.astype(np.float64))
    if values.dtype.kind in "US":
        texts = np.strings.decode(values, errors="replace") if values.dtype.kind == "S" else values
        return from_texts(texts.tolist())
    raise InputError(f"an array of {values.dtype} is neither numbers nor words")
