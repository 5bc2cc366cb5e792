"""JSON records: one list of them, or one on each line."""

import json
import re
from typing import Any

import numpy as np

from perceptron_tui.model.data.table.arrays import from_texts
from perceptron_tui.model.data.table.cells import shortened
from perceptron_tui.model.data.table.table import Table, check_shape, name_columns
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.limits import MAX_JSON_BYTES

_START = re.compile(rb'\s*(\{\s*"|\[\s*[{\[])')


def is_json(text: bytes) -> bool:
    return bool(_START.match(text[:1000]))


def parse_json(text: bytes, name: str) -> Table:
    if len(text) > MAX_JSON_BYTES:
        raise InputError(f"JSON is read up to {MAX_JSON_BYTES:,} bytes; save it as CSV or Parquet")
    records = _records(text)
    header: tuple[str, ...] = ()
    if all(isinstance(record, dict) for record in records):
        header = tuple(dict.fromkeys(key for record in records for key in record))
        check_shape(len(records), len(header))
        columns = [[record.get(key) for record in records] for key in header]
    elif all(isinstance(record, list) and len(record) == len(records[0]) for record in records):
        check_shape(len(records), len(records[0]))
        columns = [list(column) for column in zip(*records, strict=True)]
    else:
        raise InputError("this JSON is not a list of records, nor of rows that are equally long")

    names = name_columns(header, len(columns))
    flat = [index for index, column in enumerate(columns) if not any(isinstance(v, list | dict) for v in column)]
    if not flat:
        raise InputError('this JSON is neither a saved run nor a list of records such as {"x": 1, "label": 0}')
    return Table(
        name,
        tuple(names[index] for index in flat),
        tuple(from_texts([_text(value) for value in columns[index]]) for index in flat),
        np.arange(1, len(records) + 1, dtype=np.int32),
        header and tuple(header[index] for index in flat),
        decimal=".",
        passed=tuple(f"{shortened(title)} (nested)" for index, title in enumerate(names) if index not in flat),
        read_as=("JSON",),
    )


def _records(text: bytes) -> list[Any]:
    """Lines of records become one list, with each still on its line for the sake of an error's message."""
    if re.search(rb"[}\]][ \t]*\n\s*[{\[]", text):
        text = b"[" + re.sub(rb"([}\]])(?=[ \t]*\n\s*[{\[])", rb"\1,", text) + b"]"
    try:
        found = json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise InputError(f"its JSON is damaged: {error}") from None
    return found if isinstance(found, list) else [found]


def _text(value: Any) -> str:
    return "" if value is None else str(value).encode(errors="replace").decode()
