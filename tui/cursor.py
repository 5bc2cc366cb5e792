"""The cursor on the plot, and the mouse, which can do nothing that keys cannot."""

import math
from typing import TYPE_CHECKING

import numpy as np

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.problem import Edit
from perceptron_tui.tui import actions

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session


def toggle(session: "Session") -> None:
    view, problem = session.view, session.run.problem
    middle = (0.0,) * len(problem.data.inputs) if not problem.setup.source.is_table else problem.mean.tolist()
    view.cursor, view.chart, view.focus = None if view.cursor else tuple(middle), "scatter", "Points"


def _frame(session: "Session") -> None:
    """Steps are measured in cells, so the plot must have been laid out since the last change."""
    from perceptron_tui.tui.screen import compose

    if not session.view.scatter:
        compose(session)


def _place(session: "Session", column: int, row: int, moving: tuple[bool, bool] = (True, True)) -> None:
    """At a round number in that cell, so that the sum shown can be checked by hand."""
    view, chart = session.view, session.view.scatter
    assert chart and view.cursor
    area, point = chart.area, list(view.cursor)
    centre = chart.centres(min(max(column, 0), area.width - 1), min(max(row, 0), area.height - 1))
    sizes = chart.across.width / area.width, chart.up.width / area.height
    for axis in range(min(2, len(point))):
        if moving[axis]:
            point[view.axes[axis]] = round(centre[axis], 0 - math.floor(math.log10(sizes[axis] * 0.9))) + 0.0
    view.cursor = tuple(point)


def move(session: "Session", right: int, down: int) -> None:
    _frame(session)
    view = session.view
    if view.scatter and view.cursor:
        column, row = view.scatter.cell(*(view.cursor[axis] for axis in view.axes))
        _place(session, column + right, row + down, (right != 0, down != 0))


def _distances(session: "Session") -> np.ndarray:
    """From the cursor to each point, in cells."""
    _frame(session)
    view, raw = session.view, session.run.problem.raw
    if not (view.scatter and view.cursor and len(raw)):
        raise InputError("there is no point here")
    chart, (a, b) = view.scatter, view.axes
    across = (raw[:, a] - view.cursor[a]) * (chart.area.width / chart.across.width)
    up = (raw[:, b] - view.cursor[b]) * (chart.area.height / chart.up.width) * (a != b)
    distances: np.ndarray = np.hypot(across, up)
    if raw.shape[1] > 2:  # of points that coincide on the chart, the one that the cursor is on in every input
        distances[(raw == view.cursor).all(axis=1)] = -1
    return distances


def to_point(session: "Session") -> None:
    """To the nearest point; from a point, to the next."""
    distances, raw = _distances(session), session.run.problem.raw
    index = int(distances.argmin())
    if tuple(raw[index].tolist()) == session.view.cursor:
        index = (int(np.flatnonzero((raw == raw[index]).all(axis=1))[-1]) + 1) % len(raw)
    session.view.cursor = tuple(raw[index].tolist())


def _point_here(session: "Session") -> int:
    distances = _distances(session)
    index = len(distances) - 1 - int(distances[::-1].argmin())  # of equals, the latest added
    if distances[index] > 1.5:
        raise InputError("there is no point here; . jumps to the nearest")
    return index


def add(session: "Session", positive: bool) -> None:
    problem, unit = session.run.problem, session.view.unit
    assert session.view.cursor
    if problem.units > 1 and not positive:
        raise InputError("with over two classes, o adds to the class shown; C shows the next")
    label = problem.positive(unit) if positive else 0
    session.go(session.run.edited(Edit("add", label=label, point=session.view.cursor)))


def flip(session: "Session") -> None:
    problem, index = session.run.problem, _point_here(session)
    label = (int(problem.y[index]) + 1) % len(problem.data.classes)
    session.go(session.run.edited(Edit("flip", problem.row(index), label)))
    session.tell(f"#{problem.row(index) + 1} is now {problem.data.classes[label]}")


def delete(session: "Session") -> None:
    row = session.run.problem.row(_point_here(session))
    session.go(session.run.edited(Edit("delete", row)))
    session.tell(f"#{row + 1} is deleted; u brings it back")


def click(session: "Session", x: int, y: int) -> None:
    view = session.view
    if session.dialog:
        return
    session.tell("")
    view.focus = next((name for name, box in view.boxes.items() if box.holds(x, y)), view.focus)
    if (chart := view.scatter) and chart.area.holds(x, y):
        session.player.pause()
        if not view.cursor:
            toggle(session)
        _place(session, x - chart.area.left, y - chart.area.top)
        return
    view.cursor = None
    if view.epoch_rows and view.epoch_rows[0].holds(x, y):
        session.player.pause()
        rows, first = view.epoch_rows
        actions.go_to(session, min(first + y - rows.top, session.run.history.counts.length))


def wheel(session: "Session", x: int, y: int, by: int) -> None:
    view = session.view
    if session.dialog:
        session.press("down" if by > 0 else "up")
    elif name := next(
        (name for name in ("Weights", "Errors") if name in view.boxes and view.boxes[name].holds(x, y)), ""
    ):
        view.focus, view.cursor, session.changed = name, None, True
        actions.scroll(session, by)
