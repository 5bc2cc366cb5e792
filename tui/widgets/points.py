"""The Points pane: the chart of whichever view is chosen, and the cursor on it."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.message import Message

from perceptron_tui.model.data.problem import Edit, Problem
from perceptron_tui.model.errors import InputError
from perceptron_tui.tui import keys
from perceptron_tui.tui.charts import drawing, matrices, tiles
from perceptron_tui.tui.charts.cursor import Cursor, Point
from perceptron_tui.tui.charts.description import Gallery, Matrix
from perceptron_tui.tui.charts.plot import Picture
from perceptron_tui.tui.charts.views import VIEWS
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.state.view import middle_of
from perceptron_tui.tui.text import Phrase
from perceptron_tui.tui.widgets.pane import BORDER_ROOM, GAP, Lines, Pane, spaced

TALL = 14
WHEEL_ZOOM = 2**0.5


class PointsPane(Pane, Lines):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.CURSOR, *keys.SCROLL]

    @dataclass
    class CursorMoved(Message):
        point: Point | None

    @dataclass
    class Edited(Message):
        edit: Edit
        remark: str = ""

    @dataclass
    class Zoomed(Message):
        factor: float
        x: float
        y: float

    class CoordinatesWanted(Message):
        pass

    def __init__(self) -> None:
        super().__init__(id="Points")
        self.picture = Picture([])
        self._first_row = 0

    def draw(self, scene: Scene) -> None:
        """The legend takes the last row if one can be spared, then the bottom border, and then the top one."""
        width, height = self.size
        has_row = height >= TALL
        self.picture = self._picture(scene, width, height - has_row)
        lines, legend, heading = self.picture.lines, self.picture.legend, self.picture.heading
        if has_row:
            row, legend = spaced(legend, width - 4)
            lines = [*lines, *([] for _ in range(height - 1 - len(lines))), [GAP, *row]]
        self.update(lines)
        left_over = spaced(legend, self.outer_size.width - BORDER_ROOM)[1]
        has_plain_axes = self._is_scatter and scene.input_names == ("x1", "x2")
        self.label([*left_over, *heading] if has_plain_axes else [*heading, *left_over], legend)

    @property
    def _is_scatter(self) -> bool:
        return self.scene is not None and self.scene.view.chart == "scatter"

    def _picture(self, scene: Scene, width: int, height: int) -> Picture:
        described = VIEWS[scene.view.chart](scene, drawing.room_in(width, height))
        if isinstance(described, Matrix):
            self._first_row = max(min(self._first_row, len(described.names) - 1), 0)
            return matrices.draw(described, self._first_row)
        if isinstance(described, Gallery):
            return tiles.draw(described, width, height, scene.screen)
        picture = drawing.draw(described, width, height, scene.screen)
        if not len(scene.run.problem.y) and not scene.view.cursor and picture.lines:
            picture.lines[0] = [Phrase("     no points yet: c, then o or x, adds some", Ink.FOCUS)]
        return picture

    def shares(self, column: float, row: float) -> tuple[float, float]:
        """A place in the chart's area, as shares across and up."""
        assert self.picture.chart
        area = self.picture.chart.area
        return min(max((column + 0.5) / area.width, 0), 1), min(max(1 - (row + 0.5) / area.height, 0), 1)

    def zoom_centre(self) -> tuple[float, float]:
        """The cursor's place, or else the middle."""
        if not (self.scene and self.scene.view.cursor and self.picture.chart):
            return 0.5, 0.5
        cursor = self.scene.view.cursor
        a, b = self.scene.view.axes
        return self.shares(*self.picture.chart.cell(cursor[a], cursor[b]))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(event, WHEEL_ZOOM)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(event, 1 / WHEEL_ZOOM)

    def _wheel(self, event: events.MouseEvent, factor: float) -> None:
        place = event.get_content_offset(self)
        chart = self.picture.chart
        if chart and place is not None:
            self.post_message(self.Zoomed(factor, *self.shares(place.x - chart.area.left, place.y)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Where these keys do not apply, they have their usual meanings."""
        if not self.scene:
            return False
        if action == "move":
            return VIEWS[self.scene.view.chart] in (matrices.gram, matrices.confusion)
        return self.scene.view.cursor is not None

    def action_move(self, by: int) -> None:
        self._first_row = max(self._first_row + by, 0)
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        chart = self.picture.chart
        if not (self.scene and self._is_scatter and chart and place is not None):
            return
        column = place.x - chart.area.left
        row = place.y
        if 0 <= column < chart.area.width and 0 <= row < chart.area.height:
            view = self.scene.view
            cursor = Cursor(view.cursor or middle_of(self.scene.run), view.axes, chart)
            self.post_message(self.CursorMoved(cursor.placed(column, row)))

    def _cursor(self) -> tuple[Cursor, Problem]:
        assert self.scene and self.scene.view.cursor
        if not self.picture.chart:
            raise InputError("there is no room for the chart")
        return Cursor(self.scene.view.cursor, self.scene.view.axes, self.picture.chart), self.scene.run.problem

    def action_cursor_move(self, right: int, down: int) -> None:
        self.post_message(self.CursorMoved(self._cursor()[0].moved(right, down)))

    def action_cursor_jump(self) -> None:
        cursor, problem = self._cursor()
        self.post_message(self.CursorMoved(cursor.jumped(problem.raw)))

    def action_cursor_type(self) -> None:
        self.post_message(self.CoordinatesWanted())

    def action_cursor_away(self) -> None:
        self.post_message(self.CursorMoved(None))

    def action_cursor_add(self, positive: bool) -> None:
        assert self.scene and self.scene.view.cursor
        problem = self.scene.run.problem
        if problem.units > 1 and not positive:
            raise InputError("with over two classes, o adds to the class in Weights; C picks the next")
        label = problem.positive(self.scene.unit) if positive else 0
        self.post_message(self.Edited(Edit("add", label=label, point=self.scene.view.cursor)))

    def action_cursor_flip(self) -> None:
        cursor, problem = self._cursor()
        index = cursor.index_here(problem.raw)
        classes = problem.data.classes
        row = problem.row(index)
        label = (int(problem.y[index]) + 1) % len(classes)
        self.post_message(self.Edited(Edit("flip", row, label), f"#{problem.number(index)} is now {classes[label]}"))

    def action_cursor_delete(self) -> None:
        cursor, problem = self._cursor()
        row = problem.row(cursor.index_here(problem.raw))
        self.post_message(self.Edited(Edit("delete", row), f"#{problem.data.number(row)} is deleted; u brings it back"))
