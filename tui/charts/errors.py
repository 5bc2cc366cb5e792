"""Each epoch's counts, as a chart."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from perceptron_tui.model.analysis.geometry import Span, round_step
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.state import Counts
from perceptron_tui.model.runs.history import Log
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.charts.description import DOTS, Axis, Curve, Label, Look, Plot, Room
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import unusual
from perceptron_tui.tui.state.scene import Scene

MOST_RATE_MARKS = 20
FEW_EPOCHS = 10
"""Up to so many are drawn as that many marks, with no line between them."""


@dataclass(frozen=True)
class Series:
    name: str
    field: str
    """Of `Counts`."""
    ink: Ink
    mark: str
    """For a single value."""
    line: Look | None = None
    """For many; without one, it is marks all along."""

    def values(self, log: Log, unit: int) -> Floats:
        values: Floats = Counts(log.rows)[self.field][:, unit % log.rows.shape[1]]
        return values


UPDATES = Series("updates", "updates", Ink.PLAIN, "•")
LOSS = Series("loss", "loss", Ink.PLAIN, "•")
TEST_LOSS = Series("test loss", "test_loss", Ink.HELD, "°")
LOSSES = (LOSS, TEST_LOSS)
TEST = Series("test", "test_wrong", Ink.HELD, "+")
WRONG = Series("wrong", "wrong", Ink.BAD, "■", Look(Ink.BAD, DOTS, "#"))
PINNED = Series("pinned", "wrong", Ink.GHOST, "~", Look(Ink.GHOST, DOTS, "~", "dashed"))


def series_of(run: Run) -> tuple[Series, ...]:
    """A rule with a loss updates at every point, so its loss takes the place of that count."""
    last = LOSS if run.rule.loss else UPDATES
    if not len(run.problem.test_y):
        return WRONG, last
    return (WRONG, TEST, *LOSSES) if "test_loss" in run.learner.count_names else (WRONG, TEST, last)


def describe(scene: Scene, room: Room) -> Plot:
    run, unit = scene.run, scene.counted_unit
    logs = dict.fromkeys(series_of(run), run.history.counts)
    if scene.pinned:
        logs[PINNED] = scene.pinned.history.counts
    longest = max(log.length for log in logs.values())
    lively = max((_last_change(log, unit, series) for series, log in logs.items() if log.length), default=0)
    end = Span.around(0, max(min(longest, lively + lively // 4 + 1), 5 if longest <= 5 else 10)).high
    window = scene.view.epochs_window
    across = window.within(Span(0, longest if window.whole and longest > end else end), least=4)
    title = f"flat to {longest}" if longest > across.high >= lively else ""

    first = max(math.floor(across.low), 1)
    last = math.ceil(across.high)
    values = {series: _thinned(log, unit, series, first, last, room.columns) for series, log in logs.items()}
    highest = max(heights.max(initial=0) for series, (_, heights) in values.items() if series not in LOSSES)
    up = Span.around(0, max(4.0, highest))
    if losses := {series: pair for series, pair in values.items() if series in LOSSES and len(pair[1])}:
        scale = round_step(max(1e-30, *(float(heights.max()) for _, heights in losses.values())))
        values |= {series: (epochs, heights * (up.high / scale)) for series, (epochs, heights) in losses.items()}
        title = f"top: loss {rounded(scale)}"

    plot = Plot(Axis(across, "epoch", counts=True), Axis(up, counts=True), title)
    is_few = across.width <= FEW_EPOCHS and not scene.pinned
    for series, (epochs, heights) in values.items():
        name = f"pinned: {_difference(scene.pinned, run)}" if scene.pinned and series == PINNED else series.name
        if series.line and not is_few and len(epochs) > 1:
            plot.series.append(Curve(name, series.line, epochs, heights))
        else:
            look = Look(series.ink, series.mark, series.mark)
            plot.series.append(Curve(name, look, epochs, heights, joined=False))
    _add_uprights(plot, run)
    return plot


def _add_uprights(plot: Plot, run: Run) -> None:
    """Where the rate changed, and where the run stands if it has gone back."""
    uprights = [("rate changed", epoch, "r", Ink.FAINT) for epoch in _rate_changes(run)[-MOST_RATE_MARKS:]]
    if run.epoch < run.history.epochs:
        uprights.append(("now", run.epoch, "@", Ink.FOCUS))
    top = plot.up.span.high
    for name, epoch, letter, ink in uprights:
        plot.lines.append(Curve("", Look(ink, "│", "|", "dotted"), np.array([epoch, epoch]), np.array([0, top])))
        plot.labels.append(Label(name, epoch, top, letter, ink))


def _rate_changes(run: Run) -> list[int]:
    rates = run.history.rates
    epochs = [change.epoch for change in rates[1:]]
    if rates and rates[-1].rate != run.settings.rate:
        epochs.append(run.epoch)
    return epochs


def _difference(pinned: Run, run: Run) -> str:
    names = [name for name in vars(run.settings) if getattr(run.settings, name) != getattr(pinned.settings, name)]
    said = [f"{name} {pinned.settings.text(name)[:12] or 'none'}" for name in names]
    return ", ".join(said or unusual(pinned)[:1] or [f"rate {pinned.settings.text('rate')}"])


@lru_cache(maxsize=16)
def _last_change(log: Log, unit: int, series: Series) -> int:
    """The epoch from which a series stays as it is. It searches from the end, in growing steps."""
    values = series.values(log, unit)
    end, step = log.length, 64
    while end > 0:
        start = max(end - step, 0)
        differs = np.flatnonzero(values[start:end] != values[-1])
        if len(differs):
            return start + int(differs[-1]) + 2
        end = start
        step = step * 8
    return 1


@lru_cache(maxsize=16)
def _thinned(log: Log, unit: int, series: Series, first: int, last: int, columns: int) -> tuple[Floats, Floats]:
    """Of those epochs, about as many as can be told apart, which keep every peak and trough."""
    values = series.values(log, unit)[first - 1 : last]
    places = max(2 * columns if series.line else columns, 0) + 2
    if len(values) <= places:
        return np.arange(float(first), first + len(values)), values
    starts = np.linspace(0, len(values), places // 2, endpoint=False).astype(int)
    extremes = np.column_stack([np.maximum.reduceat(values, starts), np.minimum.reduceat(values, starts)])
    return np.r_[np.repeat(starts + float(first), 2), first + len(values) - 1], np.r_[extremes.ravel(), values[-1]]
