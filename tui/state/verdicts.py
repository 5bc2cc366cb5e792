"""The verdict on each problem that has been on the screen, and what would help, or the best line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from perceptron_tui.model.analysis import separability
from perceptron_tui.model.analysis.best_line import BestLine, best_line
from perceptron_tui.model.analysis.separability import Verdict
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings
from perceptron_tui.tui.state import other_process


@dataclass(frozen=True)
class Assessment:
    verdict: Verdict = field(default_factory=Verdict)
    advice: Settings | None = None
    best: BestLine | None = None
    complete: bool = True


class Verdicts:
    def __init__(self) -> None:
        self._known: WeakKeyDictionary[Problem, dict[int, Assessment]] = WeakKeyDictionary()

    def known(self, run: Run, unit: int) -> Assessment | None:
        return self._known.get(run.problem, {}).get(unit)

    def record(self, problem: Problem, unit: int, assessment: Assessment) -> None:
        self._known.setdefault(problem, {})[unit] = assessment


def assess(run: Run, unit: int, wanted: Callable[[], bool]) -> Iterator[Assessment]:
    """The verdict, and then the advice or the best line. It gives up as soon as `wanted` says no."""
    problem, settings = run.problem, run.settings
    try:
        verdict = separability.verdict_on(
            problem, unit, settings.bias, wanted, partial(other_process.run, wanted=wanted)
        )
        yield Assessment(verdict, complete=verdict.separable is None)
        if verdict.separable is False:
            yield Assessment(verdict, separability.advice(problem, settings, unit, wanted))
        elif verdict.separable:
            positive = problem.y == problem.positive(unit)
            yield Assessment(verdict, best=best_line(problem.x, positive, settings.bias, wanted))
    except MemoryError:
        yield Assessment()
