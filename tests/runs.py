"""Short ways to make and compare runs."""

from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

import numpy as np

from perceptron_tui.model import Dataset, Run, Settings, Setup, Source
from perceptron_tui.model.learning import jit, orders, trainer


@contextmanager
def compiled():
    """Inside, even the smallest job is compiled."""
    with patch.object(jit, "PLAIN_WORK", -1):
        yield


@contextmanager
def uncompiled():
    """Inside, even the largest job runs as plain Python."""
    with (
        patch.object(jit, "PLAIN_WORK", np.inf),
        patch.object(jit, "loop_from", cache(jit.loop_from.__wrapped__)),
        patch.object(trainer, "SHUFFLE", jit.Loop(orders.shuffle, "shuffle")),
        patch.object(jit, "_compiler", None),
    ):
        yield


def built_in(name="line", **settings):
    return Run.start(Setup.built_in(name, Settings(**settings)), Settings(**settings))


def on_points(x, y, **settings):
    x, classes = np.array(x, float), tuple(map(str, range(max(max(y) + 1, 2))))
    data = Dataset("points", tuple(f"x{i}" for i in range(x.shape[1])), classes, x, np.array(y, np.int8))
    return Run.start(Setup(Source("points"), data), Settings(**settings))


def noisy(rows, inputs, classes=2, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (rows, inputs))
    y = (x @ rng.normal(size=(inputs, classes))).argmax(axis=1)
    return x, np.where(rng.random(rows) < 0.1, (y + 1) % classes, y)


def essence(run):
    """Equal for two runs only if they agree to the last bit."""
    return run.epoch, run.state.position, run.state.table.tolist(), run.counts.table.tolist()


def shuffled(count, key, epoch):
    order = np.arange(count)[None]
    orders.shuffle(order, key, epoch, count)
    return order[0].tolist()
