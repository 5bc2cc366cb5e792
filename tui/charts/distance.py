"""Each point's signed distance from the boundary. With any number of inputs, the line here splits right from wrong."""

import math
from functools import lru_cache

import numpy as np

from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.arrays import Floats, Indices, Labels
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.learning.neuron import fires
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.charts.crowd import Crowd, class_legend, shade, spans
from perceptron_tui.tui.charts.picture import Picture
from perceptron_tui.tui.charts.plot import Chart
from perceptron_tui.tui.charts.raster import Raster
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Ink, Phrase, as_many_as_fit, fit_name, hint

DEPTH = 400
"""The axis is straight out to its reach over this, and logarithmic beyond. So it can hold still, yet show detail."""
ACROSS = Span(-math.asinh(DEPTH), math.asinh(DEPTH))


@lru_cache(maxsize=2)
def _reach(problem: Problem) -> float:
    longest = float(np.einsum("ij,ij->i", problem.x, problem.x).max(initial=0))
    return max(math.sqrt(longest), 1e-100) if longest else 1.0


def draw(scene: Scene, width: int, height: int) -> Picture:
    run, problem, axis = scene.run, scene.run.problem, scene.view.axes[1]
    titles = [f"→ distance  ↑ {fit_name(run.data.inputs[axis], max(width - 29, 6))}"]
    if len(run.data.inputs) > 2:
        titles.append(f"{len(run.data.inputs)} inputs")
    heading = [Phrase(as_many_as_fit(titles, width - 15)[0], Ink.FAINT)]

    raster, unit_length = Raster.blank(width, height), _reach(problem) / DEPTH
    chart = Chart.framed(raster, ACROSS, spans(problem)[axis], x_ticks=_ticks(problem, 3 if width > 90 else 2))
    if not chart:
        return Picture([], heading)
    middle = chart.cell(0.0, chart.up.low)[0]
    shade(chart, np.arange(chart.area.width) > middle)
    chart.draw(*chart.centres(np.array([middle, middle]), np.array([0, chart.area.height - 1])), Ink.LEARNED, "│")
    cells = _cells(chart, scene.answer.distances(problem.x) / unit_length, problem.raw[:, axis], scene.judged.guesses)
    crowd = Crowd.of(chart, cells, problem.y == problem.positive(scene.unit))
    crowd.draw(chart, scene.judged.wrong)

    legend = class_legend(scene)
    if run.taken and scene.before and scene.point is not None:
        # Here the line stays and the points move, so it is the point that is shown before its update.
        rows = [scene.point]
        guess = np.array([fires(run.taken.total(scene.unit), run.method.knobs)], np.int8)
        cell = _cells(chart, scene.before.distances(problem.x[rows]) / unit_length, problem.raw[rows, axis], guess)
        row, column = divmod(int(cell[0]), chart.area.width)
        chart.area.put(column, row, ":", Ink.BAD)
        legend.insert(2, Phrase(": before", Ink.BAD))
    crowd.single_out(chart, scene)
    legend += [*crowd.legend(chart), Phrase("│ boundary", Ink.LEARNED), hint("v next view", "v", Ink.FAINT)]
    return Picture(raster.lines(), heading, legend)


def _ticks(problem: Problem, count: int) -> dict[float, str]:
    """0, and so many powers of ten on each side."""
    reach = _reach(problem)
    top = math.floor(math.log10(reach))
    powers = [10.0**power for power in range(top, top - count, -1)]
    distances = sorted([0.0, *powers, *(-power for power in powers)])
    return {math.asinh(distance * DEPTH / reach): rounded(distance) for distance in distances}


def _cells(chart: Chart, lengths: Floats, heights: Floats, guesses: Labels) -> Indices:
    """The boundary has a column to itself, and each point goes to the side of its guess, however near it is."""
    width, middle = chart.area.width, chart.cell(0.0, chart.up.low)[0]
    cells = chart.cells(np.arcsinh(lengths.clip(-DEPTH, DEPTH).astype(np.float32)), heights)
    near = np.flatnonzero(abs(cells % width - middle) <= 1)
    cells[near] += np.where(guesses[near], middle + 1, middle - 1) - cells[near] % width
    return cells
