"""The best line: the one that keeps furthest from every point.

It is square to the shortest way between the two classes' hulls. That way is the nearest point to the origin among the
differences (positive point - negative point), of which only a small working set is ever made.
"""

from typing import NamedTuple

import numpy as np

from perceptron_tui.model import streams
from perceptron_tui.model.analysis.separability import MAX_SUPPORT, Wanted, always, nearest_in_hull
from perceptron_tui.model.arrays import Flags, Floats

MOST_ROUNDS = 300
NEW_PAIRS = 32
CLOSE = 1e-7


class BestLine(NamedTuple):
    weights: Floats
    """With the bias last. The sum is +1 and -1 at the edges of its margin."""
    margin: float
    """The distance from it to the nearest points."""
    support: tuple[int, ...]
    """Those points."""


def best_line(x: Floats, positive: Flags, bias: bool, wanted: Wanted = always) -> BestLine | None:
    """For points that a line can split. None if there is only one class, or it cannot be found in good time."""
    if not 0 < min(x.shape) <= MAX_SUPPORT or (bias and (positive.all() or not positive.any())):
        return None
    if bias:
        above, below = x[positive], x[~positive]
    else:  # a line through the origin is as far from a point as from its mirror image
        above = np.where(positive[:, None], x, -x)
        below = -above
    way = above.mean(axis=0) - below.mean(axis=0)
    differences = way[None]
    for _ in range(MOST_ROUNDS):
        highs, lows = above @ way, below @ way
        high = float(highs.min())
        low = float(lows.max())
        squared = float(way @ way)
        if not (squared > 0 and wanted()):
            return None
        if high - low >= squared * (1 - CLOSE):
            weights = np.append(way, -(high + low) / 2 if bias else 0.0) * (2 / (high - low))
            support = np.flatnonzero(abs(x @ weights[:-1] + weights[-1]) < 1 + 100 * CLOSE)
            return BestLine(weights, (high - low) / 2 / squared**0.5, tuple(support.tolist()))
        count = min(NEW_PAIRS, len(above), len(below))
        differences = np.vstack([differences, above[_lowest(highs, count)] - below[_lowest(-lows, count)]])
        shares = nearest_in_hull(differences)[0]
        way = shares @ differences
        differences = differences[shares > 0]
    return None


def _lowest(values: Floats, count: int) -> list[int]:
    """Where they are, the lowest first."""
    return sorted(streams.lowest(values, count).tolist(), key=lambda place: values[place])
