"""The Points pane, in whichever view is chosen."""

from perceptron_tui.tui import reports
from perceptron_tui.tui.canvas import Canvas
from perceptron_tui.tui.panes import distance, path, scatter
from perceptron_tui.tui.scene import Scene
from perceptron_tui.tui.stylesheet import Ink


def confusion(box: Canvas, inside: Canvas, scene: Scene) -> None:
    matrix, first = scene.run.confusion(), scene.view.first_class
    head, *rows = reports.confusion_lines(scene.run, matrix, first)
    box.heading("confusion matrix")
    box.caption([(f"held out: {matrix.sum() - matrix.trace()} of {matrix.sum()} wrong", Ink.PLAIN)])
    inside.put(1, 1, head, Ink.FAINT)
    for y, row in enumerate(rows[: inside.height], 2):
        inside.put(1, y, row)


VIEWS = {"scatter": scatter.draw, "distance": distance.draw, "path": path.draw, "confusion": confusion}


def draw(box: Canvas, inside: Canvas, scene: Scene) -> None:
    VIEWS[scene.view.chart](box, inside, scene)
