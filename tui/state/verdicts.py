"""The verdict on each problem that has been on the screen, and what would help, or the best line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from perceptron_tui.model.analysis import separability
from perceptron_tui.model.analysis.best_line import BestLine, best_line
from perceptron_tui.model.analysis.separability import Verdict
from perceptron_tui.model.analysis.verdict import subjects, verdict_on
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.learning.state import TOGETHER
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings
from perceptron_tui.tui import processes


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
        return self._known.get(run.problem, {}).get(question(run, unit))

    def record(self, run: Run, unit: int, assessment: Assessment) -> None:
        self._known.setdefault(run.problem, {})[question(run, unit)] = assessment


def question(run: Run, unit: int) -> int:
    """Whose verdict is shown: that perceptron's, or that on all the classes together."""
    return TOGETHER if TOGETHER in subjects(run) else unit


def assess(run: Run, unit: int, wanted: Callable[[], bool]) -> Iterator[Assessment]:
    """The verdict, and then the advice or the best line. It gives up as soon as `wanted` says no."""
    problem = run.problem
    settings = run.settings
    subject = question(run, unit)
    try:
        verdict = verdict_on(run, subject, wanted, partial(processes.while_wanted, wanted=wanted))
        has_more = verdict.separable is not None and subject != TOGETHER and not settings.kernel
        yield Assessment(verdict, complete=not has_more)
        if has_more and verdict.separable:
            positive = problem.y == problem.positive(unit)
            yield Assessment(verdict, best=best_line(problem.x, positive, settings.bias, wanted))
        elif has_more:
            yield Assessment(verdict, separability.advice(problem, settings, unit, wanted))
    except MemoryError:
        yield Assessment()
