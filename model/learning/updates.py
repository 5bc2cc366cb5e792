"""What becomes of the weights: the update itself, penalties, momentum, averaging, and the pocket."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from perceptron_tui.model.words import counted

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats


class Hyperparameters(NamedTuple):
    """The settings that a training loop needs, as numbers."""

    rate: float
    margin: float
    negative_target: float
    """-1 or 0. The positive class's target is always 1."""
    bias_input: float
    """1, or 0 for no bias."""
    tie_is_positive: bool
    tie_is_mistake: bool
    batch: int
    balance: bool
    l1: float
    l2: float
    momentum: float

    @property
    def drift_words(self) -> str:
        """What `drift` does to the weights, if anything."""
        if self.momentum:
            return "shrink and keep their momentum" if self.l1 or self.l2 else "keep their momentum"
        return "shrink" if self.l1 or self.l2 else ""

    @property
    def drifts(self) -> bool:
        """Do the weights move even where there is no error?"""
        return bool(self.drift_words)


class LearnerState(NamedTuple):
    """The arrays that a training loop changes. A count is an array of one number, so that the loop can write to it."""

    weights: Floats
    """Unit by unit, each with its bias last."""
    kept: Floats
    """The pocket's weights, or the sum that gives the mean (see `mean_weights`). It is empty under other rules."""
    previous: Floats
    """The weights before the last update. It is empty without momentum."""
    updates: Floats
    steps: Floats
    pocket_wrong: Floats
    whole: Floats
    """All of a learner's numbers, end to end. The other arrays are parts of it."""


def array_sizes(weights: int, reported: ReportedWeights, hyper: Hyperparameters) -> dict[str, int]:
    """Of those arrays of `LearnerState` that are not counts, for a learner with so many weights."""
    return {
        "weights": weights,
        "kept": weights if reported.is_kept_apart else 0,
        "previous": weights if hyper.momentum else 0,
    }


def starts_as_weights(reported: ReportedWeights, hyper: Hyperparameters) -> list[str]:
    """Which of those arrays do. The others start at 0."""
    return ["weights", *(["kept"] if reported.keeps_best else []), *(["previous"] if hyper.momentum else [])]


# Inside the training loops


def add(w: Floats, factor: float, x: Floats, hyper: Hyperparameters) -> None:
    """w += factor * x, where the bias's input comes after those in x."""
    inputs = len(x)
    for j in range(inputs):
        w[j] += factor * x[j]
    w[inputs] += factor * hyper.bias_input


def drift(state: LearnerState, first: int, end: int, points: int, steps: float, hyper: Hyperparameters) -> None:
    """What happens to one unit's weights, `state.weights[first:end]`, just before the update for a batch of `points`.

    For each point, a weight loses rate * l2 of itself and moves rate * l1 toward 0. The bias does not. Momentum is
    v = M * v + update, and then w += v; so v is the weights' last move, and they repeat the share M of that.
    `steps` is the count of earlier steps if a mean is kept, and otherwise 0.
    """
    w, kept, previous = state.weights[first:end], state.kept[first:end], state.previous[first:end]
    rate = hyper.rate * points
    bias = len(w) - 1
    if hyper.momentum:
        for j in range(len(w)):
            velocity = w[j] - previous[j]
            previous[j] = w[j]
            move(w, kept, j, (w[j] if j == bias else penalised(w[j], rate, hyper)) + hyper.momentum * velocity, steps)
    else:
        for j in range(bias):
            move(w, kept, j, penalised(w[j], rate, hyper), steps)


def penalised(weight: float, rate: float, hyper: Hyperparameters) -> float:
    size = abs(weight) * (1 - rate * hyper.l2) - rate * hyper.l1
    size = 0.0 if size < 0 else size
    return size if weight > 0 else 0.0 - size


def move(w: Floats, kept: Floats, j: int, to: float, steps: float) -> None:
    if steps:
        kept[j] += steps * (to - w[j])
    w[j] = to


def offer_to_pocket(state: LearnerState, wrong: float) -> None:
    if wrong < state.pocket_wrong[0]:
        state.pocket_wrong[0] = wrong
        copy(state.weights, state.kept)


def leave_copy(state: LearnerState, steps: int, updates: int, target: Floats) -> None:
    """After a stretch of so many steps and updates."""
    state.steps[0] += steps
    state.updates[0] += updates
    copy(state.whole, target)


def copy(source: Floats, target: Floats) -> None:
    for j in range(len(target)):
        target[j] = source[j]


# Which weights a rule reports. Each function takes the arrays of any number of learners at once.


def last_weights(w: Floats, kept: Floats, steps: Floats, converged: Floats) -> Floats:
    return w


def pocket_weights(w: Floats, kept: Floats, steps: Floats, converged: Floats) -> Floats:
    return kept


def mean_weights(w: Floats, kept: Floats, steps: Floats, converged: Floats) -> Floats:
    """An update made after s of n steps is in the weights of the other n - s, so the mean is w - Σ(s × update) / n.

    `kept` holds that Σ, and so a point without an update costs nothing.
    """
    mean: Floats = w - kept / (steps + (steps == 0))
    return mean


def mean_until_converged(w: Floats, kept: Floats, steps: Floats, converged: Floats) -> Floats:
    return mean_weights(w, kept * (1 - converged), steps, converged)


class KeptStatus(NamedTuple):
    """How the working weights stand to the kept ones, for Step to put into words."""

    steps: int
    just_stepped: bool
    has_converged: bool
    are_same: bool
    kept_wrong: int
    working_wrong: Callable[[], int]


def explain_pocket(status: KeptStatus) -> str:
    working = f"the working weights get {status.working_wrong()} wrong"
    if status.are_same:
        return f"{working}, the fewest so far: they are in the pocket"
    return f"{working}; the pocket keeps its own, with {status.kept_wrong}"


def explain_mean(status: KeptStatus) -> str:
    if not status.steps:
        return "kept will be the mean of the working weights after each point"
    text = f"kept = the mean of the working weights after each of {counted(status.steps, 'point')}"
    if status.just_stepped:
        text += f": kept += (w - kept)/{status.steps}"
    return text


def explain_steady(status: KeptStatus) -> str:
    return "it has converged, so kept = the working weights" if status.has_converged else explain_mean(status)


@dataclass(frozen=True)
class ReportedWeights:
    of: Callable[[Floats, Floats, Floats, Floats], Floats]
    explain: Callable[[KeptStatus], str] | None = None
    keeps_mean: bool = False
    keeps_best: bool = False

    @property
    def is_kept_apart(self) -> bool:
        """Are they other weights than the working ones?"""
        return self.keeps_mean or self.keeps_best


LAST = ReportedWeights(last_weights)
POCKET = ReportedWeights(pocket_weights, explain_pocket, keeps_best=True)
AVERAGE = ReportedWeights(mean_weights, explain_mean, keeps_mean=True)
STEADY = ReportedWeights(mean_until_converged, explain_steady, keeps_mean=True)
