"""The part of the plane that a chart shows, and perceptrons' sums over it.

The part depends on the points alone, so the axes hold still while they train.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from perceptron_tui.model.analysis import geometry
from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.learning.neuron import Neuron
from perceptron_tui.tui.charts.description import Boundary, Curve, Look, Surface

FEW = 20
"""Up to so many points are a worked example."""
SAMPLE = 2000
GRID_CELLS = 2_000_000
"""Grid places times inputs that a curved boundary may be traced on."""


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


@dataclass(frozen=True)
class Section:
    """Two raw inputs, with the others at their means. One input alone lies on a level."""

    problem: Problem
    axes: tuple[int, int]
    across: Span
    up: Span
    is_linear: bool = True
    """As a family is."""

    @property
    def is_curved(self) -> bool:
        return bool(self.problem.pipeline.sets) or not self.is_linear

    def line(self, perceptron: Neuron) -> tuple[float, float, float]:
        return perceptron.line(*self.axes, self.problem.mean)

    def surface(self, perceptrons: Sequence[Neuron]) -> Surface:
        @cache
        def sums(rows: int, columns: int) -> Floats:
            if not self.is_curved:
                return np.array([self._flat_sums(perceptron, rows, columns) for perceptron in perceptrons])
            inputs = perceptrons[0].below.outputs(self._coarse_grid(rows // 2, columns // 2))  # which they all share
            return np.array([geometry.stretch(each.own_sums(inputs), rows, columns) for each in perceptrons])

        return sums

    def _coarse_grid(self, rows: int, columns: int) -> Floats:
        """With many inputs it has fewer places than were asked for."""
        coarseness = max(1.0, (rows * columns * self.problem.x.shape[1] / GRID_CELLS) ** 0.5)
        return grid(self, int(rows / coarseness) + 2, int(columns / coarseness) + 2)

    def _flat_sums(self, perceptron: Neuron, rows: int, columns: int) -> Floats:
        a, b, c = self.line(perceptron)
        sums: Floats = (a * self.across.spaced(columns) + c) + b * self.up.spaced(rows)[:, None]
        return sums

    def boundary(self, name: str, look: Look, perceptron: Neuron, level: float = 0.0) -> Curve | Boundary:
        """Where its sum is `level`."""
        if self.is_curved:
            return Boundary(name, look, self.surface([perceptron]), level)
        a, b, c = self.line(perceptron)
        ends = np.array(geometry.clip_line(a, b, c - level, self.across, self.up)).reshape(-1, 2)
        return Curve(name, look, ends[:, 0], ends[:, 1])


@lru_cache(maxsize=3)
def grid(section: Section, rows: int, columns: int) -> Floats:
    """The section in training units, as [row from the bottom, column, input]."""
    problem = section.problem
    raw = np.tile(problem.mean, (rows, columns, 1))
    raw[:, :, section.axes[1]] = section.up.spaced(rows)[:, None]
    raw[:, :, section.axes[0]] = section.across.spaced(columns)
    return problem.pipeline.apply(raw.reshape(rows * columns, -1), checked=False).reshape(rows, columns, -1)
