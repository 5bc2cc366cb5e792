"""The point that Step works through."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.learning.neuron import fires, output
from perceptron_tui.model.words import rounded
from perceptron_tui.tui.state.scene import Scene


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


def output_text(scene: Scene, positive: bool) -> str:
    """+1 and -1; or 1 and 0."""
    knobs = scene.run.method.knobs
    value = output(positive, knobs)
    return f"{value:+}" if knobs.negative_target else str(value)


def guess_text(scene: Scene, case: Case) -> str:
    return output_text(scene, fires(case.total, scene.run.method.knobs))
