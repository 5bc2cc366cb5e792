"""Perceptrons' sums over the two raw inputs of a chart."""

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

GRID_CELLS = 2_000_000
"""Grid places times inputs that a curved boundary may be traced on."""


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
