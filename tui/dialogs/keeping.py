"""Saving and exporting."""

import io
import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from rich.console import Console
from rich.segment import Segment, Segments

from perceptron_tui.model import saved
from perceptron_tui.tui import exports, frames, storage
from perceptron_tui.tui.canvas import Canvas, wrap
from perceptron_tui.tui.dialogs.dialog import Dialog
from perceptron_tui.tui.dialogs.form import WIDTH, Field, Form
from perceptron_tui.tui.dialogs.menus import Item, Menu
from perceptron_tui.tui.request import PROGRAM
from perceptron_tui.tui.screen import compose
from perceptron_tui.tui.stylesheet import Ink, Look

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session


class Replace(Dialog):
    """Only y says yes, so that a second Enter destroys nothing."""

    def __init__(self, form: Dialog, name: str, write: Callable[[], None]) -> None:
        super().__init__(form.session, "Replace it?")
        self.form, self.name, self.write = form, name, write

    def cancel(self) -> None:
        self.session.dialog = self.form

    def take(self, key: str) -> None:
        if key.lower() == "y":
            self.close()
            self.write()
        elif key.lower() == "n":
            self.cancel()

    def draw(self, canvas: Canvas) -> None:
        lines = wrap(f"{self.name} already exists.", min(50, canvas.width - 4))
        inside = self.frame(canvas, 50, len(lines), "y replaces it · n keeps it")
        for y, line in enumerate(lines):
            inside.put(0, y, line)


def _ask_where(
    session: "Session", title: str, ending: str, content: Callable[[], bytes], about: str, above: str = ""
) -> None:
    def submit(texts: dict[str, str]) -> None:
        path = storage.destination(texts["file"], session.run, is_save=ending == ".run.json")

        def write() -> None:
            storage.write(path, content())
            session.tell(f"saved {path}", Ink.GOOD)

        if path.exists():
            Replace(form, texts["file"], write)
        else:
            write()

    name = re.sub(r"[^\w-]", "_", session.run.data.name.partition(".")[0]) + ending
    form = Form(session, title, [Field("file", name, about)], submit, [*wrap(above, WIDTH), ""] * bool(above))


def save(session: "Session") -> None:
    about = f"It holds the data, settings, edits and position. `{PROGRAM} FILE` goes on from here."
    _ask_where(session, "Save the run", ".run.json", partial(saved.dumps, session.run), about)


def svg(canvas: Canvas) -> str:
    console = Console(file=io.StringIO(), record=True, width=canvas.width, height=canvas.height, color_system="256")
    for row in canvas.cells:
        # Viewers drop leading spaces and give braille a width of its own, so each of those is placed by itself.
        pieces = (
            Segment(piece, segment.style)
            for segment in frames.strip(row, Look("dark"))
            for piece in re.findall("[\u2800-\u28ff]| +|[^\u2800-\u28ff]+", segment.text)
        )
        console.print(Segments([*pieces, Segment.line()]), end="")
    # Rich links to a web font; without it the picture needs no network.
    return re.sub(r"@font-face\s*\{.*?\}", "", console.export_svg(title=PROGRAM), count=2, flags=re.S)


def export(session: "Session") -> None:
    run = session.run

    def screen() -> Canvas:
        return compose(session, with_dialog=False)

    def ask(what: str, ending: str, text: Callable[[], str]) -> None:
        shown = text() if what == "command" else ""
        _ask_where(
            session, f"Export: {what}", ending, lambda: text().encode(errors="surrogateescape"), "", shown.strip()
        )

    kinds: dict[str, tuple[str, str, Callable[[], str]]] = {
        "history": ("each epoch's counts, as CSV", "-history.csv", partial(exports.history_csv, run)),
        "weights": ("in the data's own units, as CSV", "-weights.csv", partial(exports.weights_csv, run)),
        "svg": ("the screen as a picture", ".svg", lambda: svg(screen())),
        "text": ("the screen as text", "-screen.txt", lambda: screen().text + "\n"),
        "command": ("the command line that repeats this run", ".sh", partial(exports.command_line, run)),
    }
    Menu(session, "Export", [Item(what, about, partial(ask, what, *rest)) for what, (about, *rest) in kinds.items()])  # type: ignore[arg-type]
