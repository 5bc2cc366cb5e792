"""The Step pane: one point's arithmetic, and beneath it the verdict."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.model import loop
from perceptron_tui.model.dataset import Floats
from perceptron_tui.tui import reports
from perceptron_tui.tui.canvas import Canvas, Words, fit, joined, width
from perceptron_tui.tui.panes import marks, neuron
from perceptron_tui.tui.panes.arithmetic import Sum, digits_to_show
from perceptron_tui.tui.scene import Scene
from perceptron_tui.tui.stylesheet import Ink
from perceptron_tui.tui.words import brief, counted

NEURON_ROWS = 4
MOST_TERMS = 12
PROOF = "proof: [ ]"


@dataclass(frozen=True)
class Case:
    """A point before the perceptron, in training units. `target` is ±1, or 0 where there is none."""

    title: str
    inputs: Floats
    weights: Floats
    total: float
    target: float = 0.0
    error: float = 0.0
    after: Floats | None = None


def height(scene: Scene, body: Canvas) -> int:
    """With the borders; and with the neuron where the screen is tall."""
    neuron_rows = NEURON_ROWS + 2 * (body.height >= 46 and len(scene.run.problem.names) > 2)
    return 4 + scene.keeps_weights + neuron_rows * (body.height >= 34)


def _case(scene: Scene) -> Case | None:
    run, unit = scene.run, scene.unit
    size = run.problem.x.shape[1] + run.settings.bias
    if cursor := scene.view.cursor:
        inputs, total = run.probe(cursor, unit)
        place = ", ".join(brief(cursor[axis], 6) for axis in dict.fromkeys(scene.view.axes))
        return Case(f"({place})", np.append(inputs, 1.0)[:size], run.tidied(run.reported[unit])[:size], total)
    if (index := scene.point) is None or not (step := scene.step):
        return None
    _, total, error = step.last[unit].tolist()
    return Case(
        "next " * (not run.taken) + f"#{run.problem.row(index) + 1}",
        np.append(run.problem.x[index], 1.0)[:size],
        run.tidied(step.before[unit])[:size],
        total,
        1.0 if run.problem.y[index] == run.problem.positive(unit) else -1.0,
        error,
        run.tidied(step.after[unit])[:size] if run.taken else None,
    )


def _output(scene: Scene, positive: bool) -> str:
    if scene.run.settings.activation == "step" and scene.run.settings.rule != "adaline":
        return str(int(positive))
    return "+1" if positive else "-1"


def draw(box: Canvas, inside: Canvas, scene: Scene) -> None:
    _verdict(box, scene)
    inside, run = inside.part(1, 0, inside.width - 2), scene.run
    if not (case := _case(scene)) or not np.isfinite(case.total) or not np.isfinite(case.inputs * case.weights).all():
        inside.put(0, 0, "no point is wrong" if len(run.problem.y) and not case else "no sum to show", Ink.FAINT)
        return

    guess = _output(scene, loop.fires(case.total, run.how))
    ending: list[Words] = [(f" → guess {guess}", Ink.PLAIN)]
    if case.target:
        wrong = loop.is_wrong(case.total, case.target, run.how)
        ending.append((f", target {_output(scene, case.target > 0)}", Ink.BAD if wrong else Ink.PLAIN))
    room = inside.width - width(case.title) - 2 - sum(width(text) for text, _ in ending)
    written = _written(case, room)
    text = written.text if width(written.text) <= room else written.text.replace(" + ", "+")
    line, outcome = [(f"{case.title}: ", Ink.STRONG), (text, Ink.PLAIN)], _outcome(scene, case, written, inside.width)
    lines = [line + ending, outcome] if width(text) <= room else [line, [*ending, (" · ", Ink.PLAIN), *outcome]]
    lines += [[(_keeping(scene), Ink.GOOD)]] * scene.keeps_weights

    spare = inside.height - len(lines)
    if spare >= NEURON_ROWS and inside.width >= 60:
        rows = min(spare - 1, len(case.inputs))
        drawn = (
            written
            if len(written.terms) + bool(written.left_out) <= rows
            else Sum.of(case.inputs, case.weights, case.total, rows)
        )
        neuron.draw(inside.part(0, 0, height=rows + 1), scene, drawn, guess, case.error, case.weights, case.after)
        inside = inside.part(0, rows + 1)
    for y, words in enumerate(lines):
        inside.say(0, y, words)


def _written(case: Case, room: int) -> Sum:
    """With as many terms as fit. To show them all, it gives up a digit, and then the spaces."""
    count = len(case.inputs)
    for most in range(min(count, MOST_TERMS, max(room // 5, 3)), min(count, 3 - (count > 3)) - 1, -1):
        for rough in (False, True) if most == count or most <= 3 else (False,):
            written = Sum.of(case.inputs, case.weights, case.total, most, rough)
            if width(written.text) - 2 * (count - 1) * (rough and most == count) <= room:
                return written
    return written


def _outcome(scene: Scene, case: Case, written: Sum, room: int) -> list[Words]:
    run, settings = scene.run, scene.run.settings
    units = "scaled units · " * (settings.scale != "none")
    if scene.view.cursor:
        return [(f"{units}the guess here is {scene.sides[loop.fires(case.total, run.how)]}", Ink.FAINT)]
    if case.after is None:
        return [
            (units, Ink.FAINT),
            ("s", Ink.FOCUS),
            (
                " takes this point, and learns from it if the guess is wrong" if not units else " takes this point",
                Ink.FAINT,
            ),
        ]

    error, target = brief(case.error), _output(scene, case.target > 0)
    if settings.rule == "adaline":
        why = f"error {target} - sum = {brief(case.target - float(written.total), 4)}"
    elif not case.error:
        beyond = f"target×sum > margin {settings.text('margin')}" if settings.rule == "margin" else "right"
        return [(units, Ink.FAINT), (f"{beyond}, so error 0 and the weights stay", Ink.GOOD)]
    elif case.total * case.target > 0 or (settings.rule == "margin" and case.total == 0):
        why = f"within margin {settings.text('margin')}: error {error}"
    else:
        why = f"{'a tie' if case.total == 0 else 'wrong'}: error {error}"

    digits, indices = digits_to_show(case.weights, case.after), [index for index, *_ in written.terms]
    for count in range(len(indices), 0, -1):
        more = ", …" * (count < len(case.weights))
        before, after = (
            ", ".join(brief(w[i], digits) for i in indices[:count]) + more for w in (case.weights, case.after)
        )
        if width(moved := f" · w ({before}) → ({after})") + len(why) + len(units) <= room:
            break
    rule = f", w += {settings.text('rate')}×error×input"
    fits = width(moved) + len(why) + len(units) + len(rule) <= room
    return [(units, Ink.FAINT), (why, Ink.BAD), (rule * fits + moved, Ink.PLAIN)]


def _keeping(scene: Scene) -> str:
    run, tally = scene.run, scene.run.state.tally[scene.unit]
    if run.settings.rule == "averaged":
        steps = int(tally[loop.STEPS])
        return f"kept = the mean of the working weights after each of {counted(steps, 'point')}" + (
            f": kept += (w - kept)/{steps}" * bool(run.taken and steps)
        )
    working = run.judge(scene.unit, working=True).total
    same = (run.state.kept[scene.unit] == run.state.weights[scene.unit]).all()
    if same:
        return f"the working weights get {working} wrong, the fewest so far: they are in the pocket"
    return f"the working weights get {working} wrong; the pocket keeps its own, with {scene.judged.total}"


def _verdict(box: Canvas, scene: Scene) -> None:
    run, finding = scene.run, scene.finding
    if not finding or not len(run.problem.y):
        return
    words = reports.verdict_words(run, scene.unit, finding.verdict)
    if finding.verdict.separable is False:
        if not scene.judged.total:
            words.append("some lie right on it")
        if finding.advice:
            words.append(reports.advice_words(run.settings, finding.advice))
        count = len(finding.verdict.witnesses)
        words.append(PROOF if count <= marks.MOST_WITNESSES else f"{count} points prove it")
    if joined(words, box.width - 6)[1] not in ([], [PROOF]):
        words[0] = words[0].replace("these points", "them").replace("boundary with these features", "curve")
        words[0] = words[0].replace(" from the rest", " off")
    text = joined(words, box.width - 6)[0] or fit(words[0], box.width - 6)
    box.caption([(text, {True: Ink.GOOD, False: Ink.BAD, None: Ink.FAINT}[finding.verdict.separable])])
