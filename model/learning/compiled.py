"""The choice between compiled code and the same functions as plain Python. Each rule is compiled on its first use.

This is the one module of the model with global state: what has been compiled so far.
"""

import contextlib
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning import driver, judging
from perceptron_tui.model.learning.plain import plain
from perceptron_tui.model.learning.tuples import Bounds, Context, Knobs, Outputs, Points, Record, RuleCode, Tables

Train = Callable[[Context, Tables, Bounds, Record], driver.Reached]
Judge = Callable[[Points, Floats, Knobs, Outputs], int]

PLAIN_WORK = 1_500_000
"""Work (see `work_per_point`) that plain Python finishes sooner than numba can be imported."""

_COMPILE = f"import pickle, sys, {__name__} as compiled; compiled.load(pickle.load(sys.stdin.buffer))"

importing_scipy = threading.Lock()
"""Its packages import each other, so two threads that start on different ones can each see the other half made."""
_compiling = threading.Lock()
_drivers: dict[RuleCode, Train] = {}
_judge: Judge | None = None
_begun: set[RuleCode | None] = set()
_latest: RuleCode | None = None
"""Wanted in the background. Earlier wishes that have not begun give way to it."""


def work_per_point(inputs: int) -> int:
    """In units of about one multiplication."""
    return inputs + 12


def packed(points: Points) -> Points:
    """Laid out as compiled code takes them. It does not check; see `jit`."""
    return Points(np.ascontiguousarray(points.x, np.float64), np.ascontiguousarray(points.y, np.int8))


def ready(code: RuleCode) -> bool:
    return code in _drivers


def driver_for(code: RuleCode, work: float) -> Train:
    """The quickest way to get so much training done."""
    if code not in _drivers:
        if work <= PLAIN_WORK:
            return plain(partial(driver.train, code))
        load(code)
    return _drivers[code]


def judge_for(work: float) -> Judge:
    if _judge is None and work <= PLAIN_WORK:
        return plain(judging.judge)
    return load_judge()


def prepare(code: RuleCode, work: float) -> None:
    """Compile now, if the work is too much for plain Python."""
    if work > PLAIN_WORK:
        load(code)


def load(code: RuleCode) -> None:
    """Load the rule's driver from numba's cache, or compile it, which takes some seconds."""
    if ready(code):
        return
    load_judge()
    with _compiling:
        if not ready(code):
            _drivers[code] = _jit().compile_driver(code)


def load_judge() -> Judge:
    global _judge
    if _judge is None:
        with _compiling:
            _judge = _judge or _jit().compile_judge()
    return _judge


def _jit() -> Any:
    """Importing it takes half a second."""
    with importing_scipy:
        import scipy.linalg  # noqa: F401  numba will ask for it

        from perceptron_tui.model.learning import jit
    return jit


def load_in_background(code: RuleCode | None = None) -> None:
    """Without a rule, only numba and what all the rules share."""
    global _latest
    _latest = code or _latest
    if code not in _drivers and code not in _begun:
        _begun.add(code)
        threading.Thread(target=partial(_load_from_cache, code) if code else load_judge, daemon=True).start()


def load_or_begin(code: RuleCode) -> None:
    """Load it now if it has been compiled before. Otherwise plain Python goes on while it is compiled."""
    if not ready(code) and _jit().is_cached(code):
        load(code)
    load_in_background(code)


def _load_from_cache(code: RuleCode) -> None:
    """Another process compiles it, where that takes no time from this one. It finishes even if this one ends first."""
    with _compiling:
        if code != _latest:
            _begun.discard(code)
            return
        if not ready(code) and not _jit().is_cached(code) and _jit().cache_folder():
            command = [sys.executable, "-P", "-c", _COMPILE]  # -P: a student's own numpy.py is not imported
            nowhere = subprocess.DEVNULL
            with contextlib.suppress(OSError):
                subprocess.run(
                    command, input=pickle.dumps(code), stdout=nowhere, stderr=nowhere, start_new_session=True
                )
    load(code)
