"""The arithmetic on matrices that a network's loop needs. Each product makes out = a · b."""

from typing import Any

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning import cores

WORTH_BLAS = 4096
"""From this many multiplications on, the BLAS library finds a product sooner than our loops."""


def by_loops(out: Floats, a: Floats, b: Floats) -> None:
    for i in range(len(out)):
        row, factors = out[i], a[i]
        factor, other = factors[0], b[0]
        for j in range(len(row)):
            row[j] = factor * other[j]
        for k in range(1, len(factors)):
            factor, other = factors[k], b[k]
            for j in range(len(row)):
                row[j] += factor * other[j]


def by_size(out: Floats, a: Floats, b: Floats) -> None:
    if suits_blas(len(out), len(b), len(out[0])):
        by_blas(out, a, b)
    else:
        by_loops(out, a, b)


def suits_blas(rows: int, inner: int, columns: int) -> bool:
    return rows * inner * columns >= WORTH_BLAS and rows > 1 and inner > 1 and columns > 1


def by_blas(out: Any, a: Any, b: Any) -> None:
    """Compiled, this is `np.dot`. Here it is the very call that numba makes for that, so as to give the same bits."""
    with cores.importing_scipy:
        from scipy.linalg.blas import dgemm

    (left, turn_left), (right, turn_right) = (
        (m.table.T, False) if m.table.flags.c_contiguous else (m.table, True) for m in (b, a)
    )
    out.table[:] = dgemm(1.0, left, right, trans_a=turn_left, trans_b=turn_right).T


def by_numpy(out: Floats, a: Floats, b: Floats) -> None:
    np.matmul(a, b, out=out)


def add_times(target: Floats, factor: float, source: Floats) -> None:
    for j in range(len(target)):
        target[j] += factor * source[j]


def clear(row: Floats) -> None:
    for j in range(len(row)):
        row[j] = 0.0
