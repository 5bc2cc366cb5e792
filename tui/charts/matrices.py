"""The views that are tables of numbers."""

from perceptron_tui.model.analysis import outcome
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.charts.description import Matrix, Room
from perceptron_tui.tui.charts.plot import Picture
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import CONFUSION_CORNER, aligned, weight_names
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Phrase, hint

MOST_SHOWN = 60


def confusion(scene: Scene, room: Room) -> Matrix:
    """The held-out rows, counted by their true class and the guess."""
    counts = outcome.confusion(scene.run)
    total = Phrase(f"held out: {counts.sum() - counts.trace()} of {counts.sum()} wrong")
    return Matrix("confusion matrix", CONFUSION_CORNER, scene.run.data.classes, counts, [total])


def gram(scene: Scene, room: Room) -> Matrix:
    """The kernel of each pair of training points."""
    problem = scene.run.problem
    assert problem.pipeline.kernel
    legend = [Phrase(f"K(a, b) = {problem.pipeline.kernel.formula}"), hint("E exports", "E", Ink.FAINT)]
    return Matrix("Gram matrix", "", weight_names(scene.run, 0), problem.x, legend)


def draw(matrix: Matrix, first: int) -> Picture:
    """From some row and column on, so that a large one can be scrolled."""
    shown = slice(first, first + MOST_SHOWN)
    names = [name[:15] for name in matrix.names[shown]]
    rows = [[name, *map(rounded, row)] for name, row in zip(names, matrix.values[shown, shown].tolist(), strict=True)]
    head, *body = aligned([[matrix.corner, *names], *rows])
    lines = [[], [Phrase(f" {head}", Ink.FAINT)], *([Phrase(f" {row}")] for row in body)]
    return Picture(lines, [Phrase(matrix.title, Ink.FAINT)], matrix.legend)
