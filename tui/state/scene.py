"""What the panes draw from: the run as one perceptron sees it, with what several panes need worked out once."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from perceptron_tui.model.learning.counts import Step
from perceptron_tui.model.learning.linear import Judgement, Linear
from perceptron_tui.model.runs.run import Run
from perceptron_tui.tui.state.verdicts import Assessment
from perceptron_tui.tui.state.view import View
from perceptron_tui.tui.text import Phrase


@lru_cache(maxsize=2)
def _judged(run: Run, unit: int | None) -> Judgement:
    return run.judge(unit)


@lru_cache(maxsize=1)
def _coming(run: Run) -> Step | None:
    return run.coming()


@dataclass(frozen=True)
class Scene:
    run: Run
    view: View
    assessment: Assessment | None
    message: Phrase
    ascii: bool

    @property
    def unit(self) -> int:
        return self.view.unit

    @property
    def wrong(self) -> int:
        """By all the perceptrons together."""
        return _judged(self.run, None).total

    @property
    def judged(self) -> Judgement:
        """By the perceptron that is followed."""
        return _judged(self.run, self.unit if self.run.problem.units > 1 else None)

    @property
    def step(self) -> Step | None:
        """The step just taken, or else the one to come."""
        return self.run.taken or _coming(self.run)

    @property
    def point(self) -> int | None:
        """That step's point."""
        return self.step.point(self.unit) if self.step else None

    @cached_property
    def answer(self) -> Linear:
        """The perceptron as the rule reports it."""
        return self.run.perceptron(self.run.reported, self.unit)

    @cached_property
    def working(self) -> Linear | None:
        """The perceptron that goes on learning, where that is another than the answer."""
        return self.run.perceptron(self.run.state.weights, self.unit) if self.run.rule.answer.is_kept_apart else None

    @cached_property
    def before(self) -> Linear | None:
        """The perceptron before the step just taken, if that moved it."""
        taken = self.run.taken
        return self.run.perceptron(taken.before, self.unit) if taken and taken.moved(self.unit) else None

    @property
    def change(self) -> Linear:
        """By the last single step, or else since the latest epoch began."""
        run = self.run
        return run.perceptron(run.state.weights - (run.taken.before if run.taken else run.state.epoch_start), self.unit)

    @property
    def sides(self) -> tuple[str, str]:
        """The names of the negative and the positive class."""
        classes = self.run.data.classes
        return (classes[0], classes[1]) if len(classes) == 2 else ("rest", classes[self.unit])

    @property
    def pinned(self) -> Run | None:
        """The pinned run, if it can be set beside this one."""
        pinned = self.view.pinned
        return pinned if pinned and pinned.problem.units == self.run.problem.units else None
