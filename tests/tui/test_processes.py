"""Work in other processes gives the same results, never hangs, and never outlives its command."""

import multiprocessing
import os
import signal
import subprocess
import time
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from perceptron_tui.tui import processes
from pty_driver import PROGRAM

needs_cores = pytest.mark.skipif(not processes.has_spare_cores(), reason="trials stay in one process here")


def wait_until(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.01)
    pytest.fail("it never happened")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.fixture
def trials():
    """A long command, and its workers."""
    words = [PROGRAM, "trials", "xor", "--runs", "1000000"]
    with subprocess.Popen(words, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as command:
        children = Path(f"/proc/{command.pid}/task/{command.pid}/children")
        workers = wait_until(lambda: (found := children.read_text().split())[1:] and found)
        yield command, list(map(int, workers))
        command.kill()


@needs_cores
def test_a_killed_worker_ends_trials_with_the_reason(trials):
    command, workers = trials
    os.kill(workers[0], signal.SIGKILL)
    assert "a worker process was killed" in command.communicate(timeout=30)[1]
    assert command.returncode == 2
    assert not any(map(is_running, workers))


@needs_cores
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_no_worker_outlives_its_command(trials, ending):
    command, workers = trials
    command.send_signal(ending)
    assert wait_until(lambda: not any(map(is_running, workers)))


@pytest.mark.parametrize("blas_threads", ["1", "2"])
def test_a_task_gives_its_result_unless_it_fails_or_is_no_longer_wanted(blas_threads, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", blas_threads)  # with more than one, the process is started afresh
    monkeypatch.setenv("PYTHONSAFEPATH", "")
    Path("random.py").write_text("raise SystemExit('the wrong file')")
    assert processes.while_wanted(partial(pow, 2, 10), lambda: True) == 1024
    assert processes.while_wanted(partial(os._exit, 1), lambda: True) is None
    assert processes.while_wanted(partial(time.sleep, 600), iter([True, False]).__next__) is None
    assert not multiprocessing.active_children()


def test_a_worker_that_dies_while_the_first_tasks_are_handed_out_gives_the_same_reason(monkeypatch):
    def broken(*_):
        raise BrokenExecutor

    monkeypatch.setattr(ProcessPoolExecutor, "submit", broken)
    with pytest.raises(ChildProcessError, match="a worker process was killed"), processes.calls(abs, [(1,), (2,)]):
        pass
