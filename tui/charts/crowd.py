"""Points as characters. A cell may hold thousands, so its shape tells their mix."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.data.features import column_range
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.tui.charts.plot import Chart
from perceptron_tui.tui.charts.raster import CODE, SPACE, Cells
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Ink, Line, Phrase, fit

SHAPES = (
    # A mix of classes; how it is shown when wrong; and the inks for the two
    ("x", "X", Ink.NEGATIVE, Ink.NEGATIVE_WRONG),
    ("ẍ", "Ẍ", Ink.NEGATIVE, Ink.NEGATIVE_WRONG),
    ("%", "#", Ink.PLAIN, Ink.STRONG),
    ("ö", "Ö", Ink.POSITIVE, Ink.POSITIVE_WRONG),
    ("o", "O", Ink.POSITIVE, Ink.POSITIVE_WRONG),
)
RIGHT, WRONG, RIGHT_INK, WRONG_INK = (
    np.array([ord(part) if isinstance(part, str) else part for part in column], np.uint32)
    for column in zip(*SHAPES, strict=True)
)
MOSTLY_NEGATIVE, EVEN, MOSTLY_POSITIVE = 1, 2, 3
MOST_WITNESSES = 40


@lru_cache(maxsize=2)
def spans(problem: Problem) -> tuple[Span, ...]:
    """For each raw input. They depend on the points alone, so the axes hold still."""
    found, source = [], problem.setup.source
    for low, high in zip(*column_range(problem.raw), strict=True):
        if source.takes or (source.built_in and not len(problem.data.y)):
            low, high = min(low, -1), max(high, 1)
        elif len(problem.raw) <= 20:
            if min(abs(low), abs(high)) <= 2 * (high - low):  # worked examples read best with the origin in view
                low, high = min(low, 0), max(high, 0)
            low, high = low - (high - low) / 4, high + (high - low) / 4
        found.append(Span.around(float(low), float(high)))
    return tuple(found)


@dataclass(frozen=True, eq=False)
class Crowd:
    """Which cell each point is in, and what each cell holds."""

    cells: NDArray[np.intp]
    total: NDArray[np.intp]
    mix: NDArray[np.intp]
    layer: Cells

    @classmethod
    def of(cls, chart: Chart, cells: NDArray[np.intp], positive: NDArray[np.bool_]) -> "Crowd":
        both = np.bincount(cells * 2 + positive, minlength=2 * chart.area.cells.size).reshape(
            *chart.area.cells.shape, 2
        )
        total, some = both.sum(axis=2), both[:, :, 1]
        mix = np.sum([some > 0, 4 * some > total, 4 * some >= 3 * total, some == total], axis=0)
        rows, columns = np.nonzero(total)
        shapes = RIGHT[mix[rows, columns]].tobytes().decode("utf-32-le")
        return cls(cells, total, mix, chart.layer(*chart.centres(columns, rows), shapes))

    @cached_property
    def _mixes(self) -> set[int]:
        return set(np.unique(self.mix[self.total > 0]).tolist())

    @cached_property
    def dense(self) -> bool:
        return bool(np.count_nonzero(self.total) > 0.4 * self.total.size)

    def draw(self, chart: Chart, wrong: NDArray[np.bool_]) -> None:
        bad = np.bincount(self.cells.compress(wrong), minlength=self.total.size).reshape(self.total.shape)
        # Where a few of the other class are mixed in, those few are nearly always wrong, and the dots say so.
        capital = np.where((self.mix == MOSTLY_NEGATIVE) | (self.mix == MOSTLY_POSITIVE), 2 * bad > self.total, bad > 0)
        codes = np.where(capital, WRONG[self.mix], self.layer)
        chart.area.lay(codes, np.where(capital, WRONG_INK[self.mix], RIGHT_INK[self.mix]))

    def single_out(self, chart: Chart, scene: Scene) -> None:
        """Brackets round the points that prove there is no line, and round the point of the step."""
        witnesses = scene.assessment.verdict.witnesses if scene.assessment else ()
        if len(witnesses) <= MOST_WITNESSES:
            for index in witnesses:
                self._bracket(chart, index, "[]", Ink.PLAIN)
        if scene.point is not None:
            column, row = self._bracket(chart, scene.point, "()", Ink.FOCUS)
            if scene.run.taken:
                chart.area.highlight(column, row)

    def _bracket(self, chart: Chart, index: int, pair: str, ink: Ink) -> tuple[int, int]:
        row, column = divmod(int(self.cells[index]), chart.area.width)
        for beside, bracket in zip((column - 1, column + 1), pair, strict=True):
            if 0 <= beside < chart.area.width and (self.dense or not self.total[row, beside]):
                chart.area.put(beside, row, bracket, ink)
        return column, row

    def legend(self, chart: Chart) -> Line:
        """For those of the mixed marks that are on the chart."""
        present, legend = self._mixes, []
        even = [mark for mark in "#%" if EVEN in present and (chart.area.cells & CODE == ord(mark)).any()]
        if even:
            legend.append(Phrase(f"{' '.join(even)} both"))
        if present & {MOSTLY_NEGATIVE, MOSTLY_POSITIVE}:
            legend.append(Phrase("ö ẍ mostly"))
        return legend


def class_legend(scene: Scene) -> Line:
    negative, positive = (fit(name, 16) for name in scene.sides)
    return [
        Phrase(f"o {positive}", Ink.POSITIVE),
        Phrase(f"x {negative}", Ink.NEGATIVE),
        Phrase("O X wrong", Ink.STRONG),
    ]


def shade(chart: Chart, positive: Any) -> None:
    """A sparse lattice of + over the cells where the guess is positive."""
    lattice = np.full(chart.area.cells.shape, SPACE, np.uint32)
    lattice[1::4, 2::8] = lattice[3::4, 6::8] = ord("+")
    chart.area.lay(np.where(positive, lattice, np.uint32(SPACE)), Ink.SIDE)
