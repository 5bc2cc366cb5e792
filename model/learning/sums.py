"""Three ways to add up w·x: quickly, in order, and as on paper, where 0.1 + 0.2 - 0.3 is a tie."""

from __future__ import annotations

from math import sqrt
from typing import TYPE_CHECKING

from perceptron_tui.model.learning.tuples import Knobs

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats

ROUNDING_RESIDUE = 1e-11
"""A sum under this share of its terms is what rounding left of a zero."""


def quick_sum(w: Floats, x: Floats) -> float:
    """Compiled, this adds in whatever order is quickest. Without a bias, its weight stays 0."""
    inputs = len(x)
    total: float = w[inputs]
    for j in range(inputs):
        total += w[j] * x[j]
    return total


def ordered_sum(w: Floats, x: Floats, knobs: Knobs) -> float:
    """Left to right. Where the weights inherit the sum's rounding, that must be the same on every machine."""
    inputs = len(x)
    total = 0.0
    for j in range(inputs):
        total += w[j] * x[j]
    return float(total + w[inputs] * knobs.bias_input)


def paper_sum(w: Floats, x: Floats, knobs: Knobs, level: float) -> float:
    """w·x - level; but 0 if that is far smaller than its terms, and than what an update would do to it."""
    inputs = len(x)
    size = (abs(w[inputs]) + knobs.rate) * knobs.bias_input
    for j in range(inputs):
        size += abs(w[j] * x[j]) + knobs.rate * x[j] * x[j]
    total = ordered_sum(w, x, knobs) - level
    return total if abs(total) > ROUNDING_RESIDUE * size else 0.0


def squared_length(w: Floats) -> float:
    total = 0.0
    for j in range(len(w)):
        total += w[j] * w[j]
    return total


def largest_tie(w: Floats, points: int, knobs: Knobs) -> float:
    """More than `paper_sum` can call zero for any point, now or after one mistake on each point."""
    change = knobs.rate * (1 - knobs.negative_target)
    # An update on a mistake adds at most change²·|x|² + 2·change·margin to |w|².
    squared = squared_length(w) + change * change * knobs.mass + 2 * change * knobs.margin * points
    return 2 * ROUNDING_RESIDUE * (sqrt(squared * knobs.mass) + knobs.rate * knobs.mass)


def with_near(knobs: Knobs, near: float) -> Knobs:
    """Knobs under which only a sum within `near` of 0 gets the slower look of `paper_sum`."""
    return Knobs(*knobs[:-1], near)
