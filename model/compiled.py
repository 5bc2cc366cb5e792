"""The loop under numba, and the choice between that and the same functions as plain Python.

This is the one module of the model with global state: whether the compiled code has been loaded.
"""

import inspect
import sys
import threading
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.model import epochs, loop

PLAIN_WORK = 1_500_000
"""Work (see `work_per_point`) that plain Python finishes sooner than numba can be imported."""


class Kernels(NamedTuple):
    train: Callable[..., tuple[int, int, int, int, bool]]
    judge: Callable[..., int]


def work_per_point(inputs: int) -> int:
    """In units of about one multiplication."""
    return inputs + 12


def plain(function: Callable[..., Any]) -> Callable[..., Any]:
    """Memoryviews give Python's own numbers, several times faster than numpy's and without its warnings."""
    return lambda *args: function(*(arg.data if isinstance(arg, np.ndarray) else arg for arg in args))


PLAIN = Kernels(plain(epochs.train), plain(loop.judge))
_loaded: Kernels | None = None
_lock = threading.Lock()
importing_scipy = threading.Lock()
"""Its packages import each other, so two threads that start on different ones can each see the other half made."""


def ready() -> bool:
    return _loaded is not None


def kernels(work: float) -> Kernels:
    """The quickest way to get `work` done."""
    return _loaded or (PLAIN if work <= PLAIN_WORK else load())


def load() -> Kernels:
    """Load the compiled code from numba's cache, or compile it, which takes some seconds."""
    global _loaded
    with _lock:
        _loaded = _loaded or _compile()
    return _loaded


def load_in_background() -> None:
    if not _loaded and not _lock.locked():
        threading.Thread(target=load, daemon=True).start()


def _compile() -> Kernels:
    with importing_scipy:
        import numba
        import scipy.linalg  # noqa: F401  numba will ask for it
    from numba import types as t
    from numba.extending import register_jitable

    # Nothing allocates, so numba's reference counting is only a cost. Only the sum may be reordered, to vectorise it.
    options = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
    for module in loop, epochs:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__ and function is not loop.prefetch:
                fastmath = {"reassoc", "contract"} if function is loop.quick_sum else False
                register_jitable(fastmath=fastmath, forceinline=True, **options)(function)
    _register_prefetch()

    rows, labels = t.Array(t.float64, 2, "C", readonly=True), t.Array(t.int8, 1, "C", readonly=True)
    whole, flag, vector, matrix = t.int64, t.boolean, t.float64[::1], t.float64[:, ::1]
    how = numba.typeof(loop.Method(0, 0, 0, 0.0, 0.0, 0.0, 0.0, 0, 0.0))
    signatures: dict[Callable[..., Any], tuple[Any, ...]] = {
        epochs.train: (
            *(rows, labels, rows, labels, how, vector, matrix, matrix, matrix, matrix, t.int32[::1]),
            *(whole,) * 7, flag, flag, t.float64[:, :, ::1], matrix, matrix, matrix, t.int64[::1],
        ),
        loop.judge: (rows, labels, matrix, how, t.int8[::1], t.boolean[::1], t.int64[::1]),
    }  # fmt: skip

    # numba would notice a change to a function's own file, but not to those that it calls.
    version = zlib.crc32("".join(map(inspect.getsource, (loop, epochs, sys.modules[__name__]))).encode())

    def jit(function: Callable[..., Any]) -> Any:
        function.__qualname__ = f"{function.__name__}_{version:08x}"
        try:
            return numba.njit(signatures[function], cache=True, nogil=True, **options)(function)
        except (RuntimeError, OSError):  # there is nowhere to write the cache
            return numba.njit(signatures[function], nogil=True, **options)(function)

    return Kernels(*map(jit, signatures))


def _register_prefetch() -> None:
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils
    from numba.extending import intrinsic, overload

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        number, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.inttoptr(args[0], pointer), number(0), number(3), number(1)])
        return context.get_dummy_value()

    def typer(context: Any, address: Any) -> Any:
        return types.void(types.int64), emit

    fetch = intrinsic(typer)

    def prefetch(x: Any, y: Any, i: Any) -> None:
        row, size = np.int64(x.ctypes.data) + i * x.strides[0], min(x.strides[0], 512)
        for offset in range(0, size, 64):
            fetch(row + offset)
        fetch(row + size - 1)
        fetch(np.int64(y.ctypes.data) + i)

    overload(loop.prefetch, strict=False, jit_options={"_nrt": False, "forceinline": True})(lambda x, y, i: prefetch)
