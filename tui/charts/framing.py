"""What part of the plane a chart shows. It depends on the points alone, so the axes hold still while they train."""

from functools import lru_cache

import numpy as np

from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.problem import Problem

FEW = 20
"""Up to so many points are a worked example."""
SAMPLE = 2000


@lru_cache(maxsize=8)
def span_of(problem: Problem, axis: int, whole: bool = False) -> Span:
    """For one raw input. Unless it is to be `whole`, it leaves out a few points that would squeeze the rest."""
    values = problem.raw[:, axis]
    source = problem.setup.source
    if not len(values):
        return Span(-1.0, 1.0)
    low, high = float(values.min()), float(values.max())
    if not whole:
        low, high = _without_far_ones(values, low, high)
    if (source.takes and low < 0) or (source.built_in and not len(problem.data.y)):
        low, high = min(low, -1), max(high, 1)
    elif len(values) <= FEW:
        if min(abs(low), abs(high)) <= 2 * (high - low):  # worked examples read best with the origin in view
            low, high = min(low, 0), max(high, 0)
        low, high = low - (high - low) / 4, high + (high - low) / 4
    return Span.around(low, high)


def _without_far_ones(values: Floats, low: float, high: float) -> tuple[float, float]:
    sample = np.sort(values[:: len(values) // SAMPLE + 1])
    if len(sample) < 5:
        return low, high
    trimmed = len(sample) // 50 + 1
    first, last = float(sample[trimmed]), float(sample[-1 - trimmed])
    reach = 2 * (last - first)
    if not 0 < 5 * reach < high - low:
        return low, high
    near = values[(values >= first - reach) & (values <= last + reach)]
    return float(near.min()), float(near.max())


def is_drawn_to_scale(problem: Problem, across: Span, up: Span) -> bool:
    """A worked example is, so that a right angle looks like one."""
    in_own_units = problem.pipeline.spread is None
    return in_own_units and 0 < len(problem.data.y) <= FEW and 1 / 4 <= across.width / up.width <= 4


def to_scale(across: Span, up: Span, aspect: float) -> tuple[Span, Span]:
    """With one of them widened, so that a unit is as long across as it is up."""
    stretch = up.width * aspect / across.width
    if stretch > 1:
        return across.scaled(stretch), up
    return across, up.scaled(1 / stretch)
