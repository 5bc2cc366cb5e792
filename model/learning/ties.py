"""Ties as on paper. There 0.1 + 0.2 - 0.3 is 0, but in binary fractions it is 5.6e-17.

A sum counts as a tie if it is tiny beside the size of its terms. Finding that size costs more than the sum does, so it
is only done for the few sums that are `near` to a tie.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from perceptron_tui.model.arrays import Floats

TOLERANCE = 1e-11
GROUP_CELLS = 128
PAIRS_AT_ONCE = 200


def is_tie(difference: Any, size: Any) -> Any:
    """Takes two numbers, or two arrays."""
    return abs(difference) <= TOLERANCE * size


def near(length: float, longest: float, rate: float, points: int) -> float:
    """No sum is a tie if it is further off than this, either now or after an update for each of so many points.

    `length` is at least the `absolute_sum` of the weights, and `longest` at least the length of every point.
    """
    return 4 * TOLERANCE * longest * (length + 2 * abs(rate) * (points + 1) * longest)


def absolute_sum(w: Floats) -> float:
    total = 0.0
    for j in range(len(w)):
        total += abs(w[j])
    return total


def longest(x: Floats) -> float:
    """At least the length of every row, counting the bias's input of 1. It is not finite if any value is not.

    numpy is slow on short rows, so several of those are measured together as one.
    """
    together = GROUP_CELLS // max(x.shape[1], 1) + 1
    whole = len(x) - len(x) % together if x.size > 50 * GROUP_CELLS else 0
    squares = float(np.vdot(x[whole:], x[whole:]))
    if whole:
        groups = x[:whole].reshape(whole // together, -1)
        with np.errstate(over="ignore", invalid="ignore"):
            squares += float(np.vecdot(groups, groups).max())
    return math.sqrt(squares + 1)


def settle(sums: Floats, level: Floats | float, within: float, size_of: Callable[..., Floats]) -> None:
    """Make each sum that ties with `level` exactly equal to it.

    `size_of` is given the indices of some sums, an array for each axis, and gives the size of their terms.
    """
    gaps = sums - level
    np.abs(gaps, out=gaps)
    is_close = gaps <= within
    is_close &= gaps != 0
    if not is_close.any():
        return
    close = np.argwhere(is_close)
    levels = np.broadcast_to(level, sums.shape)
    for first in range(0, len(close), PAIRS_AT_ONCE):
        some = tuple(close[first : first + PAIRS_AT_ONCE].T)
        sums[some] = np.where(is_tie(gaps[some], size_of(*some)), levels[some], sums[some])
