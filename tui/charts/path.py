"""The path that two of the weights took."""

import numpy as np

from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.analysis.path import weight_path
from perceptron_tui.tui.charts.picture import Picture
from perceptron_tui.tui.charts.plot import Chart
from perceptron_tui.tui.charts.raster import Raster
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Ink, Phrase, fit_name

BIAS = -1


def draw(scene: Scene, width: int, height: int) -> Picture:
    run, (a, b) = scene.run, scene.view.axes
    columns = [a, b if a != b else BIAS]
    names = [fit_name((*run.problem.names, "bias")[column], 9) for column in columns]
    own = weight_path(run, scene.unit)[:, columns]
    legend = [Phrase("S start", Ink.STRONG), Phrase("@ now", Ink.GOOD), Phrase("⠒ path", Ink.LEARNED)]
    pinned = own[:0]
    if scene.pinned and scene.pinned.data.inputs == run.data.inputs:
        pinned = weight_path(scene.pinned, scene.unit)[:, columns]
        legend.append(Phrase("~ pinned", Ink.GHOST))

    raster = Raster.blank(width, height)
    across, up = (Span.around(float(weights.min()), float(weights.max())) for weights in np.vstack([own, pinned]).T)
    if chart := Chart.framed(raster, across, up):
        chart.draw(pinned[:, 0], pinned[:, 1], Ink.GHOST, "~")
        chart.draw(own[:, 0], own[:, 1], Ink.LEARNED)
        chart.area.put(*chart.cell(*own[0]), "S", Ink.STRONG)
        chart.area.put(*chart.cell(*own[-1]), "@", Ink.GOOD)
    return Picture(raster.lines(), [Phrase(f"weight path  ↑ {names[1]}  → {names[0]}", Ink.FAINT)], legend)
