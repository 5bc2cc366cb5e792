"""The point that Step works through."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.neuron import fires, is_wrong, output
from perceptron_tui.model.learning.rules import StepNumbers
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import fit


@dataclass(frozen=True)
class Case:
    """A point before the perceptron, in training units."""

    title: str
    inputs: Floats
    weights: Floats
    total: float
    positive: bool | None = None
    """None for the cursor, which has no class."""
    error: float = 0.0
    after: Floats | None = None
    """The weights, once the point has been taken."""

    @property
    def is_finite(self) -> bool:
        with np.errstate(over="ignore", invalid="ignore"):
            return bool(np.isfinite(self.total) and np.isfinite(self.inputs * self.weights).all())


def case_of(scene: Scene) -> Case | None:
    """The cursor's place; or else the point just taken, or the one to come."""
    run, unit, step, index = scene.run, scene.unit, scene.step, scene.point
    if cursor := scene.view.cursor:
        point, total = run.probe(cursor, unit)
        place = ", ".join(rounded(cursor[axis], 6) for axis in dict.fromkeys(scene.view.axes))
        return Case(f"({place})", *scene.answer.terms(point), total)
    if step is None or index is None:
        return None
    number = f"#{run.problem.number(index)}"
    return Case(
        number if run.taken else f"next {number}",
        *run.perceptron(step.before, unit).terms(run.problem.x[index]),
        total=step.total(unit),
        positive=bool(run.problem.y[index] == run.problem.positive(unit)),
        error=step.error(unit),
        after=run.perceptron(step.after, unit).rows(scaled=True) if run.taken else None,
    )


def class_name(scene: Scene, positive: bool) -> str:
    """As the data calls it."""
    return fit(scene.sides[positive], 16)


def guess_text(scene: Scene, case: Case) -> str:
    knobs = scene.run.method.knobs
    if case.total == 0 and knobs.tie_is_mistake and case.positive is not None:
        return "a tie"
    return f"guess {class_name(scene, fires(case.total, knobs))}"


def is_wrong_guess(scene: Scene, case: Case) -> bool:
    return case.positive is not None and is_wrong(case.total, case.positive, scene.run.method.knobs)


def why_words(scene: Scene, case: Case, total: str) -> str:
    """The rule's own account of the error."""
    knobs = scene.run.method.knobs
    target = output(bool(case.positive), knobs)
    return scene.run.rule.explain(StepNumbers(float(total), target, case.error, knobs.margin))
