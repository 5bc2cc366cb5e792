"""Lines of text for the screen. They are only ever text: there is no markup for a column's name to break."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from rich.cells import cell_len as width
from rich.cells import set_cell_size
from rich.console import Console
from rich.text import Text

from perceptron_tui.tui.colours import Ink


class Phrase(NamedTuple):
    text: str
    ink: Ink = Ink.PLAIN
    action: str = ""
    """What a click on it does."""
    shade: int = 0
    glued: bool = False
    """In a legend, no gap comes between it and the next."""


Line = list[Phrase]
__all__ = ["Line", "Phrase", "as_many_as_fit", "fit", "fit_name", "hint", "length", "padded", "width", "wrap"]


def hint(text: str, key: str, ink: Ink = Ink.FOCUS) -> Phrase:
    """Text that names a key. A click on it presses that key."""
    return Phrase(text, ink, f"app.simulate_key({key!r})")


def length(line: Iterable[Phrase]) -> int:
    return sum(width(phrase.text) for phrase in line)


def fit(text: str, room: int) -> str:
    """Cut short, with an ellipsis, if it must be."""
    if width(text) <= room:
        return text
    return set_cell_size(text, room - 1) + "…" if room > 0 else ""


def fit_name(text: str, room: int) -> str:
    """Cut in the middle, since names often differ only at the end."""
    if width(text) <= room or room < 4:
        return fit(text, room)
    tail = text[-(room // 2) :]
    while width(tail) > room // 2:
        tail = tail[1:]
    return fit(text, room - width(tail)) + tail


def padded(text: str, room: int) -> str:
    """Exactly this wide."""
    return set_cell_size(fit(text, room), room)


def wrap(text: str, room: int) -> list[str]:
    if not text:
        return []
    return [line.plain.rstrip() for line in Text(text).wrap(_console(), max(room, 1))]


@cache
def _console() -> Console:
    """Rich wants one to wrap text for, though nothing is printed on it."""
    return Console()


def as_many_as_fit(parts: Iterable[str], room: int) -> tuple[str, list[str]]:
    """The leading parts joined by dots, and those left over."""
    rest = list(parts)
    text = ""
    while rest:
        longer = f"{text} · {rest[0]}" if text else rest[0]
        if width(longer) > room:
            break
        text = longer
        rest = rest[1:]
    return text, rest
