"""The points on two of their inputs, with the boundary through them."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from perceptron_tui.model.analysis import geometry
from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.arrays import Floats
from perceptron_tui.model.data.curve import Curve
from perceptron_tui.model.data.problem import Problem
from perceptron_tui.model.learning.linear import Linear
from perceptron_tui.tui.charts.crowd import Crowd, class_legend, shade, spans
from perceptron_tui.tui.charts.picture import Picture
from perceptron_tui.tui.charts.plot import DOTS, Chart
from perceptron_tui.tui.charts.raster import Raster
from perceptron_tui.tui.state.scene import Scene
from perceptron_tui.tui.text import Ink, Line, Phrase, fit_name
from perceptron_tui.tui.text import width as width_of

GRID_CELLS = 2_000_000
"""Grid places times inputs that a curved boundary may be traced on."""
LEVEL = Span(-1.0, 1.0)
HELD = "others held at their means"


@dataclass(frozen=True)
class Section:
    """Two raw inputs over a chart of this size, with the others at their means. One input alone lies on a level."""

    problem: Problem
    axes: tuple[int, int]
    across: Span
    up: Span
    width: int
    height: int

    @property
    def chart(self) -> Chart:
        return Chart(Raster.blank(self.width, self.height), self.across, self.up)

    @property
    def is_curved(self) -> bool:
        return bool(self.problem.pipeline.sets)

    def line(self, perceptron: Linear) -> tuple[float, float, float]:
        return perceptron.line(*self.axes, self.problem.mean)

    def sums(self, perceptron: Linear) -> Floats:
        """For each cell, with the top row first."""
        if self.is_curved:
            return geometry.stretch(perceptron.sums(_grid(self)), self.height, self.width)[::-1]
        a, b, c = self.line(perceptron)
        xs, ys = self.chart.centres(np.arange(self.width), np.arange(self.height)[:, None])
        sums: Floats = a * xs + b * ys + c
        return sums

    def draw_boundary(self, chart: Chart, perceptron: Linear, ink: Ink, marker: str) -> bool:
        """Where its sum is 0. Is any of that in view?"""
        if not self.is_curved:
            ends = geometry.clip_line(*self.line(perceptron), self.across, self.up)
            chart.draw([x for x, _ in ends], [y for _, y in ends], ink, marker)
            return bool(ends)
        sums = geometry.stretch(perceptron.sums(_grid(self)), 4 * self.height, 2 * self.width)
        xs, ys = geometry.contour(sums, self.across, self.up)
        chart.draw(xs, ys, ink, marker, joined=False)
        return bool(len(xs))


@lru_cache(maxsize=1)
def _crowd(section: Section, unit: int) -> Crowd:
    problem, chart, (a, b) = section.problem, section.chart, section.axes
    cells = chart.cells(problem.raw[:, a], problem.raw[:, b] if a != b else np.zeros(len(problem.raw)))
    return Crowd.of(chart, cells, problem.y == problem.positive(unit))


@lru_cache(maxsize=2)
def _grid(section: Section) -> Floats:
    """The section in training units, as [row from the bottom, column, input]."""
    problem = section.problem
    coarse = max(1.0, (2 * section.width * section.height * problem.x.shape[1] / GRID_CELLS) ** 0.5)
    rows, columns = int(2 * section.height / coarse) + 2, int(section.width / coarse) + 2
    raw = np.tile(problem.mean, (rows, columns, 1))
    raw[:, :, section.axes[1]] = section.up.spaced(rows)[:, None]
    raw[:, :, section.axes[0]] = section.across.spaced(columns)
    return problem.pipeline.apply(raw.reshape(rows * columns, -1), checked=False).reshape(rows, columns, -1)


@lru_cache(maxsize=2)
def _target_dots(target: Curve, section: Section) -> tuple[Floats, Floats]:
    """Dotted, so that its shape tells it from the learned line."""
    columns, rows = section.width * 2, section.height * 4
    if section.axes == (0, 1):
        return geometry.dotted(target, section.across, section.up, columns, rows)
    ys, xs = geometry.dotted(target, section.up, section.across, rows, columns)
    return xs, ys


def draw(scene: Scene, width: int, height: int) -> Picture:
    run, cursor, (a, b) = scene.run, scene.view.cursor, scene.view.axes
    heading, above = _titles(scene, width)
    raster = Raster.blank(width, height - len(above))
    if a == b:
        chart = Chart.framed(raster, _span(scene, a), LEVEL, y_ticks={0.0: "-"})
    else:
        chart = Chart.framed(raster, _span(scene, a), _span(scene, b))
    if not chart:
        return Picture(above, heading)

    section = Section(run.problem, (a, b), chart.across, chart.up, chart.area.width, chart.area.height)
    crowd = _crowd(section, scene.unit)
    shade(chart, section.sums(scene.answer) > 0)
    if crowd.dense:  # the lines would be lost beneath so many points
        crowd.draw(chart, scene.judged.wrong)
        lines = _draw_lines(chart, section, scene)
        legend = [*class_legend(scene), *crowd.legend(chart), *lines]
    else:
        lines = _draw_lines(chart, section, scene)
        crowd.draw(chart, scene.judged.wrong)
        legend = [*class_legend(scene), *lines, *crowd.legend(chart)]
    crowd.single_out(chart, scene)
    if cursor:
        chart.area.highlight(*chart.cell(cursor[a], cursor[b] if a != b else 0.0))
    elif not len(run.problem.y):
        chart.area.put(2, 0, " no points yet: c, then o or x, adds some ", Ink.FOCUS)
    legend.append(Phrase("+ positive side", Ink.GHOST))
    return Picture([*above, *raster.lines()], heading, legend, chart, len(above))


def _titles(scene: Scene, width: int) -> tuple[Line, list[Line]]:
    """What the axes are: for the border, and for lines above the chart."""
    names, (a, b) = scene.run.data.inputs, scene.view.axes
    titles = f"→ {fit_name(names[a], 18)}"
    if a != b:
        titles = f"↑ {fit_name(names[b], 18)}  {titles}"
    if (names, (a, b)) == (("x", "y"), (0, 1)):
        return [], []
    if len(names) <= 2:
        return [Phrase(titles)], []
    heading, left = [Phrase(f"slice: 2 of {len(names)} inputs", Ink.FAINT)], Phrase(f" {titles}")
    room = width - 1 - width_of(left.text)
    if room > len(HELD):
        return heading, [[left, Phrase(HELD.rjust(room), Ink.FAINT)]]
    return heading, [[left], [Phrase(HELD.rjust(width - 1), Ink.FAINT)]]


def _span(scene: Scene, axis: int) -> Span:
    """Of the points, and as far as the cursor."""
    span, cursor = spans(scene.run.problem)[axis], scene.view.cursor
    if cursor and not span.low <= cursor[axis] <= span.high:
        return Span.around(min(span.low, cursor[axis]), max(span.high, cursor[axis]))
    return span


def _draw_lines(chart: Chart, section: Section, scene: Scene) -> Line:
    """Every boundary, the learned one on top. Gives their legend, with that one first."""
    run, pinned, legend = scene.run, scene.pinned, []
    if run.data.target:
        chart.draw(*_target_dots(run.data.target, section), Ink.FAINT, "." if scene.ascii else DOTS, joined=False)
        legend.append(Phrase("⠂ target", Ink.FAINT))
    if pinned and pinned.data.inputs == run.data.inputs:
        its_section = replace(section, problem=pinned.problem)
        its_section.draw_boundary(chart, pinned.perceptron(pinned.reported, scene.unit), Ink.GHOST, "~")
        legend.append(Phrase("~ pinned", Ink.GHOST))
    if scene.before:
        section.draw_boundary(chart, scene.before, Ink.BAD, ":")
        legend.append(Phrase(": before", Ink.BAD))
    if scene.working:
        marker = "'" if scene.ascii else "·"
        section.draw_boundary(chart, scene.working, Ink.GOOD, marker)
        legend.append(Phrase(f"{marker} working", Ink.GOOD))

    if section.draw_boundary(chart, scene.answer, Ink.LEARNED, "*" if scene.ascii else DOTS):
        words = f"{'*' if scene.ascii else '⠒'} {'kept' if scene.working else 'learned'}"
    else:
        words = "line out of view" if scene.answer.has_boundary else "no line"
    return [Phrase(words, Ink.LEARNED), *reversed(legend)]
