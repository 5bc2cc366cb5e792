"""The keys that change only how the run is looked at."""

from perceptron_tui.model.errors import InputError
from perceptron_tui.tui.state.session import Session
from perceptron_tui.tui.state.window import Window
from perceptron_tui.tui.terminal.screen import FrameScreen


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
