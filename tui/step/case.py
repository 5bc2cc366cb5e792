"""The point that Step works through."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.evaluate import fires, is_wrong
from perceptron_tui.model.learning.rules import StepNumbers
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.reports.wording import weight_names
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import fit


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
