"""1,000 trials of 100 points in a warm process, beside a plain numpy loop."""

import numpy as np

from benchmarks.timing import goal, race
from perceptron_tui.model import Settings, Setup
from perceptron_tui.model.analysis.trials import Limits, summary, trials
from perceptron_tui.model.settings import TEXTBOOK


def plain_numpy(runs=1000, points=100):
    rng, results = np.random.default_rng(1), []
    for _ in range(runs):
        x, y = np.c_[rng.uniform(-1, 1, (points, 2)), np.ones(points)], np.zeros(1)
        while y.min() == y.max():
            target = np.cross(*np.c_[rng.uniform(-1, 1, (2, 2)), np.ones(2)])
            y = np.sign(x @ target)
        w, updates = np.zeros(3), 0
        while len(wrong := np.flatnonzero(np.sign(x @ w) != y)):
            i = wrong[rng.integers(len(wrong))]
            w += y[i] * x[i]
            updates += 1
        fresh = np.c_[rng.uniform(-1, 1, (1000, 2)), np.ones(1000)]
        results.append((updates, np.mean(np.sign(fresh @ w) != np.sign(fresh @ target))))
    return np.mean(results, axis=0)


def ours():
    settings = Settings(**TEXTBOOK | {"order": "random-mistake", "points": 100, "seed": 1})
    return summary([t for t in trials(Setup.built_in("line", settings), settings, settings, 1000, Limits()) if t])


def main(options):
    times = race({"ours": ours, "numpy": plain_numpy}, 7)
    found, (updates, error) = ours(), plain_numpy()
    print(
        f"ours {times['ours']:.0f} ms: {found['updates']['mean']:.0f} updates, error {found['test_error']['mean']:.4f}"
    )
    print(f"numpy {times['numpy']:.0f} ms: {updates:.0f} updates, error {error:.4f}")
    goal("times as fast", times["numpy"] / times["ours"], least=5)
