"""Choosing data: a built-in, or a file, with a look at its columns before it is used."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from dataclasses import asdict, fields, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from perceptron_tui.model import compiled
from perceptron_tui.model.choices import Choices
from perceptron_tui.model.errors import InputError, LabelQuestion
from perceptron_tui.model.examples import EXAMPLES
from perceptron_tui.model.problem import Source
from perceptron_tui.model.progress import Progress
from perceptron_tui.model.run import Run
from perceptron_tui.model.settings import TABLE_DEFAULTS
from perceptron_tui.tui import opening
from perceptron_tui.tui.background import Result, in_background
from perceptron_tui.tui.canvas import fit, width, wrap
from perceptron_tui.tui.dialogs.form import WIDTH, Field, Form
from perceptron_tui.tui.dialogs.menus import Item, Menu
from perceptron_tui.tui.opening import File
from perceptron_tui.tui.request import Request
from perceptron_tui.tui.stylesheet import Ink

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session

MOST_FILES = 2000


def _read(
    session: "Session", task: Callable[[Progress], Result], then: Callable[[Result], object],
    failed: Callable[[InputError], None] | None = None,
) -> None:  # fmt: skip
    """As a job, so that it shows its progress and Esc cancels it."""
    share, abandoned = 0.0, threading.Event()

    def progress(done: float) -> None:
        nonlocal share
        share = done
        if abandoned.is_set():
            raise CancelledError

    def wait() -> Iterator[None]:
        future = in_background(partial(task, progress))
        try:
            while not future.done():
                yield None
        finally:
            abandoned.set()
        if failed and isinstance(error := future.exception(), InputError):
            failed(error)
        else:
            then(future.result())

    session.start(wait(), lambda: f"reading {share:.0%}")


def _request(session: "Session", name: str, choices: Choices | None = None) -> Request:
    """The present settings, less those that belonged to the old data."""
    settings = session.run.settings
    dropped = {"test", *Source(name).idle, *(TABLE_DEFAULTS.keys() - session.given.keys())}
    dropped |= {"init"} if isinstance(settings.init, tuple) else set()
    kept = {setting: value for setting, value in vars(settings).items() if setting not in dropped}
    return Request.of(name, kept, choices=choices)


def _opened(request: Request, file: File | None, progress: Progress) -> Run:
    run = opening.open_run(request, progress, file)
    compiled.kernels(run.problem.pass_work)
    return run


def _show(session: "Session", run: Run) -> None:
    session.go(run)
    session.tell(run.data.note, Ink.FAINT)


def _open_built_in(session: "Session", name: str) -> None:
    if EXAMPLES[name].csv:
        _read(session, partial(_opened, _request(session, name), None), partial(_show, session))
    else:
        _show(session, opening.open_run(_request(session, name)))


def _open_file(session: "Session", path: str, choices: Choices) -> None:
    def look(progress: Progress) -> tuple[File | Run, Run | InputError]:
        if isinstance(file := opening.read_file(path, progress), Run):
            return file, file
        try:
            return file, _opened(_request(session, file.path, choices), file, progress)
        except InputError as error:
            return file, error

    def then(found: tuple[File | Run, Run | InputError]) -> None:
        if isinstance(found[0], Run):
            _show(session, found[0])
        else:
            preview(session, found[0], choices, found[1])

    _read(session, look, then)


def preview(
    session: "Session", file: File, choices: Choices, guess: Run | InputError, request: Request | None = None
) -> None:
    """`guess` is what came of these `choices`. `request` is the command line's, if that raised the question."""
    rows = [list(file.table.names), *file.table.preview(4)]
    sizes = [min(max(map(width, column)), 14) for column in islice(zip(*rows, strict=False), WIDTH)]
    table = [
        "  ".join(
            fit(text, size) + " " * (size - width(fit(text, size))) for text, size in zip(row, sizes, strict=False)
        )
        for row in rows
    ]
    above = [*wrap(guess.data.note if isinstance(guess, Run) else str(guess), WIDTH)[:4], "", *table, ""]
    labels = guess.candidates if isinstance(guess, LabelQuestion) else ("", *file.table.names)
    classes = ("", *guess.data.classes) if isinstance(guess, Run) else ()
    offered = {"label": labels, "positive": classes, "negative": classes}
    entries = [
        Field(
            f.name,
            getattr(choices, f.name),
            f"{f.metadata['help']}; empty leaves it to the rules",
            offered.get(f.name, ()),
        )
        for f in fields(Choices)
    ]
    if isinstance(guess, LabelQuestion) and labels:
        entries[0] = replace(entries[0], text=labels[0])

    def submit(texts: dict[str, str]) -> None:
        test, chosen = texts.pop("test"), Choices(**texts)
        if isinstance(guess, Run) and not test and texts == asdict(choices):
            _show(session, guess)
            return
        wanted = replace(request or _request(session, file.path), choices=chosen)
        if test:
            wanted = Request.of(wanted.data, {**wanted.given, "test": test}, choices=chosen)
        _read(session, partial(_opened, wanted, file), partial(_show, session), form.complain)

    entries.append(Field("test", "", "a share of the rows to hold out, such as 0.2, or a file of test rows"))
    form = Form(
        session, "Which column is the label?" if isinstance(guess, LabelQuestion) else "Columns", entries, submit, above
    )


class Chooser(Menu):
    """Below the built-ins come the files whose path starts with what is typed."""

    def matches(self, text: str) -> list[Item]:
        path = os.path.expanduser(text.strip().strip("'\""))
        folder, start = os.path.split(path)
        try:
            with os.scandir(folder or ".") as entries:
                found = list(islice((e for e in entries if e.name.startswith(start)), MOST_FILES))
            listed = sorted((entry.name, entry.is_dir()) for entry in found if start or entry.name[0] != ".")
        except (OSError, ValueError):
            listed = []
        files = [self._item(os.path.join(folder, name), is_folder) for name, is_folder in listed]
        known = [item for item in self.items if item.name.startswith(text.strip().lower())]
        return sorted(known, key=lambda item: item.name != text) + files or [self._item(path, False)]

    def _item(self, path: str, is_folder: bool) -> Item:
        if is_folder:
            return Item(os.path.basename(path) + os.sep, "folder", partial(self._enter, path + os.sep))
        return Item(
            os.path.basename(path),
            "file",
            partial(_open_file, self.session, os.path.join(".", path) if path in ("-", *EXAMPLES) else path, Choices()),
        )

    def _enter(self, folder: str) -> None:
        self.session.dialog = self
        self.entry.set(folder, selected=False)
        self.retype()


def choose(session: "Session") -> None:
    source = session.run.problem.setup.source
    items = [Item(name, entry.about, partial(_open_built_in, session, name)) for name, entry in EXAMPLES.items()]
    if source.is_table and (source.built_in or os.path.isabs(source.data)):
        again = partial(_open_file, session, source.data, source.choices)
        items.insert(0, Item("columns", f"choose the label and inputs of {session.run.data.name}", again))
    Chooser(session, "Data", items, "type a built-in's name, or a file's path")
