"""The few helpers of the kernel that have another form when compiled. None of them holds a rule."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from perceptron_tui.model.learning import judging, matrices, orders

PLACES_AHEAD = 12
CACHE_LINE, MOST_FETCHED = 64, 512
"""In bytes."""


def every_point(points: Any, w: Any, positive: int, knobs: Any) -> range:
    return range(len(points.y))


def draw_partners(partners: Any, seed: int, end: int) -> None:
    for place in range(end):
        partners[place] = orders.partner(len(partners), seed, place)


def unsigned(index: int) -> Any:
    return np.uint64(index)


def blas_multiply(a: Any, b: Any, out: Any) -> None:
    rows, inner, columns = a.rows, a.columns, b.columns
    left = a.flat[a.start : a.start + rows * inner]
    right = b.flat[b.start : b.start + inner * columns]
    product = out[: rows * columns].reshape((rows, columns))
    if a.turned:
        np.dot(left.reshape((inner, rows)).T, right.reshape((inner, columns)), product)
    elif b.turned:
        np.dot(left.reshape((rows, inner)), right.reshape((columns, inner)).T, product)
    else:
        np.dot(left.reshape((rows, inner)), right.reshape((inner, columns)), product)


def prefetch(sampler: Any, points: Any, place: int) -> None:
    i = sampler.points[min(place + PLACES_AHEAD, len(sampler.points) - 1)]
    row = np.int64(points.x.ctypes.data) + i * points.x.strides[0]
    size = min(points.x.strides[0], MOST_FETCHED)
    for offset in range(0, size, CACHE_LINE):
        fetch(row + offset)
    fetch(row + size - 1)
    fetch(np.int64(points.y.ctypes.data) + i)


def _fetch(typing_context: Any, address: Any) -> Any:
    """LLVM's instruction to bring the data at an address into the cache, for reading."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        number = ir.IntType(32)
        pointer = ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.inttoptr(args[0], pointer), number(0), number(3), number(1)])
        return context.get_dummy_value()

    return types.void(types.int64), emit


fetch = intrinsic(_fetch)

COMPILED_FORMS: dict[Callable[..., Any], Callable[..., Any]] = {
    judging.maybe_wrong: every_point,
    orders.draw_partners: draw_partners,
    orders.prefetch: prefetch,
    matrices.place: unsigned,
    matrices.blas_multiply: blas_multiply,
}
