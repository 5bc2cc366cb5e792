"""One point forward through a network, and its error backward, with the numbers filled in."""

from perceptron_tui.model.analysis.outcome import Place
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.activations import ACTIVATIONS
from perceptron_tui.model.learning.network import Layers, one_point
from perceptron_tui.model.runs.fitted import Fitted
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import unit_name
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.step.arithmetic import Sum, digits_to_show, factor
from perceptron_tui.tui.step.outcomes import Case
from perceptron_tui.tui.text import Line, Phrase, length, width

ROWS = 5
"""For one hidden unit forward, the output's sum and its error, that unit backward, and its update."""
TWO_COLUMNS = 140


def draw(scene: Scene, case: Case, output_lines: list[Line], room: int, height: int) -> list[Line]:
    """The chosen unit, and as many of the others as there is room for."""
    fitted = scene.run.fitted_at(case.all_weights)
    way = one_point(scene.run.learner, fitted.layers, case.point, case.label)
    hidden = scene.run.settings.hidden
    chosen = scene.view.hidden_unit or (len(hidden) - 1, 0)
    side_by_side = room >= TWO_COLUMNS
    rows = height - len(output_lines) - 1
    others = [(layer, unit) for layer in reversed(range(len(hidden))) for unit in range(min(hidden[layer], height))]
    most_units = max(rows if side_by_side else rows // 2, 1)
    units = sorted([chosen, *(unit for unit in others if unit != chosen)][:most_units])
    if height <= len(output_lines):
        return output_lines

    line_room = room // 2 - 2 if side_by_side else room
    forward = [_forward(scene, fitted, way, unit, line_room) for unit in units]
    if case.label is None:
        return [*forward, *output_lines]
    backward = [_backward(scene, fitted, way, unit, line_room) for unit in units]
    update = _update(scene, fitted, way, chosen, room)
    if side_by_side:
        pairs = zip(forward, backward, strict=True)
        both = [[*left, Phrase(" " * (room // 2 - length(left))), *right] for left, right in pairs]
        return [*both, *output_lines, update]
    return [*forward, *output_lines, *reversed(backward), update][:height]


def _name(scene: Scene, unit: Place, arrow: str) -> Phrase:
    return Phrase(f"{arrow} {unit_name(scene.run, *unit)}", Ink.FOCUS if unit == scene.view.hidden_unit else Ink.STRONG)


def _fitting(inputs: Floats, weights: Floats, room: int, with_total: bool = True) -> tuple[str, str]:
    """A sum's left side and its total."""
    written = Sum.of(inputs, weights, float(inputs @ weights))
    if with_total:
        room -= len(written.total)
    for parts in range(len(written.terms) + 1, 1, -1):
        if width(written.folded(parts).left_side()) <= room:
            break
    return written.folded(parts).left_side(), written.total


def _forward(scene: Scene, fitted: Fitted, way: Layers, unit: Place, room: int) -> Line:
    layer, index = unit
    name = _name(scene, unit, "→")
    inputs = way.inputs[layer][0] if scene.run.settings.bias else way.inputs[layer][0, :-1]
    ending = f"; {scene.run.settings.units} → {rounded(way.inputs[layer + 1][0, index])}"
    terms, total = _fitting(inputs, fitted.layers[layer][index, : len(inputs)], room - width(name.text + ending) - 5)
    return [name, Phrase(f": {terms} = {total}{ending}")]


def _backward(scene: Scene, fitted: Fitted, way: Layers, unit: Place, room: int) -> Line:
    """Its slope, times each error that it feeds times the weight between them."""
    layer, index = unit
    name = _name(scene, unit, "←")
    activation = ACTIVATIONS[scene.run.settings.units]
    output = way.inputs[layer + 1][0, index]
    digits = 3 if activation.slope(output) > 0.1 else 6  # a slope near 0 is a small difference
    error, as_number = rounded(way.errors[layer][0, index]), rounded(activation.slope(output))
    as_formula = activation.slope_formula.format(factor(rounded(output, digits)))
    for slope in as_formula or as_number, as_number:
        left = room - width(f"{name.text}: error = {slope}×() = {error}")
        terms, _ = _fitting(way.errors[layer + 1][0], fitted.layers[layer + 1][:, index], left, with_total=False)
        if width(terms) <= left:
            break
    return [name, Phrase(f": error = {slope}×({terms}) = {error}")]


def _update(scene: Scene, fitted: Fitted, way: Layers, unit: Place, room: int) -> Line:
    run = scene.run
    layer, index = unit
    rate = run.settings.text("rate")
    error = factor(rounded(way.errors[layer][0, index]))
    text = f": w += {rate}×{error}×input"
    if run.learner.hyper.batch > 1:
        text += ", with its batch"
    if run.learner.hyper.drifts:
        text += f", and the weights {run.learner.hyper.drift_words}"
    if run.taken and run.taken.moved(0):
        before = fitted.layers[layer][index]
        after = run.fitted_at(run.taken.after).layers[layer][index]
        digits = min(digits_to_show(before, after), 7)
        for count in range(min(len(before), 12), 0, -1):
            old, new = (", ".join(rounded(w, digits) for w in each[:count]) for each in (before, after))
            more = ", …" if count < len(before) else ""
            if width(moved := f"{text} · ({old}{more}) → ({new}{more})") + 8 <= room:
                text = moved
                break
    return [_name(scene, unit, " "), Phrase(text, Ink.PLAIN if run.taken else Ink.FAINT)]
