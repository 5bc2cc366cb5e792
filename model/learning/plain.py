"""Running the kernel's functions as plain Python.

Memoryviews give Python's own numbers, several times faster than numpy's and without its warnings.
"""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np

from perceptron_tui.model.arrays import Floats

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class Rows:
    """A table that gives a memoryview of each row, which a memoryview of the whole table cannot."""

    def __init__(self, table: Floats) -> None:
        self.cells = table.reshape(-1).data
        self.count: int = table.shape[0]
        self.width: int = table.shape[1]

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, row: int) -> memoryview:
        start = row * self.width
        return self.cells[start : start + self.width]


def _viewed(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return Rows(value) if value.ndim == 2 else value.data
    if isinstance(value, tuple):  # all of the kernel's are named tuples
        return type(value)(*map(_viewed, value))
    return value


def plain(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    def on_memoryviews(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        return function(*map(_viewed, args), **kwargs)

    return on_memoryviews
