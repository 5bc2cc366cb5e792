"""How the model uses threads and the processor's cores."""

import contextlib
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cache
from typing import Any

WORTH_A_THREAD = 3_000_000
"""Work, which takes a compiled loop about a millisecond."""

importing_scipy = threading.Lock()
"""Its packages import each other, so two threads that start on different ones can each see the other half made."""


def count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads_for(tasks: int, work: int, uses_blas: bool) -> contextlib.AbstractContextManager[Executor | None]:
    """For tasks of so much work each. Where each class has a learner of its own, threads share those out."""
    if uses_blas:
        return _one_blas_thread()
    if tasks > 1 and tasks * work > 2 * WORTH_A_THREAD:
        return ThreadPoolExecutor(count())
    return contextlib.nullcontext()


@contextlib.contextmanager
def _one_blas_thread() -> Iterator[None]:
    """A batch's products are small, and passing the weights between cores costs more than it gains."""
    with _libraries().limit(limits=1, user_api="blas"):
        yield


@cache
def _libraries() -> Any:
    with importing_scipy:
        import scipy.linalg  # noqa: F401  it has a BLAS of its own, which the loops call
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
