"""Each epoch's counts, as a chart."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from perceptron_tui.model.analysis.geometry import Span, round_step
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.counts import Counts
from perceptron_tui.model.runs.history import Log
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.charts.picture import Picture
from perceptron_tui.tui.charts.plot import DOTS, Chart
from perceptron_tui.tui.charts.raster import Raster
from perceptron_tui.tui.reports.wording import unusual
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Ink, Phrase, hint

MOST_RATE_MARKS = 20


@dataclass(frozen=True)
class Series:
    name: str
    field: str
    """Of `Counts`."""
    marker: str
    ink: Ink

    def values(self, log: Log, unit: int) -> Floats:
        values: Floats = getattr(Counts(log.rows), self.field)[:, unit]
        return values


UPDATES = Series("updates", "updates", "•", Ink.NEGATIVE)
LOSS = Series("loss", "loss", "*", Ink.NEGATIVE)
TEST = Series("test", "test_wrong", "+", Ink.POSITIVE)
WRONG = Series("wrong", "wrong", DOTS, Ink.LEARNED)
PINNED = Series("pinned", "wrong", "~", Ink.GHOST)


def series_of(run: Run) -> tuple[Series, ...]:
    """In the order drawn. A rule with a loss updates at every point, so its loss takes the place of that count."""
    first = LOSS if run.rule.loss else UPDATES
    return (first, TEST, WRONG) if len(run.problem.test_y) else (first, WRONG)


def draw(scene: Scene, width: int, height: int) -> Picture:
    run = scene.run
    if not run.history.epochs and not scene.pinned:
        invitation = [hint(" t", "t"), hint(" trains one epoch.", "t", Ink.FAINT)]
        return Picture(
            [*([] for _ in range(min(height // 2, height - 2))), [Phrase(" Nothing yet.", Ink.FAINT)], invitation]
        )

    legend = [Phrase(f"{'⠒' if each.marker == DOTS else each.marker} {each.name}", each.ink) for each in series_of(run)]
    if scene.pinned:
        legend.insert(0, Phrase(f"~ pinned: {_difference(scene.pinned, run)}", Ink.GHOST))
    raster = Raster.blank(width, height)
    remark = _draw_curves(raster, scene) if raster.cells.size else ""
    return Picture(raster.lines(), [Phrase(remark, Ink.FAINT)] if remark else [], legend)


def _draw_curves(raster: Raster, scene: Scene) -> str:
    """Gives a remark on what the chart leaves out or rescales."""
    run, unit = scene.run, scene.unit
    shown = [(series, run.history.counts) for series in series_of(run)]
    if scene.pinned:
        shown.insert(0, (PINNED, scene.pinned.history.counts))
    logs = {log for _, log in shown if log.length}
    longest = max((log.length for log in logs), default=0)
    lively = max((_last_change(log, unit, series_of(run)) for log in logs), default=0)
    end = int(Span.around(0, max(min(longest, lively + lively // 4 + 1), 10)).high)
    remark = f"flat to {longest}" if longest > end else ""

    curves = {series: _curve(log, unit, series, end, raster.width) for series, log in shown}
    highest = max(values.max(initial=0) for series, (_, values) in curves.items() if series != LOSS)
    top = Span.around(0, max(4.0, highest)).high
    across, up = Span(0, end), Span(0, top)
    y_ticks = up.ticks(min(raster.height // 2, 9), 1) if raster.height > 9 else {0.0: "0", top: rounded(top)}
    # With no room for axes, the shape alone.
    chart = Chart.framed(raster, across, up, across.ticks(raster.width // 8, 1), y_ticks) or Chart(raster, across, up)

    changes = _rate_changes(run)
    uprights = [(epoch, Ink.FAINT, "r") for epoch in changes[-MOST_RATE_MARKS:]]
    if run.epoch < run.history.epochs:
        uprights.append((run.epoch, Ink.FOCUS, "@"))
    for epoch, ink, _ in uprights:
        chart.draw([epoch, epoch], [0, top], ink, "│")
    if LOSS in curves and run.history.epochs:
        epochs, losses = curves[LOSS]
        scale = round_step(max(float(losses.max()), 1e-30))
        curves[LOSS] = epochs, losses * (top / scale)
        remark = f"top: loss {rounded(scale)}"
    chart.draw_curves([(epochs, values, series.ink, series.marker) for series, (epochs, values) in curves.items()])
    for epoch, ink, label in uprights:
        chart.area.put(chart.cell(epoch, top)[0], 0, label, ink)
    return "r: rate changed" if changes and not remark else remark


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


@lru_cache(maxsize=8)
def _last_change(log: Log, unit: int, shown: tuple[Series, ...]) -> int:
    """The epoch from which these series stay as they are. It searches from the end, in growing steps."""
    columns = [series.values(log, unit) for series in shown]
    end, step = log.length, 64
    while end > 0:
        start = max(end - step, 0)
        differs = np.flatnonzero(np.logical_or.reduce([values[start:end] != values[-1] for values in columns]))
        if len(differs):
            return start + int(differs[-1]) + 2
        end, step = start, step * 8
    return 1


@lru_cache(maxsize=16)
def _curve(log: Log, unit: int, series: Series, epochs: int, width: int) -> tuple[Floats, Floats]:
    """About as many points as can be told apart, which keep every peak and trough."""
    values = series.values(log, unit)[:epochs]
    places = (2 * width if series.marker == DOTS else width) + 2
    if len(values) <= places:
        return np.arange(1.0, len(values) + 1), values
    starts = np.linspace(0, len(values), places // 2, endpoint=False).astype(int)
    extremes = np.column_stack([np.maximum.reduceat(values, starts), np.minimum.reduceat(values, starts)])
    return np.r_[np.repeat(starts + 1.0, 2), len(values)], np.r_[extremes.ravel(), values[-1]]
