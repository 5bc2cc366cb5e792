"""What the main screen's keys do. `keys` says which key calls which action."""

from functools import partial

from textual.getters import app as app_getter

from perceptron_tui.model.analysis import outcome
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.trainer import Limits
from perceptron_tui.model.lessons.from_toml import built_in
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import next_rate
from perceptron_tui.tui.files.request import random_seed
from perceptron_tui.tui.screens.dialog_flows import DialogFlows
from perceptron_tui.tui.screens.jobs import Jobs
from perceptron_tui.tui.screens.learning_flows import LearningFlows
from perceptron_tui.tui.screens.palette import Palette
from perceptron_tui.tui.state.session import Session
from perceptron_tui.tui.state.view import Window, middle_of
from perceptron_tui.tui.terminal.app import TerminalApp
from perceptron_tui.tui.terminal.screen import FrameScreen

FIRST_UNITS = 4


class Looking(FrameScreen[None], inherit_bindings=False):
    session: Session

    def _hidden(self) -> tuple[int, ...]:
        if not self.session.run.settings.hidden:
            raise InputError("there is no hidden layer; } adds one")
        return self.session.run.settings.hidden

    def action_next_chart(self) -> None:
        self.session.view.next_chart(self.session.run)

    def action_next_input(self, axis: int) -> None:
        self.session.view.next_input(axis, len(self.session.run.data.inputs))

    def action_next_class(self) -> None:
        units = self.session.run.problem.units
        if units == 1:
            self.session.tell("two classes need only one perceptron")
        else:
            self.session.view.next_class(units)

    def action_toggle_held_out(self) -> None:
        view, run = self.session.view, self.session.run
        if not len(run.problem.test_y):
            self.session.tell("no rows are held out; o, then test, holds some out")
            return
        view.held_out, view.cursor = not view.held_out, None
        if view.held_out and view.chart not in ("scatter", "distance"):
            view.chart = "distance" if len(run.data.inputs) > 2 else "scatter"

    def action_toggle_best_line(self) -> None:
        view, run = self.session.view, self.session.run
        if not run.learner.is_linear or run.learner.learns_classes_together:
            raise InputError("the best line is for a single flat perceptron")
        view.best_line = not view.best_line
        view.picked |= view.best_line and run.problem.units > 1
        assessment = self.session.verdicts.known(run, view.unit)
        if view.best_line and assessment and assessment.complete and not assessment.best:
            why = "no line splits these points" if assessment.verdict.separable is False else "none could be found"
            self.session.tell(f"there is no best line to show: {why}")

    def action_toggle_beside(self, name: str) -> None:
        if name == "Network":
            self._hidden()
        self.session.view.show_beside("" if self.session.view.beside == name else name)

    def action_next_hidden_unit(self) -> None:
        self._hidden()
        self.session.view.next_hidden_unit(self.session.run)

    def action_pan(self, right: int, up: int) -> None:
        self.session.view.move_window(lambda window: window.panned(right, up))

    def action_reset_window(self) -> None:
        self.session.view.move_window(Window.reset)

    def action_next_pane(self, by: int) -> None:
        self.session.view.next_pane(by)

    def action_zoom(self) -> None:
        self.session.view.zoomed = not self.session.view.zoomed

    def action_pin(self) -> None:
        view, run = self.session.view, self.session.run
        view.pinned = None if view.pinned is run else run
        self.session.tell("pinned: change something, then r and train; p again unpins" if view.pinned else "unpinned")


class Controls(Looking, inherit_bindings=False):
    """The main screen, less its widgets. An action changes the session, and the screen is then drawn from that."""

    app = app_getter(TerminalApp)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.jobs = Jobs(self.app, session, self.redraw)
        self.dialogs = DialogFlows(self.app, session, self.jobs)
        self.learning = LearningFlows(session, self.jobs)

    def redraw(self) -> None:
        raise NotImplementedError

    def _run_with_points(self) -> Run:
        if not len(self.session.run.problem.y):
            raise InputError("there are no points yet: press c, then o or x, to add some")
        return self.session.run

    # Training

    def action_train(self, epochs: int) -> None:
        first = self._run_with_points()

        def progress() -> str:
            now = self.session.run
            return f"training {(now.epoch - first.epoch + now.state.position / len(now.problem.y)) / epochs:.0%}"

        self.jobs.start(partial(self.jobs.train, first.slices(Limits(epochs, until_converged=False)), progress))

    def action_step(self) -> None:
        self.session.go(self._run_with_points().step())

    def action_next_update(self) -> None:
        slices = self._run_with_points().slices_to_update(self.session.view.unit)
        self.jobs.start(partial(self.jobs.train, slices, lambda: "looking for an update"))

    def action_play(self) -> None:
        run = self._run_with_points()
        player = self.session.player
        if player.playing:
            player.pause()
        elif run.converged:
            why = "it has converged" if outcome.ending(run) == "converged" else "no point is wrong, but T trains on"
            self.session.tell(f"{why}; r starts again, and n brings new points")
        else:
            player.play()
            self.jobs.play()

    def action_change_speed(self, by: int) -> None:
        player = self.session.player
        player.change_speed(by)
        if player.playing:
            self.jobs.play()
        else:
            self.session.tell(f"play speed: {player.speed.name}")

    # Going back

    def action_undo(self) -> None:
        self.session.undo()

    def action_redo(self) -> None:
        self.session.redo()

    def action_back(self) -> None:
        epoch, place = self.session.run.state.moment
        if (epoch, place) == (0, 0):
            self.session.tell("this is the start")
        self.jobs.go_to(epoch if place else max(epoch - 1, 0))

    def action_forward(self) -> None:
        run = self.session.run
        self.session.player.pause()
        if run.epoch < run.history.epochs:
            self.jobs.go_to(run.epoch + 1)
        else:
            self.session.tell("this is the last epoch; t trains another")

    def action_reset(self) -> None:
        run = self.session.run
        self.session.go(run.restarted() if run.history.rates else run)

    def action_new_start(self) -> None:
        self.session.draw_new_start(random_seed())

    def action_new_points(self) -> None:
        run = self.session.run
        self.session.go(run.with_seed(random_seed(besides=run.settings.seed)))

    # Changing

    def action_change_rate(self, up: bool) -> None:
        run = self.session.run
        self.session.go(run.changed(rate=next_rate(run.settings.rate, up)), keep_playing=True)

    def action_toggle_bias(self) -> None:
        run = self.session.run
        self.session.go(run.changed(bias=not run.settings.bias))

    def action_change_layers(self, by: int) -> None:
        hidden = self.session.run.settings.hidden
        if by > 0:
            self._set_layers((*hidden, hidden[-1] if hidden else FIRST_UNITS))
        else:
            self._set_layers(self._hidden()[:-1])

    def action_change_units(self, by: int) -> None:
        """In the chosen unit's layer, or else the last."""
        sizes = list(self._hidden())
        chosen = self.session.view.hidden_unit
        sizes[chosen[0] if chosen else -1] += by
        self._set_layers(tuple(size for size in sizes if size))

    def _set_layers(self, hidden: tuple[int, ...]) -> None:
        self.dialogs.adopt(self.session.run.changed(hidden=hidden), {"hidden": hidden})

    def action_toggle_cursor(self) -> None:
        view = self.session.view
        self.session.player.pause()
        view.put_cursor(None if view.cursor else middle_of(self.session.run))

    # More

    def action_ask(self, dialog: str) -> None:
        self.jobs.start(getattr(self.dialogs, dialog))

    def action_palette(self) -> None:
        self.session.player.pause()
        self.app.push_screen(Palette())

    def action_learn(self, flow: str) -> None:
        self.jobs.start(getattr(self.learning, flow))

    def action_back_to_part(self) -> None:
        assert self.session.course
        self.session.go(self.session.course.start)

    def action_next_lesson(self) -> None:
        course = self.session.course
        if course and 0 < course.number < len(built_in()):
            self.jobs.start(partial(self.learning.enter, str(course.number + 1)))
        else:
            self.session.leave_lesson()

    def action_cancel(self) -> None:
        """One thing at a time. The panes have had the first say, for a cursor or a chosen row."""
        if self.session.player.playing:
            self.session.player.pause()
        elif self.session.view.pane == "Updates" and not self.session.course:
            self.session.view.show_beside("")
        elif self.session.view.zoomed:
            self.session.view.zoomed = False
        else:
            self.session.leave_lesson()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        needs_lesson = action in ("next_lesson", "back_to_part") or (action, parameters) == ("learn", ("answer",))
        return self.session.course is not None or not needs_lesson
