"""A seeded random walk. WALK_STEPS=25000 makes the four of them 100,000 steps."""

import os
import random
import re
from pathlib import Path

import numpy as np
import pytest

from keyboard import App
from perceptron_tui.tui import bindings, cursor, frames
from perceptron_tui.tui.screen import compose

KEYS = [key for binding in (*bindings.MAIN, *bindings.CURSOR, *bindings.LESSON) for key in binding.keys]
TYPED = [
    *(
        "0",
        "1",
        "-1",
        "0.5,-2",
        "1,2,3",
        "0,0,0",
        "1e100,1e-300,-1e100",
        "1e308",
        "1e-320",
        "nan",
        "0.3",
        "2",
        "7",
        "40",
    ),
    *("xor", "empty", "iris", "spiral", "circles", "line", "odd.csv", "one.csv", "open.csv", "columns", "saved"),
    *("pocket", "adaline", "averaged", "margin", "random-mistake", "standard", "random:9", "squares,products"),
    *("x^2-0.5", "1/x", "tan(9x)", "rate=1,1e300", "points=2,9", "[/b]\x1b[31m", "漢字", "e\u0301\u200b"),
]
SIZES = [(80, 24), (80, 24), (120, 40), (1, 1), (2, 3), (400, 120), (79, 23), (200, 5), (5, 100)]
FILES = {
    "odd.csv": "a[/b],長さ [cm],=1+1,class\n"
    + "".join(f"{i % 7},{i * 1e9},{i % 3 * 1e-9},類{i % 3}\n" for i in range(30)),
    "one.csv": "10,-1\n11,1\n",
    "open.csv": "a,b,c\n" + "".join(f"{i % 2},{i % 3},{i * 0.37}\n" for i in range(60)),
}


def take_a_step(session, rng):
    roll = rng.random()
    if roll < 0.04:
        session.size = rng.choice([*SIZES, *((rng.randint(1, 130), rng.randint(1, 45)) for _ in range(5))])
    elif roll < 0.07:
        session.in_turn(lambda: cursor.click(session, rng.randrange(session.size[0]), rng.randrange(session.size[1])))
    elif roll < 0.09:
        session.paste(rng.choice(TYPED))
    elif session.dialog and roll < 0.5:
        for _ in range(rng.choice([0, 0, rng.randrange(16)])):
            session.press("down")
        session.press("right") if roll < 0.25 else session.paste(rng.choice(TYPED))
        session.press("enter")
    elif session.dialog and roll < 0.7:
        session.press("escape")
    else:
        session.press(rng.choice([*KEYS, *"oodtsm"]))
    session.quitting = False
    session.finish()
    session.work()
    if roll > 0.9:
        session.findings.settle()


def wrong_by_numpy(run):
    """The least and the most that could be wrong, allowing for sums too near to call."""
    problem, w = run.problem, run.reported
    sums = problem.x @ w[:, :-1].T + w[:, -1]
    with np.errstate(over="ignore"):
        slack = 1e-9 * (abs(problem.x) @ abs(w[:, :-1].T) + abs(w[:, -1])).max(axis=1)
        slack += 1e-9 * run.settings.rate * (1 + (problem.x**2).sum(axis=1))
    sums = np.hstack([-sums, sums]) if len(w) == 1 else sums
    own = sums[np.arange(len(sums)), problem.y].copy()
    sums[np.arange(len(sums)), problem.y] = -np.inf
    lead = own - sums.max(axis=1)
    return (lead < -2 * slack).sum(), (lead <= 2 * slack).sum()


@pytest.mark.parametrize("seed", range(4))
def test_nothing_crashes_and_the_top_row_agrees_with_the_model(seed, monkeypatch):
    rng = random.Random(seed + int(os.environ.get("WALK_SEED", 0)))
    monkeypatch.setattr("secrets.randbelow", rng.randrange)
    monkeypatch.setattr("perceptron_tui.tui.session.TURN", 0.002)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    session = App().session
    for _ in range(int(os.environ.get("WALK_STEPS", 1000))):
        take_a_step(session, rng)
        canvas, run = compose(session), session.run
        text = canvas.text
        assert canvas.cells.shape == session.size[::-1]
        assert (frames.in_ascii(canvas.cells) & 0xFFFFFF).max() < 127
        assert "\x1b" not in text
        if not session.dialog and not session.message[0]:
            assert not re.search(r"(?<![\w./])(nan|inf)\b", text), text
        if session.size[0] >= 50 and session.size[1] > 8:
            epoch, wrong, points = map(
                int, re.search(r"epoch (\d+) · (\d+) of (\d+) wrong", text.split("\n")[0]).groups()
            )
            least, most = wrong_by_numpy(run)
            assert (epoch, points) == (run.epoch, len(run.problem.y))
            assert least <= wrong <= most
            assert ("converged" in text.split("\n")[0]) == run.converged
