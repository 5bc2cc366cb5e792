"""What the panes draw from: the run as one perceptron sees it, with what several panes need worked out once."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from perceptron_tui.model.analysis.best_line import BestLine
from perceptron_tui.model.arrays import Flags, Floats, Labels
from perceptron_tui.model.learning.evaluate import Evaluation
from perceptron_tui.model.learning.neuron import Neuron
from perceptron_tui.model.learning.state import TOGETHER, Step
from perceptron_tui.model.runs.run import Run
from perceptron_tui.tui.colours import CLASS_INKS, Ink
from perceptron_tui.tui.reports import wording
from perceptron_tui.tui.state.verdicts import Assessment
from perceptron_tui.tui.state.view import View
from perceptron_tui.tui.text import Phrase

LETTERS = "oxszcunaehmrtdbgpqfy"
"""The classes' marks. A capital is a wrong point."""


class Mark(NamedTuple):
    """How a class is drawn."""

    name: str
    letter: str
    ink: Ink


class Screen(NamedTuple):
    """What the terminal can show."""

    ascii: bool = False
    shaded: bool = True


@lru_cache(maxsize=3)
def _evaluation(run: Run, unit: int | None, held_out: bool) -> Evaluation:
    return run.judge(unit, held_out=held_out)


@lru_cache(maxsize=1)
def _coming(run: Run) -> Step | None:
    return run.coming()


@dataclass(frozen=True)
class Scene:
    run: Run
    view: View
    assessment: Assessment | None = None
    message: Phrase = Phrase("")  # noqa: RUF009  a tuple
    screen: Screen = Screen()  # noqa: RUF009
    hides_results: bool = False
    """The learner is to work the next step out."""

    @property
    def unit(self) -> int:
        return self.view.unit

    @property
    def wrong(self) -> int:
        """By all the perceptrons together."""
        return _evaluation(self.run, None, False).total

    @property
    def evaluation(self) -> Evaluation:
        """By the perceptron that is followed."""
        return _evaluation(self.run, self.unit if self.run.problem.units > 1 else None, False)

    @property
    def taken(self) -> Step | None:
        return None if self.hides_results else self.run.taken

    @property
    def step(self) -> Step | None:
        """The step just taken, or else the one to come."""
        return self.taken or _coming(self.run)

    @property
    def point(self) -> int | None:
        """That step's point."""
        return self.step.point(self.unit) if self.step else None

    @cached_property
    def answer(self) -> Neuron:
        """The perceptron as the rule reports it."""
        return self.run.perceptrons[self.unit]

    @cached_property
    def working(self) -> Neuron | None:
        """The perceptron that goes on learning, where that is another than the answer."""
        return self.run.perceptron(self.run.state.weights, self.unit) if self.run.rule.reported.is_kept_apart else None

    @cached_property
    def before(self) -> Neuron | None:
        """The perceptron before the step just taken, if that moved it."""
        taken = self.taken
        return self.run.perceptron(taken.before, self.unit) if taken and taken.moved(self.unit) else None

    @property
    def change(self) -> Neuron:
        """By the last single step, or else since the latest epoch began."""
        run = self.run
        return self.listed(run.state.weights - (run.taken.before if run.taken else run.state["epoch_start"]))

    def listed(self, weights: Floats) -> Neuron:
        """The unit that Weights lists, at these weights."""
        return self.run.fitted_at(weights).unit(*self.view.listed_unit(self.run))

    @cached_property
    def alphas(self) -> Floats | None:
        """Under a kernel, each point's count of updates."""
        counts = self.run.learner.point_counts(self.run.state)
        if counts is None:
            return None
        chosen: Floats = counts.sum(axis=0) if self.shows_all_classes else counts[self.unit]
        return chosen

    @property
    def sides(self) -> tuple[str, str]:
        """The names of the negative and the positive class."""
        return self.run.problem.sides(self.unit)

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return wording.input_names(self.run)

    @cached_property
    def input_features(self) -> tuple[str, ...]:
        return wording.feature_names(self.run)

    @cached_property
    def weight_names(self) -> tuple[str, ...]:
        """Of the unit that Weights lists."""
        layer, _ = self.view.listed_unit(self.run)
        return wording.weight_names(self.run, layer)

    # What Points shows

    @property
    def shows_all_classes(self) -> bool:
        """Of over two."""
        return self.run.problem.units > 1 and not self.view.picked

    @property
    def counted_unit(self) -> int:
        """Whose counts Errors shows."""
        return TOGETHER if self.shows_all_classes or self.run.state.learners == 1 else self.unit

    @property
    def in_view(self) -> list[Neuron]:
        return self.run.perceptrons if self.shows_all_classes else [self.answer]

    @property
    def points_in_view(self) -> tuple[Floats, Floats, Labels]:
        """Raw, in training units, and their classes."""
        problem = self.run.problem
        if self.view.held_out:
            return problem.test_raw, problem.test_x, problem.test_y
        return problem.raw, problem.x, problem.y

    @property
    def evaluation_in_view(self) -> Evaluation:
        return _evaluation(self.run, self.unit if self.view.picked else None, self.view.held_out)

    @property
    def wrong_in_view(self) -> Flags:
        return self.evaluation_in_view.wrong

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        """For each class. Of two, the positive one is o. Beside a class that is picked out, the others are grey."""
        classes, marks = self.run.data.classes, []
        for label, name in enumerate(classes):
            place = 1 - label if len(classes) == 2 else label
            is_other = self.view.picked and label != self.unit
            ink = Ink.GREY if is_other else CLASS_INKS[place % len(CLASS_INKS)]
            marks.append(Mark(name, LETTERS[place % len(LETTERS)], ink))
        return tuple(marks)

    @property
    def side_inks(self) -> tuple[Ink, Ink]:
        """Of the followed perceptron's negative and positive side."""
        if len(self.marks) == 2:
            return self.marks[0].ink, self.marks[1].ink
        return Ink.GREY, self.marks[self.unit].ink

    @property
    def sign_inks(self) -> tuple[Ink, Ink]:
        """For below and above 0 inside a network. Among many classes, those speak for none."""
        return self.side_inks if len(self.marks) == 2 else (Ink.GREY, Ink.TAN)

    @property
    def region_inks(self) -> tuple[Ink, ...]:
        return tuple(mark.ink for mark in self.marks) if self.shows_all_classes else self.side_inks

    @property
    def best(self) -> BestLine | None:
        """The best line, if it is wanted and has been found."""
        is_wanted = self.view.best_line and self.run.learner.is_linear and not self.shows_all_classes
        return self.assessment.best if self.assessment and is_wanted else None

    @property
    def pinned(self) -> Run | None:
        """The pinned run, if it can be set beside this one."""
        pinned = self.view.pinned
        return pinned if pinned and pinned.problem.units == self.run.problem.units else None
