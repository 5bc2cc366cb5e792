"""Seeded random walks, from many kinds of data and learner. WALK_STEPS=25000 makes the four of them 100,000 steps."""

import contextlib
import os
import random
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from keyboard import App, session_of
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.rules import RULES
from perceptron_tui.tui import keys
from perceptron_tui.tui.app import PerceptronApp
from perceptron_tui.tui.screens import jobs

KEYS = [key for binding in (*keys.MAIN, *keys.CURSOR) for key in binding.key.split(",") if key != "q"]
KEYS += ["ctrl+w", "ctrl+k", "ctrl+left", "alt+d", "ctrl+l"]
NUMBERS = "0 1 -1 +1 no 0.5,-2 1,2,3 0,0,0 1e100,1e-300,-1e100 1e308 1e-320 nan 0.3 2 7 40"
DATA = "xor empty iris spiral circles line digits blobs (1,2):a(3,1):b(0,0):c odd.csv one.csv open.csv columns saved"
FAMILIES = "2,2 rbf:2 poly:3 linear argmax all relu"
SETTINGS = "random-mistake standard random:9 squares,products x^2-0.5 1/x tan(9x) rate=1,1e300 points=2,9"
TYPED = [
    *f"{NUMBERS} {DATA} {SETTINGS} {FAMILIES}".split(),
    *RULES,
    "[/b]\x1b[31m",
    "漢字",
    "e\u0301\u200b",
    "'a",
    "dark",
]
SIZES = [(80, 24), (80, 24), (120, 40), (1, 1), (2, 3), (400, 120), (79, 23), (200, 5), (5, 100)]
ACTIVATIONS = {"tanh": np.tanh, "relu": lambda sums: sums.clip(0), "sigmoid": expit}
STARTS = ["line", "xor", "iris", "digits", "spiral", "empty", "odd.csv", "one.csv", "'(1,2):a(3,1):น้ำ(0,0):c'"]
LEARNERS = [
    *("", "--textbook", "--rule pocket", "--rule logistic --batch 3", "--features squares --no-bias", "--test 0.4"),
    *("--multiclass argmax", "--kernel rbf:2", "--kernel poly:2", "--hidden 2", "--hidden 3,2 --units relu"),
]
STEPS_FROM_A_START = 200
FILES = {
    "odd.csv": "a[/b],長さ [cm],=1+1,class\n"
    + "".join(f"{i % 7},{i * 1e9},{i % 3 * 1e-9},類{i % 3}\n" for i in range(30)),
    "one.csv": "10,-1\n11,1\n",
    "open.csv": "a,b,c\n" + "".join(f"{i % 2},{i % 3},{i * 0.37}\n" for i in range(60)),
}


def press(app, key):
    app.do(app.pilot.press(key))


def take_a_step(app, rng):
    roll, (width, height) = rng.random(), app.app.size
    x, y = rng.randrange(width), rng.randrange(height)
    if roll < 0.04:
        app.resize(*rng.choice([*SIZES, *((rng.randint(1, 130), rng.randint(1, 45)) for _ in range(5))]))
    elif roll < 0.09:
        app.click(x, y)
    elif roll < 0.10:
        app.wheel(x, y, rng.random() < 0.5)
    elif roll < 0.12:
        app.paste(rng.choice(TYPED))
    elif app.dialog and roll < 0.5:
        for _ in range(rng.choice([0, 0, rng.randrange(16)])):
            press(app, "down")
        if roll < 0.25:
            press(app, "right")
        else:
            app.paste(rng.choice(TYPED))
        press(app, "enter")
    elif app.dialog and roll < 0.7:
        press(app, "escape")
    else:
        press(app, rng.choice([*KEYS, *"oOOdtsm"]))


def wrong_by_numpy(run):
    """The least and the most that could be wrong, allowing for sums too near to call."""
    problem, x, (*hidden, w) = run.problem, run.problem.x, run.learner.layers(run.reported)
    for layer in hidden:
        x = ACTIVATIONS[run.settings.units](x @ layer[:, :-1].T + layer[:, -1])
    sums = x @ w[:, :-1].T + w[:, -1]
    with np.errstate(over="ignore"):
        slack = 1e-9 * (abs(x) @ abs(w[:, :-1].T) + abs(w[:, -1])).max(axis=1)
        slack += 1e-9 * run.settings.rate * (1 + (x**2).sum(axis=1))
    sums = np.hstack([-sums, sums]) if len(w) == 1 else sums
    own = sums[np.arange(len(sums)), problem.y].copy()
    sums[np.arange(len(sums)), problem.y] = -np.inf
    lead = own - sums.max(axis=1)
    return (lead < -2 * slack).sum(), (lead <= 2 * slack).sum()


def check(app, is_ascii):
    text, run, size = app.text, app.run, app.app.size
    assert [len(row.characters) for row in app.rows] == [size.width] * size.height
    assert text.isascii() or not is_ascii
    assert "\x1b" not in text
    if not app.dialog and not app.session.message.text:
        assert not re.search(r"(?<![\w./])(nan|inf)\b", text), text
    is_a_frame_behind = app.session.player.playing or not app.app.at_rest.is_set()  # play may have just ended
    has_top_row = size.width >= 50 and size.height > (23 if app.dialog else 12)
    if has_top_row and not is_a_frame_behind:
        counts = re.search(r"epoch (\d+) . (\d+) of (\d+) wrong", app.top)
        assert counts, text
        epoch, wrong, points = map(int, counts.groups())
        least, most = wrong_by_numpy(run)
        assert (epoch, points) == (run.epoch, len(run.problem.y))
        assert least <= wrong <= most
        assert ("converged" in app.top or "none wrong" in app.top) == run.converged
        assert "converged" not in app.top or not run.settings.hidden


def any_start(rng):
    while True:
        line = f"{rng.choice(STARTS)} {rng.choice(LEARNERS)} --seed {rng.randrange(100)}"
        with contextlib.suppress(InputError):  # such as too few points to hold any out
            session_of(line)
            return line


@pytest.mark.parametrize("seed", range(4))
def test_nothing_crashes_and_the_top_row_agrees_with_the_model(seed, monkeypatch):
    rng = random.Random(seed + int(os.environ.get("WALK_SEED", 0)))
    monkeypatch.setattr("secrets.randbelow", rng.randrange)
    monkeypatch.setattr(jobs, "TURN", 0.002)
    monkeypatch.setattr(PerceptronApp, "action_quit", lambda self: None)  # a click may land on Quit
    is_ascii = seed == 3
    for _ in range(int(os.environ.get("WALK_STEPS", 400)) // STEPS_FROM_A_START):
        for name, text in FILES.items():
            Path(name).write_text(text, encoding="utf-8")
        line = any_start(rng)
        print(line)
        app = App(f"{line} --ascii" if is_ascii else line, awaits_verdict=False)
        for _ in range(STEPS_FROM_A_START):
            take_a_step(app, rng)
            check(app, is_ascii)
        app.close()
