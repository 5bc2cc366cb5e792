"""The verdict on each problem that has been on the screen, and what would help where it is no."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from perceptron_tui.model.analysis import separability
from perceptron_tui.model.analysis.separability import Verdict
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.runs.run import Run
from perceptron_tui.model.settings import Settings


@dataclass(frozen=True)
class Finding:
    verdict: Verdict = field(default_factory=Verdict)
    advice: Settings | None = None
    complete: bool = True


class Findings:
    def __init__(self) -> None:
        self._known: WeakKeyDictionary[Problem, dict[int, Finding]] = WeakKeyDictionary()

    def known(self, run: Run, unit: int) -> Finding | None:
        return self._known.get(run.problem, {}).get(unit)

    def record(self, problem: Problem, unit: int, finding: Finding) -> None:
        self._known.setdefault(problem, {})[unit] = finding


def look_into(run: Run, unit: int, wanted: Callable[[], bool]) -> Iterator[Finding]:
    """The verdict, and then the advice. It gives up as soon as `wanted` says no."""
    problem, settings = run.problem, run.settings
    try:
        verdict = separability.decide(problem.x, problem.y == problem.positive(unit), settings.bias, wanted=wanted)
        yield Finding(verdict, complete=verdict.separable is not False)
        if verdict.separable is False:
            yield Finding(verdict, separability.advice(problem, settings, unit, wanted))
    except MemoryError:
        yield Finding()
