"""A list to pick from, which typing narrows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from perceptron_tui.model.words import printable
from perceptron_tui.tui.screens.dialog import Dialog, Result
from perceptron_tui.tui.text import fit_name, padded, width
from perceptron_tui.tui.widgets.fields import TextField

MOST_SHOWN = 100
BESIDES_THE_LIST, TALLEST = 6, 24
NAME_COLUMN, LONGEST_NAME = 24, 56


@dataclass(frozen=True)
class Item(Generic[Result]):
    name: str
    about: str
    value: Result


def is_paging_unseen(options: OptionList, action: str) -> bool:
    """Textual fails to turn the page of a list that has no room on the screen."""
    return action.startswith("page") and not options.scrollable_content_region


class Menu(Dialog[Result]):
    AUTO_FOCUS = "TextField"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "pick", "Pick", key_display="Enter", priority=True),
        Binding("down", "list('cursor_down')", "Choose", key_display="↑ ↓", priority=True),
        Binding("up", "list('cursor_up')", show=False, priority=True),
        Binding("pagedown", "list('page_down')", show=False),
        Binding("pageup", "list('page_up')", show=False),
    ]

    def __init__(self, title: str, items: Sequence[Item[Result]], entry: TextField, first: int = 0) -> None:
        super().__init__(title)
        self.items, self.entry = items, entry
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._list.styles.max_height = min(max(self.app.size.height - BESIDES_THE_LIST, 1), TALLEST)
        self._found: list[Item[Result]] = []
        self._first, self._listed_for = first, ""

    def compose_box(self) -> ComposeResult:
        self._fill("", self._first)
        yield self.entry
        yield self._list

    def matches(self, text: str) -> list[Item[Result]]:
        """Those that hold every word typed: exact names first, then names that start so."""
        words = text.lower().split()
        found = [item for item in self.items if all(word in f"{item.name} {item.about}".lower() for word in words)]
        return sorted(found, key=lambda item: (item.name != text, not item.name.lower().startswith(text.lower())))

    def pick(self, item: Item[Result]) -> None:
        self.dismiss(item.value)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value != self._listed_for:
            self._fill(event.value, 0)

    def _fill(self, text: str, highlighted: int) -> None:
        found = self.matches(text)
        self._found = found[:MOST_SHOWN]
        self._listed_for = text
        names = [fit_name(printable(item.name), LONGEST_NAME) for item in self._found]
        room = min(max(map(width, names), default=0), NAME_COLUMN)
        options = [
            Option(Content.assemble((padded(name, max(room, width(name))), "bold"), "  ", item.about))
            for name, item in zip(names, self._found, strict=True)
        ]
        if len(found) > MOST_SHOWN:
            options.append(Option("and more; type on to narrow them", disabled=True))
        self._list.set_options(options or [Option("nothing matches", disabled=True)])
        self._list.highlighted = highlighted if found else None

    def action_list(self, action: str) -> None:
        if not is_paging_unseen(self._list, action):
            getattr(self._list, f"action_{action}")()

    def action_pick(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.pick(self._found[event.option_index])
