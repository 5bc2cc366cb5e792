"""The path that two of the weights took."""

from functools import lru_cache

import numpy as np

from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.geometry import Span
from perceptron_tui.model.path import early_updates, opening, weight_path
from perceptron_tui.model.run import Run
from perceptron_tui.tui.canvas import Canvas, fit_name
from perceptron_tui.tui.plot import Chart
from perceptron_tui.tui.scene import Scene
from perceptron_tui.tui.stylesheet import Ink

_early_updates = lru_cache(maxsize=2)(early_updates)


def _path(run: Run, unit: int) -> Floats:
    return run.in_data_units(weight_path(run, _early_updates(*opening(run), unit), unit))


def draw(box: Canvas, inside: Canvas, scene: Scene) -> None:
    run, (a, b) = scene.run, scene.view.axes
    columns, names = [a, b if a != b else -1], (*run.problem.names, "bias")
    paths = [_path(run, scene.unit)[:, columns]]
    if scene.pinned and scene.pinned.data.inputs == run.data.inputs:
        paths.append(_path(scene.pinned, scene.unit)[:, columns])
    box.heading(f"weight path  ↑ {fit_name(names[columns[1]], 9)}  → {fit_name(names[a], 9)}")
    box.caption(
        [
            ("S start", Ink.STRONG),
            ("@ now", Ink.GOOD),
            ("⠒ path", Ink.LEARNED),
            *[("~ pinned", Ink.GHOST)] * (len(paths) > 1),
        ]
    )
    across, up = (Span.around(float(weights.min()), float(weights.max())) for weights in np.vstack(paths).T)
    if not (chart := Chart.framed(inside, across, up)):
        return
    for path in paths[1:]:
        chart.draw(path[:, 0], path[:, 1], Ink.GHOST, "~")
    chart.draw(paths[0][:, 0], paths[0][:, 1], Ink.LEARNED)
    chart.area.put(*chart.cell(*paths[0][0]), "S", Ink.STRONG)
    chart.area.put(*chart.cell(*paths[0][-1]), "@", Ink.GOOD)
