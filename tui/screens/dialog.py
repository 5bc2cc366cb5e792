"""What all dialogs share. A dialog is given values and returns one, or None if it is cancelled."""

from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from perceptron_tui.tui.terminal.screen import FrameScreen
from perceptron_tui.tui.widgets.key_bar import KeyBar

Result = TypeVar("Result")
TALL, NARROW = 36, 86


class Dialog(ModalScreen[Result | None], FrameScreen[Result | None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "Cancel", key_display="Esc")]

    def __init__(self, title: str, small: bool = False) -> None:
        super().__init__()
        width, height = self.app.size
        self.update_classes({"-tall": height >= TALL, "-narrow": width < NARROW, "-small": small}, update=False)
        self.box = Vertical(id="box")
        self.box.border_title = Content(title)

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.compose_box()
        yield KeyBar()

    def compose_box(self) -> ComposeResult:
        raise NotImplementedError

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """In the footer Enter comes first and Esc last, whichever widget has the focus."""
        places = {"enter": -1, "escape": 1}
        return dict(sorted(super().active_bindings.items(), key=lambda item: places.get(item[0], 0)))

    def action_cancel(self) -> None:
        self.dismiss(None)
