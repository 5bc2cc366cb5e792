"""How a file is to be read, over a preview of it: the label, the inputs, and every guess that can be overridden."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from textual.app import ComposeResult

from perceptron_tui.model.data.choices import CHOICES, SEPARATOR_NAMES, Choices
from perceptron_tui.model.errors import InputError, LabelQuestion
from perceptron_tui.model.runs.run import Run
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.files import paths
from perceptron_tui.tui.files.loading import File
from perceptron_tui.tui.screens.form import Field, Form, Texts
from perceptron_tui.tui.text import Line, Phrase, fit, padded, width, wrap
from perceptron_tui.tui.widgets.pane import Lines

WIDTH, WIDEST_CELL = 72, 14
TEST_HELP = "a share of the rows to hold out, such as 0.2, or a file of test rows"
GROUPS = {"label": "Columns", "positive": "Classes", "missing": "Cells", "header": "File"}
"""Each runs from this field to the next group's."""


class Columns(NamedTuple):
    choices: Choices
    test: str = ""


class ColumnsDialog(Form[Columns]):
    """`guess` is what came of the first choices, and `error` what was wrong with these. `file` may be unreadable."""

    def __init__(self, file: File | None, columns: Columns, guess: Run | InputError, error: str) -> None:
        self._names = file.table.names if file else ()
        self._rows = [list(self._names), *file.table.preview(3)] if file else []
        self._sheets = file.table.sheets if file else ()
        self._guess = guess
        self._preview = Lines(id="preview")
        title, choices = "Columns", columns.choices
        if isinstance(guess, LabelQuestion):
            title = "Which column is the label?"
            if guess.candidates and not error:
                choices = replace(choices, label=guess.candidates[0])
        said = guess.data.note if isinstance(guess, Run) else str(guess)
        found = wrap(said.replace("; give --label, one of", ". Likeliest first:"), WIDTH)[:6]
        super().__init__(title, self._fields(choices, columns.test), self._columns, "\n".join(found), error)

    def _fields(self, choices: Choices, test: str) -> list[Field]:
        guess = self._guess
        classes = ("", *guess.data.classes) if isinstance(guess, Run) else ()
        likeliest = guess.candidates if isinstance(guess, LabelQuestion) else ("",)
        if isinstance(guess, Run):
            likeliest += tuple(guess.data.rival_labels)
        offered = {
            "label": tuple(dict.fromkeys([*likeliest, *self._names])),
            "ignore": ("", *self._names),
            "positive": classes,
            "negative": classes,
            "separator": ("", *SEPARATOR_NAMES),
            "encoding": ("", "utf-8", "utf-16", "cp1252", "cp1250", "cp1251"),
            "sheet": ("", *self._sheets),
        }
        fields, group = [], ""
        for name, about in CHOICES.items():
            group = GROUPS.get(name, group)
            suggestions = ("", *about.values) if about.values else offered.get(name, ())
            help = f"{about.help}; empty leaves it to the rules" if name != "labels" else about.help
            fields.append(Field(name, getattr(choices, name), help, (), suggestions, None, group, name == "labels"))
        return [*fields, Field("test", test, TEST_HELP, group="Testing", is_path=True)]

    def compose_above(self) -> ComposeResult:
        yield from super().compose_above()
        yield self._preview

    def _columns(self, texts: Texts) -> Columns:
        chosen = {name: texts[name].lower() if about.values else texts[name] for name, about in CHOICES.items()}
        chosen["labels"] = paths.unquoted(chosen["labels"])
        return Columns(Choices.from_texts(chosen), paths.unquoted(texts["test"]))

    # The preview

    def follow_texts(self) -> None:
        """It marks the label, and dims what is ignored. It starts far enough along to show the label."""
        if not self._rows:
            return
        label = self.entries["label"].text or (self._guess.data.label if isinstance(self._guess, Run) else "")
        ignored = self._listed_in("ignore")
        sizes = [min(max(map(width, cells)), WIDEST_CELL) for cells in islice(zip(*self._rows, strict=False), 6000)]
        last = first = self._names.index(label) if label in self._names else 0
        while first and sum(sizes[first - 1 : last + 1]) + 2 * (last - first + 1) <= WIDTH:
            first -= 1

        lines: list[Line] = [[] for _ in self._rows]
        for index in range(first, min(first + WIDTH // 3, len(sizes))):
            name = self._names[index]
            ink = Ink.FAINT if name in ignored else Ink.PLAIN
            if name == label:
                ink = Ink.FOCUS
            for line, row in zip(lines, self._rows, strict=True):
                cell = padded(fit(row[index], sizes[index]), sizes[index] + 2)
                line.append(Phrase(cell, ink, f"screen.pick({index})"))
        self._preview.update(lines)

    def _listed_in(self, field: str) -> list[str]:
        return [name.strip() for name in self.entries[field].text.split(",") if name.strip()]

    def action_pick(self, index: int) -> None:
        """A click makes a column the label; or, from the field `ignore` or `columns`, lists it there or removes it."""
        field = self.current if self.current in ("ignore", "columns") else "label"
        name = self._names[index]
        names = self._listed_in(field)
        if field == "label":
            names = [name]
        elif name in names:
            names.remove(name)
        else:
            names.append(name)
        self.entries[field].value = ",".join(names)
