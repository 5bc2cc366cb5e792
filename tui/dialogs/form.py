"""A dialog of named fields. What is wrong with one is shown beside it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from perceptron_tui.model.errors import InputError
from perceptron_tui.tui.canvas import Canvas, fit, width, wrap
from perceptron_tui.tui.dialogs.dialog import MOVES, Dialog, Entry, window
from perceptron_tui.tui.stylesheet import Ink

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session

WIDTH = 72


@dataclass(frozen=True)
class Field:
    name: str
    text: str = ""
    help: str = ""
    choices: tuple[str, ...] = ()
    """← and → go through these. Anything may still be typed."""
    check: Callable[[str], object] | None = None


class Form(Dialog):
    """`submit` gets the texts by name. If it raises InputError, the form stays open and shows why."""

    def __init__(
        self, session: "Session", title: str, fields: Sequence[Field],
        submit: Callable[[dict[str, str]], object], above: Sequence[str] = (),
    ) -> None:  # fmt: skip
        super().__init__(session, title)
        self.fields, self.submit, self.above = fields, submit, above
        self.entries = [Entry(field.text) for field in fields]
        self.chosen = 0
        self.errors: dict[int, str] = {}

    def take(self, key: str) -> None:
        field, entry = self.fields[self.chosen], self.entries[self.chosen]
        if key == "enter":
            self._submit()
        elif key in MOVES:
            self._check(self.chosen)
            self.chosen = (self.chosen + MOVES[key]) % len(self.fields)
            self.entries[self.chosen].set(self.entries[self.chosen].text)
        elif key in ("left", "right") and field.choices and (entry.selected or not entry.text):
            place = field.choices.index(entry.text) if entry.text in field.choices else -(key == "right")
            entry.set(field.choices[(place + (1 if key == "right" else -1)) % len(field.choices)])
            self.errors.pop(self.chosen, None)
        else:
            entry.take(key)
            self.errors.pop(self.chosen, None)

    def paste(self, text: str) -> None:
        self.entries[self.chosen].insert(text)

    def complain(self, error: InputError) -> None:
        """Beside the field that the message names first, or else the present one."""
        places = {i: at for i, field in enumerate(self.fields) if (at := str(error).find(field.name)) >= 0}
        changed = [i for i in places if self.entries[i].text != self.fields[i].text or places[i] == 0]
        self.chosen = min(changed, key=places.__getitem__, default=self.chosen)
        self.errors[self.chosen] = str(error)
        self.session.dialog = self

    def _check(self, index: int) -> None:
        try:
            if check := self.fields[index].check:
                check(self.entries[index].text)
        except InputError as error:
            self.errors[index] = str(error)

    def _submit(self) -> None:
        self.errors = {}
        for index in range(len(self.fields)):
            self._check(index)
        if self.errors:
            self.chosen = min(self.errors)
            return
        try:
            self.close()
            self.submit(
                {field.name: entry.text.strip() for field, entry in zip(self.fields, self.entries, strict=True)}
            )
        except InputError as error:
            self.complain(error)

    def draw(self, canvas: Canvas) -> None:
        room, field = min(WIDTH, canvas.width - 4), self.fields[self.chosen]
        name_room = max(width(each.name) for each in self.fields) + 2
        error = wrap(self.errors[self.chosen], room - name_room)[:5] if self.chosen in self.errors else []
        notes = wrap(field.help, room)[:2]
        keys = "Enter applies" + " · ↑ ↓ field" * (len(self.fields) > 1) + " · ← → choose" * bool(field.choices)
        above = list(self.above)[: max(canvas.height - len(self.fields) - len(error) - 5, 0)]
        inside = self.frame(canvas, WIDTH, len(above) + len(self.fields) + len(error) + 3, f"{keys} · Esc cancels")

        for y, line in enumerate(above):
            inside.put(0, y, fit(line, room))
        y = len(above)
        for index in window(self.chosen, len(self.fields), max(inside.height - y - len(error) - 3, 1)):
            entry, current = self.entries[index], index == self.chosen
            inside.put(0, y, self.fields[index].name, Ink.FOCUS if current else Ink.FAINT)
            if current:
                entry.draw(inside.part(name_room, y, height=1))
                if field.choices and width(entry.text) < 16:
                    inside.put(
                        name_room + 18, y, fit(" ".join(filter(None, field.choices)), room - name_room - 18), Ink.FAINT
                    )
            else:
                end = inside.put(name_room, y, fit(entry.text, room - name_room))
                inside.put(end + 2, y, fit(self.errors.get(index, ""), room - end - 2), Ink.BAD)
            for line in error * current:
                inside.put(name_room, y := y + 1, line, Ink.BAD)
            y += 1
        for line in notes:
            inside.put(0, y := y + 1, line, Ink.FAINT)
