"""The parts that the rules are made of: the sum, the activation and the update."""

from __future__ import annotations

from typing import TYPE_CHECKING

from perceptron_tui.model.learning.sums import paper_sum, quick_sum
from perceptron_tui.model.learning.tuples import Knobs

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats


def weighted_sum(w: Floats, x: Floats, knobs: Knobs, level: float = 0.0) -> float:
    """w·x + bias - level. Where that is 0 on paper it is exactly 0 here too, whatever the rounding."""
    total = quick_sum(w, x) - level
    if abs(total) > knobs.near:
        return total
    return paper_sum(w, x, knobs, level)


def activation(total: float, target: int, knobs: Knobs) -> int:
    """The guess: the output of the class on whose side of 0 the sum lies. The tie rule decides a sum of 0.

    Asking first whether that is the target's side lets the processor foresee the usual case, a right guess.
    """
    agreement = total * side_of(target)
    if agreement > 0:
        return target
    if agreement < 0 or knobs.tie_is_mistake:
        return opposite(target, knobs)
    return output(knobs.tie_is_positive, knobs)


def update(w: Floats, x: Floats, error: float, knobs: Knobs) -> None:
    """w += rate * error * x"""
    if error != 0:
        add(w, knobs.rate * error, x, knobs)


def add(w: Floats, factor: float, x: Floats, knobs: Knobs) -> None:
    """w += factor * x"""
    inputs = len(x)
    for j in range(inputs):
        w[j] += factor * x[j]
    w[inputs] += factor * knobs.bias_input


def fires(total: float, knobs: Knobs) -> bool:
    """Is the guess the positive class?"""
    if total == 0:
        return knobs.tie_is_positive
    return total > 0


def is_wrong(total: float, positive: bool, knobs: Knobs) -> bool:
    """For a point that is of the positive class, or is not."""
    if total == 0 and knobs.tie_is_mistake:
        return True
    return fires(total, knobs) != positive


def output(positive: bool, knobs: Knobs) -> int:
    """1 for the positive class, and -1 or 0 for the negative."""
    sign = 2 * positive - 1  # the processor would mispredict an `if`
    return max(sign, knobs.negative_target)


def side_of(target: int) -> int:
    """+1 or -1, whatever the activation: the y of the textbooks."""
    return 2 * (target > 0) - 1


def opposite(target: int, knobs: Knobs) -> int:
    return output(target <= 0, knobs)
