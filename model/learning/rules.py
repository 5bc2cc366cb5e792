"""The learning rules. Each is one function for one point, and one entry in `RULES`, at the end of this file.

A rule is given the weights `w` (the bias last), a point `x` and its target. It changes `w`, and gives back the sum
and the error. These very functions do the training: `compiled` turns them into machine code.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, log, log1p
from typing import TYPE_CHECKING, NamedTuple

from perceptron_tui.model.learning.answers import AVERAGE, LAST, POCKET, STEADY, Answer
from perceptron_tui.model.learning.neuron import activation, is_wrong, opposite, side_of, update, weighted_sum
from perceptron_tui.model.learning.sums import ordered_sum
from perceptron_tui.model.learning.tuples import Epoch, Knobs
from perceptron_tui.model.words import rounded

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats


# Learning from one point


def classic(w: Floats, x: Floats, target: int, knobs: Knobs) -> tuple[float, float]:
    total = weighted_sum(w, x, knobs)
    guess = activation(total, target, knobs)
    error = target - guess
    update(w, x, error, knobs)
    return total, error


def margin(w: Floats, x: Floats, target: int, knobs: Knobs) -> tuple[float, float]:
    """As classic, but a guess only counts as right when its sum is past the margin."""
    side = side_of(target)
    past = weighted_sum(w, x, knobs, side * knobs.margin)
    guess = target if side * past > 0 else opposite(target, knobs)
    error = target - guess
    update(w, x, error, knobs)
    return past + side * knobs.margin, error


def adaline(w: Floats, x: Floats, target: int, knobs: Knobs) -> tuple[float, float]:
    """The sum itself is the guess, so nearly every point has some error."""
    total = ordered_sum(w, x, knobs)
    error = target - total
    update(w, x, error, knobs)
    return total, error


def logistic(w: Floats, x: Floats, target: int, knobs: Knobs) -> tuple[float, float]:
    """The guess is a probability, and the target 0 or 1."""
    total = ordered_sum(w, x, knobs)
    guess = sigmoid(total)
    error = target - guess
    update(w, x, error, knobs)
    return total, error


def sigmoid(total: float) -> float:
    """1 / (1 + e^-total), put so that e's power never overflows."""
    if total >= 0:
        return 1 / (1 + exp(-total))
    return exp(total) / (1 + exp(total))


# With a sum for each class, one point gives each class an error


def argmax(sums: Floats, label: int, errors: Floats, knobs: Knobs) -> None:
    """On a mistake, the true class gains the point and its rival loses it."""
    for k in range(len(sums)):
        errors[k] = 0.0
    rival = rival_of(sums, label, knobs)
    if rival >= 0:
        errors[label], errors[rival] = 1.0, -1.0


def rival_of(sums: Floats, label: int, knobs: Knobs) -> int:
    """The first highest other class, if the true one does not win; or else -1."""
    rival = 1 if label == 0 else 0
    for k in range(len(sums)):
        if k != label and sums[k] > sums[rival]:
            rival = k
    wins_a_tie = label < rival and not knobs.tie_is_mistake
    return -1 if sums[label] > sums[rival] or (sums[label] == sums[rival] and wins_a_tie) else rival


def softmax(sums: Floats, label: int, errors: Floats, knobs: Knobs) -> None:
    """error = target - e^sum / Σ e^sum, where the target is 1 for the true class and 0 for the others."""
    whole = log_sum_exp(sums)
    for k in range(len(sums)):
        errors[k] = (k == label) - exp(sums[k] - whole)


def log_sum_exp(sums: Floats) -> float:
    """ln Σ e^sum, put so that nothing overflows."""
    top = sums[0]
    total = 0.0
    for k in range(len(sums)):
        top = max(top, sums[k])
    for k in range(len(sums)):
        total += exp(sums[k] - top)
    return float(top + log(total))


# Which points the order `random-mistake` may pick


def guessed_wrong(w: Floats, x: Floats, target: int, knobs: Knobs) -> bool:
    return is_wrong(weighted_sum(w, x, knobs), target > 0, knobs)


def within_margin(w: Floats, x: Floats, target: int, knobs: Knobs) -> bool:
    side = side_of(target)
    return side * weighted_sum(w, x, knobs, side * knobs.margin) <= 0


# Losses, for one point


def squared_error(total: float, target: int) -> float:
    error = target - total
    return error * error


def log_loss(total: float, target: int) -> float:
    """-ln of the probability given to the target, put so that nothing overflows."""
    agreement = total * side_of(target)
    return log1p(exp(-abs(agreement))) + max(-agreement, 0.0)


def cross_entropy(sums: Floats, label: int) -> float:
    """The log loss among several classes."""
    return float(log_sum_exp(sums) - sums[label])


def no_loss(total: float, target: int) -> float:
    return 0.0


# When a perceptron has converged


def made_no_update(epoch: Epoch) -> bool:
    return epoch.updates == 0 and not epoch.any_wrong


def loss_is_still(epoch: Epoch) -> bool:
    """A perfect fit shrinks by the same share for ever, down into rounding, so that counts too."""
    return abs(epoch.loss - epoch.loss_before) < 1e-6 * epoch.loss or epoch.loss < 1e-24


def none_wrong_or_loss_is_still(epoch: Epoch) -> bool:
    """Once a line splits the points, this loss falls for ever as the weights grow."""
    return not epoch.any_wrong or loss_is_still(epoch)


# What Step says about the error


class StepNumbers(NamedTuple):
    """The numbers of one step. `total` is the sum as it is shown."""

    total: float
    target: int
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

    learn: Callable[[Floats, Floats, int, Knobs], tuple[float, float]]
    about: str
    explain: Callable[[StepNumbers], str] = explain_classic
    formula: str = "w += {rate}×error×input"
    parameters: tuple[str, ...] = ()
    """The settings that apply to this rule alone."""
    answer: Answer = LAST
    is_mistake: Callable[[Floats, Floats, int, Knobs], bool] = guessed_wrong
    loss: Callable[[float, int], float] | None = None
    """A rule with a loss descends it, and so updates at every point."""
    has_converged: Callable[[Epoch], bool] = made_no_update
    negative_target: int | None = None
    """The target of the negative class, where the rule fixes it. Otherwise the activation does."""
    together: Callable[[Floats, int, Floats, Knobs], None] | None = None
    """Its form for all the classes at once, if it has one."""
    output: str = ""
    """What turns the sum into the guess, where that is not the activation."""

    @property
    def keeps_bound(self) -> bool:
        """Does the classic rule's bound on the number of updates hold for it?"""
        return self.learn is classic


RULES = {
    "classic": Rule(classic, "updates on each mistake", together=argmax),
    "pocket": Rule(classic, "keeps the weights with the fewest wrong", answer=POCKET),
    "averaged": Rule(classic, "answers with the mean of all its weights", answer=AVERAGE, together=argmax),
    "steady": Rule(classic, "answers as averaged does, until it has converged", answer=STEADY, together=argmax),
    "margin": Rule(
        margin,
        "also updates on a right guess within the margin",
        explain_margin,
        parameters=("margin",),
        is_mistake=within_margin,
    ),
    "adaline": Rule(
        adaline,
        "moves the sum toward the target at every point",
        explain_adaline,
        loss=squared_error,
        has_converged=loss_is_still,
        negative_target=-1,
        output="sign",
    ),
    "logistic": Rule(
        logistic,
        "moves a probability toward the target at every point",
        explain_logistic,
        loss=log_loss,
        has_converged=none_wrong_or_loss_is_still,
        negative_target=0,
        together=softmax,
        output="sigmoid > 0.5",
    ),
}
