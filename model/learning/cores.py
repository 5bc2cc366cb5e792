"""How `Perceptron.fit` uses the processor's cores."""

import contextlib
import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cache
from typing import Any

from perceptron_tui.model.learning import jit
from perceptron_tui.model.learning.learner import Learner

WORTH_A_THREAD = 3_000_000
"""Work, which takes a compiled loop about a millisecond."""


def count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads_for(learner: Learner, points: int) -> contextlib.AbstractContextManager[Executor | None]:
    """Where each class has a learner of its own, threads can share them out, and the results are the same."""
    if learner.uses_blas:
        return _one_blas_thread()
    if learner.copies > 1 and points * learner.work_per_point(1) * learner.copies > 2 * WORTH_A_THREAD:
        return ThreadPoolExecutor(count())
    return contextlib.nullcontext()


@contextlib.contextmanager
def _one_blas_thread() -> Iterator[None]:
    """A batch's products are small, and passing the weights between cores costs more than it gains."""
    with _libraries().limit(limits=1, user_api="blas"):
        yield


@cache
def _libraries() -> Any:
    with jit.importing_scipy:
        import scipy.linalg  # noqa: F401  it has a BLAS of its own, which the loops call
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
