"""From a table and the user's choices to a data set."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.table.arrays import Indices, Mask
from perceptron_tui.model.data.table.cells import fold, listed, shortened
from perceptron_tui.model.data.table.columns import Column, column_reader
from perceptron_tui.model.data.table.label import guess_label, rival_labels
from perceptron_tui.model.data.table.remarks import doubts, summary
from perceptron_tui.model.data.table.roles import find_column, find_columns, split_columns, why_no_input
from perceptron_tui.model.data.table.schema import GAP, InputColumn, Schema, encode
from perceptron_tui.model.data.table.table import Table, naming
from perceptron_tui.model.data.table.workbook import find_sheet
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.limits import MAX_CLASSES, MAX_INPUTS
from perceptron_tui.model.progress import Progress, part_of, unwatched
from perceptron_tui.model.words import counted

MOST_SKIPPED = 1 / 20
"""The share of the rows that may be lost to gaps before these are filled instead."""
MOST_SKIPPED_OF_A_CLASS = 1 / 10


def make_dataset(table: Table, choices: Choices, progress: Progress = unwatched) -> Dataset:
    with naming(table.name):
        decisions = table.decisions.copy()  # the same table may be built again, with other choices
        spellings = choices.spellings or decisions.made.get("spellings", "")
        table = replace(table.without_blank_rows(), spellings=spellings, decisions=decisions)
        if choices.sheet:
            find_sheet(table.sheets, choices.sheet)
        if not len(table):
            raise InputError("there are no rows of data")
        if len(table.names) < 2:
            raise InputError("there is only one column, and training needs an input and a label; try --separator")
        read = column_reader(table, len(table.names), part_of(progress, 0, 0.8))
        label, columns, unused = _assign(table, choices, read)
        if not label.is_text:
            label.check_numbers()
        for column in columns:
            if not column.is_text:
                column.check_numbers(f"; correct it, or leave the column out with --ignore {_as_option(column)}")
        missing, usable = _usable_rows(label, columns, choices)
        classes, y, others = _classes(label, choices, usable)
        wanted = usable & (y >= 0)
        sources = tuple(_source(column, wanted) for column in columns)
        schema = Schema(len(table.names), bool(table.header), label.index + 1, sources, others, missing)
        x, kept = encode(schema, columns, wanted, part_of(progress, 0.8, 1))

    inputs = tuple(name for source in sources for name in source.inputs)
    data = Dataset(table.name, inputs, classes, x, y[kept].astype(np.int8), label.name, schema=schema.as_json())
    data = replace(data, decisions=decisions.made)
    data = with_gaps_counted(data, label, columns, kept, skipped=len(table) - int(usable.sum()))
    left_out = [f"{listed(names, 3)} ({reason})" for reason, names in unused.items()] + list(table.passed)
    if dropped := len(table) - data.skipped - len(x):
        left_out.append(f"{counted(dropped, 'row')} of other classes")
    said = [*summary(data, sources, left_out), *doubts(data, label, columns)]
    if table.read_as:
        said.append(f"read as {', '.join(table.read_as)}")
    return replace(data, note="; ".join(said))


def _as_option(column: Column) -> str:
    """Its name, or its number where the name would need quotes in a shell."""
    return column.name if column.name.isidentifier() and len(column.name) <= 40 else str(column.index + 1)


def with_gaps_counted(data: Dataset, label: Column, columns: Sequence[Column], kept: Mask, skipped: int) -> Dataset:
    gaps = {column.name: _gaps(column) for column in (*columns, label) if column.kinds.any()}
    return replace(
        data,
        skipped=skipped,
        gaps={name: int(rows.sum()) for name, rows in gaps.items() if rows.any()},
        filled=sum(int((rows & kept).sum()) for rows in gaps.values()),
        unused_rows=np.flatnonzero(~kept),
    )


def _assign(
    table: Table, choices: Choices, read: Callable[[int], Column]
) -> tuple[Column, list[Column], Mapping[str, list[str]]]:
    """The label, the columns that give inputs, and the names of those left out under the reason why."""
    ignored = set(find_columns(table, choices.ignore, "--ignore"))
    chosen = find_columns(table, choices.columns, "--columns")
    offered = [index for index in range(len(table.names)) if index not in ignored]
    splits = table.decisions.settle("split columns", split_columns, table, offered)
    offered = [index for index in offered if index not in splits]
    if choices.label.strip():
        label = find_column(table, choices.label, "--label")
    else:
        label = table.decisions.settle("label", guess_label, table, offered, set(chosen), read)
        table.decisions.settle("rival labels", rival_labels, read(label), offered, set(chosen), read)
    columns: list[Column] = []
    unused: dict[str, list[str]] = {}
    for index in chosen or range(len(table.names)):
        if index == label:
            continue
        reason = "ignored" if index in ignored else ""
        if index in splits and not chosen:
            reason = "marks a split"
        if not reason and not chosen:
            reason = table.decisions.settle(f"column {index + 1} is left out", why_no_input, read(index))
        if reason:
            unused.setdefault(reason, []).append(table.names[index])
        else:
            columns.append(read(index))
    if not columns:
        reasons = "".join(f"; left out {listed(names, 3)} ({reason})" for reason, names in unused.items())
        raise InputError(f"no column is left as an input beside the label {shortened(table.names[label])}{reasons}")
    return read(label), columns, unused


def _gaps(column: Column) -> Mask:
    return column.values[1] < 0 if column.is_text and column.count_values(MAX_INPUTS) <= MAX_INPUTS else column.missing


def _usable_rows(label: Column, columns: Sequence[Column], choices: Choices) -> tuple[str, Mask]:
    """Whether rows with gaps are skipped or filled, and the rows that remain."""
    labelled = ~_gaps(label)
    if not labelled.any():
        raise InputError(f"no rows are left: the label {shortened(label.name)} is missing in each")
    complete = labelled.copy()
    for column in columns:
        if column.is_text and column.count_values(MAX_INPUTS) > MAX_INPUTS:
            raise InputError(f"the values of {shortened(column.name)} are over the limit of {MAX_INPUTS:,} inputs")
        complete &= ~_gaps(column)

    missing = choices.missing
    if not missing:
        loses_few = labelled.sum() - complete.sum() <= MOST_SKIPPED * labelled.sum()
        decisions = label.table.decisions
        is_unfair = decisions.settle("gaps fall on one class", _thins_out_a_class, label, labelled, complete)
        missing = decisions.settle("missing", lambda: "skip" if loses_few and not is_unfair else "fill")
    if missing == "fill":
        return missing, labelled
    if not complete.any():
        worst = max(columns, key=lambda column: _gaps(column).sum())
        raise InputError(f"no rows are left: each has a missing cell, such as in column {shortened(worst.name)}")
    return missing, complete


def _thins_out_a_class(label: Column, labelled: Mask, complete: Mask) -> bool:
    lost = labelled & ~complete
    if not lost.any() or label.count_values(MAX_CLASSES) > MAX_CLASSES:
        return False
    y = label.values[1]
    sizes = np.bincount(y[labelled])
    return bool((np.bincount(y[lost], minlength=len(sizes)) > MOST_SKIPPED_OF_A_CLASS * sizes).any())


def _classes(label: Column, choices: Choices, usable: Mask) -> tuple[tuple[str, ...], Indices, str]:
    """The classes, each row's class or -1, and what becomes of other classes."""
    chosen = choices.positive.strip() or choices.negative.strip()
    if not chosen and label.count_values(MAX_CLASSES) > MAX_CLASSES:
        raise InputError(
            f"the values of the label {shortened(label.name)} are over the limit of {MAX_CLASSES} classes; "
            "name another column with --label"
        )
    values, y = _values_in(label, usable)
    if len(values) < 2:
        raise InputError(
            f"the label {shortened(label.name)} has only one class, {shortened(values[0])}; training needs two"
        )
    if not chosen:
        return tuple(values), y, "refused"
    negative = _find_class(label.table, values, choices.negative, "--negative")
    positive = _find_class(label.table, values, choices.positive, "--positive")
    if negative == positive:
        raise InputError("--positive and --negative name the same class")
    if negative is not None and positive is not None:
        return (values[negative], values[positive]), np.select([y == negative, y == positive], [0, 1], -1), "dropped"
    one = positive if positive is not None else negative or 0
    rest = values[1 - one] if len(values) == 2 else f"not {values[one]}"
    if positive is not None:
        return (rest, values[one]), (y == one).astype(np.int8), "negative"
    return (values[one], rest), (y != one).astype(np.int8), "positive"


def _find_class(table: Table, values: Sequence[str], text: str, option: str) -> int | None:
    if not text.strip():
        return None
    if text.strip() in values:
        return list(values).index(text.strip())
    keys = [fold(value) for value in values]
    if fold(text) not in keys:
        valid = listed(values) + table.encoding_hint
        raise InputError(f"{option}: there is no class '{shortened(text)}'; choose from {valid}")
    return keys.index(fold(text))


def _values_in(column: Column, rows: Mask) -> tuple[list[str], Indices]:
    """Like `Column.values`, but only those that occur in these rows."""
    values, places = column.values
    present = np.bincount(places[rows] + 1, minlength=len(values) + 1)[1:] > 0
    renumbered = np.append(np.where(present, np.cumsum(present) - 1, -1), -1).astype(np.int32)
    return [value for value, kept in zip(values, present, strict=True) if kept], renumbered[places]


def _source(column: Column, rows: Mask) -> InputColumn:
    if not column.is_text:
        return InputColumn(column.name, column.index + 1)
    values = _values_in(column, rows)[0]
    if (_gaps(column) & rows).any():
        values.append(GAP)
    return InputColumn(column.name, column.index + 1, tuple(values))
