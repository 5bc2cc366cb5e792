"""The trials screen: the present set-up over many seeds. It returns the trial that is picked, if one is."""

from typing import ClassVar, NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.getters import app as app_getter

from perceptron_tui.model.analysis.trials import Experiment, Trial
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.trainer import Limits
from perceptron_tui.model.limits import MAX_EPOCHS, MAX_RUNS
from perceptron_tui.model.options import whole_number
from perceptron_tui.model.runs.run import Run
from perceptron_tui.tui import keys
from perceptron_tui.tui.charts import histogram
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports import trials as report
from perceptron_tui.tui.screens.dialog import Dialog
from perceptron_tui.tui.screens.form import Field, Form, Texts
from perceptron_tui.tui.screens.jobs import in_turns
from perceptron_tui.tui.terminal.app import TerminalApp
from perceptron_tui.tui.text import Line, Phrase
from perceptron_tui.tui.widgets.pane import Lines
from perceptron_tui.tui.widgets.table import Rows, Table

VARIED = (
    "",
    "rate=0.001,0.01,0.1",
    "rule=classic,pocket,averaged",
    "order=given,shuffle",
    "points=10,100",
    "noise=0,0.1",
)


class Picked(NamedTuple):
    start: Run
    limits: Limits


class TrialsDialog(Dialog[Picked], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "set_up", "Runs, vary"),
        Binding("right", "next_column(1)", "Column", key_display="← →"),
        Binding("left", "next_column(-1)", show=False),
        Binding("enter", "open", "Open trial", key_display="Enter"),
        Binding("escape", "stop", "Stop", key_display="Esc"),
        Binding("escape", "cancel", "Close", key_display="Esc"),
        Binding("q", "cancel", show=False),
        *keys.SCROLL,
    ]
    app = app_getter(TerminalApp)

    def __init__(self, run: Run) -> None:
        super().__init__("Trials")
        self._run = run
        self._summary = Lines(id="summary")
        self._histogram = Lines(id="histogram", on_resize=self.redraw)
        self._list = Table(id="trials")
        self._begin(Experiment(run, 100, "", Limits()))

    def _begin(self, experiment: Experiment) -> None:
        self.experiment, self.running, self._status = experiment, True, ""
        self._column = self._chosen = 0

    def compose_box(self) -> ComposeResult:
        yield self._summary
        with Horizontal():
            yield self._histogram
            yield self._list

    def on_mount(self) -> None:
        self._run_all()

    @work(exclusive=True)
    async def _run_all(self) -> None:
        self._changed()
        await self.app.let_input_in()
        try:
            async for _ in in_turns(self.experiment.slices(), self.app, self.redraw):
                pass
        except (InputError, MemoryError) as error:
            self._status = str(error) or "there is not enough memory for that"
        self.running = False
        self._changed()

    def _changed(self) -> None:
        self.refresh_bindings()
        self.app.draw_soon(self.redraw)

    # Keys

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "stop":
            return self.running
        return action != "next_column" or len(self.experiment.results) > 1

    def action_stop(self) -> None:
        self.workers.cancel_node(self)
        self.running, self._status = False, "cancelled"
        self._changed()

    def action_next_column(self, by: int) -> None:
        self._column = (self._column + by) % len(self.experiment.results)
        self._chosen = 0
        self.action_move(0)

    def action_move(self, by: int) -> None:
        self._chosen = max(min(self._chosen + by, len(self.experiment.results[self._label]) - 1), 0)
        self.redraw()
        self._list.centre_on(self._chosen)

    def action_open(self) -> None:
        if ranked := self._slowest_first():
            if ranked[self._chosen].one_class:
                return
            self.dismiss(Picked(self.experiment.start_of(self._label, ranked[self._chosen]), self.experiment.limits))

    def on_table_clicked(self, event: Table.Clicked) -> None:
        self._chosen = event.index
        self.action_open()

    def action_set_up(self) -> None:
        def read(texts: Texts) -> Experiment:
            return Experiment(self._run, int(texts["runs"]), texts["vary"], Limits(int(texts["max epochs"])))

        def again(experiment: Experiment | None) -> None:
            if experiment:
                self._begin(experiment)
                self._run_all()

        now = self.experiment
        fields = [
            Field("runs", str(now.runs), "how many seeds", check=whole_number(1, MAX_RUNS)),
            Field("vary", now.vary, "one setting and its values, to set side by side", suggestions=VARIED),
            Field("max epochs", str(now.limits.epochs), "a trial gives up here", check=whole_number(1, MAX_EPOCHS)),
        ]
        self.app.push_screen(Form("Set up trials", fields, read), again)

    # Drawing

    @property
    def _label(self) -> str:
        return list(self.experiment.results)[self._column]

    def _slowest_first(self) -> list[Trial]:
        return sorted(self.experiment.results[self._label], key=lambda trial: trial.updates, reverse=True)

    def redraw(self) -> None:
        if not self.is_attached:
            return
        results = self.experiment.results
        ranked = self._slowest_first()
        chosen = self._chosen
        self._summary.update([self._progress(), *self._figures()])
        self._histogram.update(histogram.draw(ranked, report.histogram_end(results), *self._histogram.size))

        def row(index: int) -> Line:
            return [Phrase(_trial_text(ranked[index]), Ink.CHOSEN if index == chosen else Ink.PLAIN)]

        heading = Phrase(f"{'seed':>7}{'updates':>9}{'epochs':>8}{'error':>8}", Ink.FAINT)
        self._list.set_rows(Rows(len(ranked), row, [heading]))

    def _progress(self) -> Line:
        now = self.experiment
        about = f"{now.setup.data.name} · seeds from {now.base.seed} · {now.done} of {now.wanted} done"
        if self.running:
            return [Phrase(f"{about}…", Ink.STRONG)]
        return [Phrase(about, Ink.STRONG), Phrase(f"  {self._status}", Ink.BAD)]

    def _figures(self) -> list[Line]:
        """The table; and above its columns, if there are several, their labels, which can be clicked."""
        texts = report.table(self.experiment.results)
        lines = [[Phrase(text)] for text in texts]
        if self._label:
            lines[0] = []
            rest = texts[0]
            for column, label in enumerate(self.experiment.results):
                gap, _, rest = rest.partition(label)
                ink = Ink.CHOSEN if column == self._column else Ink.PLAIN
                lines[0] += [Phrase(gap), Phrase(label, ink, f"screen.show_column({column})")]
        return lines

    def action_show_column(self, column: int) -> None:
        self.action_next_column(column - self._column)


def _trial_text(trial: Trial) -> str:
    error = "-" if trial.test_error is None else f"{trial.test_error:.3f}"
    if trial.one_class:
        return f"{trial.seed:>7} {'only one class':>24} "
    epochs = str(trial.epochs) if trial.converged else f">{trial.epochs}"
    return f"{trial.seed:>7} {trial.updates:>8} {epochs:>7}{error:>8} "
