"""Choosing data: a built-in, a file or a kept run."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from perceptron_tui.model.data.choices import Choices
from perceptron_tui.model.data.examples import EXAMPLES
from perceptron_tui.model.data.typed_points import EXAMPLE, is_typed
from perceptron_tui.model.runs.run import Run
from perceptron_tui.tui.files import paths
from perceptron_tui.tui.screens.menu import Item, Menu
from perceptron_tui.tui.widgets.fields import PathField

FIRST_KEPT = 3


@dataclass(frozen=True)
class Wanted:
    """A built-in's name or typed points; or, with `choices`, a file. With no name, how the present data was read."""

    name: str = ""
    choices: Choices | None = None


class DataMenu(Menu[Wanted]):
    """Below the built-ins come the files whose path starts with what is typed, and the kept runs."""

    def __init__(self, run: Run, kept: Sequence[tuple[Path, str]]) -> None:
        items = [Item(name, entry.about, Wanted(name)) for name, entry in EXAMPLES.items()]
        source = run.problem.setup.source
        if source.is_table and (source.built_in or os.path.isfile(source.data)):
            about = f"how {run.data.name} is read: its label, inputs, gaps…"
            items.insert(0, Item("columns", about, Wanted(source.data, source.choices)))
        elif run.data.note:
            items.insert(0, Item("about", f"how {run.data.name} was read", Wanted()))
        self._kept = [
            Item(f"kept {number}", about, Wanted(str(path), Choices())) for number, (path, about) in enumerate(kept, 1)
        ]
        entry = PathField(placeholder=f"type a name, a file's path, kept, or points: {EXAMPLE}")
        entry.names = tuple(item.name for item in items)
        super().__init__("Data", items, entry)

    def matches(self, text: str) -> list[Item[Wanted]]:
        if is_typed(text) and not paths.entries(text):
            return [Item("typed points", f"such as {EXAMPLE}", Wanted(text))]
        known = [item for item in self.items if item.name.startswith(text.strip().lower())]
        known.sort(key=lambda item: item.name != text)
        files = [_file_item(entry) for entry in paths.entries(text)]
        kept = [item for item in self._kept if item.name.startswith(text.strip().lower())]
        if not text:  # the latest few stand above what may be a long list of files
            return known + kept[:FIRST_KEPT] + files + kept[FIRST_KEPT:]
        if known or files or kept:
            return known + files + kept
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
