"""What all dialogs share, and the line of text that they type into."""

import math
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from perceptron_tui.tui.canvas import Canvas, width
from perceptron_tui.tui.stylesheet import Ink
from perceptron_tui.tui.words import printable

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session

MOVES = {"up": -1, "down": 1, "shift+tab": -1, "tab": 1, "pageup": -10, "pagedown": 10}


class Dialog(ABC):
    """Making one opens it. It takes each key as it comes, so typing ahead of a slow link loses nothing."""

    def __init__(self, session: "Session", title: str) -> None:
        self.session, self.title = session, title
        session.dialog, session.changed = self, True

    def press(self, key: str) -> None:
        if key == "escape":
            self.cancel()
        else:
            self.take(key)

    def cancel(self) -> None:
        self.close()

    def close(self) -> None:
        if self.session.dialog is self:
            self.session.dialog = None

    @abstractmethod
    def take(self, key: str) -> None: ...

    @abstractmethod
    def draw(self, canvas: Canvas) -> None: ...

    def paste(self, text: str) -> None:  # noqa: B027
        """Ignored, unless there is somewhere to type."""

    def work(self, end: float) -> float:
        """Work until the time `end`. Gives the seconds until there is more to do."""
        return math.inf

    def frame(self, canvas: Canvas, columns: int, rows: int, keys: str) -> Canvas:
        """A box in the middle, with room for this much if the screen has. Gives what is inside."""
        columns, rows = canvas.width if columns + 10 > canvas.width else columns + 4, min(rows + 2, canvas.height)
        box = canvas.part((canvas.width - columns) // 2, (canvas.height - rows) // 3, columns, rows)
        inside = box.box(self.title, focused=True, border=Ink.FOCUS)
        box.caption([(keys, Ink.FAINT)])
        return inside.part(1, 0, inside.width - 2)


class Entry:
    """Its first text counts as selected: typing replaces it, and an arrow keeps it."""

    def __init__(self, text: str = "") -> None:
        self.set(text)

    def set(self, text: str, selected: bool = True) -> None:
        self.text, self.at, self.selected = text, len(text), selected and bool(text)

    def insert(self, text: str) -> None:
        if self.selected:
            self.set("")
        text = printable(text.replace("\t", " ").replace("\r", " "))
        self.text, self.at = self.text[: self.at] + text + self.text[self.at :], self.at + len(text)

    def take(self, key: str) -> None:
        places = {"left": self.at - 1, "right": self.at + 1, "home": 0, "ctrl+a": 0, "end": 10**9, "ctrl+e": 10**9}
        if len(key) == 1:
            self.insert(key)
        elif key in places:
            self.at, self.selected = min(max(places[key], 0), len(self.text)), False
        elif key == "ctrl+u" or (self.selected and key in ("backspace", "delete")):
            self.set("")
        elif key == "delete" or (key == "backspace" and self.at):
            self.at -= key == "backspace"
            self.text = self.text[: self.at] + self.text[self.at + 1 :]

    def draw(self, row: Canvas) -> None:
        before = width(self.text[: self.at])
        shift = max(before - row.width + 1, 0)
        row.put(-shift, 0, self.text, Ink.CHOSEN if self.selected else Ink.STRONG)
        if not self.selected:
            row.highlight(before - shift, 0, max(width(self.text[self.at : self.at + 1]), 1))


def window(chosen: int, count: int, room: int) -> range:
    """The rows to show of `count`, so that the chosen one is among them."""
    first = max(min(chosen - room // 2, count - room), 0)
    return range(first, min(first + max(room, 0), count))
