"""One point's arithmetic in words: the sum, the guess, the error, and what became of the weights."""

from perceptron_tui.model.learning.updates import KeptStatus
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.step import network, neuron, outcomes
from perceptron_tui.tui.step.arithmetic import Sum
from perceptron_tui.tui.step.outcomes import Case, case_of
from perceptron_tui.tui.text import Line, Phrase, length, width

NEURON_ROWS = 4
NEURON_WIDTH = 60


def draw(scene: Scene, room: int, height: int) -> list[Line]:
    """With the neuron above, where there are rows to spare."""
    case = case_of(scene)
    if not case or not case.is_finite or not len(case.weights):
        nothing_wrong = len(scene.run.problem.y) and not case
        return [[Phrase("no point is wrong" if nothing_wrong else "no sum to show", Ink.FAINT)]]

    title = Phrase(f"{case.title}: ", Ink.STRONG)
    if scene.hides_results:
        terms = _written(case, room - width(title.text), 0)[1].rpartition(" = ")[0]
        return [[title, Phrase(terms), Phrase(" = ?", Ink.FOCUS)]]

    ending = outcomes.guess_and_target(scene, case)
    written, text = _written(case, room - width(title.text), length(ending))
    lines = [[title, Phrase(text)], []]
    if length([*lines[0], *ending]) <= room:
        lines[0] += ending
    else:
        lines[1] += [ending[0]._replace(text=ending[0].text.lstrip()), *ending[1:], Phrase(" · ", Ink.FAINT)]
    lines[1] += outcomes.outcome(scene, case, written, room - length(lines[1]))
    if scene.run.settings.hidden:
        return network.draw(scene, case, lines, room, height)
    if explain := scene.run.rule.reported.explain:
        lines.append([Phrase(explain(_kept_status(scene)), Ink.FAINT)])

    spare = height - len(lines)
    if spare < NEURON_ROWS or room < NEURON_WIDTH:
        return lines
    return [*neuron.draw(scene, case, written, room, spare), *lines]


def _written(case: Case, room: int, ending: int) -> tuple[Sum, str]:
    """The sum, and its line. To show every term it gives up the ending's room, then a digit, and then the spaces."""

    def line(written: Sum, spaced: bool = True) -> str:
        return f"{written.left_side(spaced)} = {written.total}"

    exact = Sum.of(case.inputs, case.weights, case.total)
    if width(line(exact)) <= room - ending:
        return exact, line(exact)
    rough = Sum.of(case.inputs, case.weights, case.total, rough=True)
    if width(line(rough)) <= room - ending:
        return rough, line(rough)
    for written, spaced in (exact, True), (rough, True), (rough, False):
        if width(line(written, spaced)) <= room:
            return written, line(written, spaced)
    for parts in range(min(len(exact.terms), max(room // 5, 2)), 1, -1):
        if width(line(exact.folded(parts))) <= room:
            return exact, line(exact.folded(parts))
    return rough, line(rough.folded(2))


def _kept_status(scene: Scene) -> KeptStatus:
    run, unit = scene.run, scene.unit
    assert scene.working
    return KeptStatus(
        steps=run.state.steps_of(unit),
        just_stepped=run.taken is not None,
        has_converged=run.state.has_converged(unit),
        are_same=bool((scene.answer.scaled == scene.working.scaled).all()),
        kept_wrong=scene.evaluation.total,
        working_wrong=lambda: run.judge(unit, working=True).total,
    )
