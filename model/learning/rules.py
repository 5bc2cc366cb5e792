"""The learning rules. Each is one entry in `RULES`, at the end of this file: its guess, its loss and its wording.

The rules differ in how they guess. For all of them error = target - guess, and the update is w += rate × error × x.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, log
from typing import TYPE_CHECKING, Any, NamedTuple

from perceptron_tui.model.learning.activations import sigmoid
from perceptron_tui.model.learning.updates import AVERAGE, LAST, POCKET, STEADY, Hyperparameters, ReportedWeights
from perceptron_tui.model.words import rounded

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats

    Guess = Callable[[float, float, Hyperparameters], float]
    MulticlassError = Callable[[Floats, Floats, Floats, Hyperparameters], None]


# From a sum to a guess


def threshold(total: float, target: float, hyper: Hyperparameters) -> float:
    """The class on whose side of 0 the sum lies. The tie rule decides a sum of 0."""
    if total == 0:
        if hyper.tie_is_mistake:
            return opposite(target, hyper)
        return 1.0 if hyper.tie_is_positive else hyper.negative_target
    return 1.0 if total > 0 else hyper.negative_target


def past_margin(total: float, target: float, hyper: Hyperparameters) -> float:
    """A guess only counts as right when its sum is past the margin."""
    return target if total * side_of(target) > hyper.margin else opposite(target, hyper)


def identity(total: float, target: float, hyper: Hyperparameters) -> float:
    """The sum itself is the guess, so nearly every point has some error."""
    return total


def probability(total: float, target: float, hyper: Hyperparameters) -> float:
    return sigmoid(total)


def side_of(target: float) -> float:
    """+1 for the positive class and -1 for the negative, whatever its target: the y of the textbooks."""
    return 1.0 if target > 0 else -1.0


def opposite(target: float, hyper: Hyperparameters) -> float:
    """The other class's target."""
    return 1 + hyper.negative_target - target


# With a sum for each class, one point gives each class an error. The true class is the one whose target is 1.


def argmax(sums: Floats, targets: Floats, errors: Floats, hyper: Hyperparameters) -> None:
    """On a mistake, the true class gains the point and its rival loses it."""
    label = 0
    for k in range(len(sums)):
        errors[k] = 0.0
        label += k * (targets[k] == 1)
    rival = rival_of(sums, label, hyper)
    if rival >= 0:
        errors[label] = 1.0
        errors[rival] = -1.0


def rival_of(sums: Floats, label: int, hyper: Hyperparameters) -> int:
    """The first highest other class, if the true one does not win; or else -1."""
    rival = 1 if label == 0 else 0
    for k in range(len(sums)):
        if k != label and sums[k] > sums[rival]:
            rival = k
    wins_a_tie = label < rival and not hyper.tie_is_mistake
    return -1 if sums[label] > sums[rival] or (sums[label] == sums[rival] and wins_a_tie) else rival


def softmax(sums: Floats, targets: Floats, errors: Floats, hyper: Hyperparameters) -> None:
    """error = target - e^sum / Σ e^sum. Taking the highest sum from each keeps the powers from overflowing."""
    top = highest(sums)
    total = 0.0
    for k in range(len(sums)):
        total += exp(sums[k] - top)
    log_total = top + log(total)
    for k in range(len(sums)):
        errors[k] = targets[k] - exp(sums[k] - log_total)


def highest(sums: Floats) -> float:
    top: float = sums[0]
    for k in range(len(sums)):
        if sums[k] > top:
            top = sums[k]
    return top


# Losses, for arrays of sums and targets. They import numpy late, so that `--help` need not wait for it.


def squared_error(sums: Floats, targets: Floats) -> Floats:
    return (targets - sums) ** 2


def log_loss(sums: Floats, targets: Floats) -> Floats:
    """-ln of the probability given to the target, written so that nothing overflows."""
    import numpy as np

    losses: Floats = np.log1p(np.exp(-abs(sums))) + np.maximum(sums * (1 - 2 * targets), 0.0)
    return losses


def cross_entropy(sums: Floats, targets: Floats) -> Floats:
    """The log loss among several classes, which lie along the last axis but one."""
    import numpy as np

    below_top = sums - sums.max(axis=-2, keepdims=True)
    own = (below_top * targets).sum(axis=-2, keepdims=True)
    losses: Floats = np.log(np.exp(below_top).sum(axis=-2, keepdims=True)) - own
    return losses


# When a learner has converged


class Epochs(NamedTuple):
    """How some epochs went. Each field is an array of the same shape, or one number for them all."""

    updates: Any
    wrong: Any
    """By the working weights. It is only counted where it matters: under a loss, or where the weights drift."""
    loss: Any
    has_levelled: Any
    """Has the loss stopped falling? See `epochs`."""


def made_no_update(epochs: Epochs) -> Any:
    return epochs.updates + epochs.wrong == 0


def loss_is_still(epochs: Epochs) -> Any:
    """The loss of a perfect fit shrinks by the same share for ever, so a loss of nearly 0 counts too."""
    return epochs.has_levelled | (epochs.loss < 1e-24)


def none_wrong_or_loss_is_still(epochs: Epochs) -> Any:
    """Once a line splits the points, this loss falls for ever as the weights grow."""
    return (epochs.wrong == 0) | loss_is_still(epochs)


# What Step says about the error


class StepNumbers(NamedTuple):
    """The numbers of one step. `total` is the sum as it is shown."""

    total: float
    target: float
    error: float
    margin: float

    @property
    def side(self) -> float:
        """Above 0 if the sum is on the target's side, and 0 for a tie."""
        return self.total * side_of(self.target)


def explain_classic(step: StepNumbers) -> str:
    if step.error == 0:
        return "right"
    return f"{'counts as wrong' if step.total == 0 else 'wrong'}: error {rounded(step.error)}"


def explain_margin(step: StepNumbers) -> str:
    if step.error == 0:
        return f"target×sum > margin {rounded(step.margin, 12)}"
    if step.side < 0:
        return explain_classic(step)
    return f"within margin {rounded(step.margin, 12)}: error {rounded(step.error)}"


def explain_adaline(step: StepNumbers) -> str:
    return f"error {step.target:+g} - sum = {rounded(step.target - step.total, 4)}"


def explain_logistic(step: StepNumbers) -> str:
    guess = sigmoid(step.total)
    return f"sigmoid {rounded(guess)}: error {rounded(step.target - guess)}"


@dataclass(frozen=True, eq=False)
class Rule:
    """All that the program knows about a rule. Help, options, reports and panes read it from here."""

    guess: Guess
    about: str
    explain: Callable[[StepNumbers], str] = explain_classic
    formula: str = "w += {rate}×error×input"
    parameters: tuple[str, ...] = ()
    """The settings that apply to this rule alone."""
    reported: ReportedWeights = LAST
    loss: Callable[[Floats, Floats], Floats] | None = None
    """A rule with a loss descends it, and so updates at every point."""
    has_converged: Callable[[Epochs], Any] = made_no_update
    negative_target: int | None = None
    """The target of the negative class, where the rule fixes it. Otherwise the setting `activation` does."""
    multiclass_error: MulticlassError | None = None
    """How it learns all the classes at once, if it can."""
    output: str = ""
    """What turns the sum into the guess, where that is not the setting `activation`."""

    @property
    def keeps_bound(self) -> bool:
        """Does the classic rule's bound on the number of updates hold for it?"""
        return self.guess is threshold


RULES = {
    "classic": Rule(threshold, "updates on each mistake", multiclass_error=argmax),
    "pocket": Rule(threshold, "keeps the weights with the fewest wrong", reported=POCKET),
    "averaged": Rule(threshold, "answers with the mean of all its weights", reported=AVERAGE, multiclass_error=argmax),
    "steady": Rule(
        threshold, "answers as averaged does, until it has converged", reported=STEADY, multiclass_error=argmax
    ),
    "margin": Rule(
        past_margin, "also updates on a right guess within the margin", explain_margin, parameters=("margin",)
    ),
    "adaline": Rule(
        identity,
        "moves the sum toward the target at every point",
        explain_adaline,
        loss=squared_error,
        has_converged=loss_is_still,
        negative_target=-1,
        output="sign",
    ),
    "logistic": Rule(
        probability,
        "moves a probability toward the target at every point",
        explain_logistic,
        loss=log_loss,
        has_converged=none_wrong_or_loss_is_still,
        negative_target=0,
        multiclass_error=softmax,
        output="sigmoid > 0.5",
    ),
}
