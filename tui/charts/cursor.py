"""Where the cursor goes on the scatter chart, and which point it is on."""

import math
from dataclasses import dataclass

import numpy as np

from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.errors import InputError
from perceptron_tui.tui.charts.plot import Chart

Point = tuple[float, ...]
REACH = 1.5
"""Cells within which the cursor is on a point."""


@dataclass(frozen=True)
class Cursor:
    point: Point
    """A raw row."""
    axes: tuple[int, int]
    chart: Chart

    def moved(self, right: int, down: int) -> Point:
        column, row = self.chart.cell(self.point[self.axes[0]], self.point[self.axes[1]])
        return self.placed(column + right, row + down, (right != 0, down != 0))

    def placed(self, column: int, row: int, moving: tuple[bool, bool] = (True, True)) -> Point:
        """At a round number in that cell, so that the sum shown can be checked by hand."""
        chart = self.chart
        area = self.chart.area
        point = list(self.point)
        centre = chart.centres(min(max(column, 0), area.width - 1), min(max(row, 0), area.height - 1))
        sizes = chart.across.width / area.width, chart.up.width / area.height
        for axis in range(min(2, len(point))):
            if moving[axis]:
                decimals = -math.floor(math.log10(sizes[axis] * 0.9))
                point[self.axes[axis]] = round(centre[axis], decimals) + 0.0
        return tuple(point)

    def jumped(self, raw: Floats) -> Point:
        """To the nearest point; from a point, to the next."""
        index = int(self._distances(raw).argmin())
        if tuple(raw[index].tolist()) == self.point:
            last_alike = int(np.flatnonzero((raw == raw[index]).all(axis=1))[-1])
            index = (last_alike + 1) % len(raw)
        return tuple(raw[index].tolist())

    def index_here(self, raw: Floats) -> int:
        """Of equally near points, the latest added."""
        distances = self._distances(raw)
        index = len(distances) - 1 - int(distances[::-1].argmin())
        if distances[index] > REACH:
            raise InputError("there is no point here; . jumps to the nearest")
        return index

    def _distances(self, raw: Floats) -> Floats:
        """To each point, in cells."""
        if not len(raw):
            raise InputError("there is no point here")
        chart = self.chart
        a, b = self.axes
        across = (raw[:, a] - self.point[a]) * (chart.area.width / chart.across.width)
        up = (raw[:, b] - self.point[b]) * (chart.area.height / chart.up.width) if a != b else 0.0
        distances: Floats = np.hypot(across, up)
        if raw.shape[1] > 2:  # of points that coincide on the chart, the one that the cursor is on in every input
            distances[(raw == self.point).all(axis=1)] = -1
        return distances
