"""The Updates pane: the table of updates, and each point's count of mistakes."""

from dataclasses import dataclass
from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Size
from textual.message import Message

from perceptron_tui.model.analysis.trace import Row
from perceptron_tui.model.analysis.update_log import Tally, UpdateLog, tally
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import rounded
from perceptron_tui.tui import keys
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.trace import Columns, short
from perceptron_tui.tui.reports.wording import column_widths, flush_right, mistake_words
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Line, Phrase, fit, hint
from perceptron_tui.tui.widgets.pane import Pane
from perceptron_tui.tui.widgets.table import Rows, Table

ROWS_MEASURED = 30
MOST_COLUMNS = 40
MOST_VALUES = 2 * MOST_COLUMNS
"""Enough to fill the columns, even where the biases are left out."""
WIDEST_CELL = 14


class UpdatesPane(Table, Pane, can_focus=True, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.SCROLL]

    @dataclass
    class Chosen(Message):
        row: Row

    def __init__(self) -> None:
        super().__init__(id="Updates")
        self._log: UpdateLog | None = None
        self._logged: tuple[object, ...] = ()
        self._tally: Tally | None = None

    def _log_of(self, scene: Scene) -> UpdateLog | None:
        """None for a run that is too large."""
        run, reach = scene.run, scene.view.reach
        if self._logged != (run.history, reach):
            self._log = UpdateLog(run, reach, MOST_VALUES) if UpdateLog.can_list(run) else None
            self._logged = (run.history, reach)
        return self._log

    def draw(self, scene: Scene) -> None:
        run = scene.run
        log = self._log_of(scene)
        if not log:
            self._say("Too large to list here; E exports them." if log is None else "None yet; m goes on to the next.")
            return
        made = log.count_until(run.state.moment)
        rows, has_more = _rows(run, log, made - 1, self.size)
        self.set_rows(rows)
        self.centre_on(made - 1)
        self._tally = tally(run, self._tally)
        mistakes = [Phrase(mistake_words(run, self._tally.counts))] if self._tally else []
        heading = [Phrase(f"{made:,} of {len(log):,}"), hint("E exports", "E", Ink.FAINT)]
        if has_more and scene.view.pane == self.id and not self.screen.has_class("-one-pane"):
            heading.insert(1, hint("z more columns", "z", Ink.FAINT))
        self.label(heading, mistakes)

    def _say(self, text: str) -> None:
        self.set_rows(Rows(1, lambda index: [Phrase(f" {text}", Ink.FAINT)]))
        self.label([], [])

    def action_move(self, by: int) -> None:
        """A point may have a row for each class, so going back starts from the rows before its own."""
        if not (self.scene and (log := self._log_of(self.scene))):
            return
        run = self.scene.run
        number = log.count_until(run.state.moment) - 1 + by
        if by < 0:
            epoch, place = run.state.moment
            before = (epoch, place - 1) if place else (epoch - 1, len(run.problem.y) - 1)
            number = log.count_until(before if run.taken else (epoch, place)) + by
        self.post_message(self.Chosen(log[min(max(number, 0), len(log) - 1)]))

    def on_table_clicked(self, event: Table.Clicked) -> None:
        if self.scene and (log := self._log_of(self.scene)) and event.index < len(log):
            self.post_message(self.Chosen(log[event.index]))


def _narrow(value: float) -> str:
    text = short(value)
    return text if len(text) <= 6 else rounded(value)


def _cells(columns: Columns, run: Run, row: Row) -> list[str]:
    """Where a column names the perceptron's class, its guess and target need only say yes or no."""
    if run.state.learners > 1:
        own = run.data.classes[row.learner]
        row = row._replace(guess="yes" if row.guess == own else "no", target="yes" if row.target == own else "no")
    return columns.cells(row)


def _rows(run: Run, log: UpdateLog, latest: int, size: Size) -> tuple[Rows, bool]:
    """With as many whole columns as fit; and whether any were left out."""
    columns = Columns(run, _narrow, most_values=MOST_VALUES)
    reach = max(ROWS_MEASURED, size.height)
    near = range(max(latest - reach, 0), min(latest + reach, len(log)))
    measured = [columns.headings, *(_cells(columns, run, log[number]) for number in near)]
    widths = [min(width, WIDEST_CELL) for width in column_widths([cells[:MOST_COLUMNS] for cells in measured])]
    room = size.width - 1  # beside the scrollbar
    while len(widths) > 1 and sum(widths) + len(widths) > room:
        widths.pop()

    def text(cells: list[str]) -> str:
        return " " + " ".join(map(flush_right, (fit(cell, WIDEST_CELL) for cell in cells), widths))

    def row(number: int) -> Line:
        ink = Ink.PLAIN if number < latest else Ink.FAINT
        if number == latest:
            ink = Ink.CHOSEN
        return [Phrase(text(_cells(columns, run, log[number])), ink)]

    return Rows(len(log), row, [Phrase(text(columns.headings), Ink.FAINT)]), len(widths) < len(columns.headings)
