"""The points as a network's output sees them, where its last hidden layer has two units."""

import numpy as np

from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.activations import ACTIVATIONS
from perceptron_tui.model.learning.neuron import Hidden
from perceptron_tui.tui.charts import scatter
from perceptron_tui.tui.charts.description import Axis, Boundary, Cloud, Plot, Regions, Room
from perceptron_tui.tui.reports.wording import unit_name
from perceptron_tui.tui.state.scene import Scene


def describe(scene: Scene, room: Room) -> Plot:
    run = scene.run
    window = scene.view.window
    _, x, labels = scene.points_in_view
    *hidden, top = run.fitted.layers
    outputs = np.concatenate([Hidden(tuple(hidden), run.settings.units).outputs(band) for band in run.learner.bands(x)])
    lowest = ACTIVATIONS[run.settings.units].lowest
    across, up = (Span.around(lowest, column.max(initial=1.0)).scaled(1.3) for column in outputs.T)
    across, up = window.across(across), window.up(up)
    rows = top if scene.shows_all_classes else top[[scene.unit]]

    def sums(count_up: int, count_across: int) -> Floats:
        a, b, c = rows.T[:, :, None, None]
        found: Floats = a * across.spaced(count_across) + b * up.spaced(count_up)[:, None] + c
        return found

    names = [unit_name(run, len(hidden) - 1, unit) for unit in (0, 1)]
    plot = Plot(Axis(across, names[0]), Axis(up, names[1]), "as the output sees them")
    plot.regions = Regions(sums, scene.region_inks, is_graded=True)
    plot.lines.append(Boundary("the output's line", scatter.LEARNED, sums))
    plot.cloud = Cloud(outputs[:, 0], outputs[:, 1], labels, scene.marks)
    plot.wrong = scene.wrong_in_view
    plot.rings = scatter.rings(scene)
    plot.remarks = scatter.remarks(scene)
    return plot
