"""LIBSVM: on each line a label, then `index:value` for the inputs that are not zero."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from perceptron_tui.model.data.table.arrays import Cells, from_numpy, from_texts, to_numpy
from perceptron_tui.model.data.table.cells import shortened
from perceptron_tui.model.data.table.delimited import BLOCK, count_lines
from perceptron_tui.model.data.table.table import Table, is_empty
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.limits import check_size
from perceptron_tui.model.progress import Progress

_PAIR = r"[0-9]{1,18}:[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|(?i:nan|inf))"
_NO_DATA = r"#.*|^```.*|\sqid:\S+"
_SEVERAL_LABELS = re.compile(rf"^[0-9]+(,[0-9]+)+([ \t]+{_PAIR})+[ \t]*$".encode(), re.MULTILINE)


def refuse_several_labels(text: bytes) -> None:
    if found := _SEVERAL_LABELS.search(text[:100_000]):
        line = text.count(b"\n", 0, found.start()) + 1
        raise InputError(f"line {line} has several labels, but a point can have only one")


def is_libsvm(text: bytes) -> bool:
    lines = text[:100_000].decode(errors="replace").split("\n")[:200]
    rows = [words for line in lines if len(words := re.sub(_NO_DATA, "", line).split()[:5]) > 1]
    # Times of day look like pairs, but come after a date, or with minutes that no one pads a value to.
    sparse = [
        all(re.fullmatch(_PAIR, word) for word in words[1:]) and not re.search(r"[,;/]|\d-", words[0]) for words in rows
    ]
    return any(sparse) and 2 * sum(sparse) >= len(rows)


def parse_libsvm(text: bytes, name: str, progress: Progress) -> Table:
    check_size(count_lines(text), 0)
    labels, lines, entries = [], [], []
    start = 0
    line = 1
    count = 0
    low = 1
    high = 1
    while start < len(text):
        progress(0.9 * start / len(text))
        end = text.find(b"\n", start + BLOCK) + 1 or len(text)
        block = pc.split_pattern(from_texts([text[start:end].decode()]), "\n").flatten()
        block = pc.ascii_trim_whitespace(pc.replace_substring_regex(block, _NO_DATA, ""))
        filled = np.flatnonzero(~is_empty(block))
        block = block.take(from_numpy(filled))
        # Rows to predict may come without a label.
        words = pc.ascii_split_whitespace(pc.replace_substring_regex(block, r"^([0-9]+:)", r"? \1"))
        pairs = pc.list_slice(words, 1)
        rows = to_numpy(pc.list_parent_indices(pairs))
        pairs = pairs.flatten()
        faults = np.flatnonzero(~to_numpy(pc.match_substring_regex(pairs, f"^{_PAIR}$")))
        if len(faults):
            fault = faults[0]
            word = shortened(pairs[int(fault)].as_py())
            raise InputError(f"line {line + filled[rows[fault]]}: '{word}' is not a LIBSVM pair such as 3:0.5")
        halves = pc.split_pattern(pairs, ":").flatten()
        indices = to_numpy(halves[::2].cast(pa.int64()))
        values = to_numpy(halves[1::2].cast(pa.float64()))
        low, high = int(indices.min(initial=low)), int(indices.max(initial=high))
        check_size(count + len(filled), high - low + 1)
        places = np.sort(rows * (high + 1) + indices)
        repeats = places[1:][places[1:] == places[:-1]]
        if len(repeats):
            row, index = divmod(repeats[0], high + 1)
            raise InputError(f"line {line + filled[row]} gives index {index} twice")
        entries.append((indices.astype(np.int16), (count + rows).astype(np.int32), values))
        labels.append(words.flatten().take(words.offsets[:-1]))
        lines.append(line + filled)
        line += count_lines(text[start:end])
        count += len(filled)
        start = end
    dense = np.zeros((high - low + 1, count))
    for done, (indices, rows, values) in enumerate(entries):
        progress(0.9 + 0.1 * done / len(entries))
        dense[indices - low, rows] = values
    names = ("label", *(f"x{index}" for index in range(low, high + 1)))
    columns: list[Cells] = [pa.chunked_array(labels), *map(from_numpy, dense)]
    return Table(name, names, tuple(columns), np.concatenate(lines), names, ".", sparse=True, read_as=("LIBSVM",))
