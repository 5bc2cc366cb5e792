"""The most ordinary jobs, as whole processes under the default options; and many classes and trials on every core."""

import os
import subprocess
import sys
import time

import numpy as np
import pandas
from sklearn.linear_model import Perceptron as Theirs

from benchmarks.fit import PLAIN, noisy
from benchmarks.timing import goal, race
from benchmarks.train import SCRIPT, run
from perceptron_tui.model import Perceptron
from pty_driver import PROGRAM


def ordinary_train(folder):
    x, y = noisy(768, 8)
    path = os.path.join(folder, "ordinary.csv")
    pandas.DataFrame(np.round(x * 100, 1)).add_prefix("input").assign(label=y).to_csv(path, index=False)
    script = sys.executable, "-c", SCRIPT.replace("max_iter=10", "max_iter=1000"), path
    times = race({"ours": lambda: run(PROGRAM, "train", path), "script": lambda: run(*script)}, 7)
    goal(f"train on 768 x 8 ({times['ours']:.0f} ms), times as fast", times["script"] / times["ours"], 1.7)

    firsts = []
    for attempt in range(3):
        began = time.perf_counter()
        run("env", f"NUMBA_CACHE_DIR={folder}/empty{attempt}", PROGRAM, "train", path)
        firsts.append((time.perf_counter() - began) * 1e3)
    goal(f"its first run ({np.median(firsts):.0f} ms), times as fast", times["script"] / np.median(firsts), 1)


def homework(folder):
    run(PROGRAM, "exercise", "--out", folder, "--count", "100", "--seed", "1")
    problem, keys = f"{folder}/001.csv", [f"{folder}/{number:03}-key.csv" for number in range(1, 101)]

    def check(*answers):
        subprocess.run([PROGRAM, "check", problem, *answers, "--textbook"], capture_output=True)

    jobs = {
        "import": lambda: run(sys.executable, "-c", "import sklearn"),
        "trace": lambda: run(PROGRAM, "trace", problem, "--textbook"),
        "check": lambda: check(keys[0]),
        "hundred": lambda: check(*keys),
    }
    times = race(jobs, 7)
    for name in "trace", "check":
        goal(
            f"{name} ({times[name]:.0f} ms), as a share of importing scikit-learn",
            times[name] / times["import"],
            most=0.5,
        )
    goal("a hundred answers, 99 of them wrong, times as long as one", times["hundred"] / times["check"], most=2)


def many_classes():
    x, y = noisy(60_000, 90, 12)
    for name, mine, shuffle in ("in order", PLAIN, False), ("by default", {}, True):
        ours, theirs = Perceptron(10, seed=1, **mine), Theirs(max_iter=10, tol=None, shuffle=shuffle, n_jobs=-1)
        times = race({"ours": lambda m=ours: m.fit(x, y), "theirs": lambda m=theirs: m.fit(x, y)}, 5)
        goal(f"fit of 12 classes {name} ({times['ours']:.0f} ms), times as fast", times["theirs"] / times["ours"], 4)


def trials_on_cores():
    for options in "--runs 60000", "--runs 300 --points 5000 --noise 0.1":
        command = PROGRAM, "trials", "--seed", "1", *options.split()
        times = race({"one": lambda c=command: run("taskset", "-c", "0", *c), "all": lambda c=command: run(*c)}, 2)
        goal(
            f"trials {options} ({times['all']:.0f} ms), times as fast as on one core", times["one"] / times["all"], 1.7
        )


def main(options):
    ordinary_train(options.folder)
    homework(os.path.join(options.folder, "homework"))
    many_classes()
    trials_on_cores()
