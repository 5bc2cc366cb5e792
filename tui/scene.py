"""What the panes draw from: the run as one perceptron sees it, with what several panes need worked out once."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from perceptron_tui.model import loop
from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.run import Run, Step
from perceptron_tui.model.trainer import Judgement
from perceptron_tui.tui.findings import Finding
from perceptron_tui.tui.stylesheet import Look
from perceptron_tui.tui.view import View

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session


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
    look: Look
    finding: Finding | None

    @classmethod
    def of(cls, session: "Session") -> "Scene":
        return cls(session.run, session.view, session.look, session.findings.of(session.run, session.view.unit))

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
        index = int(self.step.last[self.unit, loop.INDEX]) if self.step else -1
        return index if index >= 0 else None

    @property
    def keeps_weights(self) -> bool:
        """Are the working weights other than the rule's answer?"""
        return self.run.settings.rule in ("pocket", "averaged")

    @cached_property
    def working(self) -> Floats:
        """The working weights in the data's own units."""
        return self.run.in_data_units(self.run.state.weights)[self.unit]  # type: ignore[no-any-return]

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
