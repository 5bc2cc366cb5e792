"""Which weights a rule gives as its answer: the last ones, the best so far, or the mean of all."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from perceptron_tui.model.learning.columns import CONVERGED, SCORE, STEPS
from perceptron_tui.model.learning.judging import count_wrong
from perceptron_tui.model.learning.neuron import add
from perceptron_tui.model.learning.tuples import Knobs, Points, Unit, Update
from perceptron_tui.model.words import counted

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats


class KeptStatus(NamedTuple):
    """How the working weights stand to the kept ones, for Step to put into words."""

    steps: int
    just_stepped: bool
    has_converged: bool
    are_same: bool
    kept_wrong: int
    working_wrong: Callable[[], int]


def copy(source: Floats, target: Floats) -> None:
    for j in range(len(source)):
        target[j] = source[j]


# The last weights


def do_nothing(unit: Unit, points: Points, knobs: Knobs) -> None:
    pass


def remember_nothing(unit: Unit, points: Points, made: Update, knobs: Knobs) -> None:
    pass


def last_weights(unit: Unit, answer: Floats) -> None:
    copy(unit.w, answer)


# The pocket: `kept` holds the weights with the fewest wrong, and the tally's SCORE how many that is


def offer_to_pocket(unit: Unit, points: Points, knobs: Knobs) -> None:
    wrong = count_wrong(points, unit.w, unit.positive, knobs, unit.tally[SCORE])
    if wrong < unit.tally[SCORE]:
        unit.tally[SCORE] = wrong
        copy(unit.w, unit.kept)


def begin_pocket(unit: Unit, points: Points, knobs: Knobs) -> None:
    unit.tally[SCORE] = inf
    offer_to_pocket(unit, points, knobs)


def remember_best(unit: Unit, points: Points, made: Update, knobs: Knobs) -> None:
    offer_to_pocket(unit, points, knobs)


def pocket_weights(unit: Unit, answer: Floats) -> None:
    copy(unit.kept, answer)


def explain_pocket(status: KeptStatus) -> str:
    working = f"the working weights get {status.working_wrong()} wrong"
    if status.are_same:
        return f"{working}, the fewest so far: they are in the pocket"
    return f"{working}; the pocket keeps its own, with {status.kept_wrong}"


# The mean. An update made after s of n steps is in the weights of the other n - s, so
#     mean = w - Σ(s * update) / n
# `kept` holds that Σ, and so a point without an update costs nothing.


def remember_for_mean(unit: Unit, points: Points, made: Update, knobs: Knobs) -> None:
    add(unit.kept, made.change * made.steps_before, made.x, knobs)


def mean_weights(unit: Unit, answer: Floats) -> None:
    steps = max(unit.tally[STEPS], 1.0)
    for j in range(len(answer)):
        answer[j] = unit.w[j] - unit.kept[j] / steps


def explain_mean(status: KeptStatus) -> str:
    if not status.steps:
        return "kept will be the mean of the working weights after each point"
    text = f"kept = the mean of the working weights after each of {counted(status.steps, 'point')}"
    if status.just_stepped:
        text += f": kept += (w - kept)/{status.steps}"
    return text


def mean_until_converged(unit: Unit, answer: Floats) -> None:
    if unit.tally[CONVERGED]:
        last_weights(unit, answer)
    else:
        mean_weights(unit, answer)


def explain_steady(status: KeptStatus) -> str:
    return "it has converged, so kept = the working weights" if status.has_converged else explain_mean(status)


@dataclass(frozen=True)
class Answer:
    write: Callable[[Unit, Floats], None]
    remember: Callable[[Unit, Points, Update, Knobs], None] = remember_nothing
    """Called after each update."""
    begin: Callable[[Unit, Points, Knobs], None] = do_nothing
    """Called before the first point."""
    reconsider: Callable[[Unit, Points, Knobs], None] = do_nothing
    """Called after each batch that made an update."""
    keeps_mean: bool = False
    """In batches, `kept` gains each update times the steps before it."""
    explain: Callable[[KeptStatus], str] | None = None
    """Only an answer that is kept apart from the working weights needs explaining."""
    starts_as_weights: bool = False
    """Otherwise `kept` starts at 0."""
    rescans: bool = False
    """It looks at every point after each update."""

    @property
    def is_kept_apart(self) -> bool:
        return self.explain is not None


LAST = Answer(last_weights)
POCKET = Answer(
    pocket_weights,
    remember_best,
    begin_pocket,
    offer_to_pocket,
    explain=explain_pocket,
    starts_as_weights=True,
    rescans=True,
)
AVERAGE = Answer(mean_weights, remember_for_mean, keeps_mean=True, explain=explain_mean)
STEADY = Answer(mean_until_converged, remember_for_mean, keeps_mean=True, explain=explain_steady)
