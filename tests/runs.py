"""Short ways to make and compare runs."""

import numpy as np

from perceptron_tui.model import Dataset, Run, Settings, Setup, Source
from perceptron_tui.model.learning import orders
from perceptron_tui.model.learning.tuples import Order, Sampler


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
    return run.epoch, run.state.place, run.state.flat.tolist(), run.counts.table.tolist()


def shuffled(count, key, epoch):
    sampler = Sampler(Order(shuffled=True), key, np.empty(count, np.int32), np.empty(count, np.int32), np.array([-1]))
    orders.shuffle(sampler, epoch, count)
    return sampler.points.tolist()
