"""The choice between compiled code and the same functions as plain Python. Each rule is compiled on its first use.

This is the one module of the model with global state: what has been compiled so far.
"""

import threading
from collections.abc import Callable
from functools import partial

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning import driver, judging
from perceptron_tui.model.learning.driver import Bounds, Context, Record, RuleCode
from perceptron_tui.model.learning.judging import Outputs
from perceptron_tui.model.learning.plain import plain
from perceptron_tui.model.learning.rules import Rule
from perceptron_tui.model.learning.tuples import Knobs, Points, Tables

Train = Callable[[Context, Tables, Bounds, Record], tuple[int, int, int, int, bool]]
Judge = Callable[[Points, Floats, Knobs, Outputs], int]

PLAIN_WORK = 1_500_000
"""Work (see `work_per_point`) that plain Python finishes sooner than numba can be imported."""

importing_scipy = threading.Lock()
"""Its packages import each other, so two threads that start on different ones can each see the other half made."""
_compiling = threading.Lock()
_drivers: dict[Rule, Train] = {}
_judge: Judge | None = None
_begun: set[Rule | None] = set()


def work_per_point(inputs: int) -> int:
    """In units of about one multiplication."""
    return inputs + 12


def packed(points: Points) -> Points:
    """Laid out as compiled code takes them. It does not check; see `jit`."""
    return Points(np.ascontiguousarray(points.x, np.float64), np.ascontiguousarray(points.y, np.int8))


def ready(rule: Rule) -> bool:
    return rule in _drivers


def driver_for(rule: Rule, work: float) -> Train:
    """The quickest way to get so much training done."""
    if rule not in _drivers:
        if work <= PLAIN_WORK:
            return plain(partial(driver.train, _code(rule)))
        load(rule)
    return _drivers[rule]


def judge_for(work: float) -> Judge:
    if _judge is None and work <= PLAIN_WORK:
        return plain(judging.judge)
    return load_judge()


def prepare(rule: Rule, work: float) -> None:
    """Compile now, if the work is too much for plain Python."""
    if work > PLAIN_WORK:
        load(rule)


def load(rule: Rule) -> None:
    """Load the rule's driver from numba's cache, or compile it, which takes some seconds."""
    if ready(rule):
        return
    load_judge()
    with _compiling:
        if not ready(rule):
            from perceptron_tui.model.learning import jit

            _drivers[rule] = jit.compile_driver(_code(rule))


def load_judge() -> Judge:
    global _judge
    if _judge is None:
        with _compiling:
            with importing_scipy:
                import scipy.linalg  # noqa: F401  numba will ask for it

                from perceptron_tui.model.learning import jit
            _judge = _judge or jit.compile_judge()
    return _judge


def load_in_background(rule: Rule | None = None) -> None:
    """Without a rule, only numba and what all the rules share."""
    if rule not in _drivers and rule not in _begun:
        _begun.add(rule)
        threading.Thread(target=partial(load, rule) if rule else load_judge, daemon=True).start()


def _code(rule: Rule) -> RuleCode:
    return RuleCode(
        rule.learn,
        rule.is_mistake,
        rule.loss or driver.no_loss,
        rule.has_converged,
        rule.answer.begin,
        rule.answer.remember,
        rule.answer.write,
        has_loss=rule.loss is not None,
    )
