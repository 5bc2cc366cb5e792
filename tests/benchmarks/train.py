"""Commands as whole processes; `train` for 10 epochs on a CSV beside a pandas and scikit-learn script."""

import os
import subprocess
import sys
from statistics import median

import numpy as np
import pandas

from benchmarks.fit import noisy
from benchmarks.timing import goal, race
from pty_driver import PROGRAM

SCRIPT = """
import sys, pandas
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import StandardScaler
table = pandas.read_csv(sys.argv[1])
x, y = StandardScaler().fit_transform(table.iloc[:, :-1]), table.iloc[:, -1]
model = Perceptron(max_iter=10, tol=None).fit(x, y)
print(model.coef_, model.score(x, y))
"""
# A child's peak memory starts from its parent's, so a small process stands between this one and it.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def peak(*command):
    return median(float(subprocess.check_output([sys.executable, "-c", MEASURE, *command])) for _ in range(3))


def main(options):
    times = {}
    for rows in 1000, 100_000, 1_000_000, 10_000_000:
        x, y = noisy(rows, 4)
        path = os.path.join(options.folder, f"{rows}.csv")
        pandas.DataFrame(np.round(x, 6), columns=list("abcd")).assign(label=y).to_csv(path, index=False)
        ours, theirs = (PROGRAM, "train", path, "--epochs", "10", "--json"), (sys.executable, "-c", SCRIPT, path)
        found = race({"ours": lambda c=ours: run(*c), "script": lambda c=theirs: run(*c)}, 5 if rows < 1e7 else 3)
        times[rows] = found["ours"]
        print(f"{rows:,} x 4: ours {found['ours']:.0f} ms, script {found['script']:.0f} ms")
        goal("times as fast", found["script"] / found["ours"], least=2)
        if rows == 1_000_000:
            goal(
                f"peak memory ({(mine := peak(*ours)):.0f} MB), as a share of the script's",
                mine / peak(*theirs),
                most=1.5,
            )
            run(*ours, "--save", saved := f"{path}.json")
            others = {
                "--help": ["--help"],
                "train": ["train"],
                "trials": ["trials"],
                "predict 1M": ["predict", saved, path],
            }
            found = race({name: lambda w=words: run(PROGRAM, *w) for name, words in others.items()}, 3)
            print("  other commands, ms: " + ", ".join(f"{name} {ms:.0f}" for name, ms in found.items()))
    goal("ten million rows, times as long as one million", times[10_000_000] / times[1_000_000], most=10)
