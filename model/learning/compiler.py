"""All that numba is told. `jit` imports this module only when a loop is to be compiled."""

import inspect
import threading
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from perceptron_tui.model.learning import matrices, orders

OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
"""The loops allocate nothing, so numba's reference counting would only slow them."""
ADDS_IN_ANY_ORDER = "quick_sum"
VERSION = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))
"""numba notices a change to a loop's own file, but not to the functions that it calls. So this is in its name."""
CACHE_LINE, MOST_FETCHED = 64, 512
"""In bytes."""


def compile_for(function: Callable[..., Any], name: str, arguments: tuple[Any, ...]) -> Any:
    """Later calls must pass arrays of the same types and layouts as these."""
    function.__qualname__ = f"{name}_{VERSION:08x}"  # which names its files in numba's cache
    _register_callees(function)
    signature = tuple(map(numba.typeof, arguments))
    try:
        compiled = numba.njit(cache=True, nogil=True, **OPTIONS)(function)
        try:
            compiled.compile(signature)
        except Exception:  # a damaged cache can raise anything
            compiled.recompile()  # which empties it
            compiled.compile(signature)
    except (RuntimeError, OSError):  # there is nowhere to write the cache
        compiled = numba.njit(nogil=True, **OPTIONS)(function)
        compiled.compile(signature)
    # Finding the type of each member of each tuple at every call would take as long as a small job does.
    return compiled.get_overload(signature)


# The two functions that have another form when compiled


def _by_blas(out: Any, a: Any, b: Any) -> None:
    np.dot(a, b, out)


def _prefetch(x: Any, order_of: Any, epoch: int, position: int) -> None:
    if position + orders.LOOK_AHEAD < len(x):
        row = np.int64(x.ctypes.data) + order_of[epoch, position + orders.LOOK_AHEAD] * x.strides[0]
        size = min(x.strides[0], MOST_FETCHED)
        for offset in range(0, size, CACHE_LINE):
            _fetch(row + offset)
        _fetch(row + size - 1)


def _llvm_prefetch(typing_context: Any, address: Any) -> Any:
    """LLVM's instruction to bring the data at an address into the processor's cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        number = ir.IntType(32)
        pointer = ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.inttoptr(args[0], pointer), number(0), number(3), number(1)])
        return context.get_dummy_value()

    return numba.types.void(numba.types.int64), emit


_fetch = intrinsic(_llvm_prefetch)
overload(matrices.by_blas, strict=False, jit_options={"_nrt": True})(lambda *kinds: _by_blas)
overload(orders.prefetch, strict=False, jit_options=OPTIONS | {"forceinline": True})(lambda *kinds: _prefetch)


_registered: set[Callable[..., Any]] = {matrices.by_blas, orders.prefetch}
_registering = threading.RLock()


def _register_callees(function: Callable[..., Any]) -> None:
    """Tell numba of each function that this one names, and of those that they name."""
    named = inspect.getclosurevars(function)
    names = function.__code__.co_names
    values = [*named.nonlocals.values(), *named.globals.values()]
    values += [getattr(each, name, None) for each in values if inspect.ismodule(each) for name in names]
    with _registering:
        for callee in filter(inspect.isfunction, values):
            if callee not in _registered:
                _registered.add(callee)
                reorders = {"reassoc", "contract"} if callee.__name__ == ADDS_IN_ANY_ORDER else False
                register_jitable(fastmath=reorders, forceinline=True, **OPTIONS)(callee)
                _register_callees(callee)
