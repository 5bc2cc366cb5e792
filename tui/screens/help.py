"""Every key; and what the words on the screen mean. The help returns the key that was clicked, if one was."""

from itertools import zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from perceptron_tui.tui import keys
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.glossary import TERMS, Term
from perceptron_tui.tui.screens.dialog import Dialog
from perceptron_tui.tui.text import Line, Phrase, length, wrap
from perceptron_tui.tui.widgets.table import Rows, Table

COLUMN = 37


class Page(Dialog[str], inherit_bindings=False):
    """Text to scroll through."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,f1,q,e,enter", "cancel", "Close", key_display="Esc"),
        Binding("space", "move(9)", "More"),
        *keys.SCROLL,
    ]

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._table = Table(on_resize=self._fill)

    def compose_box(self) -> ComposeResult:
        self._fill()
        yield self._table

    def action_move(self, by: int) -> None:
        self._table.scroll_by(by)

    def _fill(self) -> None:
        room = self.app.size.width - 6
        count = min(max(room // COLUMN, 1), 3)
        lines = self.lines(count, min(COLUMN * count, room))
        self.box.styles.width = COLUMN * count + 6
        self._table.set_rows(Rows(len(lines), lines.__getitem__))

    def lines(self, count: int, room: int) -> list[Line]:
        """For `count` columns, in so much room."""
        raise NotImplementedError


class Explanations(Page):
    """The terms that are in some text, and then all the others."""

    def __init__(self, text: str) -> None:
        super().__init__("On this screen")
        self._shown = [term for term in TERMS if term.is_in(text)]

    def lines(self, count: int, room: int) -> list[Line]:
        others = [term for term in TERMS if term not in self._shown]
        return [*_meanings(self._shown, room), [], [Phrase("Elsewhere", Ink.STRONG)], *_meanings(others, room)]


class HelpDialog(Page):
    def __init__(self) -> None:
        super().__init__("Help")

    def lines(self, count: int, room: int) -> list[Line]:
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


def _meanings(terms: list[Term], room: int) -> list[Line]:
    lines = []
    for term in terms:
        for name, text in zip_longest([term.name], wrap(term.meaning, room - 12), fillvalue=""):
            lines.append([Phrase(f"{name:>11} ", Ink.STRONG), Phrase(text)])
    return lines
