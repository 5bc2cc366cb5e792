"""Work in other processes: for the other cores, and for a library that holds the GIL and so would hold up the keys."""

import contextlib
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from perceptron_tui.model.learning import cores

Result = TypeVar("Result")
FORKS = sys.platform == "linux"
"""Only there is a process cheap to copy, with the data and the compiled loops in it."""

_work: Callable[..., Any]
"""In a worker. A copied process has it already, so its data need not be sent."""


def has_spare_cores() -> bool:
    return FORKS and cores.count() > 1


@contextlib.contextmanager
def calls(
    work: Callable[..., Result], arguments: Iterable[tuple[Any, ...]], may_fork: bool = True
) -> Iterator[list[Future[Result]]]:
    """Call `work` with each tuple of arguments, on every core. No worker outlives the `with` block."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    each = list(arguments)
    context = multiprocessing.get_context("fork" if FORKS and may_fork else "spawn")
    os.environ["PYTHONSAFEPATH"] = "1"  # so that a new process does not import a student's own random.py
    os.environ["PYTHONWARNINGS"] = "ignore"  # nor write over the screen
    pool, workers = None, set()
    try:
        # No thread may be half way through importing scipy, and Textual's stand-in for stderr cannot be handed on.
        with cores.importing_scipy, warnings.catch_warnings(), contextlib.redirect_stderr(sys.__stderr__):
            warnings.simplefilter("ignore", DeprecationWarning)  # of copying a process that has threads
            others = set(multiprocessing.active_children())
            pool = ProcessPoolExecutor(min(cores.count(), len(each)), context, _start_worker, (work,))
            futures = [pool.submit(_call, *given) for given in each[: cores.count()]]
            workers = set(multiprocessing.active_children()) - others
        yield futures + [pool.submit(_call, *given) for given in each[len(futures) :]]
    except BrokenExecutor:
        raise ChildProcessError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        for worker in workers:
            worker.kill()
        if pool:
            pool.shutdown()


def _start_worker(work: Callable[..., Any]) -> None:
    global _work
    _work = work
    cores.importing_scipy = threading.Lock()
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # ctrl+c is for the parent, which then ends its workers
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(*arguments: Any) -> Any:
    return _work(*arguments)


def while_wanted(task: Callable[[], Result], wanted: Callable[[], bool]) -> Result | None:
    """The task's result; or None if its process failed, or it stopped being wanted."""
    # Other threads are at work here, and forking hangs if one of them is in a product that BLAS has shared out.
    may_fork = os.environ.get("OPENBLAS_NUM_THREADS") == "1"
    with contextlib.suppress(OSError), calls(task, [()], may_fork) as futures:
        while wanted():
            if wait(futures, timeout=0.1).done:
                return futures[0].result()
    return None


@contextlib.contextmanager
def meanwhile(task: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Start the task beside whatever the `with` block does."""
    if has_spare_cores() and threading.active_count() == 1:  # another thread may be importing what the task needs
        with calls(task, [()]) as (future,):
            yield future
    else:
        yield ThreadPoolExecutor(1).submit(task)


def end_all() -> None:
    """For a program that is about to end without waiting for its threads."""
    if multiprocessing := sys.modules.get("multiprocessing"):
        for worker in multiprocessing.active_children():
            worker.kill()
