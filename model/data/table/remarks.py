"""The one line that says what was read from a table, what was decided, and what looks amiss."""

from collections.abc import Sequence

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.table.cells import listed, shortened
from perceptron_tui.model.data.table.columns import Column
from perceptron_tui.model.data.table.roles import counts_the_rows
from perceptron_tui.model.data.table.schema import InputColumn
from perceptron_tui.model.words import counted

MANY_ROWS = 8
"""From which a class of one row, or an input that tells the label, is unlikely to be meant."""


def summary(data: Dataset, sources: Sequence[InputColumn], left_out: Sequence[str]) -> list[str]:
    size = counted(len(data.y), "row")
    if data.skipped:
        size += f" ({data.skipped:,} skipped for missing cells)"
    parts = [
        f"{size}, {counted(len(data.inputs), 'input')}",
        f"label {shortened(data.label)}: {listed(data.classes, 6)}",
    ]
    if data.gaps:
        filled = f"{counted(data.filled, 'cell')} filled; " if data.filled else ""
        parts.append(f"{filled}gaps in {listed(data.gap_columns, 5)}")
    if words := [source.name for source in sources if source.values]:
        parts.append(f"as 0/1 inputs: {listed(words, 3)}")
    if left_out:
        parts.append(f"left out: {', '.join(left_out)}")
    return parts


def doubts(data: Dataset, label: Column, columns: Sequence[Column]) -> list[str]:
    found = []
    merged = [" = ".join(map(shortened, group[:3])) for each in (label, *columns) for group in each.merged_spellings]
    if merged:
        found.append(f"taken as one: {listed(merged, 3)}")
    if columns[0].index == 0 and len(columns) > 1 and counts_the_rows(columns[0]):
        found.append(f"{shortened(columns[0].name)} counts the rows, so ignore it if it is an id")
    if len(data.y) >= MANY_ROWS:
        lone = [data.classes[index] for index in np.flatnonzero(np.bincount(data.y) == 1)]
        if lone:
            found.append(f"only one row has the class {listed(lone, 3)}")
    if len(data.y) >= 4:
        telling = [name for name, values in zip(data.inputs, data.x.T, strict=True) if _repeats_label(values, data)]
        if telling:
            found.append(f"the input {listed(telling, 3)} only repeats the label")
    return found


def _repeats_label(values: Floats, data: Dataset) -> bool:
    """It has one value for each class, and another for each."""
    for rows in slice(8), slice(500), slice(None):  # nearly every column fails on the first few
        by_class = np.full(len(data.classes), np.nan)
        by_class[data.y[rows]] = values[rows]
        if (by_class[data.y[rows]] != values[rows]).any():
            return False
    return len(set(by_class.tolist())) == len(data.classes)
