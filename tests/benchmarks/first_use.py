"""Whole processes that fit each learner, with numba's cache empty and then filled."""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

FITS = {
    # rows, inputs, classes, and the arguments of Perceptron
    "four points": (4, 2, 2, "100"),
    "the defaults": (20_000, 5, 2, "100"),
    "pocket": (2000, 5, 2, "30, rule='pocket'"),
    "argmax": (20_000, 5, 3, "20, multiclass='argmax'"),
    "rbf": (1000, 5, 2, "100, kernel='rbf:1'"),
    "2-8-8-1": (500, 2, 2, "100, hidden=(8, 8)"),
    "64-32-1": (2000, 64, 2, "5, hidden=32, batch=32, rate=0.001"),
}
PROGRAM = """
import numpy as np
from perceptron_tui.model import Perceptron
Perceptron({3}).fit(np.random.default_rng(0).normal(size=({0}, {1})), np.arange({0}) % {2})
"""


def seconds(python, program):
    """Of the first run and the second."""
    found = []
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(2):
            began = time.perf_counter()
            subprocess.run([python, "-c", program], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True)
            found.append(time.perf_counter() - began)
    return found


def main(options):
    pythons = {"ours": sys.executable} | ({"the other": options.other} if options.other else {})
    for name, fit in FITS.items():
        rounds = [[seconds(python, PROGRAM.format(*fit)) for python in pythons.values()] for _ in range(3)]
        for who, times in zip(pythons, zip(*rounds, strict=True), strict=True):
            first, second = map(median, zip(*times, strict=True))
            print(f"{name}, {who}: {first:.2f} s, and then {second:.2f} s", flush=True)
