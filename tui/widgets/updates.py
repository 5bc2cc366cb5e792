"""The Updates pane: the table of updates, and each point's count of mistakes."""

from dataclasses import dataclass
from typing import ClassVar

from textual.binding import BindingType
from textual.message import Message

from perceptron_tui.model.analysis.trace import Row
from perceptron_tui.model.analysis.update_log import Tally, UpdateLog, tally
from perceptron_tui.model.words import rounded
from perceptron_tui.tui import keys
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.trace import Columns, short
from perceptron_tui.tui.reports.wording import mistake_words
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Line, Phrase, fit, hint
from perceptron_tui.tui.widgets.pane import Pane
from perceptron_tui.tui.widgets.table import Rows, Table

ROWS_MEASURED = 30
MOST_COLUMNS = 40


class UpdatesPane(Table, Pane, can_focus=True, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.SCROLL]

    @dataclass
    class Chosen(Message):
        row: Row

    def __init__(self) -> None:
        super().__init__(id="Updates")
        self._log: UpdateLog | None = None
        self._log_of: tuple[object, ...] = ()
        self._tally: Tally | None = None
        self._made = 0
        """How many of the rows the run has been through."""

    def draw(self, scene: Scene) -> None:
        run, reach = scene.run, scene.view.reach
        if not UpdateLog.can_list(run):
            self._log, self._log_of = None, ()
            self._say("Too large to list here; E exports them.")
            return
        if self._log is None or self._log_of != (run.history, reach):
            self._log, self._log_of = UpdateLog(run, reach), (run.history, reach)
        if not len(self._log):
            self._say("None yet; m goes on to the next.")
            return
        self._made = self._log.count_until(run.state.position)
        self.set_rows(_rows(scene, self._log, self._made - 1))
        self.centre_on(self._made - 1)
        self._tally = tally(run, self._tally)
        mistakes = [Phrase(mistake_words(run, self._tally.counts))] if self._tally else []
        self.label([Phrase(f"{self._made:,} of {len(self._log):,}"), hint("E exports", "E", Ink.FAINT)], mistakes)

    def _say(self, text: str) -> None:
        self.set_rows(Rows(1, lambda index: [Phrase(f" {text}", Ink.FAINT)]))
        self.label([], [])

    def action_move(self, by: int) -> None:
        """From the row of the step just taken; or else from between two rows."""
        assert self.scene
        self._choose(self._made - 1 + by + (by < 0 and not self.scene.before))

    def on_table_clicked(self, event: Table.Clicked) -> None:
        self._choose(event.index)

    def _choose(self, number: int) -> None:
        if self._log:
            self.post_message(self.Chosen(self._log[min(max(number, 0), len(self._log) - 1)]))


def _rows(scene: Scene, log: UpdateLog, latest: int) -> Rows:
    columns = Columns(scene.run, lambda value: short(value) if len(short(value)) <= 6 else rounded(value))
    headings = columns.headings[:MOST_COLUMNS]
    near = range(max(latest - ROWS_MEASURED, 0), min(latest + ROWS_MEASURED, len(log)))
    widths = [max(map(len, column)) for column in zip(headings, *(columns.cells(log[i]) for i in near), strict=False)]

    def text(cells: list[str]) -> str:
        return " " + " ".join(fit(cell, 14).rjust(min(width, 14)) for cell, width in zip(cells, widths, strict=False))

    def row(number: int) -> Line:
        ink = Ink.CHOSEN if number == latest else Ink.PLAIN if number < latest else Ink.FAINT
        return [Phrase(text(columns.cells(log[number])), ink)]

    return Rows(len(log), row, [Phrase(text(headings), Ink.FAINT)])
