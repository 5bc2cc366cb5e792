"""Every key, and what the marks and words on the screen mean. It returns the key that was clicked, if one was."""

from itertools import zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from perceptron_tui.tui import keys
from perceptron_tui.tui.screens.dialog import Dialog
from perceptron_tui.tui.text import Ink, Line, Phrase, length, wrap
from perceptron_tui.tui.widgets.table import Rows, Table

COLUMN = 37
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


class HelpDialog(Dialog[str], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,f1,q,enter", "cancel", "Close", key_display="Esc"),
        Binding("space", "move(9)", "More"),
        *keys.SCROLL,
    ]

    def __init__(self) -> None:
        super().__init__("Help")
        self._table = Table(on_resize=self._fill)

    def compose_box(self) -> ComposeResult:
        self._fill()
        yield self._table

    def action_move(self, by: int) -> None:
        self._table.scroll_by(by)

    def _fill(self) -> None:
        room = self.app.size.width - 6
        count = min(max(room // COLUMN, 1), 3)
        lines = [*self._keys(count), [Phrase("On the screen", Ink.STRONG)], *_meanings(min(COLUMN * count, room))]
        self.box.styles.width = COLUMN * count + 6
        self._table.set_rows(Rows(len(lines), lines.__getitem__))

    def _keys(self, count: int) -> list[Line]:
        """In so many columns, each group under the shortest so far."""
        columns: list[list[Line]] = [[] for _ in range(count)]
        for title, bindings in keys.GROUPS.items():
            entries = [self._entry(binding) for binding in bindings if binding.description]
            min(columns, key=len).extend([[Phrase(title, Ink.STRONG)], *entries, []])
        return [
            [phrase for part in parts for phrase in (*part, Phrase(" " * (COLUMN - length(part))))]
            for parts in zip_longest(*columns, fillvalue=[])
        ]

    def _entry(self, binding: Binding) -> Line:
        click = "" if binding in keys.CURSOR else f"screen.dismiss({keys.first_key(binding)!r})"
        return [Phrase(f"{keys.shown(binding):>5} ", Ink.FOCUS, click), Phrase(binding.description, Ink.PLAIN, click)]


def _meanings(room: int) -> list[Line]:
    lines = []
    for word, meaning in MEANINGS.items():
        for name, text in zip_longest([word], wrap(meaning, room - 10), fillvalue=""):
            lines.append([Phrase(f"{name:>9} ", Ink.FOCUS), Phrase(text)])
    return lines
