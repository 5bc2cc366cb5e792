"""The points of a chart, binned into its cells for plotext to draw. A cell's letter tells the classes in it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.model.analysis import geometry
from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.arrays import Flags, Indices
from perceptron_tui.tui.charts.description import Cloud, Ring
from perceptron_tui.tui.charts.plot import Chart
from perceptron_tui.tui.charts.raster import CODE, Cells, Raster
from perceptron_tui.tui.charts.section import FEW
from perceptron_tui.tui.colours import BLOCK, REGION_LEVEL, Ink, shade_of
from perceptron_tui.tui.text import Line, Phrase

EMPTY, PURE, MOSTLY, MIXED = range(4)
MOSTLY_LETTERS = {"o": "ö", "x": "ẍ"}
MIXED_RIGHT, MIXED_WRONG = "%", "#"
OUTLINES = {"x": (" ╲ ╱ ", "     ", " ╱ ╲ ")}
ROUND_OUTLINE = ("╭───╮", "│   │", "╰───╯")
OUTLINE_CELLS = 15
POINTERS = ((-1, 0, "▸"), (1, 0, "◂"), (0, -1, "▾"), (0, 1, "▴"))
"""For a point that has no room for its brackets."""
MOST_POINTED_TO = 12
"""Up to so many points that are out of view get an arrow at the edge."""


@dataclass(frozen=True, eq=False)
class BinnedPoints:
    """Which cell each point is in, and what each cell holds."""

    cloud: Cloud
    chart: Chart
    cells: Indices
    """One past the last cell, for a point that is out of view."""
    outside: Indices
    total: Indices
    commonest: Indices
    mix: NDArray[np.int_]

    @cached_property
    def dense(self) -> bool:
        return bool(np.count_nonzero(self.total) > 0.4 * self.total.size)

    @cached_property
    def large(self) -> bool:
        """Are there so few that each has room for an outline?"""
        is_roomy = self.total.shape[0] >= 7 and OUTLINE_CELLS * len(self.cells) <= self.total.size / 5
        return is_roomy and len(self.cells) <= FEW and not (self.mix > PURE).any()

    @cached_property
    def _letters(self) -> tuple[Cells, Cells]:
        """The points as they are drawn if they are right, and if they are wrong. They stay put while training runs."""
        pure = [mark.letter for mark in self.cloud.marks]
        by_mix = [[" "] * len(pure), pure, [MOSTLY_LETTERS.get(each, each) for each in pure], [MIXED_RIGHT] * len(pure)]
        letters = np.array(by_mix)[self.mix, self.commonest].ravel()
        used = sorted(set(letters.tolist()) - {" "})
        right = self.chart.scatter({letter: np.flatnonzero(letters == letter) for letter in used})
        wrong = right.copy()
        for letter in used:
            wrong[right == ord(letter)] = ord(MIXED_WRONG if letter == MIXED_RIGHT else letter.upper())
        return right, wrong

    @cached_property
    def _inks(self) -> Indices:
        return np.where(self.mix == MIXED, Ink.GREY, np.array([mark.ink for mark in self.cloud.marks])[self.commonest])

    def draw(self, chart: Chart, wrong: Flags) -> None:
        bad = np.bincount(self.cells.compress(wrong), minlength=self.total.size + 1)[:-1].reshape(self.total.shape)
        # Where a few of another class are mixed in, those few are nearly always wrong, and the dots say so.
        is_wrong = np.where(self.mix == MOSTLY, 2 * bad > self.total, bad > 0)
        inks = self._inks + BLOCK * is_wrong
        if self.large:
            for row, column in sorted(np.argwhere(self.total).tolist(), key=lambda cell: not is_wrong[*cell]):
                outline = OUTLINES.get(self.cloud.marks[self.commonest[row, column]].letter, ROUND_OUTLINE)
                for y, text in enumerate(outline, row - 1):
                    chart.area.put(column - 2, y, text, int(inks[row, column]))
        chart.area.lay(np.where(is_wrong, self._letters[1], self._letters[0]), inks)
        if len(self.outside) <= MOST_POINTED_TO:
            for index in self.outside.tolist():
                self._point_to(chart, index, bool(wrong[index]))

    @cached_property
    def _dots(self) -> Cells:
        return self.chart.scatter({"•": np.flatnonzero(self.total)})

    def draw_faintly(self, chart: Chart) -> None:
        chart.area.lay(self._dots, self._inks)

    def _point_to(self, chart: Chart, index: int, is_wrong: bool) -> None:
        """Its mark at the edge, with an arrow that says which way it lies."""
        x = self.cloud.xs[index]
        y = self.cloud.ys[index]
        mark = self.cloud.marks[self.cloud.labels[index]]
        right, up = chart.across.side(x), chart.up.side(y)
        column, row = chart.cell(x, y)
        letter = mark.letter.upper() if is_wrong else mark.letter
        arrow = geometry.direction(right, up).arrow
        text = arrow + letter if right < 0 else letter + arrow
        chart.area.put(min(column, chart.area.width - 2), row, text, mark.ink + BLOCK * is_wrong)

    def ring(self, area: Raster, rings: list[Ring]) -> None:
        """Where a point has several, each lies outside the one before. None covers another point."""
        reaches: dict[int, int] = {}
        taken = np.zeros_like(self.total) if self.dense else self.total.copy()
        for ring in rings:
            for cell in set(self.cells[list(ring.points)].tolist()) - {self.total.size}:
                row, column = divmod(cell, area.width)
                reach = reaches.get(cell, 3 if self.large else 1)
                pair = [(-reach, 0, ring.brackets[0]), (reach, 0, ring.brackets[1])]
                free = [
                    (right, down, sign)
                    for right, down, sign in (*pair, *POINTERS)
                    if area.holds(column + right, row + down) and not taken[row + down, column + right]
                ]
                signs = [sign for sign in free if sign in pair]
                if len(signs) < 2 and ring.ink == Ink.FOCUS and not self.large:
                    signs = free[len(signs) :][:1] or pair
                for right, down, sign in signs:
                    area.put(column + right, row + down, sign, ring.ink)
                    if area.holds(column + right, row + down):
                        taken[row + down, column + right] = 1
                reaches[cell] = reach + (signs == pair)

    def light(self, area: Raster, ring: Ring) -> None:
        """For too many to ring: a brighter shade behind each."""
        for cell in set(self.cells[list(ring.points)].tolist()) - {self.total.size}:
            area.shades[divmod(cell, area.width)] = shade_of(Ink.GREY, REGION_LEVEL + 2)

    def legend(self, area: Raster) -> Line:
        """For the mixed marks that are on the chart."""
        legend = []
        is_pair = len(self.cloud.marks) == 2
        on_chart = area.cells[self.mix == MIXED] & CODE
        if signs := [sign for sign in (MIXED_WRONG, MIXED_RIGHT) if (on_chart == ord(sign)).any()]:
            legend.append(Phrase(f"{' '.join(signs)} {'both' if is_pair else 'mixed'}"))
        if (self.mix == MOSTLY).any():
            legend.append(Phrase("ö ẍ mostly"))
        return legend


def bin_points(cloud: Cloud, chart: Chart) -> BinnedPoints:
    return _bin_points(cloud, chart.across, chart.up, chart.area.width, chart.area.height)


@lru_cache(maxsize=2)
def _bin_points(cloud: Cloud, across: Span, up: Span, width: int, height: int) -> BinnedPoints:
    chart = Chart(Raster.blank(width, height), across, up)
    classes = len(cloud.marks)
    cells = chart.cells(cloud.xs, cloud.ys)
    if cloud.sides is not None and not across.side(0.0):  # the boundary has a column to itself
        middle = chart.cell(0.0, up.low)[0]
        near = np.flatnonzero(abs(cells % width - middle) <= 1)
        cells[near] += np.where(cloud.sides[near], middle + 1, middle - 1).clip(0, width - 1) - cells[near] % width
    outside = geometry.outside(cloud.xs, cloud.ys, across, up)
    cells[outside] = width * height

    counts = np.bincount(cells * classes + cloud.labels, minlength=(width * height + 1) * classes)
    counts = counts[:-classes].reshape(height, width, classes)
    total = counts.sum(axis=2)
    most = counts.max(axis=2)
    mix = np.select([total == 0, most == total, 4 * most >= 3 * total], [EMPTY, PURE, MOSTLY], MIXED)
    return BinnedPoints(cloud, chart, cells, outside, total, counts.argmax(axis=2), mix)
