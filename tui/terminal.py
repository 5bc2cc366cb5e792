"""Real terminals: what this one can show, and the ways in which it can go away."""

import locale
import os
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from perceptron_tui.model.errors import InputError
from perceptron_tui.tui.request import PROGRAM
from perceptron_tui.tui.stylesheet import Look

if TYPE_CHECKING:
    from textual.app import App
    from textual.driver import Driver

    from perceptron_tui.tui.driver import PosixDriver

PLAIN_TERMINALS = ("linux", "vt", "ansi", "cons", "sun")
"""Their fonts have no braille."""

active: "PosixDriver | None" = None
"""The driver, while it has the screen."""
on_hang_up: Callable[[], None] = lambda: None  # noqa: E731


def require() -> None:
    if not sys.stdout.isatty() or os.environ.get("TERM") in ("dumb", "unknown"):
        raise InputError(f"the app needs a terminal that can draw; without one, use `{PROGRAM} train`")


def take_over() -> None:
    """Call once piped data has been read, and before Textual is imported, which reads these variables."""
    if not sys.stdin.isatty():
        try:
            keyboard = os.open("CONIN$" if sys.platform == "win32" else "/dev/tty", os.O_RDWR)
        except OSError:
            raise InputError(f"the app needs a keyboard; without one, use `{PROGRAM} train`") from None
        os.dup2(keyboard, 0)
    for name in "COLUMNS", "LINES":  # stale copies would beat the real size
        os.environ.pop(name, None)
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")


def look(theme: str, ascii: bool) -> Look:
    term, windows = os.environ.get("TERM", ""), sys.platform == "win32"
    rich = (
        windows
        or os.environ.get("COLORTERM")
        or any(word in term for word in ("256", "direct", "kitty", "alacritty", "ghostty", "foot"))
    )
    colours = 0 if os.environ.get("NO_COLOR") or term.startswith("vt") else 256 if rich else 16
    # Python takes no locale at all for UTF-8, which suits SSH, where often none arrives; but it does so for LANG=C too.
    asked = os.environ.get("LC_ALL") or os.environ.get("LANG")
    unicode = windows or ("utf" in locale.getencoding().lower() and asked not in ("C", "POSIX"))
    os.environ["TEXTUAL_COLOR_SYSTEM"] = "256" if colours == 256 else "standard"
    os.environ.pop("NO_COLOR", None)
    return Look(theme, colours, ascii or not unicode or term.startswith(PLAIN_TERMINALS))


def driver_class() -> "type[Driver] | None":
    if sys.platform == "win32":
        return None
    from perceptron_tui.tui.driver import PosixDriver

    return PosixDriver


def write(text: str) -> bool:
    """Straight to the terminal, where that is possible."""
    if active:
        active.write(text)
    return active is not None


def backlog() -> bool:
    return active is not None and active.backlog


def suspend(app: "App[Any]") -> None:
    """Stops the whole group, or a wrapper such as `uv run` would keep the shell waiting."""
    if active and sys.platform != "win32":
        with app.suspend():
            os.killpg(os.getpgrp(), signal.SIGSTOP)
