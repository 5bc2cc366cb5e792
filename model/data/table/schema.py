"""How columns become inputs, in a form that is saved with a run so that further rows are read alike."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.dataset import Dataset
from perceptron_tui.model.data.table.arrays import Indices, Mask
from perceptron_tui.model.data.table.cells import clean, fold
from perceptron_tui.model.data.table.columns import Column, distinct_cells
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.limits import check_size
from perceptron_tui.model.progress import Progress, unwatched

GAP = "(missing)"
"""The value that fills a gap in a column of words."""
_UNFILLED = -2


@dataclass(frozen=True)
class InputColumn:
    """A column that gives inputs: itself if it holds numbers, or else 0/1 inputs for its `values`."""

    name: str
    column: int
    values: tuple[str, ...] = ()

    @property
    def marked(self) -> range:
        """The values that have an input. Of two, the second says all."""
        return range(1, 2) if len(self.values) == 2 else range(len(self.values))

    @property
    def inputs(self) -> list[str]:
        return [f"{self.name}={self.values[place]}" for place in self.marked] or [self.name]


@dataclass(frozen=True)
class Schema:
    """Columns are numbered from 1."""

    width: int
    named: bool
    label: int
    sources: tuple[InputColumn, ...]
    others: str = "refused"
    """What becomes of a class that is not among the data set's: `refused`, `dropped`, `negative` or `positive`."""
    missing: str = "skip"
    """Or `fill`."""

    def as_json(self) -> dict[str, Any]:
        sources = [
            {"name": source.name, "column": source.column} | ({"values": list(source.values)} if source.values else {})
            for source in self.sources
        ]
        return vars(self) | {"sources": sources}


def schema_of(dataset: Dataset) -> Schema:
    if dataset.schema is None:
        sources = tuple(InputColumn(name, column) for column, name in enumerate(dataset.inputs, 1))
        return Schema(len(sources) + 1, False, len(sources) + 1, sources)
    try:
        schema = _from_json(dataset.schema)
        places = [schema.label, *(source.column for source in schema.sources)]
        if sum(len(source.inputs) for source in schema.sources) == len(dataset.inputs) > 0 and (
            len(set(places)) == len(places) and min(places) >= 1 and max(places) <= schema.width
        ):
            return schema
    except (KeyError, TypeError, ValueError, OverflowError):
        pass
    raise InputError("the run's record of its columns is damaged")


def _from_json(saved: Mapping[str, Any]) -> Schema:
    sources = tuple(
        InputColumn(str(source["name"]), int(source["column"]), tuple(map(str, dict(source).get("values", ()))))
        for source in saved["sources"]
    )
    return Schema(
        int(saved["width"]),
        bool(saved["named"]),
        int(saved["label"]),
        sources,
        str(saved["others"]),
        str(saved.get("missing", "skip")),
    )


def places_among(column: Column, values: Sequence[str]) -> Indices:
    """For each row, which of `values` it holds, or -1. Another spelling serves where it can mean only one."""
    exact = {value: place for place, value in enumerate(values)}
    keys = Counter(map(fold, values))
    alike = {fold(value): place for place, value in enumerate(values) if keys[fold(value)] == 1}
    texts, codes = distinct_cells(column.table.columns[column.index])
    found = np.array([exact.get(clean(text), alike.get(fold(text), -1)) for text in texts], np.int32)[codes]
    if not column.is_text:  # so that a decimal comma is understood
        own, codes = column.values
        found = np.maximum(found, np.array([*(alike.get(value, -1) for value in own), -1], np.int32)[codes])
    return found


def encode(
    schema: Schema, columns: Sequence[Column | None], wanted: Mask, progress: Progress = unwatched
) -> tuple[Floats, Mask]:
    """The inputs of the wanted rows that can be used, and which rows they are. An absent column is zeros.

    Under `fill`, a gap that has no value of its own is NaN.
    """
    kept = wanted.copy()
    fills = schema.missing == "fill"
    width = sum(len(source.inputs) for source in schema.sources)
    check_size(int(kept.sum()), width)
    parts: list[tuple[Floats | Indices, int | None]] = []
    for source, column in zip(schema.sources, columns, strict=True):
        progress(0)
        if column is None:
            parts += [(np.broadcast_to(0.0, len(kept)), None)] * len(source.inputs)
        elif source.values:
            places = places_among(column, source.values)
            if fills:
                places[(places < 0) & column.missing] = source.values.index(GAP) if GAP in source.values else _UNFILLED
            kept &= places != -1
            parts += [(places, place) for place in source.marked]
        else:
            column.check_numbers()
            if not fills:
                kept &= column.kinds == 0
            parts.append((column.numbers, None))
    return _as_rows(parts, kept, progress), kept


def _as_rows(parts: Sequence[tuple[Floats | Indices, int | None]], kept: Mask, progress: Progress) -> Floats:
    """Each part is numbers; or places among some values, with the place that gives 1."""
    x = np.empty((int(kept.sum()), len(parts)))
    # Turning columns into rows a band at a time keeps both in the processor's cache.
    step = max(1024, (1 << 15) // len(parts))
    done = 0
    for start in range(0, len(kept), step):
        progress(start / len(kept))
        rows = slice(start, start + step)
        band = x[done : done + np.count_nonzero(kept[rows])]
        picked = rows if kept[rows].all() else start + np.flatnonzero(kept[rows])
        for index, (cells, place) in enumerate(parts):
            if place is None:
                band[:, index] = cells[picked]
            else:
                band[:, index] = np.where(cells[picked] == _UNFILLED, np.nan, cells[picked] == place)
        done += len(band)
    return x
