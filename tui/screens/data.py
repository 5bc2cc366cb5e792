"""Choosing data: a built-in or a file, and then the parts that the file's columns play."""

import os
from dataclasses import dataclass, fields, replace
from itertools import islice
from typing import NamedTuple

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.examples import EXAMPLES
from perceptron_tui.model.errors import InputError, LabelQuestion
from perceptron_tui.model.runs.run import Run
from perceptron_tui.tui.files import paths
from perceptron_tui.tui.files.loading import File
from perceptron_tui.tui.screens.form import Field, Form, Texts
from perceptron_tui.tui.screens.menu import Item, Menu
from perceptron_tui.tui.text import fit, padded, width, wrap
from perceptron_tui.tui.widgets.fields import PathField

PREVIEW_WIDTH = 72
TEST_HELP = "a share of the rows to hold out, such as 0.2, or a file of test rows"


@dataclass(frozen=True)
class Wanted:
    """A built-in's name; or, with `choices`, a table whose columns are to be looked at first."""

    name: str
    choices: Choices | None = None


class DataMenu(Menu[Wanted]):
    """Below the built-ins come the files whose path starts with what is typed."""

    def __init__(self, run: Run) -> None:
        items = [Item(name, entry.about, Wanted(name)) for name, entry in EXAMPLES.items()]
        source = run.problem.setup.source
        if source.is_table and (source.built_in or os.path.isabs(source.data)):
            about = f"choose the label and inputs of {run.data.name}"
            items.insert(0, Item("columns", about, Wanted(source.data, source.choices)))
        entry = PathField(placeholder="type a built-in's name, or a file's path")
        entry.names = tuple(item.name for item in items)
        super().__init__("Data", items, entry)

    def matches(self, text: str) -> list[Item[Wanted]]:
        known = [item for item in self.items if item.name.startswith(text.strip().lower())]
        known.sort(key=lambda item: item.name != text)
        files = [_file_item(entry) for entry in paths.entries(text)]
        if known or files:
            return known + files
        path = paths.unquoted(text)  # opening it will say what is wrong
        return [_file_item(paths.Entry(path, os.path.basename(path), is_folder=False))]

    def pick(self, item: Item[Wanted]) -> None:
        if item.name.endswith(os.sep):
            self.entry.set_text(item.value.name)
        else:
            super().pick(item)


def _file_item(entry: paths.Entry) -> Item[Wanted]:
    path = os.path.join(".", entry.path) if entry.path in ("-", *EXAMPLES) else entry.path
    return Item(entry.name, "folder" if entry.is_folder else "file", Wanted(path, Choices()))


class Columns(NamedTuple):
    choices: Choices
    test: str = ""


def columns_dialog(file: File, columns: Columns, guess: Run | InputError, error: str) -> Form[Columns]:
    """`guess` is what came of the first choices, and `error` what was wrong with these."""
    classes = ("", *guess.data.classes) if isinstance(guess, Run) else ()
    offered = {"label": ("", *file.table.names), "positive": classes, "negative": classes}
    title, choices = "Columns", columns.choices
    if isinstance(guess, LabelQuestion):
        title, offered["label"] = "Which column is the label?", guess.candidates
        if guess.candidates and not error:
            choices = replace(choices, label=guess.candidates[0])
    entries = [
        Field(
            choice.name,
            getattr(choices, choice.name),
            f"{choice.metadata['help']}; empty leaves it to the rules",
            suggestions=offered.get(choice.name, ()),
        )
        for choice in fields(Choices)
    ]
    entries.append(Field("test", columns.test, TEST_HELP, is_path=True))

    def read(texts: Texts) -> Columns:
        chosen = Choices(**{name: text for name, text in texts.items() if name != "test"})
        return Columns(chosen, paths.unquoted(texts["test"]))

    found = wrap(guess.data.note if isinstance(guess, Run) else str(guess), PREVIEW_WIDTH)[:4]
    return Form(title, entries, read, "\n".join([*found, "", *_preview(file)]), error)


def _preview(file: File) -> list[str]:
    rows = [list(file.table.names), *file.table.preview(4)]
    sizes = [min(max(map(width, column)), 14) for column in islice(zip(*rows, strict=False), PREVIEW_WIDTH)]
    return [fit("  ".join(map(padded, row, sizes)), PREVIEW_WIDTH) for row in rows]
