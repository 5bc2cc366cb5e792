"""When a loop is compiled, and that nobody waits for it who need not."""

import subprocess
import sys
import threading
from functools import cache

import pytest

from perceptron_tui.model.learning import jit
from runs import built_in, essence, uncompiled

WATCHED = """
import os, sys
sys.addaudithook(lambda event, _: event in ("subprocess.Popen", "os.fork", "os.posix_spawn") and os._exit(9))
from perceptron_tui.model import Perceptron
Perceptron({}).fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).predict([[0, 0]])
print("numba" in sys.modules)
"""


@pytest.mark.parametrize(
    ("options", "loads_numba"),
    [("", False), ("hidden=4", False), ("kernel='rbf:1'", False), ("10**6, textbook=True", True)],
)
def test_only_a_large_job_loads_numba_and_none_starts_a_process(options, loads_numba):
    assert subprocess.check_output([sys.executable, "-c", WATCHED.format(options)], text=True) == f"{loads_numba}\n"


def test_in_the_app_training_goes_on_while_the_loop_is_compiled(monkeypatch):
    start = built_in(noise=0.1, seed=1)
    with uncompiled():
        expected = essence(start.train(400))
    may_finish, compile_now = threading.Event(), jit.Loop._compile
    monkeypatch.setattr(jit, "in_background", True)
    monkeypatch.setattr(jit, "loop_from", cache(jit.loop_from.__wrapped__))
    monkeypatch.setattr(jit.Loop, "_compile", lambda *given: may_finish.wait(60) and compile_now(*given))

    loop = start.learner.loop()
    early = start.train(10)
    assert not loop.is_wanted
    later = early.train(290)
    assert (loop.is_wanted, loop.is_compiled) == (True, False)
    may_finish.set()
    loop._thread.join()
    assert loop.is_compiled
    assert essence(later.train(100)) == expected
