"""The Points pane: the chart of whichever view is chosen, and the cursor on it."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.message import Message

from perceptron_tui.model.data.problem import Edit, Problem
from perceptron_tui.model.errors import InputError
from perceptron_tui.tui import keys
from perceptron_tui.tui.charts import confusion, distance, path, scatter
from perceptron_tui.tui.charts.cursor import Cursor, Point
from perceptron_tui.tui.charts.picture import Picture
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.state.view import middle_of
from perceptron_tui.tui.widgets.lines import Lines
from perceptron_tui.tui.widgets.pane import BORDER_ROOM, Pane, spaced

CHARTS = {"scatter": scatter.draw, "distance": distance.draw, "path": path.draw}


class PointsPane(Pane, Lines):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.CURSOR, *keys.SCROLL]

    @dataclass
    class CursorMoved(Message):
        point: Point | None

    @dataclass
    class Edited(Message):
        edit: Edit
        remark: str = ""

    class CoordinatesWanted(Message):
        pass

    def __init__(self) -> None:
        super().__init__(id="Points")
        self.picture = Picture([])
        self._first_class = 0

    def draw(self, scene: Scene) -> None:
        width, height = self.size
        if scene.view.chart == "confusion":
            self._first_class = min(self._first_class, len(scene.run.data.classes) - 1)
            self.picture = confusion.draw(scene, self._first_class)
        else:
            self.picture = CHARTS[scene.view.chart](scene, width, height)
        self.update(self.picture.lines)
        left_over = spaced(self.picture.legend, self.outer_size.width - BORDER_ROOM)[1]
        self.label(self.picture.heading or left_over, self.picture.legend)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Where these keys do not apply, they have their usual meanings."""
        if not self.scene:
            return False
        if action == "move":
            return self.scene.view.chart == "confusion"
        return self.scene.view.cursor is not None

    def action_move(self, by: int) -> None:
        self._first_class = max(self._first_class + by, 0)
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        place, chart = event.get_content_offset(self), self.picture.scatter
        if not (self.scene and chart and place is not None):
            return
        column, row = place.x - chart.area.left, place.y - self.picture.top
        if 0 <= column < chart.area.width and 0 <= row < chart.area.height:
            view = self.scene.view
            cursor = Cursor(view.cursor or middle_of(self.scene.run), view.axes, chart)
            self.post_message(self.CursorMoved(cursor.placed(column, row)))

    def _cursor(self) -> tuple[Cursor, Problem]:
        assert self.scene and self.scene.view.cursor
        if not self.picture.scatter:
            raise InputError("there is no room for the chart")
        return Cursor(self.scene.view.cursor, self.scene.view.axes, self.picture.scatter), self.scene.run.problem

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
            raise InputError("with over two classes, o adds to the class shown; C shows the next")
        label = problem.positive(self.scene.unit) if positive else 0
        self.post_message(self.Edited(Edit("add", label=label, point=self.scene.view.cursor)))

    def action_cursor_flip(self) -> None:
        cursor, problem = self._cursor()
        index, classes = cursor.index_here(problem.raw), problem.data.classes
        row, label = problem.row(index), (int(problem.y[index]) + 1) % len(classes)
        self.post_message(self.Edited(Edit("flip", row, label), f"#{problem.number(index)} is now {classes[label]}"))

    def action_cursor_delete(self) -> None:
        cursor, problem = self._cursor()
        row = problem.row(cursor.index_here(problem.raw))
        self.post_message(self.Edited(Edit("delete", row), f"#{problem.data.number(row)} is deleted; u brings it back"))
