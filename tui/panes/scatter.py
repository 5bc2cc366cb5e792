"""The points on two of their inputs, with the boundary through them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from perceptron_tui.model import geometry
from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.geometry import Span
from perceptron_tui.model.problem import Problem
from perceptron_tui.model.run import Run
from perceptron_tui.tui.canvas import Canvas, Words, fit_name
from perceptron_tui.tui.panes import marks
from perceptron_tui.tui.plot import Chart
from perceptron_tui.tui.scene import Scene
from perceptron_tui.tui.stylesheet import Ink

GRID_CELLS = 2_000_000
"""Grid places times inputs that a curved boundary may be traced on."""
LEVEL = Span(-1.0, 1.0)


@dataclass(frozen=True)
class Slice:
    """Two raw inputs over a chart of this size, with the others at their means. One input alone lies on a level."""

    problem: Problem
    axes: tuple[int, int]
    across: Span
    up: Span
    width: int
    height: int

    @property
    def chart(self) -> Chart:
        return Chart(Canvas.blank(self.width, self.height), self.across, self.up)

    @property
    def flat(self) -> bool:
        return self.axes[0] == self.axes[1]

    def line(self, weights: Floats) -> tuple[float, float, float]:
        """ax + by + c, for weights in the data's units with no features."""
        held = self.problem.mean.copy()
        held[list(self.axes)] = 0
        a, b = weights[list(self.axes)].tolist()
        return a, 0.0 if self.flat else b, float(weights[:-1] @ held + weights[-1])


@lru_cache(maxsize=1)
def _crowd(cut: Slice, unit: int) -> marks.Crowd:
    raw, chart = cut.problem.raw, cut.chart
    cells = chart.cells(raw[:, cut.axes[0]], np.zeros(len(raw)) if cut.flat else raw[:, cut.axes[1]])
    return marks.Crowd.of(chart, cells, cut.problem.y == cut.problem.positive(unit))


@lru_cache(maxsize=2)
def _grid(cut: Slice) -> Floats:
    """The slice in training units, as [row from the bottom, column, input]."""
    coarse = max(1.0, (2 * cut.width * cut.height * cut.problem.x.shape[1] / GRID_CELLS) ** 0.5)
    rows, columns = int(2 * cut.height / coarse) + 2, int(cut.width / coarse) + 2
    raw = np.tile(cut.problem.mean, (rows, columns, 1))
    raw[:, :, cut.axes[1]] = cut.up.spaced(rows)[:, None]
    raw[:, :, cut.axes[0]] = cut.across.spaced(columns)
    return cut.problem.pipeline.apply(raw.reshape(rows * columns, -1), checked=False).reshape(rows, columns, -1)


def _boundary(chart: Chart, cut: Slice, run: Run, weights: Floats, ink: Ink, marker: str) -> bool:
    """Draw where the sum is 0, for one perceptron's weights in training units. Is any of it in view?"""
    if not run.settings.features:
        ends = geometry.clip_line(*cut.line(run.in_data_units(weights[None])[0]), cut.across, cut.up)
        chart.draw([x for x, _ in ends], [y for _, y in ends], ink, marker)
        return bool(ends)
    weights = run.tidied(weights)
    sums = geometry.stretch(_grid(cut) @ weights[:-1] + weights[-1], 4 * cut.height, 2 * cut.width)
    xs, ys = geometry.contour(sums, cut.across, cut.up)
    chart.draw(xs, ys, ink, marker, joined=False)
    return bool(len(xs))


def _positive_side(cut: Slice, run: Run, unit: int) -> Floats:
    if run.settings.features:
        weights = run.tidied(run.reported[unit])
        return geometry.stretch(_grid(cut) @ weights[:-1] + weights[-1], cut.height, cut.width)[::-1]
    a, b, c = cut.line(run.weights[unit])
    xs, ys = cut.chart.centres(np.arange(cut.width), np.arange(cut.height)[:, None])
    sums: Floats = a * xs + b * ys + c
    return sums


def _target(chart: Chart, run: Run, cut: Slice, marker: str) -> None:
    """Dotted, so that its shape tells it from the learned line."""
    assert run.data.target
    turned = cut.axes == (1, 0)
    along, height = (cut.up, cut.across) if turned else (cut.across, cut.up)
    xs, ys = _dots(run.data.target, along, height, *((cut.height * 4, cut.width * 2)[:: 1 if turned else -1]))
    chart.draw(*((ys, xs) if turned else (xs, ys)), Ink.FAINT, marker, joined=False)


_dots = lru_cache(maxsize=2)(geometry.dotted)


def draw(box: Canvas, inside: Canvas, scene: Scene) -> None:
    run, view, unit = scene.run, scene.view, scene.unit
    names, (a, b) = run.data.inputs, view.axes
    across, up = (
        _reaching(marks.spans(run.problem)[axis], view.cursor[axis] if view.cursor else None) for axis in view.axes
    )
    titles = f"↑ {fit_name(names[b], 18)}  " * (a != b) + f"→ {fit_name(names[a], 18)}"
    if len(names) > 2:
        box.heading(f"slice: 2 of {len(names)} inputs")
        held = "others held at their means"
        below = int(inside.put(1, 0, titles) + len(held) + 2 > inside.width)
        inside.put_right(inside.width - 1, below, held, Ink.FAINT)
        inside = inside.part(0, 1 + below)
    elif (names, view.axes) != (("x", "y"), (0, 1)):
        box.heading(titles, Ink.PLAIN)
    if not (chart := Chart.framed(inside, across, up if a != b else LEVEL, y_ticks={0.0: "-"} if a == b else None)):
        return
    view.scatter = chart
    cut = Slice(run.problem, view.axes, chart.across, chart.up, chart.area.width, chart.area.height)
    crowd = _crowd(cut, unit)

    marks.shade(chart, _positive_side(cut, run, unit) > 0)
    if crowd.dense:
        crowd.draw(chart, scene.judged.wrong)
    lines = _lines(chart, cut, scene)
    if not crowd.dense:
        crowd.draw(chart, scene.judged.wrong)
    crowd.single_out(chart, scene)
    if view.cursor:
        chart.area.highlight(*chart.cell(view.cursor[a], view.cursor[b] if a != b else 0.0))
    elif not len(run.problem.y):
        chart.area.put(2, 0, " no points yet: c, then o or x, adds some ", Ink.FOCUS)

    words = [*marks.legend(scene), *lines, ("+ positive side", Ink.GHOST)]
    words[3 if crowd.dense else len(words) - 1 : 0] = crowd.crowded_legend(chart)
    if (rest := box.caption(words)) and len(names) <= 2 and view.axes == (0, 1) and names == ("x", "y"):
        box.legend_above(rest)


def _lines(chart: Chart, cut: Slice, scene: Scene) -> list[Words]:
    """Draw every boundary, the learned one on top, and give their legend."""
    run, unit, plain = scene.run, scene.unit, scene.look.ascii
    words: list[Words] = []
    if run.data.target:
        _target(chart, run, cut, "." if plain else "braille")
        words.append(("⠂ target", Ink.FAINT))
    if (pinned := scene.pinned) and pinned.data.inputs == run.data.inputs:
        own = Slice(pinned.problem, cut.axes, cut.across, cut.up, cut.width, cut.height)
        _boundary(chart, own, pinned, pinned.reported[unit], Ink.GHOST, "~")
        words.insert(0, ("~ pinned", Ink.GHOST))
    if (step := run.taken) and (step.before[unit] != step.after[unit]).any():
        _boundary(chart, cut, run, step.before[unit], Ink.BAD, ":")
        words.insert(0, (": before", Ink.BAD))
    if scene.keeps_weights:
        _boundary(chart, cut, run, run.state.weights[unit], Ink.GOOD, "·" if not plain else "'")
        words.insert(0, ("· working" if not plain else "' working", Ink.GOOD))
    seen = _boundary(chart, cut, run, run.reported[unit], Ink.LEARNED, "*" if plain else "braille")
    name = "kept" if scene.keeps_weights else "learned"
    if not seen:
        return [("line out of view" if run.weights[unit, :-1].any() else "no line", Ink.LEARNED), *words]
    return [(f"{'*' if plain else '⠒'} {name}", Ink.LEARNED), *words]


def _reaching(span: Span, value: float | None) -> Span:
    if value is not None and not span.low <= value <= span.high:
        return Span.around(min(span.low, value), max(span.high, value))
    return span
