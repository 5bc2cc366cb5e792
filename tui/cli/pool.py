"""Work for the other cores. Only on Linux is a process cheap to copy, with the data and the compiled code in it."""

import multiprocessing
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing.pool import Pool
from typing import Any, TypeVar

from perceptron_tui.model.analysis.trials import Experiment, Trial
from perceptron_tui.model.learning import cores

ALONE = 0.05
"""Seconds of trials before other processes are worth starting. A batch takes about as long."""
Result = TypeVar("Result")
_experiment: Experiment
_task: Callable[[], Any]
"""A copied process finds these here, so they need not be sent to it."""


def _can_fork() -> bool:
    return sys.platform == "linux" and cores.count() > 1


def _forked(processes: int) -> Pool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of the readers' threads, which are idle by now
        return multiprocessing.get_context("fork").Pool(processes, signal.signal, (signal.SIGINT, signal.SIG_IGN))


@contextmanager
def meanwhile(task: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Starts the task, and gives a function that waits for its result."""
    global _task
    if _can_fork() and threading.active_count() == 1:  # another thread might be holding a lock that the task needs
        _task = task
        with _forked(1) as pool:
            yield pool.apply_async(_run_task).get
    else:
        yield ThreadPoolExecutor(1).submit(task).result


def _run_task() -> Any:
    return _task()


def slices(experiment: Experiment) -> Iterator[None]:
    """As `Experiment.slices`. Each trial depends only on its seed, so the results are the same."""
    global _experiment
    if not _can_fork():
        yield from experiment.slices()
        return
    until = time.monotonic() + ALONE
    for _ in experiment.slices():
        if time.monotonic() > until:
            break
        yield

    size = max(experiment.done, 1)
    batches = [
        (label, first, min(size, experiment.runs - first))
        for label, done in experiment.results.items()
        for first in range(len(done), experiment.runs, size)
    ]
    if not batches:
        return
    _experiment = experiment
    with _forked(min(cores.count(), len(batches))) as pool:
        for (label, _, _), trials in zip(batches, pool.imap(_run, batches), strict=True):
            experiment.results[label] += trials
            yield


def _run(batch: tuple[str, int, int]) -> list[Trial]:
    return [trial for trial in _experiment.trials(*batch) if trial]
