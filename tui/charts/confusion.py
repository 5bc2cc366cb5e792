"""The held-out rows, counted by their true class and the guess."""

from perceptron_tui.tui.charts.picture import Picture
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import confusion_lines
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Phrase


def draw(scene: Scene, first_class: int) -> Picture:
    matrix = scene.run.confusion()
    head, *rows = confusion_lines(scene.run, matrix, first_class)
    lines = [[], [Phrase(f" {head}", Ink.FAINT)], *([Phrase(f" {row}")] for row in rows)]
    total = Phrase(f"held out: {matrix.sum() - matrix.trace()} of {matrix.sum()} wrong")
    return Picture(lines, [Phrase("confusion matrix", Ink.FAINT)], [total])
