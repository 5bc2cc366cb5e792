"""Every key and dialog through a real pty at 120x40, from key to last byte, on small and large data."""

from statistics import median

import numpy as np

from benchmarks.fit import noisy
from benchmarks.keys import started
from pty_driver import PROGRAM

ESC = "\x1b"
# A name; keys that prepare; the key that is timed; keys that put things back
KEYS = [
    *((key, "", key, "") for key in "tsm"),
    *((key, "t", key, "u") for key in ("T", "[", "r", "R", "n", "b")),
    ("u", "t", "u", ""), ("U", "tu", "U", ""), ("]", "t[", "]", ""), ("+", "", "+", "-"), ("p", "t", "p", "p"),
    ("z", "", "z", "z"), ("Tab", "", "\t", "\x1b[Z"), ("y", "", "y", ""), ("v", "", "v", "vv"), ("vv", "v", "v", "v"),
    ("t-in-v", "v", "t", "vv"), ("t-in-vv", "vv", "t", "v"), ("C", "", "C", "t"),
    *((key, "", key, ESC) for key in "?eoOdwgLSE:c"),
    *((key, "", key, key) for key in "Ma"), ("i", "", "i", "0"), ("}", "", "}", "u"), ("t-in-a", "a", "t", "a"),
    ("arrow", "c", "l", ESC), ("add", "c", "o", ESC + "u"), ("lesson", "L3", "\r", ESC),
]  # fmt: skip


def time_keys(words, rounds):
    found = {}
    with started([PROGRAM, "--seed", "5", *words.split()], rest=3) as terminal:
        for name, before, key, after in KEYS:
            times = []
            for _ in range(rounds):
                terminal.send(before)
                terminal.settle(0.3, 0.3 * bool(before))
                times.append(frame_time(terminal, key))
                terminal.send(after)
                terminal.settle(0.3, 0.3 * bool(after))
            found[name] = median(times)
    return found


def frame_time(terminal, key):
    """A new problem's verdict follows later and holds nothing up, so only T waits for a long silence."""
    milliseconds = terminal.press(key, 0.4 if key == "T" else 0.002)[0]
    terminal.settle(0.05, 0.05)
    return milliseconds


def main(options):
    np.savetxt(wide := f"{options.folder}/wide.csv", np.column_stack(noisy(20_000, 100, 10)), "%.4g", ",")
    sets = {
        "default": "--noise 0.1",
        "spiral": "spiral --points 500 --features random:200 --noise 0.02",
        "20k x 100 x 10": wide,
        "1M shuffled": "--points 1000000 --noise 0.1 --order shuffle",
    }
    times = {name: time_keys(words, 3) for name, words in sets.items()}
    print(f"{'ms':8}" + "".join(f"{name:>16}" for name in sets))
    for key, *_ in KEYS:
        print(f"{key:8}" + "".join(f"{times[name][key]:16.1f}" for name in sets))
