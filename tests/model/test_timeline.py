"""Undo keeps to its memory, whatever it is that takes the room."""

import gc
import tracemalloc
from dataclasses import replace

import pytest

from perceptron_tui.model import Run
from perceptron_tui.model.runs import timeline
from runs import built_in, noisy, on_points

LIMIT = 3_000_000


def with_test_rows(**settings):
    run = on_points(*noisy(50, 2), **settings)
    return Run.start(replace(run.problem.setup, held=on_points(*noisy(2000, 2)).data), run.settings)


STARTS = {
    "a kernel's test rows": lambda: with_test_rows(kernel="rbf:1"),
    "the features of test rows": lambda: with_test_rows(features=("random:40",)),
    "most rows held out": lambda: on_points(*noisy(2000, 20), test=0.9, scale="standard"),
    "random features of wide data": lambda: on_points(*noisy(10, 500), features=("random:150",)),
    "generated points": lambda: built_in(points=20_000),
    "start weights": lambda: built_in(inputs=50, hidden=(200,)).with_new_start(1),
}


@pytest.mark.parametrize("start", STARTS)
def test_the_past_takes_about_as_much_as_it_may(start, monkeypatch):
    monkeypatch.setattr(timeline, "MAX_BYTES", LIMIT)
    first = STARTS[start]()
    tracemalloc.start()
    past = timeline.Timeline(first)
    for seed in range(1, 25):
        past.go(past.now.with_new_start(seed) if start == "start weights" else past.now.with_seed(seed))
    now = past.now
    gc.collect()
    with_past = tracemalloc.get_traced_memory()[0]
    del past
    gc.collect()
    taken = with_past - tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert now is not first
    assert 0.6 * LIMIT < taken < 1.2 * LIMIT
