"""Further rows, read the way that a data set's own were."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.table.arrays import Mask, from_texts, in_one_piece
from perceptron_tui.model.data.table.building import with_gaps_counted
from perceptron_tui.model.data.table.cells import fold, is_number, listed, shortened
from perceptron_tui.model.data.table.columns import column_reader
from perceptron_tui.model.data.table.remarks import summary
from perceptron_tui.model.data.table.roles import is_named_id
from perceptron_tui.model.data.table.schema import Schema, encode, places_among, schema_of
from perceptron_tui.model.data.table.table import Table, name_columns, naming
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.words import counted

Places = list[int | None]
"""Where in a table each of a schema's sources is, and last its label."""


def match_dataset(table: Table, like: Dataset) -> Dataset:
    """The table's rows with the inputs and classes of `like`."""
    schema = schema_of(like)
    with naming(table.name):
        table = replace(_with_header_checked(table, schema).without_blank_rows(), decisions=table.decisions.copy())
        *places, label_place = _locate(table, like, schema, labelled=True)
        if label_place is None:
            raise InputError(f"there is no column {shortened(like.label)}, which holds the label{table.encoding_hint}")
        read = column_reader(table, len(places) + 1)
        label = read(label_place)
        y = places_among(label, like.classes)
        other = (y < 0) & ~label.missing
        if schema.others in ("negative", "positive"):
            y = np.where(other, int(schema.others == "positive"), y)
        wanted = y >= 0 if schema.others == "dropped" else ~label.missing
        columns = [None if place is None else read(place) for place in places]
        x, kept = encode(schema, columns, wanted)
        strangers = np.flatnonzero(kept & (y < 0))
        if len(strangers):
            problem = f"is not one of the classes {listed(like.classes)}{table.encoding_hint}"
            raise table.fault(strangers[0], label_place, problem)
        if not len(x):
            raise InputError("no row has a known class and all of its inputs")
    skipped = len(table) - len(x) - int((other & ~wanted).sum())
    data = replace(like, name=table.name, x=x, y=y[kept].astype(np.int8), target=None, decisions=table.decisions.made)
    data = with_gaps_counted(data, label, [column for column in columns if column], kept, skipped)
    return replace(data, note="; ".join(summary(data, schema.sources, table.passed)))


def match_inputs(table: Table, like: Dataset, missing: str = "") -> tuple[Table, Floats, Mask]:
    """The table as it was understood, the inputs of the rows that can be judged, and which rows those are."""
    schema = schema_of(like)
    if missing:
        schema = replace(schema, missing=missing)
    with naming(table.name):
        table = _with_header_checked(table, schema)
        *places, _ = _locate(table, like, schema, labelled=False)
        read = column_reader(table, len(places))
        columns = [None if place is None else read(place) for place in places]
        return table, *encode(schema, columns, np.ones(len(table), bool))


def with_labels(table: Table, labels: Table) -> Table:
    """With the last column of another file as its label. The count of rows shows whether that has a header."""
    table, labels = table.without_blank_rows(), labels.without_blank_rows()
    name = labels.names[-1] if labels.header else "label"
    column = in_one_piece(labels.columns[-1])
    if len(labels) == 1 and len(labels.columns) == len(table):  # all on one line
        name = "label"
        column = pa.concat_arrays([in_one_piece(cell) for cell in labels.columns])
    elif labels.header and len(labels) == len(table) - 1:
        name = "label"
        column = pa.concat_arrays([from_texts(labels.header[-1:]), column.cast(pa.string())])
    elif not labels.header and len(labels) == len(table) + 1 and not is_number(str(column[0].as_py())):
        name = str(column[0].as_py())
        column = column[1:]
    if len(column) != len(table):
        raise InputError(
            f"{labels.name} has {counted(len(column), 'label')} for the {len(table):,} rows of {table.name}"
        )
    return replace(
        table,
        names=name_columns([*table.names, name], len(table.names) + 1),
        columns=(*table.columns, column),
        header=table.header and (*table.header, name),
        label=len(table.names),
        decisions=replace(table.decisions, made=table.decisions.made | {"labels": labels.decisions.made}),
    )


def _with_header_checked(table: Table, schema: Schema) -> Table:
    """A few rows of words do not show whether the first is a header, but the known values do."""
    values = {fold(value) for source in schema.sources for value in source.values}
    if not values & set(map(fold, table.header)) or any(
        table.find(source.name) is not None for source in schema.sources
    ):
        return table
    columns = tuple(
        pa.chunked_array([from_texts([cell]), in_one_piece(column).cast(pa.string())])
        for cell, column in zip(table.header, table.columns, strict=True)
    )
    lines = np.append(table.lines[0] - 1 if len(table) else 1, table.lines)
    return replace(table, names=name_columns((), len(columns)), columns=columns, lines=lines, header=())


def _locate(table: Table, like: Dataset, schema: Schema, labelled: bool) -> Places:
    names = [source.name for source in schema.sources]
    if not table.header:
        return _by_position(table, like, schema, labelled)
    if table.sparse and not schema.named:
        return [*(index if index < len(table.names) else None for index in range(1, len(names) + 1)), 0]
    found = [table.find(name) for name in names]
    absent = [name for name, place in zip(names, found, strict=True) if place is None]
    if not absent or (table.sparse and all(name[:1] == "x" and name[1:].isdigit() for name in absent)):
        label = table.find(like.label)
        spare = [index for index in _without_ids(table) if index not in found]
        return [*found, spare[0] if label is None and len(spare) == 1 and not schema.named else label]
    if not schema.named:
        places = _by_position(table, like, schema, labelled)
        if all(by_name in (None, place) for by_name, place in zip(found, places, strict=False)):
            return places
    raise InputError(
        f"there is no column {listed(absent, 5)}; its columns are {listed(table.names)}{table.encoding_hint}"
    )


def _by_position(table: Table, like: Dataset, schema: Schema, labelled: bool) -> Places:
    """The columns are all the original ones or only those in use, each with the label or without."""
    wanted = [*(source.column for source in schema.sources), schema.label]
    present = _without_ids(table)
    layouts = [sorted(wanted)]
    if len(present) <= schema.width <= len(present) + 1:
        layouts.append(list(range(1, schema.width + 1)))
    if not labelled:
        layouts += [[column for column in layout if column != schema.label] for layout in layouts]
    options: list[Places] = []
    for layout in layouts:
        if len(layout) == len(present):
            place = dict(zip(layout, present, strict=True))
            options.append([place.get(column) for column in wanted])
    if not options:
        raise InputError(
            f"there {'is' if len(present) == 1 else 'are'} {counted(len(present), 'column')}, but the run needs "
            f"{len(wanted) - 1} ({listed([source.name for source in schema.sources], 5)}) "
            f"{'and' if labelled else 'with or without'} the label"
        )
    # One column short of the original, either the label is gone or the column that was left out.
    if (label := options[0][-1]) is not None and options[-1][-1] is None:
        column = column_reader(table, 1)(label)
        known = places_among(column, like.classes) >= 0
        return options[0 if (known | column.missing).all() or (schema.others != "refused" and known.any()) else -1]
    return options[0]


def _without_ids(table: Table) -> list[int]:
    return [index for index in range(len(table.names)) if not is_named_id(table, index)]
