"""From a table and the user's choices to a data set."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.table.arrays import Indices, Mask
from perceptron_tui.model.data.table.cells import fold, listed, shortened
from perceptron_tui.model.data.table.columns import Column, column_reader
from perceptron_tui.model.data.table.roles import find_column, find_columns, guess_label, why_no_input
from perceptron_tui.model.data.table.schema import InputColumn, Schema, encode
from perceptron_tui.model.data.table.table import Table, naming
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.limits import MAX_CLASSES, MAX_INPUTS
from perceptron_tui.model.progress import Progress, unwatched
from perceptron_tui.model.words import counted


def make_dataset(table: Table, choices: Choices, progress: Progress = unwatched) -> Dataset:
    with naming(table.name):
        table = table.filled()
        if not len(table):
            raise InputError("there are no rows of data")
        if len(table.names) < 2:
            raise InputError("there is only one column, and training needs an input and a label")
        read = column_reader(table, len(table.names), lambda share: progress(0.8 * share))
        label, columns, unused = _assign(table, choices, read)
        if not label.is_text:
            label.check_numbers()
        complete = _complete_rows(label, columns)
        classes, y, others = _classes(label, choices, complete)
        wanted = complete & (y >= 0)
        sources = tuple(_source(column, wanted) for column in columns)
        x, kept = encode(sources, columns, wanted, lambda share: progress(0.8 + 0.2 * share))
    skipped = len(table) - int(complete.sum())
    left_out = [f"{listed(names, 3)} ({reason})" for reason, names in unused.items()] + list(table.passed)
    if dropped := len(table) - skipped - len(x):
        left_out.append(f"{counted(dropped, 'row')} of other classes")
    return Dataset(
        name=table.name,
        inputs=tuple(name for source in sources for name in source.inputs),
        classes=classes,
        x=x,
        y=y[kept].astype(np.int8),
        label=label.name,
        skipped=skipped,
        note=describe(len(x), skipped, sources, label.name, classes, left_out),
        schema=Schema(len(table.names), bool(table.header), label.index + 1, sources, others).as_json(),
    )


def describe(
    rows: int, skipped: int, sources: Sequence[InputColumn], label: str, classes: Sequence[str], left_out: Sequence[str]
) -> str:
    size = counted(rows, "row") + (f" ({skipped:,} skipped for missing cells)" if skipped else "")
    inputs = counted(sum(len(source.inputs) for source in sources), "input")
    parts = [f"{size}, {inputs}", f"label {shortened(label)}: {listed(classes, 6)}"]
    if words := [source.name for source in sources if source.values]:
        parts.append(f"as 0/1 inputs: {listed(words, 3)}")
    if left_out:
        parts.append(f"left out: {', '.join(left_out)}")
    return "; ".join(parts)


def _assign(
    table: Table, choices: Choices, read: Callable[[int], Column]
) -> tuple[Column, list[Column], Mapping[str, list[str]]]:
    """The label, the columns that give inputs, and the names of those left out under the reason why."""
    ignored = set(find_columns(table, choices.ignore, "--ignore"))
    chosen = find_columns(table, choices.columns, "--columns")
    offered = [index for index in range(len(table.names)) if index not in ignored]
    if choices.label.strip():
        label = find_column(table, choices.label, "--label")
    else:
        label = guess_label(table, offered, set(chosen), read)
    columns: list[Column] = []
    unused: dict[str, list[str]] = {}
    for index in chosen or range(len(table.names)):
        if index == label:
            continue
        if index in ignored:
            reason = "ignored"
        else:
            reason = "" if chosen else why_no_input(read(index))
        if reason:
            unused.setdefault(reason, []).append(table.names[index])
        else:
            columns.append(read(index))
    if not columns:
        reasons = "".join(f"; left out {listed(names, 3)} ({reason})" for reason, names in unused.items())
        raise InputError(f"no column is left as an input beside the label {shortened(table.names[label])}{reasons}")
    return read(label), columns, unused


def _complete_rows(label: Column, columns: Sequence[Column]) -> Mask:
    complete = np.ones(len(label.kinds), bool)
    for column in (*columns, label):
        if column.is_text and column is not label and column.count_values(MAX_INPUTS) > MAX_INPUTS:
            raise InputError(f"the values of {shortened(column.name)} are over the limit of {MAX_INPUTS:,} inputs")
        complete &= column.values[1] >= 0 if column.is_text else ~column.missing
        if not complete.any():
            raise InputError(f"no rows are left: each has a missing cell, such as in column {shortened(column.name)}")
    return complete


def _classes(label: Column, choices: Choices, complete: Mask) -> tuple[tuple[str, ...], Indices, str]:
    """The classes, each row's class or -1, and what becomes of other classes."""
    chosen = choices.positive.strip() or choices.negative.strip()
    if not chosen and label.count_values(MAX_CLASSES) > MAX_CLASSES:
        raise InputError(
            f"the values of the label {shortened(label.name)} are over the limit of {MAX_CLASSES} classes; "
            "name another column with --label"
        )
    values, y = _values_in(label, complete)
    if len(values) < 2:
        raise InputError(
            f"the label {shortened(label.name)} has only one class, {shortened(values[0])}; training needs two"
        )
    if not chosen:
        return tuple(values), y, "refused"
    negative = _find_class(values, choices.negative, "--negative")
    positive = _find_class(values, choices.positive, "--positive")
    if negative == positive:
        raise InputError("--positive and --negative name the same class")
    if negative is not None and positive is not None:
        return (values[negative], values[positive]), np.select([y == negative, y == positive], [0, 1], -1), "dropped"
    one = positive if positive is not None else negative or 0
    rest = values[1 - one] if len(values) == 2 else f"not {values[one]}"
    if positive is not None:
        return (rest, values[one]), (y == one).astype(np.int8), "negative"
    return (values[one], rest), (y != one).astype(np.int8), "positive"


def _find_class(values: Sequence[str], text: str, option: str) -> int | None:
    if not text.strip():
        return None
    keys = [fold(value) for value in values]
    if fold(text) not in keys:
        raise InputError(f"{option}: there is no class '{shortened(text)}'; choose from {listed(values)}")
    return keys.index(fold(text))


def _values_in(column: Column, rows: Mask) -> tuple[list[str], Indices]:
    """Like `Column.values`, but only those that occur in these rows."""
    values, places = column.values
    present = np.bincount(places[rows], minlength=len(values)) > 0
    renumbered = np.append(np.where(present, np.cumsum(present) - 1, -1), -1).astype(np.int32)
    return [value for value, kept in zip(values, present, strict=True) if kept], renumbered[places]


def _source(column: Column, rows: Mask) -> InputColumn:
    return InputColumn(column.name, column.index + 1, tuple(_values_in(column, rows)[0]) if column.is_text else ())
