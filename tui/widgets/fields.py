"""What dialogs are typed into: a line that edits as a shell's does, and a choice from a list."""

import re
from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.actions import SkipAction
from textual.binding import Binding, BindingType
from textual.widgets import Input, Select

from perceptron_tui.tui.files import paths

LAST_WORD = re.compile(r"[^\s,;/]*[\s,;/]*$")
"""A whole number or name, such as -0.5 or run.json, where Textual would stop at the point."""


def neighbour(choices: Sequence[str], text: str, by: int) -> str:
    if text in choices:
        return choices[(choices.index(text) + by) % len(choices)]
    return choices[0] if by > 0 else choices[-1]


class TextField(Input):
    """Its first text is selected: typing replaces it, and an arrow keeps it or goes through the suggestions."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("alt+left", "cursor_left_word", show=False),
        Binding("alt+right", "cursor_right_word", show=False),
        Binding("alt+d", "delete_right_word", show=False),
        Binding("alt+backspace,ctrl+backspace,alt+\x08", "delete_left_word", show=False),
        Binding("ctrl+b", "cursor_left", show=False),
        Binding("ctrl+f", "cursor_right", show=False),
        Binding("left", "suggest(-1)", show=False),
        Binding("right", "suggest(1)", show=False),
    ]

    def __init__(self, text: str = "", suggestions: Sequence[str] = (), placeholder: str = "") -> None:
        super().__init__(text, placeholder, compact=True)
        self.cursor_blink = False
        self.suggestions = suggestions

    @property
    def text(self) -> str:
        return self.value.strip()

    def set_text(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)

    def action_suggest(self, by: int) -> None:
        if self.suggestions and self.selected_text == self.value:
            self.value = neighbour(self.suggestions, self.value, by)
            self.select_all()
        elif by > 0:
            self.action_cursor_right()
        else:
            self.action_cursor_left()

    def action_delete_left_word(self) -> None:
        start = max(self.cursor_position - 1000, 0)
        word = LAST_WORD.search(self.value[start : self.cursor_position])
        if word and self.selection.is_empty:
            self.delete(start + word.start(), self.cursor_position)
        else:
            self.delete_selection()


class PathField(TextField):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "complete", "Complete", key_display="Tab")]
    names: tuple[str, ...] = ()
    """What may be typed besides a path."""

    def action_complete(self) -> None:
        longer = paths.completed(self.value, self.names) if self.value else ""
        if longer == self.value:
            raise SkipAction  # and so Tab moves on, as elsewhere
        self.set_text(longer)


class ChoiceField(Select[str], inherit_bindings=False):
    """Space or a click opens the list. ← and → go through it unopened, and typing picks by name."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "show_overlay", show=False),
        Binding("left", "choose(-1)", show=False),
        Binding("right", "choose(1)", show=False),
    ]

    def __init__(self, text: str, choices: Sequence[str]) -> None:
        options = [(Text(choice), choice) for choice in choices]
        super().__init__(options, allow_blank=False, value=text)
        self.choices = choices
        self._typed = ""

    @property
    def text(self) -> str:
        """What was typed, if that names no choice, so that it can be refused."""
        return self._typed if self._typed and not self._match() else str(self.value)

    def action_choose(self, by: int) -> None:
        self._typed = ""
        self.value = neighbour(self.choices, str(self.value), by)

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and event.character and event.key != "space":
            event.stop()
            self._type(self._typed + event.character)
        elif event.key == "backspace":
            self._type(self._typed[:-1])
        elif event.key in ("ctrl+u", "ctrl+w"):
            self._typed = ""

    def on_paste(self, event: events.Paste) -> None:
        self._type(event.text)

    def on_focus(self) -> None:
        self._typed = ""

    def _type(self, text: str) -> None:
        self._typed = text
        if text and (match := self._match()):
            self.value = match

    def _match(self) -> str:
        return next((choice for choice in self.choices if choice.startswith(self._typed.lower())), "")
