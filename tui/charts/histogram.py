"""How many trials needed how many updates."""

from collections.abc import Sequence

import numpy as np

from perceptron_tui.model.analysis import trials
from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.analysis.trials import Trial
from perceptron_tui.tui.charts.description import Axis
from perceptron_tui.tui.charts.plot import Chart
from perceptron_tui.tui.charts.raster import Raster
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.text import Line, Phrase


def draw(done: Sequence[Trial], end: int, width: int, height: int) -> list[Line]:
    size, counts, beyond = trials.histogram(done, end, max(min(width // 2 - 3, 30), 1))
    if not any(counts):
        return [[Phrase("no run has converged", Ink.FAINT)]]
    lines = [[Phrase("runs by updates to convergence", Ink.FAINT)]]
    across = Span(0, size * len(counts))
    up = Span.around(0, max(*counts, 4))
    if beyond:
        lines.append([Phrase(f"and {beyond:,} more, at {size * len(counts):,} or over", Ink.FAINT)])
    raster = Raster.blank(width, height - len(lines))
    axes = Axis(across, ticks=across.ticks(width // 9, size)), Axis(up, ticks=up.ticks(height // 3, 1))
    if chart := Chart.framed(raster, *axes):
        xs = chart.centres(np.arange(chart.area.width), 0)[0]
        chart.columns(xs, np.array(counts, float)[(xs // size).astype(int)], Ink.PLAIN)
    return [*lines, *raster.lines()]
