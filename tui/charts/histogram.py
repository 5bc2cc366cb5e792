"""How many trials needed how many updates."""

from collections.abc import Sequence

import numpy as np

from perceptron_tui.model.analysis import trials
from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.analysis.trials import Trial
from perceptron_tui.tui.charts.plot import Chart
from perceptron_tui.tui.charts.raster import Raster
from perceptron_tui.tui.text import Ink, Line, Phrase


def draw(done: Sequence[Trial], most_updates: int, width: int, height: int) -> list[Line]:
    size, counts = trials.histogram(done, most_updates, max(min(width // 2 - 3, 30), 1))
    if not any(counts):
        return [[Phrase("no run has converged", Ink.FAINT)]]
    raster = Raster.blank(width, height - 1)
    across, up = Span(0, size * len(counts)), Span.around(0, max(*counts, 4))
    if chart := Chart.framed(raster, across, up, across.ticks(width // 9, size), up.ticks(height // 3, 1)):
        xs = chart.centres(np.arange(chart.area.width), 0)[0]
        chart.columns(xs, np.array(counts, float)[(xs // size).astype(int)], Ink.POSITIVE)
    return [[Phrase("runs by updates to convergence", Ink.FAINT)], *raster.lines()]
