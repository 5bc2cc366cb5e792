"""A dialog of named fields. What is wrong with one is shown beneath it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Input, Select, Static

from perceptron_tui.model.errors import InputError
from perceptron_tui.tui.screens.dialog import Dialog, Result
from perceptron_tui.tui.widgets.fields import ChoiceField, PathField, TextField

Texts = Mapping[str, str]
BESIDES_THE_BOX = 4
"""Rows: the top one, the footer, and two borders."""


@dataclass(frozen=True)
class Field:
    name: str
    text: str = ""
    help: str = ""
    choices: Sequence[str] = ()
    """All that it may be."""
    suggestions: Sequence[str] = ()
    """Some of what it may be."""
    check: Callable[[str], object] | None = None
    group: str = ""
    is_path: bool = False

    def widget(self) -> TextField | ChoiceField:
        if self.choices:
            return ChoiceField(self.text, self.choices)
        return PathField(self.text) if self.is_path else TextField(self.text, self.suggestions)


class FieldName(Static):
    """A click on it goes to its field."""

    def __init__(self, text: Content, field: TextField | ChoiceField) -> None:
        super().__init__(text)
        self.field = field

    def on_click(self) -> None:
        self.field.focus()


class Form(Dialog[Result]):
    """`read` makes the result of the texts. If it raises InputError, the form stays open and shows why."""

    AUTO_FOCUS = "TextField, ChoiceField"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Apply", key_display="Enter", priority=True),
        Binding("down", "move(1)", "Field", key_display="↑ ↓", priority=True),
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("tab", "move(1)", show=False),
        Binding("shift+tab", "move(-1)", show=False),
    ]

    def __init__(
        self, title: str, fields: Sequence[Field], read: Callable[[Texts], Result], above: str = "", error: str = ""
    ) -> None:
        super().__init__(title, small=len(fields) <= 3)
        self.fields = {field.name: field for field in fields}
        self.entries = {field.name: field.widget() for field in fields}
        self._read, self._above, self._first_error = read, above, error
        self._labels = dict(self._field_names())
        self._grid = VerticalScroll(id="fields", can_focus=False)
        self._error, self._beside_error = Static(id="error"), Static(id="beside-error")
        self._help = Static(id="help")
        self._at_fault = ""

    def on_resize(self) -> None:
        self.call_after_refresh(self._fit_fields)

    def _fit_fields(self) -> None:
        """On a short screen the fields scroll, and all else stays in sight."""
        others = sum(
            part.outer_size.height + part.styles.margin.height for part in self.box.children if part is not self._grid
        )
        self._grid.styles.max_height = max(self.size.height - BESIDES_THE_BOX - others, 3)

    def _field_names(self) -> list[tuple[str, FieldName]]:
        """Each group is named beside its first field."""
        group_room = max(len(field.group) + 2 if field.group else 0 for field in self.fields.values())
        names, group = [], ""
        for name, field in self.fields.items():
            heading = field.group if field.group != group else ""
            group = field.group
            text = Content.assemble((heading.ljust(group_room), "bold $strong"), name)
            names.append((name, FieldName(text, self.entries[name])))
        self._name_room = group_room + max(map(len, self.fields)) + 2
        return names

    def compose_box(self) -> ComposeResult:
        yield from self.compose_above()
        self._grid.styles.grid_columns = f"{self._name_room} 1fr"
        with self._grid:
            for name, entry in self.entries.items():
                yield self._labels[name]
                yield entry
            yield self._beside_error
            yield self._error
        yield self._help
        self._show_what_applies()

    def on_mount(self) -> None:
        self.follow_texts()
        if self._first_error:
            self._complain(self._field_named_in(self._first_error), self._first_error)

    # For a form with more to say

    def compose_above(self) -> ComposeResult:
        if self._above:
            yield Static(Content(self._above), id="above")

    def follow_texts(self) -> None:
        """Called at first, and after each change to a field."""

    def applies(self, name: str) -> bool:
        """The others are hidden, and keep their first text."""
        return True

    def help_for(self, name: str) -> str:
        field = self.fields[name]
        offered = ", ".join(filter(None, (field.choices or field.suggestions)[:30]))
        return f"{field.help}\n← →  {offered}" if offered else field.help

    # Editing

    @property
    def current(self) -> str:
        """The name of the field that has the keys."""
        having = (name for name, entry in self.entries.items() if entry.has_focus_within)
        return next(having, next(iter(self.entries)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if any(isinstance(entry, ChoiceField) and entry.expanded for entry in self.entries.values()):
            return False  # the open list has the keys
        return action != "move" or len(self.fields) > 1

    def action_move(self, by: int) -> None:
        names = [name for name in self.fields if self.applies(name)]
        if error := self._check(self.current):
            self._show_error(self.current, error)
        self.entries[names[(names.index(self.current) + by) % len(names)]].focus()

    @on(events.DescendantFocus)
    def _follow_focus(self) -> None:
        current = self.current
        for name, label in self._labels.items():
            label.set_class(name == current, "-current")
        self._help.update(Content(self.help_for(current)), layout=False)

    @on(Input.Changed)
    @on(Select.Changed)
    def _follow_change(self, event: Input.Changed | Select.Changed) -> None:
        self.follow_texts()
        if event.control.has_focus_within or isinstance(event, Select.Changed):
            self._show_what_applies()
            self._follow_focus()
        if self._at_fault and event.control is self.entries[self._at_fault] and event.value != self._faulty_text:
            self._at_fault = ""
            self._error.display = self._beside_error.display = False

    def _show_what_applies(self) -> None:
        for name, entry in self.entries.items():
            if entry.display != self.applies(name):
                entry.display = self._labels[name].display = self.applies(name)

    # Finishing

    def action_submit(self) -> None:
        for name in filter(self.applies, self.fields):
            if error := self._check(name):
                self._complain(name, error)
                return
        texts = {name: self.entries[name].text if self.applies(name) else f.text for name, f in self.fields.items()}
        try:
            self.dismiss(self._read(texts))
        except InputError as error:
            self._complain(self._field_named_in(str(error)), str(error))
        except MemoryError:
            self._complain(self.current, "there is not enough memory for that")

    def _check(self, name: str) -> str:
        try:
            if check := self.fields[name].check:
                check(self.entries[name].text)
        except InputError as error:
            return str(error)
        return ""

    def _field_named_in(self, error: str) -> str:
        """The first that the message starts with, gives as an option, or names after it was changed."""
        places = {}
        for name in filter(self.applies, self.fields):
            changed = self.entries[name].text != self.fields[name].text
            if error.startswith(name) or f"--{name}" in error or (changed and name in error):
                places[name] = error.find(name)
        return min(places, key=lambda name: places[name], default=self.current)

    def _complain(self, name: str, error: str) -> None:
        self._show_error(name, error)
        self.entries[name].focus()

    def _show_error(self, name: str, error: str) -> None:
        self._at_fault = name
        self._faulty_text = self.entries[name].value
        self._error.update(Content(error))
        for cell in self._error, self._beside_error:
            cell.display = True
            self._grid.move_child(cell, after=self.entries[name])
