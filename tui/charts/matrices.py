"""The views that are tables of numbers. Each starts at some row and column, so that a large one can be scrolled."""

from perceptron_tui.model.analysis import outcome
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.charts.picture import Picture
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import aligned, confusion_lines, weight_names
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Line, Phrase, hint

MOST_SHOWN = 60


def _lines(texts: list[str]) -> list[Line]:
    head, *rows = texts
    return [[], [Phrase(f" {head}", Ink.FAINT)], *([Phrase(f" {row}")] for row in rows)]


def confusion(scene: Scene, first: int) -> Picture:
    """The held-out rows, counted by their true class and the guess."""
    matrix = outcome.confusion(scene.run)
    total = Phrase(f"held out: {matrix.sum() - matrix.trace()} of {matrix.sum()} wrong")
    return Picture(_lines(confusion_lines(scene.run, matrix, first)), [Phrase("confusion matrix", Ink.FAINT)], [total])


def gram(scene: Scene, first: int) -> Picture:
    """The kernel of each pair of training points."""
    problem = scene.run.problem
    shown = slice(first, first + MOST_SHOWN)
    assert problem.pipeline.kernel
    names = weight_names(scene.run, 0)[shown]
    rows = [[name, *map(rounded, row)] for name, row in zip(names, problem.x[shown, shown].tolist(), strict=True)]
    legend = [Phrase(f"K(a, b) = {problem.pipeline.kernel.formula}"), hint("E exports", "E", Ink.FAINT)]
    return Picture(_lines(aligned([["", *names], *rows])), [Phrase("Gram matrix", Ink.FAINT)], legend)
