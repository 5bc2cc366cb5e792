"""Running a task in a process of its own, for a library that holds the GIL and so would hold up the keys."""

import contextlib
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

_SERVE = "import pickle, sys; pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)"


def run(task: Callable[[], Any], wanted: Callable[[], bool]) -> Any:
    """The task's result; or None if it failed, or stopped being wanted. Both must pickle."""
    command = [sys.executable, "-P", "-c", _SERVE]  # -P: a student's own numpy.py is not imported
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    try:
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere) as process:
            assert process.stdin and process.stdout
            threading.Thread(target=_end_if_unwanted, args=(process, wanted), daemon=True).start()
            _send(task, process.stdin)
            return pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        return None


def _send(task: Callable[[], Any], stream: IO[bytes]) -> None:
    pickle.dump(task, stream, protocol=5)  # which writes arrays from where they are, with no copy
    stream.flush()


def _end_if_unwanted(process: "subprocess.Popen[bytes]", wanted: Callable[[], bool]) -> None:
    while process.poll() is None:
        if not wanted():
            process.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
