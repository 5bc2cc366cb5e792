"""A list to pick from, which typing narrows; and the two plain ones, for commands and lessons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from perceptron_tui.tui import bindings
from perceptron_tui.tui.canvas import Canvas, fit, width
from perceptron_tui.tui.course import Course
from perceptron_tui.tui.dialogs.dialog import MOVES, Dialog, Entry, window
from perceptron_tui.tui.lessons import LESSONS
from perceptron_tui.tui.stylesheet import Ink

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session

WIDTH = 64
MOST_ROWS = 16


@dataclass(frozen=True)
class Item:
    name: str
    about: str
    pick: Callable[[], object]


class Menu(Dialog):
    def __init__(
        self, session: "Session", title: str, items: Sequence[Item], prompt: str = "type to narrow the list"
    ) -> None:
        super().__init__(session, title)
        self.items, self.prompt, self.entry, self.chosen = items, prompt, Entry(), 0
        self.found = self.matches("")

    def matches(self, text: str) -> list[Item]:
        """Those that hold every word typed: exact names first, then names that start so."""
        words = text.lower().split()
        found = [item for item in self.items if all(word in f"{item.name} {item.about}".lower() for word in words)]
        return sorted(found, key=lambda item: (item.name != text, not item.name.lower().startswith(text.lower())))

    def retype(self) -> None:
        self.found, self.chosen = self.matches(self.entry.text), 0

    def take(self, key: str) -> None:
        if key in MOVES:
            self.chosen = (self.chosen + MOVES[key]) % max(len(self.found), 1)
        elif key != "enter":
            self.entry.take(key)
            self.retype()
        elif self.found:
            self.close()
            self.found[self.chosen].pick()

    def paste(self, text: str) -> None:
        self.entry.insert(text)
        self.retype()

    def draw(self, canvas: Canvas) -> None:
        rows = min(max(len(self.items), len(self.found)), MOST_ROWS)
        inside = self.frame(canvas, WIDTH, rows + 2, "↑ ↓ choose · Enter picks · Esc cancels")
        inside.put(0, 0, ">", Ink.FOCUS)
        inside.put(3, 0, self.prompt * (not self.entry.text), Ink.FAINT)
        self.entry.draw(inside.part(2, 0, height=1))
        inside.put(1, 2, "nothing matches" * (not self.found), Ink.FAINT)
        shown = window(self.chosen, len(self.found), inside.height - 2)
        room = min(max((width(self.found[index].name) for index in shown), default=0), inside.width - 16)
        for y, index in enumerate(shown, 2):
            inside.put(1, y, fit(self.found[index].name, room), Ink.STRONG)
            inside.put(room + 3, y, fit(self.found[index].about, inside.width - room - 3))
            if index == self.chosen:
                inside.highlight(0, y, inside.width)


def palette(session: "Session") -> None:
    """Only what the keys would do now."""
    usable = [b for b in bindings.active(session) if b.help and bindings.find(session, b.keys[0]) is b]
    Menu(session, "Commands", [Item(b.label, b.help, partial(session.perform, b)) for b in usable])


def lessons(session: "Session") -> None:
    items = [Item(str(n), lesson.title, partial(Course.enter, session, n)) for n, lesson in enumerate(LESSONS, 1)]
    menu = Menu(session, "Lessons", items, "your own run waits until you leave")
    menu.chosen = session.course.number - 1 if session.course else 0
