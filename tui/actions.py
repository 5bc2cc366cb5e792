"""What the keys do to the run and to the view."""

from typing import TYPE_CHECKING

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.settings import next_rate
from perceptron_tui.tui.request import random_seed
from perceptron_tui.tui.view import PANES

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session

PAGE = 10
FAR = 10**9


def _need_points(session: "Session") -> None:
    if not len(session.run.problem.y):
        raise InputError("there are no points yet: press c, then o or x, to add some")


def train(session: "Session", epochs: int) -> None:
    _need_points(session)
    first, points = session.run.epoch, len(session.run.problem.y)

    def progress() -> str:
        return f"training {(session.run.epoch - first + session.run.state.place / points) / epochs:.0%}"

    session.start(session.run.slices(epochs), progress)


def step(session: "Session") -> None:
    _need_points(session)
    session.go(session.run.step())


def next_update(session: "Session") -> None:
    _need_points(session)
    session.start(session.run.slices_to_update(session.view.unit), lambda: "looking for an update")


def play(session: "Session") -> None:
    _need_points(session)
    if session.player.playing:
        session.player.pause()
    elif session.run.converged:
        session.tell("it has converged; r starts again, and n brings new points")
    else:
        session.player.play()


def change_speed(session: "Session", by: int) -> None:
    session.player.change_speed(by)
    if not session.player.playing:
        session.tell(f"play speed: {session.player.speed.name}")


def undo(session: "Session", back: bool) -> None:
    before = session.run
    if session.timeline.undo() if back else session.timeline.redo():
        session.arrive(before)
    else:
        session.tell(f"nothing to {'undo' if back else 'redo'}")


def go_to(session: "Session", epoch: int) -> None:
    run = session.run
    session.view.chosen_epoch = None
    if (epoch, 0) != (run.epoch, run.state.place):
        session.go(run.at(epoch))


def back(session: "Session") -> None:
    run = session.run
    if not run.epoch and not run.state.place:
        session.tell("this is the start")
    go_to(session, max(run.epoch - (run.state.place == 0), 0))


def forward(session: "Session") -> None:
    if session.run.epoch < session.run.history.counts.length:
        go_to(session, session.run.epoch + 1)
    else:
        session.tell("this is the last epoch; t trains another")


def reset(session: "Session") -> None:
    if session.run.history.rates:
        session.go(session.run.restarted())


def new_start(session: "Session") -> None:
    session.go(session.run.with_new_start(random_seed()))


def new_points(session: "Session") -> None:
    session.go(session.run.with_seed(random_seed(besides=session.run.settings.seed)))


def change_rate(session: "Session", up: bool) -> None:
    session.go(session.run.changed(rate=next_rate(session.run.settings.rate, up)))


def toggle_bias(session: "Session") -> None:
    session.go(session.run.changed(bias=not session.run.settings.bias))


def pin(session: "Session") -> None:
    view = session.view
    view.pinned = None if view.pinned is session.run else session.run
    session.tell("pinned: change something, then r and train; p again unpins" if view.pinned else "unpinned")


def next_chart(session: "Session") -> None:
    charts = ["scatter", "distance", "path", *["confusion"] * bool(len(session.run.problem.test_y))]
    view = session.view
    view.chart, view.focus, view.cursor = charts[(charts.index(view.chart) + 1) % len(charts)], "Points", None


def next_input(session: "Session", axis: int) -> None:
    view, count = session.view, len(session.run.data.inputs)
    axes = list(view.axes)
    axes[axis] = (axes[axis] + 1) % count
    if axes[0] == axes[1] and count > 1:
        if count == 2 or view.chart == "distance":
            axes[1 - axis] = view.axes[axis]
        else:
            axes[axis] = (axes[axis] + 1) % count
    view.axes = axes[0], axes[1]
    if view.chart == "confusion" or (view.chart == "distance" and axis == 0):
        view.chart = "scatter"


def next_class(session: "Session") -> None:
    if session.run.problem.units == 1:
        session.tell("two classes need only one perceptron")
    session.view.unit = (session.view.unit + 1) % session.run.problem.units


def next_pane(session: "Session", by: int) -> None:
    view = session.view
    view.focus, view.cursor, view.chosen_epoch = PANES[(PANES.index(view.focus) + by) % len(PANES)], None, None


def zoom(session: "Session") -> None:
    session.view.zoomed = not session.view.zoomed


def scroll(session: "Session", by: int) -> None:
    """A pane holds its scroll within bounds as it draws."""
    view, run = session.view, session.run
    if view.focus == "Errors":
        chosen = run.epoch if view.chosen_epoch is None else view.chosen_epoch
        view.chosen_epoch = min(max(chosen + by, 0), run.history.counts.length)
    elif view.focus == "Points" and view.chart == "confusion":
        view.first_class = min(max(view.first_class + by, 0), len(run.data.classes) - 1)
    else:
        view.first_weight = min(max(view.first_weight + by, 0), len(run.problem.names))


def choose_row(session: "Session") -> None:
    if session.view.chosen_epoch is not None:
        go_to(session, session.view.chosen_epoch)


def cancel(session: "Session") -> None:
    """One thing at a time, the latest first."""
    view = session.view
    if session.player.playing:
        session.player.pause()
    elif view.cursor or view.chosen_epoch is not None:
        view.cursor = view.chosen_epoch = None
    elif view.zoomed:
        view.zoomed = False
    elif session.course:
        session.course.leave()


def quit(session: "Session") -> None:
    session.quitting = True
