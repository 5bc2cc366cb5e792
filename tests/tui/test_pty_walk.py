"""A seeded random walk through a real pty, ten keys or mouse actions at a time. WALK_STEPS sets its length."""

import contextlib
import os
import random
import sys

import pytest

from real_app import start

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a pty")

KEYS = [*"tTsm <>uU[]grRn+-bdowcvxyC\tzpXLSE:?\r\x1b012.,fDhjklOHMiIaeQBNW{}(){}"]
KEYS += ["\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[5~", "\x1b[6~", "\x1b[H", "\x1b[F", "\x1b[200~1,2\x1b[201~"]
ESCAPE = "\x1b\x1b[I"
"""With a report of focus behind it, so that the next key is not taken for Alt+key."""
LEFT, RIGHT, DRAG, HOVER, WHEEL_UP, WHEEL_DOWN = 0, 2, 32, 35, 64, 65
AT_ONCE = 10


def mouse_action(rng, screen):
    """In xterm's codes, where M presses or moves, and m lets go. Scrollbars are often near the right edge."""
    x = rng.choice([rng.randint(1, screen.columns), max(screen.columns - 1, 1)])
    here = f"{x};{rng.randint(1, screen.lines)}"
    there = f"{rng.randint(1, screen.columns)};{rng.randint(1, screen.lines)}"
    button = rng.choice([LEFT, LEFT, LEFT, RIGHT, DRAG, HOVER, WHEEL_UP, WHEEL_DOWN])
    if button == DRAG:
        return f"\x1b[<{LEFT};{here}M\x1b[<{DRAG};{there}M\x1b[<{LEFT};{there}m"
    if button in (LEFT, RIGHT):
        return f"\x1b[<{button};{here}M\x1b[<{button};{here}m"
    return f"\x1b[<{button};{here}M"


def any_step(rng, screen):
    roll = rng.random()
    if roll < 0.12:
        return mouse_action(rng, screen)
    if roll < 0.3:  # with fewer, it would spend nearly all its time typing in dialogs
        return ESCAPE
    return rng.choice(KEYS)


def walk(terminal, rng, steps):
    """Gives the steps taken, which are fewer if a click lands on Quit."""
    taken = 0
    with contextlib.suppress(OSError):  # it has ended, and its status will say how
        while taken < steps and terminal.wait(0) is None:
            terminal.send("".join(any_step(rng, terminal.screen) for _ in range(AT_ONCE)))
            taken += AT_ONCE
            if rng.random() < 0.2:
                terminal.resize(rng.randint(1, 200), rng.randint(1, 60))
            terminal.settle(0.08, 0.1, 0.5)  # far behind, it would rightly drop keys at an Esc
        terminal.send(ESCAPE * 5 + "q")  # ctrl+c would pass the keys that still wait
    return taken


def test_nothing_crashes_or_hangs():
    rng = random.Random(int(os.environ.get("WALK_SEED", 1)))
    left = int(os.environ.get("WALK_STEPS", 600))
    while left > 0:
        with start() as terminal:
            taken = walk(terminal, rng, left)
            assert terminal.wait(60) == 0, terminal.text
        left -= taken
