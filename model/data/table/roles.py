"""Which column is the label, and which are the inputs."""

import re
from collections.abc import Callable, Sequence, Set

import numpy as np

from perceptron_tui.model.data.table.cells import LABEL_NAMES, clean, fold_name, listed, shortened
from perceptron_tui.model.data.table.columns import EMPTY, FEW, Column
from perceptron_tui.model.data.table.table import Table
from perceptron_tui.model.errors import InputError, LabelQuestion

_ID = re.compile(r"(?i:(.*[ _.-])?(id|uuid|guid)|id[ _.-].*|unnamed: 0|row[ _.]?names?|#)|.*[a-z]I[dD]")
_ID_IF_DISTINCT = re.compile(r".*id|index|idx|row|n[or]\.?|(row|serial|s|sl|sr)[ _.]*(no|number)\.?", re.IGNORECASE)


def find_column(table: Table, text: str, option: str) -> int:
    """The column that the user means by a name, or by a number from 1."""
    text = clean(text)
    if text not in table.names and re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= len(table.names):
        return int(text) - 1
    if (index := table.find(text)) is None:
        valid = f"{listed(table.names)}, or 1 to {len(table.names)}"
        raise InputError(f"{option}: there is no column '{shortened(text)}'; choose from {valid}")
    return index


def find_columns(table: Table, text: str, option: str) -> list[int]:
    parts = [text] if clean(text) in table.names else [part for part in text.split(",") if part.strip()]
    return list(dict.fromkeys(find_column(table, part, option) for part in parts))


def is_named_id(table: Table, index: int) -> bool:
    return bool(table.header) and (bool(_ID.fullmatch(table.names[index])) or not (index or clean(table.header[0])))


def why_unused(column: Column) -> str:
    """The reason for which a column is neither input nor label unless the user says so, if there is one."""
    if is_named_id(column.table, column.index):
        return "id"
    if column.table.header and _ID_IF_DISTINCT.fullmatch(column.name) and len(column.numbers) > 3:
        steps = np.diff(np.nan_to_num(column.numbers).clip(-1e18, 1e18))
        if (steps == 1).all() or (len(steps) > FEW and ((steps >= 1) & (steps % 1 == 0)).all()):
            return "id"
    if 2 * np.count_nonzero(column.missing) > len(column.kinds) and (column.table.header or column.is_text):
        return "mostly empty"
    return ""


def why_no_input(column: Column) -> str:
    if (reason := why_unused(column)) or not column.is_text:
        return reason
    count = column.count_values(FEW)
    if count > FEW or _never_repeats(column):
        return "text"
    return "one value" if count == 1 else ""


def guess_label(table: Table, offered: Sequence[int], inputs: Set[int], read: Callable[[int], Column]) -> int:
    """The label among the offered columns. One that the user lists as an input is the last resort."""
    offered = [index for index in offered if not is_named_id(table, index)]
    columns = [index for index in offered if index not in inputs] or offered
    named = [index for index in offered if fold_name(table.names[index]) in LABEL_NAMES]
    named = [index for index in named if index not in inputs] or named
    if len(named) == 1:
        return named[0]
    if named:
        raise _question(table, "several columns are named as the label", named)
    if not columns:
        raise InputError("no column can be the label; name one with --label")
    last = read(columns[-1])
    unused = why_unused(last)
    count = 0 if unused else last.count_values(FEW)
    if 2 <= count <= FEW and not _never_repeats(last):
        return last.index
    few = [index for index in columns if 2 <= read(index).count_values(FEW) <= FEW and not why_unused(read(index))]
    repeating = [index for index in few if not _never_repeats(read(index))]
    if last.index in few:
        whole_numbers = not last.is_text and all("." not in value for value in last.values[0])
        if whole_numbers or len(repeating) != 1:
            return last.index
        raise _question(table, f"no value repeats in the last column, {shortened(last.name)}", [*repeating, last.index])
    if len(few) == 1 and (count != 1 or read(few[0]).count_values(FEW) < len(table)):
        return few[0]
    if count == 1 and not repeating:
        return last.index
    cause = {0: "is empty or an id", 1: "has only one class"}.get(count, f"has over {FEW} values")
    raise _question(table, f"the last column, {shortened(last.name)}, {cause}", few or columns)


def _never_repeats(column: Column) -> bool:
    """Whether a short column has a new value in every row, as names and measurements do."""
    count = column.count_values(FEW)
    return count > 3 and count == np.count_nonzero(column.kinds != EMPTY)


def _question(table: Table, cause: str, columns: Sequence[int]) -> LabelQuestion:
    names = [table.names[index] for index in columns]
    return LabelQuestion(
        f"cannot tell which column is the label ({cause}); give --label, one of {listed(names)}", names
    )
