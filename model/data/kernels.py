"""Kernels: how alike two points are, as if by their product in a larger space."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.limits import MAX_CELLS, MAX_KERNEL_ROWS, MAX_VALUE


@dataclass(frozen=True, eq=False)
class Kernel:
    text: str
    """linear, poly:D or rbf:G"""
    centres: Floats
    """The training points."""

    def __post_init__(self) -> None:
        if len(self.centres) > MAX_KERNEL_ROWS:
            rows = f"{MAX_KERNEL_ROWS:,} training rows, not {len(self.centres):,}"
            raise InputError(
                f"a kernel compares every pair of points, so it takes at most {rows}; try features random:200"
            )

    @property
    def kind(self) -> str:
        return self.text.partition(":")[0]

    @property
    def parameter(self) -> float:
        return float(self.text.partition(":")[2] or 0)

    @property
    def formula(self) -> str:
        number = self.text.partition(":")[2]
        return {"linear": "a·b", "poly": f"(1 + a·b)^{number}", "rbf": f"exp(-{number}×|a - b|^2)"}[self.kind]

    def with_centres(self, rows: Floats, checked: bool = True) -> Floats:
        """[row, training point]"""
        if len(rows) * len(self.centres) > MAX_CELLS:
            most = MAX_CELLS // len(self.centres)
            raise InputError(f"this kernel can hold at most {most:,} test rows, not {len(rows):,}")
        with np.errstate(over="ignore", invalid="ignore"):
            values = self._rbf(rows) if self.kind == "rbf" else rows @ self.centres.T
            if self.kind == "poly":
                values += 1
                values **= int(self.parameter)
        if checked and not (values.max(initial=0) <= MAX_VALUE and values.min(initial=0) >= -MAX_VALUE):
            raise InputError(
                f"kernel {self.text} would pass {MAX_VALUE:g}, the largest value allowed; scale the inputs"
            )
        return values if checked else np.nan_to_num(values, copy=False).clip(-MAX_VALUE, MAX_VALUE)

    def _rbf(self, rows: Floats) -> Floats:
        """From |a - b|² = |a|² + |b|² - 2a·b, about the points' middle, where that cancels least."""
        middle = self.centres.mean(axis=0) if len(self.centres) else 0.0
        a, b = rows - middle, self.centres - middle
        values: Floats = (2 * self.parameter * a) @ b.T
        values -= self.parameter * np.einsum("ij,ij->i", a, a)[:, None]
        values -= self.parameter * np.einsum("ij,ij->i", b, b)
        return np.exp(np.minimum(values, 0, out=values), out=values)

    def space(self, most_cells: int) -> tuple[Floats, Floats] | None:
        """A polynomial's larger space, if it is small enough: each point's products of inputs, and their factors."""
        count, inputs = self.centres.shape
        degree = int(self.parameter)
        if math.comb(inputs + degree, degree) * max(count, 500) > most_cells:
            return None
        with_one = np.column_stack([self.centres, np.ones(count)])
        terms = list(combinations_with_replacement(range(inputs + 1), degree))
        orders = [math.factorial(degree) / math.prod(map(math.factorial, Counter(term).values())) for term in terms]
        return np.column_stack([with_one[:, term].prod(axis=1) for term in terms]), np.sqrt(orders)
