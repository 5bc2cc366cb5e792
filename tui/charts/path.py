"""The path that two of the weights took."""

import numpy as np

from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.analysis.update_log import weight_path
from perceptron_tui.tui.charts.description import DOTS, Axis, Curve, Label, Look, Plot, Room
from perceptron_tui.tui.charts.scatter import PINNED
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.state.scene import Scene

BIAS = -1
PATH = Look(Ink.STRONG, DOTS, ".")


def describe(scene: Scene, room: Room) -> Plot:
    run = scene.run
    window = scene.view.window
    a, b = scene.view.axes
    columns = [a, b if a != b else BIAS]
    own = weight_path(run, scene.unit)[:, columns]
    pinned = own[:0]
    if scene.pinned and scene.pinned.data.inputs == run.data.inputs and scene.pinned.learner.is_linear:
        pinned = weight_path(scene.pinned, scene.unit)[:, columns]

    across, up = (Span.around(float(weights.min()), float(weights.max())) for weights in np.vstack([own, pinned]).T)
    names = [(*scene.input_features, "bias")[column] for column in columns]
    plot = Plot(Axis(window.across(across), names[0]), Axis(window.up(up), names[1]), "weight path")
    plot.lines = [Curve("pinned", PINNED, pinned[:, 0], pinned[:, 1]), Curve("path", PATH, own[:, 0], own[:, 1])]
    plot.labels = [
        Label("start", own[0, 0], own[0, 1], "S", Ink.STRONG),
        Label("now", own[-1, 0], own[-1, 1], "@", Ink.FOCUS),
    ]
    return plot
