"""Warm `Perceptron` beside scikit-learn and mlpack, on noisy data."""

import statistics

import mlpack
import numpy as np
from sklearn.linear_model import Perceptron as Theirs

from benchmarks.timing import goal, race
from perceptron_tui.model.perceptron import Perceptron

SHAPES = [(150, 2, 100), (10_000, 2, 50), (1_000_000, 2, 5), (5_000, 60, 20), (100_000, 20, 10), (20_000, 784, 5)]
PLAIN = {"rule": "classic", "order": "given", "scale": "none"}
"""The work that the peers do."""


def noisy(rows, inputs, classes=2):
    rng = np.random.default_rng(rows + inputs)
    x = rng.uniform(-1, 1, (rows, inputs))
    y = (x @ rng.normal(size=(inputs, classes))).argmax(axis=1)
    return x, np.where(rng.random(rows) < 0.1, (y + 1) % classes, y)


def against_both(rows, inputs, epochs):
    x, y = noisy(rows, inputs)
    times = race(
        {
            "ours": lambda: Perceptron(epochs=epochs, seed=1, **PLAIN).fit(x, y),
            "scikit-learn": lambda: Theirs(max_iter=epochs, tol=None, shuffle=False).fit(x, y),
            "mlpack": lambda: mlpack.perceptron(training=x, labels=y, max_iterations=epochs),
        },
        rounds=7 if rows > 1000 else 101,
    )
    print(f"{rows:,} x {inputs}, {epochs} epochs, ms: " + ", ".join(f"{n} {t:.3g}" for n, t in times.items()))
    return min(times["scikit-learn"], times["mlpack"]) / times["ours"]


def main(options):
    ratios = []
    for shape in SHAPES:
        ratios.append(against_both(*shape))
        goal("times as fast as the faster peer", ratios[-1], least=2)
    goal("geometric mean", statistics.geometric_mean(ratios), least=4)
