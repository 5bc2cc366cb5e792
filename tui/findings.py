"""Works out the verdict on a thread of its own, for whichever problem is on the screen."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from perceptron_tui.model import separability
from perceptron_tui.model.problem import Problem
from perceptron_tui.model.run import Run
from perceptron_tui.model.separability import Verdict
from perceptron_tui.model.settings import Settings


@dataclass(frozen=True)
class Finding:
    verdict: Verdict = field(default_factory=Verdict)
    advice: Settings | None = None
    complete: bool = True


class Findings:
    def __init__(self) -> None:
        self._known: WeakKeyDictionary[Problem, dict[int, Finding]] = WeakKeyDictionary()
        self._wanted: tuple[Problem, Settings, int] | None = None
        self._asked = threading.Event()

    def of(self, run: Run, unit: int) -> Finding | None:
        """What is known so far. The rest is looked into."""
        finding = self._known.setdefault(run.problem, {}).get(unit)
        wanted = None if finding and finding.complete else (run.problem, run.settings, unit)
        if wanted and not self._is_wanted(run.problem, unit):
            self._wanted = wanted
            self._asked.set()
        return finding

    def serve(self, found: Callable[[], None]) -> None:
        """Never returns: it is for a daemon thread."""
        while self._asked.wait():
            self.settle(found)

    def settle(self, found: Callable[[], None] = lambda: None) -> None:
        self._asked.clear()
        if not (question := self._wanted):
            return
        problem, settings, unit = question

        def wanted() -> bool:
            return self._wanted is question

        def record(finding: Finding) -> None:
            if wanted():
                self._known[problem][unit] = finding
                found()

        try:
            verdict = separability.decide(problem.x, problem.y == problem.positive(unit), settings.bias, wanted=wanted)
            record(Finding(verdict, complete=verdict.separable is not False))
            if verdict.separable is False:
                record(Finding(verdict, separability.advice(problem, settings, unit, wanted)))
        except MemoryError:
            record(Finding())

    def _is_wanted(self, problem: Problem, unit: int) -> bool:
        return self._wanted is not None and self._wanted[0] is problem and self._wanted[2] == unit
