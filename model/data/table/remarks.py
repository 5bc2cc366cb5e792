"""The note on a data set: what was read, and what its owner should look at twice."""

import re
from collections.abc import Sequence

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.table.cells import listed, shortened, spell
from perceptron_tui.model.data.table.columns import Column
from perceptron_tui.model.data.table.roles import counts_the_rows
from perceptron_tui.model.data.table.schema import InputColumn
from perceptron_tui.model.words import counted

MANY_ROWS = 8
"""From which a class of one row, or an input that tells the label, is unlikely to be meant."""
_DATE_NAME = re.compile(r"(?i:(^|[^a-z])(date|datum|datetime|timestamp)s?($|[^a-z]))|[a-z](Date|Timestamp)")
_DATE_DIGITS = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])((0[1-9]|[12]\d|3[01])(\d\d){0,3})?")
_UNIX_TIMES = 9e8, 2.2e9
"""Seconds since 1970, for the years 1998 to 2039."""


def summary(data: Dataset, sources: Sequence[InputColumn], left_out: Sequence[str]) -> list[str]:
    size = counted(len(data.y), "row")
    if data.skipped:
        size += f" ({data.skipped:,} skipped for missing cells)"
    parts = [
        f"{size}, {counted(len(data.inputs), 'input')}",
        f"label {shortened(data.label)}: {listed(data.classes, 6)}",
    ]
    if data.rival_labels:
        parts.append(f"taken for being last, but --label could be {listed(data.rival_labels, 5)}")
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
    if dates := [column.name for column in columns if _looks_like_dates(column)]:
        found.append(f"dates seem to be among the inputs, so ignore them unless time matters: {listed(dates, 3)}")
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


def _looks_like_dates(column: Column) -> bool:
    """Numbers such as 20230131; seconds since 1970, or thousandths of them; or any under the name of a date."""
    numbers = column.numbers[:200][~np.isnan(column.numbers[:200])]
    if column.is_text or not len(numbers) or numbers.min() < 10_000:
        return False
    if _DATE_NAME.search(column.name) or all(_DATE_DIGITS.fullmatch(spell(value)) for value in numbers.tolist()):
        return True
    earliest, latest = _UNIX_TIMES
    is_in_range = any(earliest * unit < numbers.min() and numbers.max() < latest * unit for unit in (1, 1e3, 1e6, 1e9))
    return is_in_range and len(numbers) >= MANY_ROWS
