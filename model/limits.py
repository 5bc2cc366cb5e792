"""The sizes past which input is refused."""

from perceptron_tui.model.errors import InputError

MAX_ROWS = 10_000_000
MAX_INPUTS = 5_000
MAX_CELLS = 200_000_000
MAX_CLASSES = 100
MAX_UNPACKED = 1 << 30
"""Bytes in a zip or a spreadsheet."""
MAX_JSON_BYTES = 1 << 28
MAX_RUNS = 1_000_000
MAX_VALUE = 1e100
"""The largest input or typed weight. It leaves room for every sum to stay finite."""
MAX_RESCANNED = 50_000
"""Points under `pocket` and `random-mistake`, which look at all of them at each update."""
MAX_KERNEL_ROWS = 5_000
"""Training rows under a kernel, whose Gram matrix then takes 200 MB."""
MAX_LAYERS, MAX_UNITS, MAX_WEIGHTS = 8, 1024, 1_000_000
"""Hidden layers, units in one of them, and weights in a whole network."""
MAX_EPOCHS = 5_000_000
"""Epochs in the history of one run; shared out among the classes where there are over two."""


def check_size(rows: int, inputs: int) -> None:
    """Refuse a table that is too large, before anything is allocated for it."""
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (inputs, MAX_INPUTS, "inputs"),
        (rows * inputs, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"{count:,} {what} are over the limit of {limit:,}")
