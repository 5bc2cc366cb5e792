"""The Errors pane: each epoch's counts, as a chart and as exact numbers."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.message import Message

from perceptron_tui.model.words import rounded
from perceptron_tui.tui import keys
from perceptron_tui.tui.charts import drawing, errors
from perceptron_tui.tui.charts.errors import LOSSES, TEST, TEST_LOSS, UPDATES, WRONG
from perceptron_tui.tui.charts.plot import Picture
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Line, Phrase, hint, wrap
from perceptron_tui.tui.widgets.pane import BORDER_ROOM, Lines, Pane, spaced
from perceptron_tui.tui.widgets.table import Rows, Table

SIDE_BY_SIDE = 100
ROOM_FOR_BOTH = 7
WELCOME = "A perceptron moves its line until each class is on its own side."
HOW = (
    "It takes a point, multiplies each input by its weight, and adds up the products.",
    "The sign of that sum is its guess.",
    "After a wrong guess it moves each weight by rate × error × input.",
    "One pass over all the points is an epoch. This pane will chart how many are wrong after each.",
)
FIRST_KEYS = {"t": "trains one epoch", "L": "lessons, from zero", "e": "explains the screen"}


class ErrorsPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.SCROLL, keys.CHOOSE_EPOCH, keys.key("escape", "choose_none")]

    @dataclass
    class EpochChosen(Message):
        epoch: int

    def __init__(self) -> None:
        super().__init__(id="Errors")
        self.chart = Lines(id="curves", on_resize=self.redraw)
        self.table = Table(id="epochs", on_resize=self.redraw)
        self.chosen: int | None = None
        """The row picked out, if it is not the run's own."""
        self._centred_on: object = None

    def compose(self) -> ComposeResult:
        yield self.chart
        yield self.table

    def show(self, scene: Scene) -> None:
        if not self.scene or self.scene.run is not scene.run or scene.view.pane != self.id:
            self.chosen = None
        super().show(scene)

    def draw(self, scene: Scene) -> None:
        self.set_class(self.size.width >= SIDE_BY_SIDE, "-side-by-side")
        self.set_class(not scene.run.history.epochs or self.size.height < ROOM_FOR_BOTH, "-chart-alone")
        width, height = self.chart.size
        if scene.run.history.epochs or scene.pinned:
            picture = drawing.draw(errors.describe(scene, drawing.room_in(width, height)), width, height, scene.screen)
        else:
            picture = Picture(_welcome(width, height))
        self.chart.update(picture.lines)
        self.table.set_rows(_rows(scene, self.chosen, self.table.size.width))
        self._centre(scene)
        legend = picture.legend if self.chosen is None else [hint("Enter goes there", "enter")]
        self.label([*spaced(legend, self.outer_size.width - BORDER_ROOM)[1], *picture.heading], legend)

    def _centre(self, scene: Scene) -> None:
        """On the epoch that matters; but the table stays where the mouse has put it, until that changes."""
        epoch = scene.run.epoch if self.chosen is None else self.chosen
        state = epoch, self.table.rows.count, self.table.size
        if state != self._centred_on:
            self._centred_on = state
            self.table.centre_on(epoch, lowest_first=min(epoch, 1))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "move" or self.chosen is not None

    def action_move(self, by: int) -> None:
        assert self.scene
        run = self.scene.run
        self.chosen = min(max((run.epoch if self.chosen is None else self.chosen) + by, 0), run.history.epochs)

    def action_choose_none(self) -> None:
        self.chosen = None

    def action_choose_epoch(self) -> None:
        assert self.chosen is not None
        self.post_message(self.EpochChosen(self.chosen))
        self.chosen = None

    def on_table_clicked(self, event: Table.Clicked) -> None:
        self.post_message(self.EpochChosen(event.index))


def _welcome(width: int, height: int) -> list[Line]:
    """Until there is something to chart."""
    lines = [[hint(f" {key} ", key), hint(words, key, Ink.PLAIN)] for key, words in FIRST_KEYS.items()]
    about = [[Phrase(f" {text}")] for text in wrap(WELCOME, width - 2)]
    how: list[Line] = []
    for number, part in enumerate(HOW, 1):
        for label, text in zip_longest([str(number)], wrap(part, width - 5), fillvalue=" "):
            how.append([Phrase(f" {label}  ", Ink.STRONG), Phrase(text)])
    if len(about) + len(how) + 2 + len(lines) <= height:
        about = [*about, [], *how]
    if len(about) + 1 + len(lines) <= height:
        lines = [*about, [], *lines]
    return [*([] for _ in range((height - len(lines)) // 2)), *lines]


def _rows(scene: Scene, chosen: int | None, width: int) -> Rows:
    """A row for the start, and one for each epoch."""
    run, log = scene.run, scene.run.history.counts
    if not log.length:
        return Rows(0, lambda epoch: [])
    drawn = errors.series_of(run)
    shown = [each for each in (UPDATES, WRONG, TEST, *LOSSES) if each in drawn or (each == UPDATES and width > 50)]
    if TEST_LOSS in shown and width < 44:
        shown.remove(TEST)
    room = min((width - 2) // (len(shown) + 1), 10)
    sizes = [max(room, len(series.name) + 1) for series in shown]
    epoch_room = max(room - 1, 5)

    def row(epoch: int) -> Line:
        cells = ["start"]
        if epoch:
            values = [series.values(log, scene.counted_unit)[epoch - 1] for series in shown]
            cells = [rounded(v, 3) if series in LOSSES else f"{v:.0f}" for series, v in zip(shown, values, strict=True)]
        text = "▸" if epoch == run.epoch < log.length else " "
        text += str(epoch).rjust(epoch_room)
        text += "".join(f" {cell}".rjust(size) for cell, size in zip(cells, sizes, strict=False))
        if epoch == chosen:
            return [Phrase(text, Ink.CHOSEN)]
        return [Phrase(text, Ink.FAINT if epoch > run.epoch else Ink.PLAIN)]

    heading = [Phrase(series.name.rjust(size), series.ink) for series, size in zip(shown, sizes, strict=True)]
    return Rows(log.length + 1, row, [Phrase("epoch".rjust(epoch_room + 1), Ink.FAINT), *heading])
