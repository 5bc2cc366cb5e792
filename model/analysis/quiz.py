"""One step as two questions: what is the guess, and what are the new weights?"""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.errors import InputError
from perceptron_tui.model.learning.evaluate import fires
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.written import all_written, written

MOST_WEIGHTS = 8
TIE = "tie"
LEEWAY = 0.1
"""Of the update's size: how far off an answer may be, for having been worked from rounded numbers."""


@dataclass(frozen=True)
class Quiz:
    """In training units, with the bias last if there is one."""

    number: int
    inputs: Floats
    before: Floats
    after: Floats
    guess: str
    target: str
    choices: tuple[str, ...]

    @classmethod
    def on_next_point(cls, run: Run, unit: int) -> "Quiz":
        if not run.learner.is_plain or run.learner.size > MOST_WEIGHTS:
            raise InputError(f"the quiz is for a plain perceptron with at most {MOST_WEIGHTS} weights")
        step = run.step().taken
        if step is None or (index := step.point(unit)) is None:
            raise InputError("there is no point to ask about")
        hyper = run.learner.hyper
        sides = run.problem.sides(unit)
        total = step.sums[unit]
        inputs, before = run.perceptron(step.before, unit).terms(run.problem.x[index])
        after = run.perceptron(step.after, unit).rows(scaled=True)
        guess = TIE if total == 0 and hyper.tie_is_mistake else sides[fires(total, hyper)]
        target = sides[int(run.problem.y[index] == run.problem.positive(unit))]
        choices = (*sides, TIE) if hyper.tie_is_mistake else sides
        return cls(run.problem.number(index), inputs, before, after, guess, target, choices)

    def is_the_guess(self, typed: str) -> bool:
        meant = [choice for choice in self.choices if _alike(choice, typed)]
        if not meant and TIE in self.choices and _alike("0", typed):
            meant = [TIE]
        if not meant:
            raise InputError(f"the guess is one of: {', '.join(self.choices)}")
        return self.guess in meant

    def are_the_weights(self, typed: str) -> bool:
        numbers = [number.value for number in all_written(typed)]
        if len(numbers) != len(self.after):
            raise InputError(f"that is {len(numbers)} numbers, but there are {len(self.after)} weights")
        change = float(abs(self.after - self.before).max())
        allowed = LEEWAY * change if change else 0.0005 * float(abs(self.after).max())
        return bool(abs(np.array(numbers) - self.after).max() <= allowed)


def _alike(name: str, typed: str) -> bool:
    a, b = written(name), written(typed)
    return a.value == b.value if a and b else name.casefold() == typed.strip().casefold()
