"""What the panes share: a border with a title, a heading on its right and a caption below, and the focus."""

from textual.widget import Widget

from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Line, Phrase, fit, length
from perceptron_tui.tui.widgets.lines import content_of

BORDER_ROOM = 6
"""The corners, and a dash and a space beside each."""
GAP = Phrase("  ")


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
