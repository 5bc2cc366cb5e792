"""Networks beside `MLPClassifier`; a kernel beside a numpy loop; batches and penalties; and a network's keys."""

import time
import tracemalloc
import warnings
from statistics import median

import numpy as np
from sklearn.linear_model import SGDClassifier
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neural_network import MLPClassifier

from benchmarks import keys
from benchmarks.fit import noisy
from benchmarks.methods import PEER
from benchmarks.timing import goal, race
from perceptron_tui.model import Perceptron
from pty_driver import PROGRAM
from runs import built_in

NETWORKS = [
    # inputs, hidden, batch, rows, epochs, and the least speed
    (2, (4, 2), 10, 500, 20, 30),
    (2, (8, 8), 10, 500, 20, 30),
    (2, (8, 8, 8, 8), 1, 500, 3, 30),
    (64, (32,), 32, 2000, 5, 5),
    (784, (64,), 32, 2000, 5, 1.5),
]


def networks():
    for inputs, hidden, batch, rows, epochs, least in NETWORKS:
        x, y = noisy(rows, inputs)
        ours = Perceptron(epochs, hidden=hidden, batch=batch, rate=0.003, scale="none", seed=1)
        theirs = MLPClassifier(hidden, "tanh", solver="sgd", alpha=0, batch_size=batch, momentum=0, max_iter=epochs)
        theirs.set_params(learning_rate_init=0.003 * batch, n_iter_no_change=epochs)
        times = race(
            {name: lambda m=model, x=x, y=y: m.fit(x, y) for name, model in (("ours", ours), ("theirs", theirs))}, 7
        )
        name = "-".join(map(str, (inputs, *hidden, 1)))
        goal(f"{name}, batch {batch} ({times['ours']:.1f} ms), times as fast", times["theirs"] / times["ours"], least)


def kernel(epochs=50):
    x, y = noisy(2000, 5)
    gram, signs = rbf_kernel(x, gamma=1) + 1, 2.0 * y - 1

    def plain_numpy():
        coefficients = np.zeros(len(x))
        for _ in range(epochs):
            for i in range(len(x)):
                if signs[i] * (gram[i] @ coefficients) <= 0:
                    coefficients[i] += signs[i]

    times = race({"ours": lambda: Perceptron(epochs, textbook=True, kernel="rbf:1").fit(x, y), "numpy": plain_numpy}, 5)
    goal(
        f"rbf on 2,000 points, making its Gram matrix too ({times['ours']:.0f} ms), times as fast",
        times["numpy"] / times["ours"],
        2,
    )


def penalties():
    x, y = noisy(100_000, 20)
    for name, mine, peer in (
        ("l2", {"l2": 0.001}, {"penalty": "l2", "alpha": 0.001}),
        ("l1", {"l1": 0.001}, {"penalty": "l1", "alpha": 0.001}),
        ("balance", {"balance": True}, {"class_weight": "balanced"}),
    ):
        a, b = Perceptron(10, textbook=True, rate=1e-3, **mine), SGDClassifier(max_iter=10, **PEER | peer)
        times = race({"ours": lambda a=a: a.fit(x, y), "theirs": lambda b=b: b.fit(x, y)}, 5)
        goal(f"{name} on 100,000 x 20, times as fast as SGDClassifier", times["theirs"] / times["ours"], 2)


def long_play():
    run = built_in("digits", hidden=64, points=20, batch=20, rate=0.001)
    tracemalloc.start()
    began = time.perf_counter()
    while time.perf_counter() - began < 15:
        run = run.train(1000)
    goal(f"{run.epoch:,} epochs of 64-64-10, MB at the peak", tracemalloc.get_traced_memory()[1] / 1e6, most=250)
    tracemalloc.stop()


def screen(options):
    commands = {
        "ours": [PROGRAM, "spiral", "--points", "500", "--hidden", "8,8", "--seed", "1"],
        "stock": [options.stock, keys.STOCK, "150", "0.1"],
    }
    times = {name: [] for name in commands}
    for _ in range(3):
        for name, command in commands.items():
            with keys.started(command) as terminal:
                times[name].append(keys.presses(terminal, "T", 5, 0.3)[0])
    ours, stock = map(median, times.values())
    goal(f"T on the spiral ({ours:.0f} ms), as a share of the stock app's T", ours / stock, most=1)


def main(options):
    warnings.simplefilter("ignore")
    networks()
    kernel()
    penalties()
    screen(options)
    long_play()
