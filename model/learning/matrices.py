"""Matrices over flat arrays, and their product. It gives the same bits compiled and as plain Python."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats

WORTH_BLAS = 4096
"""Multiplications from which the library's product is quicker than loops."""


class Matrix(NamedTuple):
    """Its cells lie in `flat` from `start` on, row by row; or if it is `turned`, column by column."""

    flat: Floats
    start: int
    rows: int
    columns: int
    turned: bool = False


def transposed(matrix: Matrix) -> Matrix:
    return Matrix(matrix.flat, matrix.start, matrix.columns, matrix.rows, not matrix.turned)


def multiply(a: Matrix, b: Matrix, out: Floats) -> None:
    """out = a·b, row by row. At most one of them is turned."""
    rows, inner, columns = a.rows, a.columns, b.columns
    if rows * inner * columns >= WORTH_BLAS and min(rows, inner, columns) > 1:
        blas_multiply(a, b, out)
        return
    a_down, a_across = (1, rows) if a.turned else (inner, 1)
    b_down, b_across = (1, inner) if b.turned else (columns, 1)
    for row in range(rows):
        for column in range(columns):
            i = a.start + row * a_down
            j = b.start + column * b_across
            total = 0.0
            for k in range(inner):
                total += a.flat[place(i + k * a_across)] * b.flat[place(j + k * b_down)]
            out[place(row * columns + column)] = total


def place(index: int) -> int:
    """Compiled, this says that the index is not negative, which spares a check."""
    return index


def blas_multiply(a: Matrix, b: Matrix, out: Floats) -> None:
    """The call that numba makes for `np.dot`: in Fortran's order, outᵀ = bᵀ·aᵀ."""
    import numpy as np
    from scipy.linalg.blas import dgemm

    def stored(matrix: Matrix) -> Floats:
        cells = np.asarray(matrix.flat)[matrix.start : matrix.start + matrix.rows * matrix.columns]
        return cells.reshape((matrix.columns, matrix.rows) if matrix.turned else (matrix.rows, matrix.columns)).T

    product = dgemm(1.0, stored(b), stored(a), trans_a=b.turned, trans_b=a.turned)
    np.asarray(out)[: product.size] = product.T.ravel()
