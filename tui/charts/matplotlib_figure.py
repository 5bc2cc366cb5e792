"""A chart's description, drawn by matplotlib."""

import math
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from perceptron_tui.model.analysis import geometry
from perceptron_tui.model.arrays import Flags, Floats
from perceptron_tui.model.words import counted, rounded
from perceptron_tui.tui.charts.description import CONFIDENCES, DOTS, Axis, Boundary, Cloud, Curve, Gallery, Matrix, Plot
from perceptron_tui.tui.charts.section import FEW
from perceptron_tui.tui.colours import LEVELS, PAPER, REGION_LEVEL, Ink, colour_of, shade_colour, shade_of

GRID = 400
SHAPES = "oXs^DvP<>*hp"
MARKERS = {"•": "o", "+": "P", "■": "s", "°": "d"}
RING_SHAPES = {"()": "o", "[]": "s", "{}": "D"}
MANY = 5000
"""More points than this go into a vector file as one image."""
MOST_NUMBERED, MOST_CELLS_ACROSS = 12, 1000
"""A matrix with more rows than the first has only its shades, and one with more than the second is sampled."""
Legend = list[tuple[Any, str]]


def _colour(ink: Ink) -> str:
    return colour_of(ink).light


def plot(described: Plot, title: str, aspect: float) -> Figure:
    figure = Figure(figsize=(6.4, 6.4 / aspect))
    axes = figure.add_subplot(box_aspect=1 / aspect)
    axes.set_title("\n".join(filter(None, [title, described.title])))
    xs, ys = described.across.span.spaced(GRID), described.up.span.spaced(GRID)
    _shade(axes, described, xs, ys)
    legend: Legend = []
    if described.backdrop:
        legend += _backdrop(axes, described.backdrop)
    if described.cloud and described.wrong is not None:
        legend += [*_points(axes, described.cloud, described.wrong), *_rings(axes, described, described.cloud)]
    for line in *described.lines, *described.series:
        legend += _boundary(axes, line, xs, ys) if isinstance(line, Boundary) else _curve(axes, line)
    legend += _arrows_and_labels(axes, described)
    legend += [(Line2D([], [], linestyle="none"), remark) for remark in _remarks(described)]

    _frame(axes.xaxis, described.across)
    _frame(axes.yaxis, described.up)
    for set_limits, axis in (axes.set_xlim, described.across), (axes.set_ylim, described.up):
        span = axis.span.scaled(1.06) if axis.counts else axis.span
        set_limits(span.low, span.high)
    if named := {name: handle for handle, name in legend if name}:
        columns = math.ceil(len(named) / 20)
        axes.legend(named.values(), named, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, ncols=columns)
    return figure


def _frame(side: Any, axis: Axis) -> None:
    side.set_label_text(axis.label)
    if axis.ticks is not None:
        side.set_ticks(list(axis.ticks), list(axis.ticks.values()))
    elif axis.counts:
        side.set_major_locator(MaxNLocator(integer=True))


def _shade(axes: Any, described: Plot, xs: Floats, ys: Floats) -> None:
    if described.regions:
        leads = _leads(described.regions.surface(GRID, GRID))
        for lead, ink in zip(leads, described.regions.inks, strict=True):
            edges, levels = [0, np.inf], [REGION_LEVEL if ink != Ink.GREY else 0]
            if described.regions.is_graded:
                edges = [0, *CONFIDENCES, np.inf]
                levels = list(range(len(CONFIDENCES) + 1))
            if lead.max() > 0:
                axes.contourf(xs, ys, lead, edges, colors=[shade_colour(shade_of(ink, n), light=True) for n in levels])
    if described.band:
        axes.contourf(xs, ys, described.band(GRID, GRID)[0], [-1, 1], colors=[_colour(Ink.GREY)], alpha=0.25)


def _leads(sums: Floats) -> list[Floats]:
    """For each region, a surface that is above 0 inside it."""
    if len(sums) == 1:
        return [-sums[0], sums[0]]
    second, first = np.sort(sums, axis=0)[-2:]
    return [own - np.where(own == first, second, first) for own in sums]


def _points(axes: Any, cloud: Cloud, wrong: Flags) -> Legend:
    """Each class has a shape of its own, and a wrong point a black edge."""
    size = 110 if len(wrong) <= FEW else max(min(2500 / math.sqrt(len(wrong)) / 6, 45), 1)
    legend: Legend = []
    labels = range(len(cloud.marks))
    for place, label in enumerate(reversed(labels) if len(labels) == 2 else labels):
        mark, shape = cloud.marks[label], SHAPES[place % len(SHAPES)]
        style = {"marker": shape, "color": _colour(mark.ink), "rasterized": len(wrong) > MANY, "zorder": 3}
        for chosen, scale, edge in (~wrong, 1, 0), (wrong, 2, min(1.5, size / 12)):
            chosen = chosen & (cloud.labels == label)
            axes.scatter(cloud.xs[chosen], cloud.ys[chosen], size * scale, edgecolors="black", linewidths=edge, **style)
        legend.append((Line2D([], [], linestyle="none", marker=shape, color=_colour(mark.ink)), mark.name))
    if wrong.any():
        edged = Line2D([], [], linestyle="none", marker="o", markersize=9, color="black", markerfacecolor="none")
        legend.append((edged, "guessed wrong"))
    return legend


def _backdrop(axes: Any, cloud: Cloud) -> Legend:
    for label, mark in enumerate(cloud.marks):
        chosen = cloud.labels == label
        axes.scatter(cloud.xs[chosen], cloud.ys[chosen], 4, _colour(mark.ink), rasterized=len(chosen) > MANY)
    return [(Line2D([], [], linestyle="none", marker=".", color=_colour(Ink.GREY)), "training points")]


def _rings(axes: Any, described: Plot, cloud: Cloud) -> Legend:
    legend: Legend = []
    for ring in described.rings:
        if ring.name:
            style = {
                "marker": RING_SHAPES[ring.brackets],
                "markersize": 17 if len(ring.points) <= FEW else 9,
                "markerfacecolor": "none",
            }
            places = cloud.xs[list(ring.points)], cloud.ys[list(ring.points)]
            legend.append((axes.plot(*places, linestyle="none", color=_colour(ring.ink), **style)[0], ring.name))
    return legend


def _curve(axes: Any, curve: Curve) -> Legend:
    if not len(curve.xs):
        return []
    look = curve.look
    style: dict[str, Any] = {"linestyle": look.dashes}
    if look.marker in MARKERS:
        style = {"marker": MARKERS[look.marker] if len(curve.xs) <= 60 else "", "markersize": 5, "linewidth": 1}
    elif not curve.joined and look.marker == DOTS:
        style = {"linestyle": "none", "marker": ".", "markersize": 1.5}
    return [(axes.plot(curve.xs, curve.ys, color=_colour(look.ink), **style)[0], curve.name)]


def _boundary(axes: Any, boundary: Boundary, xs: Floats, ys: Floats) -> Legend:
    colour = _colour(boundary.look.ink)
    dashes = boundary.look.dashes
    leads = _leads(boundary.surface(GRID, GRID) - boundary.level)[1:]
    crossing = [lead for lead in leads if lead.min() < 0 < lead.max()]
    for lead in crossing:
        axes.contour(xs, ys, lead, [0], colors=[colour], linestyles=[dashes])
    return [(Line2D([], [], color=colour, linestyle=dashes), boundary.name)] if crossing else []


def _arrows_and_labels(axes: Any, described: Plot) -> Legend:
    legend: Legend = []
    for arrow in described.arrows:
        colour = _colour(arrow.look.ink)
        shape = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.8, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", arrow.end, arrow.start, arrowprops=shape, zorder=4)
        axes.annotate(arrow.label, arrow.end, (4, 4), textcoords="offset points", color=colour, weight="bold")
        legend.append((Line2D([], [], color=colour, marker=">"), arrow.name))
    for label in described.labels:
        axes.annotate(label.name, (label.x, label.y), (4, 4), textcoords="offset points", color=_colour(label.ink))
        axes.plot(label.x, label.y, "o", color=_colour(label.ink))
    return legend


def _remarks(described: Plot) -> list[str]:
    remarks = [remark.text for remark in described.remarks]
    if cloud := described.cloud:
        outside = geometry.outside(cloud.xs, cloud.ys, described.across.span, described.up.span)
        if len(outside):
            remarks.append(f"{counted(len(outside), 'point')} out of view")
    return remarks


def gallery(described: Gallery, title: str) -> Figure:
    columns = min(len(described.images), max(4, math.isqrt(len(described.images))))
    rows = math.ceil(len(described.images) / columns)
    figure = Figure(figsize=(2.2 * columns, 2.3 * rows + 0.5), layout="constrained")
    figure.suptitle(title)
    for place, image in enumerate(described.images, 1):
        colours = [_colour(image.inks[0]), PAPER.light, _colour(image.inks[1])]
        axes = figure.add_subplot(rows, columns, place, xticks=[], yticks=[])
        axes.imshow(image.values, LinearSegmentedColormap.from_list("", colours), vmin=-1, vmax=1)
        axes.set_title(image.title, fontsize=10)
    figure.supxlabel("; ".join(phrase.text for phrase in described.legend), fontsize=10)
    return figure


def matrix(described: Matrix, title: str) -> Figure:
    figure = Figure(figsize=(6.4, 5.6))
    axes = figure.add_subplot()
    axes.set_title(f"{title}\n{described.title}; {described.legend[0].text}")
    count = len(described.names)
    stride = count // MOST_CELLS_ACROSS + 1
    colours = LinearSegmentedColormap.from_list(
        "", [PAPER.light, shade_colour(shade_of(Ink.BLUE, LEVELS // 2), light=True)]
    )
    edges = -0.5, max(count, 1) - 0.5
    figure.colorbar(axes.imshow(described.values[::stride, ::stride], colours, extent=(*edges, *edges[::-1])))
    named = range(0, count, count // (MOST_NUMBERED + 1) + 1)
    axes.set_xticks(named, [described.names[index] for index in named], rotation=45, ha="right")
    axes.set_yticks(named, [described.names[index] for index in named])
    rows, _, columns = described.corner.partition(" \\ ")
    axes.set(xlabel=columns, ylabel=rows)
    if count <= MOST_NUMBERED:
        for (row, column), value in np.ndenumerate(described.values):
            axes.text(column, row, rounded(float(value)), ha="center", va="center", fontsize=9)
    return figure
