"""What all dialogs share. A dialog is given values and returns one, or None if it is cancelled."""

from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from perceptron_tui.tui.terminal.screen import PatientScreen
from perceptron_tui.tui.widgets.key_bar import KeyBar

Result = TypeVar("Result")
TALL = 36


class Dialog(ModalScreen[Result | None], PatientScreen[Result | None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "Cancel", key_display="Esc")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.set_class(self.app.size.height >= TALL, "-tall", update=False)
        self.box = Vertical(id="box")
        self.box.border_title = Content(title)

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.compose_box()
        yield KeyBar()

    def compose_box(self) -> ComposeResult:
        raise NotImplementedError

    def action_cancel(self) -> None:
        self.dismiss(None)
