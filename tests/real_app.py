"""Starting the installed program in a pty, and checking on it."""

import contextlib
import re
import termios

from pty_driver import PROGRAM, Terminal


def start(*words, env=None, size=(80, 24)):
    terminal = Terminal([PROGRAM, "--seed", "7", *words], *size, env=env)
    terminal.until("epoch 0")
    return terminal


def shows(terminal, app):
    """The screen comes to be just what the app without a terminal has."""
    with contextlib.suppress(AssertionError):  # the comparison says more
        terminal.until(r"\s*".join(map(re.escape, app.text.split())))
    assert "\n".join(line.rstrip() for line in terminal.screen.display) == app.text


def assert_restored(terminal):
    flags = termios.tcgetattr(terminal.fd)[3]
    assert flags & termios.ECHO and flags & termios.ICANON
    for mode in b"1049", b"1000", b"1002", b"2004":
        assert terminal.raw.rfind(b"[?%sl" % mode) > terminal.raw.rfind(b"[?%sh" % mode)
    assert terminal.raw.rfind(b"[?25h") > terminal.raw.rfind(b"[?25l")
