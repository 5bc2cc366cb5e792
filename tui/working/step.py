"""One point's arithmetic in words: the sum, the guess, the error, and what became of the weights."""

from perceptron_tui.model.learning.answers import KeptStatus
from perceptron_tui.model.learning.neuron import fires, is_wrong, output
from perceptron_tui.model.learning.rules import StepNumbers
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Ink, Line, Phrase, hint, length, width
from perceptron_tui.tui.working import neuron
from perceptron_tui.tui.working.arithmetic import Sum, digits_to_show
from perceptron_tui.tui.working.case import Case, case_of, guess_text, output_text

NEURON_ROWS = 4
NEURON_WIDTH = 60
MOST_TERMS = 12


def draw(scene: Scene, room: int, height: int) -> list[Line]:
    """With the neuron above, where there are rows to spare."""
    case = case_of(scene)
    if not case or not case.is_finite:
        nothing_wrong = len(scene.run.problem.y) and not case
        return [[Phrase("no point is wrong" if nothing_wrong else "no sum to show", Ink.FAINT)]]

    title, ending = Phrase(f"{case.title}: ", Ink.STRONG), _guess_and_target(scene, case)
    sum_room = room - length([title, *ending])
    written = _written(case, sum_room)
    text = written.text if width(written.text) <= sum_room else written.text.replace(" + ", "+")
    outcome = _outcome(scene, case, written, room)
    if width(text) <= sum_room:
        lines = [[title, Phrase(text), *ending], outcome]
    else:
        lines = [[title, Phrase(text)], [*ending, Phrase(" · "), *outcome]]
    if explain := scene.run.rule.answer.explain:
        lines.append([Phrase(explain(_kept_status(scene)), Ink.GOOD)])

    spare = height - len(lines)
    if spare < NEURON_ROWS or room < NEURON_WIDTH:
        return lines
    rows = min(spare - 1, len(case.inputs))
    if len(written.terms) + bool(written.left_out) > rows:
        written = Sum.of(case.inputs, case.weights, case.total, rows)
    return [*neuron.draw(scene, case, written, room), *lines]


def _guess_and_target(scene: Scene, case: Case) -> Line:
    line = [Phrase(f" → guess {guess_text(scene, case)}")]
    if case.positive is not None:
        wrong = is_wrong(case.total, case.positive, scene.run.method.knobs)
        line.append(Phrase(f", target {output_text(scene, case.positive)}", Ink.BAD if wrong else Ink.PLAIN))
    return line


def _written(case: Case, room: int) -> Sum:
    """With as many terms as fit. To show them all, it gives up a digit, and then the spaces."""
    count = len(case.inputs)
    most = min(count, MOST_TERMS, max(room // 5, 3))
    fewest = count if count <= 3 else 2
    for terms in range(most, fewest - 1, -1):
        written = Sum.of(case.inputs, case.weights, case.total, terms)
        if width(written.text) <= room:
            break
        if terms == count or terms <= 3:
            written = Sum.of(case.inputs, case.weights, case.total, terms, rough=True)
            spaces = 2 * (count - 1) if terms == count else 0
            if width(written.text) - spaces <= room:
                break
    return written


def _outcome(scene: Scene, case: Case, written: Sum, room: int) -> Line:
    run, knobs = scene.run, scene.run.method.knobs
    units = Phrase("" if run.settings.scale == "none" else "scaled units · ", Ink.FAINT)
    if case.positive is None:
        return [units, Phrase(f"the guess here is {scene.sides[fires(case.total, knobs)]}", Ink.FAINT)]
    if case.after is None:
        offer = " takes this point"
        if not units.text:
            offer += ", and learns from it" if run.rule.loss else ", and learns from it if the guess is wrong"
        return [units, hint("s", "s"), hint(offer, "s", Ink.FAINT)]

    why = run.rule.explain(StepNumbers(float(written.total), output(case.positive, knobs), case.error, knobs.margin))
    if not case.error and not run.rule.loss:
        return [units, Phrase(f"{why}, so error 0 and the weights stay", Ink.GOOD)]
    line = [units, Phrase(why, Ink.BAD)]
    moved = _moved(case, written, room - length(line))
    formula = ", " + run.rule.formula.format(rate=run.settings.text("rate"))
    if length(line) + width(formula + moved) <= room:
        line.append(Phrase(formula))
    return [*line, Phrase(moved)]


def _moved(case: Case, written: Sum, room: int) -> str:
    """The weights before and after: as many of those in the written sum as fit."""
    assert case.after is not None
    digits = digits_to_show(case.weights, case.after)
    indices = [index for index, _, _ in written.terms]
    for count in range(len(indices), 0, -1):
        before = ", ".join(rounded(case.weights[i], digits) for i in indices[:count])
        after = ", ".join(rounded(case.after[i], digits) for i in indices[:count])
        more = ", …" if count < len(case.weights) else ""
        text = f" · w ({before}{more}) → ({after}{more})"
        if width(text) <= room:
            break
    return text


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
