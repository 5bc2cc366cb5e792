"""Each rule, order and method of `Perceptron` beside scikit-learn's nearest; and a very long run."""

import time
import tracemalloc
from functools import partial

import numpy as np
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.fit import PLAIN, noisy
from benchmarks.timing import goal, race
from perceptron_tui.model import Perceptron
from runs import on_points

CASES = {
    "classic": ({}, {}, 2),
    "shuffled": ({"order": "shuffle"}, {"shuffle": True}, 2),
    "averaged": ({"rule": "averaged"}, {"average": True}, 2),
    "margin": ({"rule": "margin", "margin": 1}, {"loss": "hinge"}, 2),
    "adaline": ({"rule": "adaline"}, {"loss": "squared_error"}, 2),
    "10 classes": ({}, {}, 10),
}
PEER = {"loss": "perceptron", "penalty": None, "learning_rate": "constant", "eta0": 1e-3, "tol": None, "shuffle": False}


def ratio(ours, theirs, rows):
    times = race({"ours": ours, "theirs": theirs}, 9 if rows > 1000 else 51)
    return times["theirs"] / times["ours"]


def compare(rows, inputs):
    found = {}
    for name, (mine, peer, classes) in CASES.items():
        x, y = noisy(rows, inputs, classes)
        a, b = Perceptron(10, rate=1e-3, seed=1, **PLAIN | mine), SGDClassifier(max_iter=10, **PEER | peer)
        found[f"fit {name}"] = ratio(lambda a=a, x=x, y=y: a.fit(x, y), lambda b=b, x=x, y=y: b.fit(x, y), rows)
        if name in ("classic", "10 classes"):
            for method, data in ("predict", [x]), ("score", [x, y]), ("decision_function", [x]):
                jobs = (partial(getattr(model, method), *data) for model in (a, b))
                found[f"{method} {name}"] = ratio(*jobs, rows)
    for classes in 2, 10:
        x, y = noisy(rows, inputs, classes)
        ours = Perceptron(10, seed=1)
        theirs = make_pipeline(StandardScaler(), SGDClassifier(max_iter=10, **PEER | {"shuffle": True}))
        for method, data in ("fit", [x, y]), ("predict", [x]), ("decision_function", [x]):
            jobs = (partial(getattr(model, method), *data) for model in (ours, theirs))
            found[f"default {method} {classes}"] = ratio(*jobs, rows)
    return found


def long_run():
    start = on_points(noisy(200, 60)[0], np.arange(200) % 2, order="shuffle")  # it never converges
    tracemalloc.start()
    run = start.train(1_000_000)
    goal("a million epochs of 200 x 60, MB at the peak", tracemalloc.get_traced_memory()[1] / 1e6, most=100)
    tracemalloc.stop()
    times = []
    for epoch in np.random.default_rng(0).integers(0, 1_000_000, 100).tolist():
        began = time.perf_counter()
        run.at(epoch)
        times.append((time.perf_counter() - began) * 1e3)
    goal("going to one of them, ms at worst of 100", max(times), most=100)


def main(options):
    shapes = {f"{rows:,} x {inputs}": compare(rows, inputs) for rows, inputs in ((300, 5), (400_000, 7), (30_000, 150))}
    print(f"{'times as fast':30}" + "".join(f"{shape:>14}" for shape in shapes))
    for name in next(iter(shapes.values())):
        print(f"{name:30}" + "".join(f"{found[name]:14.1f}" for found in shapes.values()))
    long_run()
