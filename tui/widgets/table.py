"""A list of any length under a fixed heading. Only the rows in sight are ever made."""

from collections.abc import Callable
from dataclasses import dataclass

from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from perceptron_tui.tui.text import Line
from perceptron_tui.tui.widgets.pane import strip_of


@dataclass(frozen=True)
class Rows:
    count: int
    row: Callable[[int], Line]
    heading: Line | None = None


class Table(ScrollView, can_focus=False, inherit_bindings=False):
    @dataclass
    class Clicked(Message):
        index: int

    def __init__(self, id: str | None = None, on_resize: Callable[[], None] | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.rows = Rows(0, lambda index: [])
        self._resized = on_resize

    def on_resize(self) -> None:
        if self._resized:
            self._resized()

    @property
    def heading_height(self) -> int:
        return 0 if self.rows.heading is None else 1

    @property
    def in_sight(self) -> range:
        first = round(self.scroll_y)
        return range(first, min(first + self.size.height - self.heading_height, self.rows.count))

    def set_rows(self, rows: Rows) -> None:
        self.rows = rows
        size = Size(0, rows.count + self.heading_height)
        if not self.styles.is_auto_height and self.show_vertical_scrollbar == (size.height > self.size.height):
            # At most the scrollbar's thumb changes, which needs no new layout of the screen.
            self.set_reactive(ScrollView.virtual_size, size)
            if self.show_vertical_scrollbar:
                self.vertical_scrollbar.window_virtual_size = size.height
        else:
            self.virtual_size = size
        if self.scroll_y > self.max_scroll_y:
            self.scroll_by(0)
        self.refresh()

    def watch_show_vertical_scrollbar(self, shown: bool) -> None:
        if shown:  # Textual moves the thumb only while it shows
            self.vertical_scrollbar.position = self.scroll_y

    def scroll_by(self, rows: int) -> None:
        self.scroll_target_y = self.scroll_y = round(self.scroll_y) + rows

    def centre_on(self, index: int, lowest_first: int = 0) -> None:
        first = max(index - (self.size.height - self.heading_height) // 2, lowest_first)
        self.scroll_by(first - round(self.scroll_y))

    def render_line(self, y: int) -> Strip:
        index = round(self.scroll_y) + y - self.heading_height
        if y < self.heading_height:
            line = self.rows.heading or []
        else:
            line = self.rows.row(index) if index < self.rows.count else []
        return strip_of(line, self.app.theme, self.scrollable_content_region.width)

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        if place is not None:
            index = round(self.scroll_y) + place.y - self.heading_height
            if index in self.in_sight:
                self.post_message(self.Clicked(index))
