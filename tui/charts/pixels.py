"""Where the inputs are a square of pixels: the point in hand, and each perceptron's weights, as images."""

from functools import lru_cache

from perceptron_tui.model.data.problem import Problem
from perceptron_tui.tui.charts.description import Gallery, Image, Room, up_to_1
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import unit_name
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Phrase

MOST_UNITS = 63


def describe(scene: Scene, room: Room) -> Gallery:
    problem, side = scene.run.problem, scene.run.data.image_side
    images, first = [], scene.unit
    if scene.point is not None:
        low, high = _range(problem)
        label = int(problem.y[scene.point])
        title = f"#{problem.number(scene.point)}, a {problem.data.classes[label]}"
        pixels = (problem.raw[scene.point] - low) / (high - low or 1.0)
        images.append(Image(title, pixels.reshape(side, side), (Ink.GREY, Ink.GREY)))
        if scene.shows_all_classes:
            first = label

    if scene.run.settings.hidden:
        rows = scene.run.fitted.layers[0]
        layer, chosen = scene.view.hidden_unit or (0, 0)
        for index in range(chosen if layer == 0 else 0, len(rows))[:MOST_UNITS]:
            weights = up_to_1(rows[index, : side * side].reshape(side, side))
            images.append(Image(f"weights of {unit_name(scene.run, 0, index)}", weights, scene.sign_inks))
        signs = [Phrase("█ plus", scene.sign_inks[1]), Phrase("█ minus", scene.sign_inks[0])]
        return Gallery(f"{side}×{side} pixels", images, signs)
    others = [unit for unit in range(problem.units) if unit != first and scene.shows_all_classes]
    for unit in first, *others:
        mark = scene.marks[problem.positive(unit)]
        against = scene.marks[0].ink if problem.units == 1 else Ink.GREY
        weights = scene.run.perceptrons[unit].scaled[: side * side].reshape(side, side)
        images.append(Image(f"weights for {mark.name}", up_to_1(weights), (against, mark.ink)))
    return Gallery(f"{side}×{side} pixels", images, _legend(scene, images[-1]))


def _legend(scene: Scene, weights: Image) -> list[Phrase]:
    if not scene.screen.shaded:
        return [Phrase("░▒▓█ speaks for the class"), Phrase("- = against it")]
    if scene.shows_all_classes:
        return [Phrase("colour speaks for the class"), Phrase("grey against it", Ink.GREY)]
    return [Phrase(f"█ for {scene.sides[1]}", weights.inks[1]), Phrase(f"█ for {scene.sides[0]}", weights.inks[0])]


@lru_cache(maxsize=1)
def _range(problem: Problem) -> tuple[float, float]:
    return float(problem.raw.min()), float(problem.raw.max())
