"""The main screen: the top row, the panes and the footer, all drawn from the session."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import ActiveBinding, BindingType
from textual.containers import Horizontal, Vertical

from perceptron_tui.tui import keys
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.screens.controls import Controls
from perceptron_tui.tui.state.scene import Scene, Screen
from perceptron_tui.tui.state.session import Course, Session
from perceptron_tui.tui.text import Phrase
from perceptron_tui.tui.widgets.errors import ErrorsPane
from perceptron_tui.tui.widgets.key_bar import KeyBar
from perceptron_tui.tui.widgets.lesson import LessonBox
from perceptron_tui.tui.widgets.network import NetworkPane
from perceptron_tui.tui.widgets.pane import Lines, Pane
from perceptron_tui.tui.widgets.points import PointsPane
from perceptron_tui.tui.widgets.step import StepPane, message_lines
from perceptron_tui.tui.widgets.top_row import TopRow
from perceptron_tui.tui.widgets.updates import UpdatesPane
from perceptron_tui.tui.widgets.weights import WeightsPane, wanted_width

ALL_PANES = (80, 24)
"""On a smaller screen, one pane is shown at a time."""
ROOM_FOR_LESSON, THREE_COLUMNS = 30, 130
STATUS_WIDTH = 22
KEY_WIDTHS = {keys.first_key(binding): len(keys.shown(binding)) for binding in (*keys.CURSOR, *keys.MAIN)}


def _beside(scene: Scene, width: int, one_pane: bool) -> dict[str, bool]:
    """On a narrow screen, a pane beside Points takes the place of Weights and Errors, until Tab goes to those."""
    name = "" if one_pane else scene.view.beside
    is_narrow = width < THREE_COLUMNS
    if is_narrow and scene.view.pane in ("Weights", "Errors"):
        name = ""
    return {
        "-with-Updates": name == "Updates",
        "-with-Network": name == "Network",
        "-no-side": bool(name) and is_narrow,
    }


def _left_out(scene: Scene, course: Course) -> str:
    """Of Weights and Errors, the one that says less just now. Tab brings it back."""
    run = scene.run
    pane = scene.view.pane
    wanted = course.part.show if course.part else ()
    if pane == "Errors":
        return "Weights"
    if pane == "Weights" or "weights" in wanted:
        return "Errors"
    if "errors" in wanted:
        return "Weights"
    if run.taken or not run.history.epochs:
        return "Errors"
    return "" if len(run.problem.y) <= 4 else "Weights"


class MainScreen(Controls):
    AUTO_FOCUS = "#Points"
    BINDINGS: ClassVar[list[BindingType]] = [*keys.MAIN]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.top_row = TopRow(id="top")
        self.lesson = LessonBox()
        self.points = PointsPane()
        self.weights = WeightsPane()
        self.panes: dict[str, Pane] = {
            "Points": self.points,
            "Updates": UpdatesPane(),
            "Network": NetworkPane(),
            "Weights": self.weights,
            "Errors": ErrorsPane(),
            "Step": StepPane(),
        }
        self._side = Vertical(self.weights, self.panes["Errors"], id="side")
        self._message, self._status = Lines(id="message"), Lines(id="status")
        self._footer: dict[str, str] = {}

    def compose(self) -> ComposeResult:
        yield self.top_row
        yield self.lesson
        yield Horizontal(self.points, self.panes["Updates"], self.panes["Network"], self._side, id="upper")
        yield self.panes["Step"]
        yield self._message
        yield Horizontal(self._status, KeyBar(), id="bottom")

    def on_mount(self) -> None:
        self.redraw()  # so that the first layout is the right one
        if self.session.question:
            request, question = self.session.question
            self.jobs.start(partial(self.dialogs.columns, request, question.file, question))

    def redraw_soon(self) -> None:
        self.app.draw_soon(self.redraw)

    def on_resize(self) -> None:
        self.redraw_soon()

    def redraw(self) -> None:
        job = self.jobs.current
        session = self.session
        width, height = self.app.size
        self.jobs.autosave_soon()
        if job and not job.is_slow:
            return  # a quick job is shown only once it is done
        terminal = self.app.capabilities
        scene = session.scene(Screen(terminal.ascii, shaded=terminal.colours >= 256))
        one_pane = scene.view.zoomed or width < ALL_PANES[0] or height < ALL_PANES[1]
        self._arrange(scene, one_pane)
        if self.focused is not self.panes[scene.view.pane]:
            self.set_focus(self.panes[scene.view.pane], scroll_visible=False)

        self.top_row.show(scene, width)
        self.lesson.show(session.course, scene.run)
        for name, pane in self.panes.items():
            if name == scene.view.beside or name not in ("Updates", "Network"):
                pane.show(scene)
        # Step holds the message, when it is in sight.
        self._message.update(message_lines(scene, self.app.size) if one_pane and scene.view.pane != "Step" else [])
        self._show_footer(one_pane)
        self.app.after_frame(self.jobs.start_verdict_worker)

    def _arrange(self, scene: Scene, one_pane: bool) -> None:
        """The stylesheet places the panes, by these classes."""
        width, height = self.app.size
        course, left_out = self.session.course, ""
        if course and height < ROOM_FOR_LESSON and not one_pane:
            left_out = _left_out(scene, course)
        classes = {"-one-pane": one_pane, "-lesson": course is not None}
        classes |= {f"-{name}": one_pane and name == scene.view.pane for name in self.panes}
        classes |= {f"-no-{name}": name == left_out for name in ("Weights", "Errors")}
        self.update_classes(classes | _beside(scene, width, one_pane))
        self._side.styles.min_width = min(wanted_width(scene), width // 2)

    # The footer

    def _show_footer(self, one_pane: bool) -> None:
        status, words = self._footer_now(one_pane)
        self._status.display = bool(status)
        self._status.update([[Phrase(f" {status}", Ink.STRONG)]])
        # Where there is no room for all, the last two stay.
        room = self.app.size.width - (STATUS_WIDTH if status else 0)
        while len(words) > 3 and sum(KEY_WIDTHS[key] + len(word) + 3 for key, word in words.items()) > room + 1:
            del words[list(words)[-3]]
        if words != self._footer:
            self._footer = words
            self.refresh_bindings()

    def _footer_now(self, one_pane: bool) -> tuple[str, dict[str, str]]:
        """What is going on, and the keys that suit it."""
        session = self.session
        if self.jobs.current:
            return self.jobs.current.progress(), dict(keys.FOOTER_BUSY)
        if session.player.playing:
            return f"playing {session.player.speed.name}", keys.FOOTER_PLAYING | keys.HELP_AND_QUIT
        if session.view.cursor:
            return "", dict(keys.FOOTER_CURSOR)
        words = {"t": keys.FOOTER["t"]}
        if session.view.zoomed:
            words["z"] = "Unzoom"
        if one_pane:
            words["tab"] = "Pane"
        more = keys.FOOTER_LESSON if session.course else keys.FOOTER_OWN_RUN
        return "", words | keys.FOOTER | more | keys.HELP_AND_QUIT

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """The footer shows those that are marked so, in their order here."""
        active = super().active_bindings
        shown = {
            key: active[key]._replace(binding=replace(active[key].binding, description=word, show=True))
            for key, word in self._footer.items()
            if key in active
        }
        return shown | {key: binding for key, binding in active.items() if key not in shown}

    # What the panes ask for

    def action_move(self, by: int) -> None:
        """From a pane with nothing to scroll."""
        view = self.session.view
        if view.pane == "Points" and view.window.has_moved and abs(by) == 1:
            self.action_pan(0, -by)
        else:
            self.weights.action_move(by)

    def action_magnify(self, factor: float) -> None:
        self.session.view.move_window(lambda window: window.zoomed(factor, *self.points.zoom_centre()))

    def on_points_pane_zoomed(self, event: PointsPane.Zoomed) -> None:
        self.session.view.window = self.session.view.window.zoomed(event.factor, event.x, event.y)
        self.redraw_soon()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """Textual has given the focus to the pane that was clicked."""
        if isinstance(self.focused, Pane) and self.focused.id:
            self.session.view.go_to_pane(self.focused.id)
            self.redraw_soon()

    def on_points_pane_cursor_moved(self, event: PointsPane.CursorMoved) -> None:
        self.session.player.pause()
        self.session.tell("")
        self.session.view.put_cursor(event.point)
        self.redraw_soon()

    def on_points_pane_coordinates_wanted(self) -> None:
        self.action_ask("point")

    def on_points_pane_edited(self, event: PointsPane.Edited) -> None:
        with self.session.bad_input_told():
            self.session.go(self.session.run.edited(event.edit))
            self.session.tell(event.remark)
        self.redraw_soon()

    def on_updates_pane_chosen(self, event: UpdatesPane.Chosen) -> None:
        self.session.go(self.session.run.after_point(event.row.epoch - 1, event.row.position))
        self.redraw_soon()

    def on_network_pane_chosen(self, event: NetworkPane.Chosen) -> None:
        self.session.view.hidden_unit = event.unit
        self.redraw_soon()

    def on_errors_pane_epoch_chosen(self, event: ErrorsPane.EpochChosen) -> None:
        self.jobs.go_to(min(event.epoch, self.session.run.history.epochs))
        self.redraw_soon()
