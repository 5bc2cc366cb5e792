"""Which column the user means, and which columns play no part: ids, splits, free text and gaps."""

import re
from collections.abc import Sequence

import numpy as np

from perceptron_tui.model.data.table.arrays import Cells
from perceptron_tui.model.data.table.cells import (
    clean,
    fold,
    fold_name,
    is_missing,
    listed,
    shortened,
)
from perceptron_tui.model.data.table.columns import EMPTY, FEW, Column, distinct_cells
from perceptron_tui.model.data.table.table import Table
from perceptron_tui.model.errors import InputError

_ID = re.compile(r"(?i:(.*[ _.-])?(id|uuid|guid)|id[ _.-].*|unnamed: 0|row[ _.]?names?|#)|.*[a-z]I[dD]")
_ID_IF_DISTINCT = re.compile(r".*id|index|idx|row|n[or]\.?|(row|serial|s|sl|sr)[ _.]*(no|number)\.?", re.IGNORECASE)
_SPLIT_NAME = re.compile(
    r"(is|in|for)?(train|holdout|heldout)(set|flag|split)?|(is|in|for)(training|test|testing|val|validation)(set)?"
    r"|(training|test|validation)(set|split)|train(or|val)?test(split)?|(data|cv)?split|(cv|k)?fold"
)
_SPLIT_VALUE = re.compile(r"train(ing)?|(public|private)?test(ing)?|val(id(ation|ate)?)?|dev|eval|h[oe]ldout")


def find_column(table: Table, text: str, option: str) -> int:
    """The column that the user means by a name, or by a number from 1."""
    text = clean(text)
    if text not in table.names and re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= len(table.names):
        return int(text) - 1
    if (index := table.find(text)) is None:
        valid = f"{listed(table.names)}, or 1 to {len(table.names)}{table.encoding_hint}"
        raise InputError(f"{option}: there is no column '{shortened(text)}'; choose from {valid}")
    return index


def find_columns(table: Table, text: str, option: str) -> list[int]:
    parts = [text] if clean(text) in table.names else [part for part in text.split(",") if part.strip()]
    return list(dict.fromkeys(find_column(table, part, option) for part in parts))


def is_named_id(table: Table, index: int) -> bool:
    if index in table.ids:
        return True
    return bool(table.header) and (bool(_ID.fullmatch(table.names[index])) or not (index or clean(table.header[0])))


def split_columns(table: Table, offered: Sequence[int]) -> list[int]:
    """Those that say which rows are for training and which for testing, by their name or by their values."""
    others = [index for index in offered if index != table.label]
    return [index for index in others if _marks_a_split(table.names[index], table.columns[index])]


def _marks_a_split(name: str, cells: Cells) -> bool:
    is_named_so = bool(_SPLIT_NAME.fullmatch(fold_name(name)))
    if not is_named_so and not _SPLIT_VALUE.fullmatch(fold_name(str(cells[0].as_py()))):
        return False
    texts = distinct_cells(cells)[0]
    values = {fold(text) for text in texts[: FEW + 1] if not is_missing(text)}
    if len(values) > 1 and all(_SPLIT_VALUE.fullmatch(fold_name(value)) for value in values):
        return True
    return is_named_so and len(texts) <= FEW and (len(values) <= 2 or all(map(str.isdecimal, values)))


def why_unused(column: Column) -> str:
    """The reason for which a column is neither input nor label unless the user says so, if there is one."""
    if is_named_id(column.table, column.index):
        return "id"
    if column.table.header and _ID_IF_DISTINCT.fullmatch(column.name) and len(column.numbers) > 3:
        steps = np.diff(np.nan_to_num(column.numbers).clip(-1e18, 1e18))
        if (steps == 1).all() or (len(steps) > FEW and ((steps >= 1) & (steps % 1 == 0)).all()):
            return "id"
    if column.index == 0 and column.table.decisions.settle("numbers its rows", _numbers_the_rows, column):
        return "id"
    if 2 * np.count_nonzero(column.missing) > len(column.kinds) and (column.table.header or column.is_text):
        return "mostly empty"
    return ""


def _numbers_the_rows(column: Column) -> bool:
    return len(column.kinds) > FEW and len(column.table.names) > 2 and bool(counts_the_rows(column))


def counts_the_rows(column: Column) -> bool:
    """The first column goes up by one; from 0 or 1, it may also skip a few rows that were taken out."""
    numbers = column.numbers
    if column.index or len(numbers) < 3 or column.kinds.any() or not abs(numbers).max() < 1e15 or numbers[0] % 1:
        return False
    steps = np.diff(numbers)
    if (steps == 1).all():
        return True
    return numbers[0] in (0, 1) and bool(((steps >= 1) & (steps % 1 == 0)).all()) and np.mean(steps == 1) >= 0.9


def why_no_input(column: Column) -> str:
    if (reason := why_unused(column)) or not column.is_text:
        return reason
    count = column.count_values(FEW)
    if column.index not in column.table.declared and (count > FEW or never_repeats(column)):
        return "text"
    return "one value" if count == 1 else ""


def never_repeats(column: Column) -> bool:
    """Whether a short column has a new value in every row, as names and measurements do."""
    count = column.count_values(FEW)
    return count > 3 and count == np.count_nonzero(column.kinds != EMPTY)
