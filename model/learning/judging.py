"""Which points the weights get wrong."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from typing import TYPE_CHECKING

from perceptron_tui.model.learning.neuron import fires, is_wrong, weighted_sum
from perceptron_tui.model.learning.sums import largest_tie, paper_sum, with_near
from perceptron_tui.model.learning.tuples import Knobs, Outputs, Points

if TYPE_CHECKING:
    from perceptron_tui.model.arrays import Floats, Indices


def count_wrong(points: Points, w: Floats, positive: int, knobs: Knobs, enough: float) -> int:
    """By one perceptron, on the class `positive` against the rest. It stops counting at `enough`."""
    knobs = with_near(knobs, largest_tie(w, len(points.y), knobs))
    wrong = 0
    for i in maybe_wrong(points, w, positive, knobs):
        wrong += is_wrong(weighted_sum(w, points.x[i], knobs), points.y[i] == positive, knobs)
        if wrong >= enough:
            break
    return wrong


def maybe_wrong(points: Points, w: Floats, positive: int, knobs: Knobs) -> Iterable[int]:
    """Compiled, this gives every point. Plain Python is slow, so numpy spares it those that are clearly right."""
    import numpy as np

    with np.errstate(over="ignore", invalid="ignore"):
        sums = np.asarray(points.x) @ np.asarray(w)[:-1] + w[-1]
    is_clear = np.where(np.asarray(points.y) == positive, sums, -sums) > knobs.near
    others: list[int] = np.flatnonzero(~is_clear).tolist()
    return others


def judge(points: Points, weights: Floats, knobs: Knobs, outputs: Outputs) -> int:
    """How many points all the perceptrons together get wrong."""
    near = 0.0
    for k in range(len(weights)):
        near = max(near, largest_tie(weights[k], len(points.y), knobs))
    knobs = with_near(knobs, near)
    for k in range(len(outputs.each)):
        outputs.each[k] = 0

    count = 0
    for i in range(len(points.y)):
        if len(weights) == 1:
            total = weighted_sum(weights[0], points.x[i], knobs)
            guess = int(fires(total, knobs))
            wrong = is_wrong(total, points.y[i] == 1, knobs)
        else:
            guess, wrong = highest_wins(points.x[i], points.y[i], weights, knobs, outputs.each)
        count += wrong
        if len(outputs.guesses):
            outputs.guesses[i] = guess
            outputs.wrong[i] = wrong
    if len(weights) == 1 and len(outputs.each):
        outputs.each[0] = count
    return count


def highest_wins(x: Floats, label: int, weights: Floats, knobs: Knobs, each: Indices) -> tuple[int, bool]:
    """The guess of several perceptrons, and whether it is wrong."""
    best, second, guess = -inf, -inf, 0
    for k in range(len(weights)):
        total = weighted_sum(weights[k], x, knobs)
        if len(each):
            each[k] += is_wrong(total, label == k, knobs)
        guess += (k - guess) * (total > best)  # k if it leads; the processor would mispredict an `if`
        second = max(second, min(best, total))
        best = max(best, total)
    if best - second > knobs.near:
        return guess, guess != label
    guess, shared = first_highest(x, weights, knobs)
    return guess, guess != label or (shared and knobs.tie_is_mistake)


def first_highest(x: Floats, weights: Floats, knobs: Knobs) -> tuple[int, bool]:
    """The first perceptron whose sum is the highest on paper, and whether another shares it."""
    best = paper_sum(weights[0], x, knobs, 0.0)
    guess, shared = 0, False
    for k in range(1, len(weights)):
        lead = paper_sum(weights[k], x, knobs, best)
        if lead > 0:
            best = paper_sum(weights[k], x, knobs, 0.0)
            guess, shared = k, False
        elif lead == 0:
            shared = True
    return guess, shared
