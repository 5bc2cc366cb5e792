"""One point's arithmetic in words: the sum, the guess, the error, and what became of the weights."""

from perceptron_tui.model.learning.answers import KeptStatus
from perceptron_tui.model.learning.neuron import fires
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Line, Phrase, hint, length, width
from perceptron_tui.tui.working import neuron
from perceptron_tui.tui.working.arithmetic import Sum, digits_to_show
from perceptron_tui.tui.working.case import Case, case_of, class_name, guess_text, is_wrong_guess, why_words

NEURON_ROWS = 4
NEURON_WIDTH = 60


def draw(scene: Scene, room: int, height: int) -> list[Line]:
    """With the neuron above, where there are rows to spare."""
    case = case_of(scene)
    if not case or not case.is_finite:
        nothing_wrong = len(scene.run.problem.y) and not case
        return [[Phrase("no point is wrong" if nothing_wrong else "no sum to show", Ink.FAINT)]]

    title, ending = Phrase(f"{case.title}: ", Ink.STRONG), _guess_and_target(scene, case)
    written, text = _written(case, room - width(title.text), length(ending))
    lines = [[title, Phrase(text)], []]
    if length([*lines[0], *ending]) <= room:
        lines[0] += ending
    else:
        lines[1] += [ending[0]._replace(text=ending[0].text.lstrip()), *ending[1:], Phrase(" · ", Ink.FAINT)]
    lines[1] += _outcome(scene, case, written, room - length(lines[1]))
    if explain := scene.run.rule.answer.explain:
        lines.append([Phrase(explain(_kept_status(scene)), Ink.FAINT)])

    spare = height - len(lines)
    if spare < NEURON_ROWS or room < NEURON_WIDTH:
        return lines
    return [*neuron.draw(scene, case, written, room, spare), *lines]


def _guess_and_target(scene: Scene, case: Case) -> Line:
    line = [Phrase(f" → {guess_text(scene, case)}")]
    if case.positive is not None:
        ink = Ink.BAD if is_wrong_guess(scene, case) else Ink.PLAIN
        line.append(Phrase(f", target {class_name(scene, case.positive)}", ink))
    return line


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


def _outcome(scene: Scene, case: Case, written: Sum, room: int) -> Line:
    run, knobs = scene.run, scene.run.method.knobs
    if case.positive is None:
        return [Phrase(f"the guess here is {scene.sides[fires(case.total, knobs)]}", Ink.FAINT)]
    if case.after is None:
        offer = " takes this point"
        more = ", and learns from it" if run.rule.loss else ", and learns from it if the guess is wrong"
        return [hint("s", "s"), hint(offer + more if len(offer + more) < room else offer, "s", Ink.FAINT)]

    why = why_words(scene, case, written.total)
    if not case.error and not run.rule.loss:
        return [Phrase(f"{why}, so error 0 and the weights stay")]
    line = [Phrase(why, Ink.BAD)]
    moved = _moved(case, written, room - length(line))
    formula = ", " + run.rule.formula.format(rate=run.settings.text("rate"))
    if length(line) + width(formula + moved) <= room:
        line.append(Phrase(formula))
    return [*line, Phrase(moved)]


def _moved(case: Case, written: Sum, room: int) -> str:
    """The weights before and after: as many of those in the written sum as fit."""
    assert case.after is not None
    digits = digits_to_show(case.weights, case.after)
    places = [term.place for term in written.terms]
    before, after = ([rounded(weights[i], digits) for i in places] for weights in (case.weights, case.after))
    for count in range(len(places), 0, -1):
        more = ", …" if count < len(case.weights) else ""
        text = f" · w ({', '.join(before[:count])}{more}) → ({', '.join(after[:count])}{more})"
        if width(text) <= room:
            return text
        if not more and width(text := f" · w → ({', '.join(after)})") <= room:
            return text
    return ""


def _kept_status(scene: Scene) -> KeptStatus:
    run, unit = scene.run, scene.unit
    assert scene.working
    return KeptStatus(
        steps=run.state.steps_of(unit),
        just_stepped=run.taken is not None,
        has_converged=run.state.has_converged(unit),
        are_same=bool((scene.answer.scaled == scene.working.scaled).all()),
        kept_wrong=scene.judged.total,
        working_wrong=lambda: run.judge(unit, working=True).total,
    )
