"""Each point's signed distance from the boundary. With any number of inputs, the line here splits right from wrong."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model import loop
from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.geometry import Span
from perceptron_tui.model.problem import Problem
from perceptron_tui.tui.canvas import Canvas, Words, fit_name, joined
from perceptron_tui.tui.panes import marks
from perceptron_tui.tui.plot import Chart
from perceptron_tui.tui.scene import Scene
from perceptron_tui.tui.stylesheet import Ink
from perceptron_tui.tui.words import brief

DEPTH = 400
"""The axis is straight out to its reach over this, and logarithmic beyond. So it can hold still, yet show detail."""


@lru_cache(maxsize=2)
def _reach(problem: Problem) -> float:
    longest = float(np.einsum("ij,ij->i", problem.x, problem.x).max(initial=0))
    return max(math.sqrt(longest), 1e-100) if longest else 1.0


def draw(box: Canvas, inside: Canvas, scene: Scene) -> None:
    run, problem, axis = scene.run, scene.run.problem, scene.view.axes[1]
    unit_length, across = _reach(problem) / DEPTH, Span(-math.asinh(DEPTH), math.asinh(DEPTH))
    top = math.floor(math.log10(_reach(problem)))
    powers = [10.0**power for power in range(top, top - 2 - (inside.width > 90), -1)]
    ticks = {math.asinh(d / unit_length): brief(d) for d in sorted([0.0, *powers, *(-power for power in powers)])}

    name, count = fit_name(run.data.inputs[axis], max(box.width - 31, 6)), len(run.data.inputs)
    box.heading(joined([f"→ distance  ↑ {name}", *[f"{count} inputs"] * (count > 2)], box.width - 17)[0])
    if not (chart := Chart.framed(inside, across, marks.spans(problem)[axis], x_ticks=ticks)):
        return
    width, middle = chart.area.width, chart.cell(0.0, chart.up.low)[0]

    def cells(rows: slice, weights: Floats, positive: Any) -> NDArray[np.intp]:
        """The boundary has a column to itself, and each point goes to the side of its guess, however near it is."""
        weights = run.tidied(weights)
        weights = weights / ((np.linalg.norm(weights[:-1]) or 1.0) * unit_length)
        lengths = (problem.x[rows] @ weights[:-1] + weights[-1]).clip(-DEPTH, DEPTH)
        found = chart.cells(np.arcsinh(lengths.astype(np.float32)), problem.raw[rows, axis])
        near = np.flatnonzero(abs(found % width - middle) <= 1)
        found[near] += middle - 1 + 2 * positive[near].astype(int) - found[near] % width
        return found

    marks.shade(chart, np.arange(width) > middle)
    chart.draw(*chart.centres(np.array([middle] * 2), np.array([0, chart.area.height - 1])), Ink.LEARNED, "│")
    placed = cells(slice(None), run.reported[scene.unit], scene.judged.guesses)
    crowd = marks.Crowd.of(chart, placed, problem.y == problem.positive(scene.unit))
    crowd.draw(chart, scene.judged.wrong)
    words: list[Words] = marks.legend(scene)
    if (step := run.taken) and (index := scene.point) is not None and step.last[scene.unit, loop.ERROR]:
        # Here the line stays and the points move, so it is the point that is shown before its update.
        fired = np.array([loop.fires(step.last[scene.unit, loop.SUM], run.how)])
        row, column = divmod(int(cells(slice(index, index + 1), step.before[scene.unit], fired)[0]), width)
        chart.area.put(column, row, ":", Ink.BAD)
        words.insert(2, (": before", Ink.BAD))
    crowd.single_out(chart, scene)
    box.caption([*words, *crowd.crowded_legend(chart), ("│ boundary", Ink.LEARNED), ("v next view", Ink.FAINT)])
