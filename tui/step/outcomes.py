"""The point that Step works through, and what came of it in words: the error, and what became of the weights."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.evaluate import fires, is_wrong
from perceptron_tui.model.learning.rules import StepNumbers, rival_of
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.reports.wording import weight_names
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.step.arithmetic import Sum, digits_to_show
from perceptron_tui.tui.text import Line, Phrase, fit, hint, length, width


@dataclass(frozen=True)
class Case:
    """A point before the perceptron, in training units."""

    title: str
    point: Floats
    all_weights: Floats
    """Of every learner, before the point."""
    unit: int
    """The output whose sum this is."""
    names: tuple[str, ...]
    inputs: Floats
    weights: Floats
    total: float
    label: int | None = None
    positive: bool | None = None
    """These two are None for the cursor, which has no class."""
    error: float = 0.0
    after: Floats | None = None
    """The weights, once the point has been taken."""

    @property
    def is_finite(self) -> bool:
        with np.errstate(over="ignore", invalid="ignore"):
            return bool(np.isfinite(self.total) and np.isfinite(self.inputs * self.weights).all())


def case_of(scene: Scene) -> Case | None:
    """The cursor's place; or else the point just taken, or the one to come."""
    run = scene.run
    unit = scene.unit
    step = scene.step
    index = scene.point
    if cursor := scene.view.cursor:
        point, total = run.probe(cursor, unit)
        place = ", ".join(rounded(cursor[axis], 6) for axis in dict.fromkeys(scene.view.axes))
        return _case(scene, f"({place})", point, run.reported, unit, total)
    if step is None or index is None:
        return None
    label = int(run.problem.y[index])
    number = f"#{run.problem.number(index)}"
    if run.learner.sums_each_class:
        unit = label
    title = number if scene.taken else f"next {number}"
    case = _case(scene, title, run.problem.x[index], step.before, unit, step.sums[unit])
    after = run.perceptron(step.after, unit).rows(scaled=True) if scene.taken else None
    return replace(
        case, label=label, positive=label == run.problem.positive(unit), error=step.errors[unit], after=after
    )


def _case(scene: Scene, title: str, point: Floats, all_weights: Floats, unit: int, total: float) -> Case:
    run = scene.run
    names = (*weight_names(run, len(run.settings.hidden)), "bias")
    inputs, weights = run.perceptron(all_weights, unit).terms(point)
    if run.learner.sums_each_class:
        title += f", for {fit(run.data.classes[unit], 12)}"
    used = run.learner.used_terms(weights)
    return Case(title, point, all_weights, unit, tuple(names[j] for j in used), inputs[used], weights[used], total)


def class_name(scene: Scene, positive: bool) -> str:
    """As the data calls it."""
    return fit(scene.sides[positive], 16)


def counted_as(negative: str, positive: str, negative_target: float) -> str:
    """The numbers that the classes stand for in the error, unless those are their names."""
    if (negative, positive.lstrip("+")) == (f"{negative_target:g}", "1"):
        return ""
    return f"{positive} counts as 1 and {negative} as {negative_target:g}"


def guess_text(scene: Scene, case: Case) -> str:
    hyper = scene.run.learner.hyper
    if case.total == 0 and hyper.tie_is_mistake and case.positive is not None:
        return "a tie"
    return f"guess {class_name(scene, fires(case.total, hyper))}"


def is_wrong_guess(scene: Scene, case: Case) -> bool:
    return case.positive is not None and is_wrong(case.total, case.positive, scene.run.learner.hyper)


def why_words(scene: Scene, case: Case, total: str) -> str:
    """The rule's own account of the error."""
    hyper = scene.run.learner.hyper
    target = 1.0 if case.positive else hyper.negative_target
    return scene.run.rule.explain(StepNumbers(float(total), target, case.error, hyper.margin))


def guess_and_target(scene: Scene, case: Case) -> Line:
    if scene.run.learner.sums_each_class:
        return _among_classes(scene, case)
    line = [Phrase(f" → {guess_text(scene, case)}")]
    if case.positive is not None:
        ink = Ink.BAD if is_wrong_guess(scene, case) else Ink.PLAIN
        line.append(Phrase(f", target {class_name(scene, case.positive)}", ink))
    return line


def _rival(scene: Scene, case: Case) -> tuple[np.ndarray, int]:
    """Every class's sum, and the class that beats the true one, or -1."""
    sums = scene.run.fitted_at(case.all_weights).sums_on_paper(case.point[None])[:, 0]
    if case.label is None:
        return sums, int(sums.argmax())
    return sums, rival_of(sums, case.label, scene.run.learner.hyper)


def _among_classes(scene: Scene, case: Case) -> Line:
    """The sum in the first line is the true class's. This adds the highest of the others."""
    classes = [fit(name, 12) for name in scene.run.data.classes]
    sums, rival = _rival(scene, case)
    other = max((k for k in range(len(sums)) if k != case.unit), key=lambda k: sums[k])
    its_sum = f"{classes[other]}'s {rounded(sums[other])}"
    if sums[other] == sums[case.unit]:
        words = f"a tie with {classes[other]}"
    else:
        words = f"beats {its_sum}" if sums[case.unit] > sums[other] else f"loses to {its_sum}"
    return [Phrase(f" → {words}", Ink.BAD if case.label is not None and rival >= 0 else Ink.PLAIN)]


def outcome(scene: Scene, case: Case, written: Sum, room: int) -> Line:
    run, hyper = scene.run, scene.run.learner.hyper
    is_joint = run.learner.sums_each_class
    if case.positive is None:
        guess = run.data.classes[_rival(scene, case)[1]] if is_joint else scene.sides[fires(case.total, hyper)]
        return [Phrase(f"the guess here is {guess}", Ink.FAINT)]
    if case.after is None and not run.settings.hidden:
        offer = " takes this point"
        more = ", and learns from it" if run.rule.loss else ", and learns from it if the guess is wrong"
        return [hint("s", "s"), hint(offer + more if len(offer + more) < room else offer, "s", Ink.FAINT)]

    line = _joint_error(scene, case) if is_joint else [Phrase(why_words(scene, case, written.total), Ink.BAD)]
    if run.settings.hidden:
        return [line[0]._replace(ink=Ink.PLAIN)]
    if not case.error and not run.rule.loss:
        stay = "" if scene.before else " and the weights stay"
        line = [Phrase(f"{line[0].text}, so error 0{stay}")]
    line += [Phrase(f", {words}", Ink.FAINT) for words in _besides(scene, case)]
    counts = run.learner.point_counts(run.state)
    if counts is not None and scene.before:
        now = counts[scene.unit, scene.point]
        return [*line, Phrase(f" · its count {now - bool(case.error):.0f} → {now:.0f}")]
    if case.after is None or counts is not None or (case.after == case.weights).all():
        return line
    moved = _moved(case, written, room - length(line))
    formula = ", " + run.rule.formula.format(rate=run.settings.text("rate"))
    if run.learner.is_plain and length(line) + width(formula + moved) <= room:
        line.append(Phrase(formula))
    return [*line, Phrase(moved)]


def _joint_error(scene: Scene, case: Case) -> Line:
    run = scene.run
    own = fit(scene.run.data.classes[case.unit], 12)
    if run.rule.loss:
        return [Phrase(f"softmax {rounded(1 - case.error)}: error {rounded(case.error)}", Ink.BAD)]
    if not case.error:
        return [Phrase("right")]
    rival = fit(run.data.classes[_rival(scene, case)[1]], 12)
    return [Phrase(f"{own} += rate×input, {rival} -= it", Ink.BAD)]


def _besides(scene: Scene, case: Case) -> list[str]:
    """What else goes into the update."""
    run, words = scene.run, []
    count = len(run.problem.y)
    batch = run.learner.hyper.batch
    if run.settings.balance and case.error and case.label is not None:
        words.append(f"×{rounded(run.learner.class_weights(run.problem.y)[case.label])} for balance")
    if batch > 1:
        place = (run.state.position - 1) % count
        size = min(batch, count - place // batch * batch)
        if scene.before and not case.error and not run.learner.hyper.drifts:
            words.append(f"but its batch of {size} had mistakes")
        else:
            words.append(f"{place % batch + 1} of a batch of {size}")
    if run.learner.hyper.drifts and scene.before:
        words.append(f"and the weights {run.learner.hyper.drift_words}")
    return words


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
