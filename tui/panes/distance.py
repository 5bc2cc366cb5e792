"""Each point's signed distance from the boundary. With any number of inputs, the line here splits right from wrong."""

import math
from functools import lru_cache

import numpy as np

from perceptron_tui.model.geometry import Span
from perceptron_tui.model.problem import Problem
from perceptron_tui.tui.canvas import Canvas, fit_name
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

    name, count = fit_name(run.data.inputs[axis], 12), len(run.data.inputs)
    box.heading(f"→ distance  ↑ {name}" + f" · {count} inputs" * (count > 2))
    if not (chart := Chart.framed(inside, across, marks.spans(problem)[axis], x_ticks=ticks)):
        return
    weights, width = run.tidied(run.reported[scene.unit]), chart.area.width
    sums = problem.x @ (weights[:-1] / ((np.linalg.norm(weights[:-1]) or 1.0) * unit_length))
    sums += weights[-1] / ((np.linalg.norm(weights[:-1]) or 1.0) * unit_length)

    # The boundary has a column to itself, and each point goes to the side of its guess, however near it is.
    middle = chart.cell(0.0, chart.up.low)[0]
    cells = chart.cells(np.arcsinh(sums.astype(np.float32).clip(-DEPTH, DEPTH)), problem.raw[:, axis])
    near = np.flatnonzero(abs(cells % width - middle) <= 1)
    cells[near] += middle - 1 + 2 * scene.judged.guesses[near].astype(int) - cells[near] % width

    marks.shade(chart, np.arange(width) > middle)
    chart.draw(*chart.centres(np.array([middle] * 2), np.array([0, chart.area.height - 1])), Ink.LEARNED, "│")
    crowd = marks.Crowd.of(chart, cells, problem.y == problem.positive(scene.unit))
    crowd.draw(chart, scene.judged.wrong)
    crowd.single_out(chart, scene)
    box.caption(
        [*marks.legend(scene), *crowd.crowded_legend(chart), ("│ boundary", Ink.LEARNED), ("v next view", Ink.FAINT)]
    )
