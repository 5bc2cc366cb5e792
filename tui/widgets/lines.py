"""Lines of phrases, as Textual wants them; and the plain widget that shows some."""

from collections.abc import Callable
from functools import cache

from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.text import Line
from perceptron_tui.tui.themes import style_of


@cache
def _rich_style(theme: str, ink: Ink, action: str = "", shade: int = 0) -> Style:
    return style_of(theme, ink, action, shade).rich_style


def strip_of(line: Line, theme: str, width: int) -> Strip:
    segments = [Segment(text, _rich_style(theme, ink, action, shade)) for text, ink, action, shade, _ in line if text]
    return Strip(segments).adjust_cell_length(width, _rich_style(theme, Ink.PLAIN))


def content_of(line: Line, theme: str) -> Content:
    return Content.assemble(*((phrase.text, style_of(theme, phrase.ink, phrase.action)) for phrase in line))


class Lines(Widget):
    """Only the lines that changed are repainted."""

    def __init__(self, id: str | None = None, on_resize: Callable[[], None] | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.lines: list[Line] = []
        self._resized = on_resize

    def on_resize(self) -> None:
        if self._resized:
            self._resized()

    def update(self, lines: list[Line]) -> None:
        old, self.lines = self.lines, lines
        if len(old) != len(lines) and self.styles.is_auto_height:
            self.refresh(layout=True)
        width, height = self.size
        changed = [Region(0, y, width, 1) for y in range(height) if old[y : y + 1] != lines[y : y + 1]]
        if changed:
            self.refresh(*changed)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.lines)

    def render_line(self, y: int) -> Strip:
        return strip_of(self.lines[y] if y < len(self.lines) else [], self.app.theme, self.size.width)
