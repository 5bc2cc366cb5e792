"""What the panes are made of: a widget that shows lines of phrases, and a border with labels."""

from collections.abc import Callable
from functools import cache

from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Line, Phrase, fit, length
from perceptron_tui.tui.themes import style_of

BORDER_ROOM = 6
"""The corners, and a dash and a space beside each."""
GAP = Phrase("  ")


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


class Pane(Widget, can_focus=True):
    """Its id is its title."""

    DEFAULT_CLASSES = "pane"
    scene: Scene | None = None
    _labels: tuple[str, Line, Line] | None = None

    def show(self, scene: Scene) -> None:
        self.scene = scene
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        if self.scene and self.size.area:
            self.draw(self.scene)

    def draw(self, scene: Scene) -> None:
        raise NotImplementedError

    def label(self, heading: Line, caption: Line) -> None:
        """Each takes as many of its phrases as fit."""
        assert self.scene and self.id
        room = self.outer_size.width - BORDER_ROOM
        has_keys = self.scene.view.pane == self.id and not self.screen.has_class("-one-pane")
        title = [Phrase(self.id, Ink.CHOSEN if has_keys else Ink.STRONG)]
        if right := spaced(heading, room - length(title) - 3)[0]:
            title += [Phrase(f" {'─' * (room - length(title) - length(right) - 2)} ", Ink.FAINT), *right]
        labels = self.app.theme, title, spaced(caption, room)[0]
        if labels != self._labels:
            self._labels = labels
            self.border_title = content_of(title, self.app.theme)
            self.border_subtitle = content_of(labels[2], self.app.theme)


def spaced(phrases: Line, room: int) -> tuple[Line, Line]:
    """As many as fit, with gaps between, and those left over. The first is cut short if it must be."""
    if not phrases or room < 3:
        return [], phrases
    line: Line = []
    placed = 0
    for count, phrase in enumerate(phrases, 1):
        if phrase.glued:
            continue
        entry = [GAP, *phrases[placed:count]] if line else phrases[placed:count]
        if length([*line, *entry]) > room:
            break
        line = [*line, *entry]
        placed = count
    if not line:
        return [phrases[0]._replace(text=fit(phrases[0].text, room))], phrases[1:]
    return line, phrases[placed:]
