"""All that numba is told: which functions make up the kernel, and the types of what it is given."""

import glob
import inspect
import sys
import zlib
from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.extending import overload, register_jitable

from perceptron_tui.model.learning import (
    answers,
    backprop,
    batches,
    columns,
    driver,
    dual,
    judging,
    matrices,
    measuring,
    neuron,
    one_layer,
    orders,
    replacements,
    rules,
    singly,
    squashing,
    sums,
    tuples,
)
from perceptron_tui.model.learning.tuples import Bounds, Context, Record, RuleCode, Tables

KERNEL = (
    *(columns, tuples, sums, neuron, judging, answers, orders, rules, squashing),
    *(singly, batches, one_layer, dual, matrices, backprop, measuring, driver),
)
CALLED = (
    sums.largest_tie,
    sums.paper_sum,
    judging.first_highest,
    judging.judge,
    judging.count_wrong,
    measuring.record_wrong,
    measuring.measure,
    measuring.record_by_sums,
    measuring.wrong_together,
    singly.take_singly,
    batches.take_batches,
    dual.paper_dual_sum,
)
"""All else is inlined, which is quicker to run but slower to compile."""
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
"""Nothing allocates, so numba's reference counting would only be a cost."""
VERSION = zlib.crc32("".join(map(inspect.getsource, (*KERNEL, replacements, sys.modules[__name__]))).encode())
"""numba's cache would notice a change to a function's own file, but not to those that it calls."""


def _named(kind: type, *members: Any) -> Any:
    return types.BaseTuple.from_types(members, kind)


WHOLE, FLAG, VECTOR, TABLE = types.int64, types.boolean, types.float64[::1], types.float64[:, ::1]
KNOBS = numba.typeof(tuples.Knobs(0.0, 0.0, 0, 0.0, False, False, 0.0))
POINTS = _named(
    tuples.Points, types.Array(types.float64, 2, "C", readonly=True), types.Array(types.int8, 1, "C", readonly=True)
)
OUTPUTS = _named(tuples.Outputs, types.int8[::1], FLAG[::1], types.intp[::1])
SAMPLER = _named(tuples.Sampler, numba.typeof(tuples.Order()), WHOLE, types.int32[::1], types.int32[::1], WHOLE[::1])
VARIANT = _named(tuples.Variant, WHOLE, types.float64, types.float64, VECTOR, *[types.intp[::1]] * 4)
SCRATCH = _named(tuples.Scratch, types.intp[::1], *[VECTOR] * 6)
CONTEXT = _named(Context, POINTS, POINTS, KNOBS, SAMPLER, VARIANT, SCRATCH)
TABLES = _named(Tables, VECTOR, WHOLE, WHOLE)
BOUNDS = _named(Bounds, WHOLE, WHOLE, WHOLE, WHOLE, WHOLE, WHOLE, FLAG, FLAG)
RECORD = _named(Record, types.float64[:, :, ::1], TABLE, FLAG, TABLE, TABLE, OUTPUTS, TABLE, FLAG)


def compile_driver(code: RuleCode) -> Any:
    learn, together, is_mistake, loss, has_converged, has_loss = code[:6]
    begin, remember, reconsider, write_answer, keeps_mean = code[6:11]
    take, measure, write_record, forward, backward, update, squash, slope = code[11:]

    def train(context: Context, tables: Tables, bounds: Bounds, record: Record) -> driver.Reached:
        # numba takes functions as constants one by one, but not in a tuple that was made outside.
        built_in = RuleCode(
            learn, together, is_mistake, loss, has_converged, has_loss,
            begin, remember, reconsider, write_answer, keeps_mean,
            take, measure, write_record, forward, backward, update, squash, slope,
        )  # fmt: skip
        return driver.train(built_in, context, tables, bounds, record)

    return _compile(train, _name(code), (CONTEXT, TABLES, BOUNDS, RECORD))


def _name(code: RuleCode) -> str:
    parts = code.learn, code.write_answer, code.take, code.measure, code.squash
    return "_".join(["train", code.forward.__module__.rpartition(".")[2], *(part.__name__ for part in parts)])


def cache_folder() -> str | None:
    """None if there is nowhere to write."""
    try:
        return str(numba.njit(cache=True)(_name).stats.cache_path)
    except (RuntimeError, OSError):
        return None


def is_cached(code: RuleCode) -> bool:
    folder = cache_folder()
    python = f"py{sys.version_info.major}{sys.version_info.minor}"
    return bool(folder and glob.glob(f"*.{_name(code)}_{VERSION:08x}-*.{python}*.nbc", root_dir=folder))


def compile_judge() -> Any:
    return _compile(judging.judge, "judge", (POINTS, TABLE, KNOBS, OUTPUTS))


def _compile(function: Callable[..., Any], name: str, signature: tuple[Any, ...]) -> Any:
    function.__qualname__ = f"{name}_{VERSION:08x}"  # names its files in the cache
    try:
        compiled = numba.njit(cache=True, nogil=True, **OPTIONS)(function)
        try:
            compiled.compile(signature)
        except Exception:  # a damaged cache can raise anything
            compiled.recompile()  # which empties it
            compiled.compile(signature)
    except (RuntimeError, OSError):  # there is nowhere to write the cache
        compiled = numba.njit(signature, nogil=True, **OPTIONS)(function)
    # Checking the type of each member of each tuple would take longer than a small job, so the callers see to that.
    return compiled.get_overload(signature)


def _register_kernel() -> None:
    for module in KERNEL:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ != module.__name__:
                continue
            if function in replacements.COMPILED_FORMS:
                _register_replacement(function, replacements.COMPILED_FORMS[function])
            else:
                # Only this sum may be reordered, which lets it be vectorised.
                fastmath = {"reassoc", "contract"} if function is sums.quick_sum else False
                register_jitable(fastmath=fastmath, forceinline=function not in CALLED, **OPTIONS)(function)


def _register_replacement(function: Callable[..., Any], compiled_form: Callable[..., Any]) -> None:
    options = {"_nrt": True} if function is matrices.blas_multiply else OPTIONS | {"forceinline": True}
    overload(function, strict=False, jit_options=options)(lambda *kinds: compiled_form)


_register_kernel()
