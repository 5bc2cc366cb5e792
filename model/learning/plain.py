"""Running the kernel's functions as plain Python.

Memoryviews give Python's own numbers, several times faster than numpy's and without its warnings.
"""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.tuples import Points

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class Rows(dict[int, Any]):
    """A table that gives a row at a time. Each is made when it is first asked for, and then found at a dict's speed."""

    def __init__(self, table: Floats, make_row: Callable[[Any], Any]) -> None:
        self.table, self.make_row = table, make_row

    def __len__(self) -> int:
        return len(self.table)

    def __array__(self, dtype: object = None, copy: object = None) -> Floats:
        return self.table

    def __missing__(self, index: int) -> Any:
        row = self[index] = self.make_row(self.table[index])
        return row


def _viewed(value: Any) -> Any:
    if isinstance(value, Points):  # nothing writes to these, and a list is quicker still to read
        return Points._make([Rows(value.x, np.ndarray.tolist), value.y.data])
    if isinstance(value, np.ndarray):
        return Rows(value, memoryview) if value.ndim == 2 else value.data
    if isinstance(value, tuple):  # all of the kernel's are named tuples
        return type(value)(*map(_viewed, value))
    return value


def plain(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    def on_memoryviews(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        return function(*map(_viewed, args), **kwargs)

    return on_memoryviews
