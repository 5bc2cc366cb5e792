"""Where to write a file, whether to replace one, and what to export."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from perceptron_tui.model.progress import Progress, unwatched
from perceptron_tui.model.runs import saved
from perceptron_tui.model.runs.run import Run
from perceptron_tui.tui import PROGRAM
from perceptron_tui.tui.charts import errors, figure
from perceptron_tui.tui.charts.views import VIEWS, Describe
from perceptron_tui.tui.files import exports, paths, storage
from perceptron_tui.tui.screens.dialog import Dialog
from perceptron_tui.tui.screens.form import Field, Form, Texts
from perceptron_tui.tui.screens.menu import Item, Menu
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.widgets.fields import TextField


@dataclass(frozen=True)
class Output:
    """Something that can be written to a file."""

    title: str
    ending: str
    content: Callable[[Path, Progress], Iterable[bytes]]
    """For a file of that name. It comes in pieces, so that a long table is never in memory as a whole."""
    help: str = ""
    is_save: bool = False
    is_shown: bool = False
    """It is short, and stands above the file's name."""
    check_name: Callable[[str], object] | None = None
    """For one that has several formats. Otherwise the name must suit `ending`."""

    def file_name(self, run: Run) -> str:
        return re.sub(r"[^\w-]", "_", run.data.name.partition(".")[0]) + self.ending

    def destination(self, name: str, run: Run) -> Path:
        path = storage.destination(name, run, self.is_save)
        if self.check_name:
            self.check_name(name)
        elif not self.is_save:
            storage.check_ending(name, "." + self.ending.rpartition(".")[2])
        return path

    def write(self, path: Path, progress: Progress) -> None:
        storage.write(path, self.content(path, progress), progress=progress)


def _encoded(lines: Iterable[str]) -> Iterator[bytes]:
    return (f"{line}\n".encode(errors="surrogateescape") for line in lines)


def saved_run(run: Run) -> Output:
    about = f"It holds the data, settings, edits and position. `{PROGRAM} FILE` goes on from here."
    return Output("Save the run", ".run.json", lambda path, progress: [saved.dumps(run)], about, is_save=True)


def export_menu(scene: Scene, screen: exports.Screen, light: bool) -> Menu[Output]:
    run = scene.run

    def item(name: str, about: str, ending: str, text: Callable[[], str]) -> Item[Output]:
        def content(path: Path, progress: Progress) -> list[bytes]:
            return [text().encode(errors="surrogateescape")]

        return Item(name, about, Output(f"Export: {name}", ending, content, about, is_shown=name == "command"))

    def drawn(name: str, about: str, describe: Describe) -> Item[Output]:
        def content(path: Path, progress: Progress) -> list[bytes]:
            return [figure.draw(describe, scene, figure.format_of(str(path)))]

        help = f"A name that ends in {figure.ENDINGS}."
        output = Output(f"Export: {name}", f"-{name}.png", content, help, check_name=figure.format_of)
        return Item(name, f"{about}, for slides or a report", output)

    updates = Output(
        "Export: updates",
        "-updates.csv",
        lambda path, progress: _encoded(exports.updates_table(run, path.name, progress)),
        "A name that ends in .csv, .md for Markdown, .tex for LaTeX, or .txt.",
        check_name=exports.table_format,
    )
    points = Output(
        "Export: points",
        "-points.csv",
        lambda path, progress: _encoded(exports.points_csv(run, progress)),
        "the points, as CSV",
    )
    items = [
        item("history", "each epoch's counts, as CSV", "-history.csv", lambda: exports.history_csv(run)),
        item("weights", "in the data's own units, as CSV", "-weights.csv", lambda: exports.weights_csv(run)),
        item("svg", "the screen as a picture", ".svg", lambda: exports.as_svg(screen, light)),
        item("text", "the screen as text", "-screen.txt", lambda: exports.as_text(screen)),
        item("command", "the command line that repeats this run", ".sh", lambda: exports.command_line(run)),
        drawn("figure", "the chart in Points", VIEWS[scene.view.chart]),
        drawn("errors", "the chart in Errors", errors.describe),
        Item("points", points.help, points),
        Item("updates", "the table of updates: .csv, .md, .tex or .txt", updates),
    ]
    if run.settings.kernel:
        items.append(item("gram", "the Gram matrix, as CSV", "-gram.csv", lambda: exports.gram_csv(run)))
    in_sight = "updates" if scene.view.beside == "Updates" else scene.view.chart
    first = next((place for place, each in enumerate(items) if each.name == in_sight), 0)
    return Menu("Export", items, TextField(placeholder="type to narrow the list"), first)


def file_dialog(run: Run, output: Output, name: str, error: str = "") -> Form[Path]:
    def read(texts: Texts) -> Path:
        return output.destination(paths.unquoted(texts["file"]), run)

    above = b"".join(output.content(Path(name), unwatched)).decode(errors="replace").strip() if output.is_shown else ""
    return Form(output.title, [Field("file", name, output.help, is_path=True)], read, above, error)


class ReplaceDialog(Dialog[bool]):
    """Only y says yes, so that a second Enter destroys nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,Y", "dismiss(True)", "Replace it"),
        Binding("n,N", "dismiss(False)", "Keep it"),
    ]

    def __init__(self, path: Path) -> None:
        super().__init__("Replace it?", small=True)
        self._path = path

    def compose_box(self) -> ComposeResult:
        yield Static(Content(f"{self._path} already exists. y replaces it, and n keeps it."))
