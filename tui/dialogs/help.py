"""Every key, and what the marks and words on the screen mean."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from perceptron_tui.tui import bindings
from perceptron_tui.tui.canvas import Canvas, Words, wrap
from perceptron_tui.tui.dialogs.dialog import MOVES, Dialog
from perceptron_tui.tui.stylesheet import Ink

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session

COLUMN = 38
MEANINGS = {
    "o x": "points of the positive and the negative class; capitals are guessed wrong",
    "+": "the side of the line where the guess is positive",
    "% #": "both classes share the cell; # if some are wrong",
    "ö ẍ": "three in four or more are of that class; a capital if most are wrong",
    "( )": "the point whose sum is in Step",
    "[ ]": "a few points that no line can split, even by themselves",
    "epoch": "one pass over all the points",
    "updates": "how often the weights changed during an epoch",
    "wrong": "how many points the weights get wrong after it",
    "converged": "a whole epoch made no update",
    "margin": "the widest gap that a line can keep from every point",
    "bound": "the most updates that the classic rule can need from a zero start",
}
Line = list[Words]


def _group(title: str, keys: Sequence[bindings.Binding]) -> list[Line]:
    return [[(title, Ink.STRONG)], *([(f"{b.label:>5} ", Ink.FOCUS), (b.help, Ink.PLAIN)] for b in keys if b.help)]


class Help(Dialog):
    first = 0

    def take(self, key: str) -> None:
        if key in ("?", "f1", "q", "enter"):
            self.close()
        self.first += (MOVES | {"j": 1, "k": -1, " ": 10, "home": -999, "end": 999}).get(key, 0)

    def draw(self, canvas: Canvas) -> None:
        count = min(max((canvas.width - 4) // COLUMN, 1), 3)
        columns: list[list[Line]] = [[] for _ in range(count)]
        for title, keys in (bindings.GROUPS | {"With the cursor (c)": bindings.CURSOR}).items():
            min(columns, key=len).extend([*_group(title, keys), []])
        placed = [(COLUMN * x, y, line) for x, column in enumerate(columns) for y, line in enumerate(column)]
        y = max(map(len, columns))
        placed.append((0, y, [("On the screen", Ink.STRONG)]))
        for word, meaning in MEANINGS.items():
            placed.append((0, y + 1, [(f"{word:>9}", Ink.FOCUS)]))
            for text in wrap(meaning, min(COLUMN * count, canvas.width - 4) - 10):
                placed.append((10, y := y + 1, [(text, Ink.PLAIN)]))

        inside = self.frame(canvas, COLUMN * count, y + 1, "↑ ↓ for more · " * (y + 3 > canvas.height) + "Esc closes")
        self.first = max(min(self.first, y + 1 - inside.height), 0)
        for x, row, line in placed:
            inside.say(x, row - self.first, line)


def show(session: "Session") -> None:
    Help(session, "Help")
