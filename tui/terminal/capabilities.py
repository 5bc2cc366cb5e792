"""Is there a terminal, and what can it show? Textual reads the environment on import, so this comes before that."""

import locale
import os
import re
import sys
from dataclasses import dataclass

from perceptron_tui.model.errors import InputError
from perceptron_tui.tui import PROGRAM

WITHOUT_COLOUR = re.compile(r"vt\d")
WITHOUT_BRAILLE = re.compile(r"linux|vt\d|ansi|cons|sun")
WITH_256_COLOURS = re.compile("256|kitty|alacritty|ghostty|foot")
TRUE_COLOUR = 2**24


@dataclass(frozen=True)
class Capabilities:
    colours: int = TRUE_COLOUR
    """TRUE_COLOUR, 256, 16 or 0."""
    ascii: bool = False


def is_served() -> bool:
    """Under `textual serve`, the terminal is in a browser and the standard streams are pipes."""
    return "web_driver" in os.environ.get("TEXTUAL_DRIVER", "")


def take_over(ascii: bool) -> Capabilities:
    """Call once piped data has been read."""
    found = Capabilities(ascii=ascii)
    if not is_served():
        _find_screen_and_keyboard()
        found = detect(ascii)
        for name in "COLUMNS", "LINES":  # stale copies would beat the real size
            os.environ.pop(name, None)
        os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    os.environ.pop("NO_COLOR", None)  # Textual would paint greys
    return found


def _find_screen_and_keyboard() -> None:
    if not sys.stdout.isatty() or os.environ.get("TERM") in ("dumb", "unknown"):
        raise InputError(f"the app needs a terminal that can draw; without one, use `{PROGRAM} train`")
    if not sys.stdin.isatty():
        try:
            keyboard = os.open("CONIN$" if sys.platform == "win32" else "/dev/tty", os.O_RDWR)
        except OSError:
            raise InputError(f"the app needs a keyboard; without one, use `{PROGRAM} train`") from None
        os.dup2(keyboard, 0)


def detect(ascii: bool) -> Capabilities:
    term = os.environ.get("TERM", "")
    windows = sys.platform == "win32"
    if os.environ.get("NO_COLOR") or WITHOUT_COLOUR.match(term):
        colours = 0
    elif os.environ.get("COLORTERM") in ("truecolor", "24bit") or term.endswith("direct"):
        colours = TRUE_COLOUR
    elif windows or os.environ.get("COLORTERM") or WITH_256_COLOURS.search(term):
        colours = 256
    else:
        colours = 16
    # Python takes no locale at all for UTF-8, which suits SSH, where often none arrives; but it does so for LANG=C too.
    asked = os.environ.get("LC_ALL") or os.environ.get("LANG")
    unicode = windows or ("utf" in locale.getencoding().lower() and asked not in ("C", "POSIX"))
    return Capabilities(colours, ascii or not unicode or bool(WITHOUT_BRAILLE.match(term)))
