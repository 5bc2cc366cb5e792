"""A chart's description, drawn in characters."""

import numpy as np

from perceptron_tui.model.analysis import geometry
from perceptron_tui.tui.charts.binned import BinnedPoints, bin_points
from perceptron_tui.tui.charts.description import (
    CONFIDENCES,
    DOTS,
    MOST_RINGED,
    Arrow,
    Boundary,
    Cloud,
    Curve,
    Look,
    Plot,
    Room,
)
from perceptron_tui.tui.charts.plot import Chart, Picture
from perceptron_tui.tui.charts.raster import SPACE, Cells, Raster
from perceptron_tui.tui.colours import BLOCK, NEUTRAL, REGION_LEVEL, Ink, shade_of
from perceptron_tui.tui.state.scene import Screen
from perceptron_tui.tui.text import Line, Phrase, fit, fit_name, hint

SAMPLES = {"solid": "⠒⠒", "dashed": "⠒ ⠒", "dotted": "⠂⠂", "none": "⠂"}
"""How a line of dots looks in the legend."""
MOST_CLASSES_NAMED = 12


def room_in(width: int, height: int) -> Room:
    """Less the axes."""
    return Room(width - 4, height - Chart.rows_of_axis(height))


def draw(plot: Plot, width: int, height: int, screen: Screen) -> Picture:
    raster = Raster.blank(width, height)
    chart = Chart.framed(raster, plot.across, plot.up)
    if not chart:
        return Picture([], _heading(plot))
    _shade(chart, plot, screen)
    if plot.backdrop:
        bin_points(plot.backdrop, chart).draw_faintly(chart)

    binned = bin_points(plot.cloud, chart) if plot.cloud else None
    if binned and plot.wrong is not None and binned.dense:  # the lines would be lost beneath so many points
        binned.draw(chart, plot.wrong)
    lines = _draw_lines(chart, plot, screen)
    if binned and plot.wrong is not None and not binned.dense:
        binned.draw(chart, plot.wrong)
    lines[1:1] = [_draw_head(chart, arrow, binned) for arrow in plot.arrows][::-1]
    legend = [*_draw_series(chart, plot.series, screen), *_draw_labels(chart, plot)]
    if plot.cursor:
        chart.area.highlight(*chart.cell(*plot.cursor))
    if not binned:
        return Picture(raster.lines(), _heading(plot), [*plot.remarks, *legend, *lines], chart)

    lit = [ring for ring in plot.rings if len(ring.points) > MOST_RINGED and screen.shaded]
    for ring in lit:
        binned.light(chart.area, ring)
    binned.ring(chart.area, [ring for ring in plot.rings if ring not in lit])
    held_out = [remark for remark in plot.remarks if remark.ink == Ink.HELD]
    first = [*held_out, *_class_legend(binned.cloud), *(remark for remark in plot.remarks if remark not in held_out)]
    if plot.backdrop:
        first.append(Phrase("• training", Ink.FAINT))
    if len(binned.outside):
        first.append(hint(f"{len(binned.outside):,} out of view (press 0)", "0", Ink.PLAIN))
    rings = [
        Phrase(f"{'lit:' if ring in lit else ' '.join(ring.brackets)} {ring.name}", ring.ink)
        for ring in plot.rings
        if ring.brackets != "()"
    ]
    legend = [*first, *legend, *lines, *binned.legend(chart.area), *rings]
    return Picture(raster.lines(), _heading(plot), legend, chart)


def _heading(plot: Plot) -> Line:
    named = [(arrow, axis.label) for arrow, axis in (("↑", plot.up), ("→", plot.across)) if not axis.counts]
    heading = [Phrase(f"{arrow} {fit_name(label, 19)}") for arrow, label in named if label]
    return [*heading, Phrase(plot.title, Ink.FAINT)] if plot.title else heading


def _class_legend(cloud: Cloud) -> Line:
    """The positive class of two comes first."""
    marks = cloud.marks[::-1] if len(cloud.marks) == 2 else cloud.marks[:MOST_CLASSES_NAMED]
    legend = [Phrase(f"{mark.letter} {fit(mark.name, 16)}", mark.ink) for mark in marks]
    blocks = [Phrase(mark.letter.upper(), Ink(mark.ink + BLOCK), glued=True) for mark in marks[:3]]
    return [*legend, *blocks, Phrase(" wrong")]


def _shade(chart: Chart, plot: Plot, screen: Screen) -> None:
    """Without colours to shade in, the last region gets a texture."""
    if not plot.regions:
        return
    area = chart.area
    dots = (4 * chart.area.height, 2 * chart.area.width)
    sums = plot.regions.surface(*dots)[:, -3::-4, 1::2]
    sides = geometry.sides(sums)
    if not screen.shaded:
        if len(plot.regions.inks) == 2:
            texture = np.full(area.cells.shape, SPACE, np.uint32)
            texture[::2, ::4] = texture[1::2, 2::4] = ord("`" if screen.ascii else "·")
            area.lay(np.where(sides == 1, texture, np.uint32(SPACE)), Ink.FAINT)
        return
    inks = plot.regions.inks
    levels = np.searchsorted(CONFIDENCES, geometry.lead(sums)) if plot.regions.is_graded else REGION_LEVEL
    shades = np.array([shade_of(ink, 0) for ink in inks])[sides] + levels
    is_plain = np.array([*(ink == Ink.GREY for ink in inks), True])[sides]  # a tie is side -1
    area.shades[:] = np.where(is_plain, NEUTRAL, shades)
    if plot.band:
        area.shades[abs(plot.band(*dots)[0, -3::-4, 1::2]) < 1] = shade_of(Ink.GREY, REGION_LEVEL + 1)


def _draw_lines(chart: Chart, plot: Plot, screen: Screen) -> Line:
    """Gives the legend of those that are in view, the topmost first."""
    legend = []
    for line in plot.lines:
        layer = _layer(chart, line, screen)
        chart.area.lay(layer, line.look.ink)
        if line.name and (layer != SPACE).any():
            legend.append(_named(line.name, line.look, screen))
    for arrow in plot.arrows:
        shaft = Curve("", arrow.look, *np.array([arrow.start, arrow.end]).T)
        chart.area.lay(_layer(chart, shaft, screen), arrow.look.ink)
    return legend[::-1]


def _draw_head(chart: Chart, arrow: Arrow, binned: BinnedPoints | None) -> Phrase:
    """As near to the tip as it can be without covering a point."""
    x0, y0 = arrow.start
    x1, y1 = arrow.end
    area = chart.area
    right = (x1 - x0) / chart.across.width * area.width
    up = (y1 - y0) / chart.up.width * 2 * area.height
    head = geometry.direction(right, up).arrow

    def is_free(column: int, row: int) -> bool:
        return area.holds(column, row) and (not binned or binned.dense or not binned.total[row, column])

    along = [chart.cell(x0 + share * (x1 - x0), y0 + share * (y1 - y0)) for share in (1, 0.85, 0.7, 0.55)]
    if free := [cell for cell in along if is_free(*cell)]:
        column, row = free[0]
        area.put(column, row, head, arrow.look.ink)
        ahead = 1 if right >= 0 else -1
        if beside := [x for x in (column + ahead, column - ahead) if is_free(x, row)]:
            area.put(beside[0], row, arrow.label, arrow.look.ink)
    return Phrase(f"{head} {arrow.name}", arrow.look.ink)


def _layer(chart: Chart, line: Curve | Boundary, screen: Screen) -> Cells:
    marker = line.look.in_ascii if screen.ascii else line.look.marker
    if isinstance(line, Boundary):
        sums = line.surface(4 * chart.area.height, 2 * chart.area.width) - line.level
        layer = chart.layer(*geometry.contour(sums, chart.across, chart.up), marker)
    else:
        layer = chart.layer(line.xs, line.ys, marker, line.joined)
    return _dashed(layer) if marker == DOTS and line.look.dashes in ("dashed", "dotted") else layer


def _dashed(layer: Cells) -> Cells:
    """Without every third column; or for a steep line, every other row."""
    drawn = layer != SPACE
    dashed = layer.copy()
    if drawn.any(axis=0).sum() >= drawn.any(axis=1).sum():
        dashed[:, 2::3] = SPACE
    else:
        dashed[1::2] = SPACE
    return dashed


def _named(name: str, look: Look, screen: Screen) -> Phrase:
    marker = look.in_ascii if screen.ascii else look.marker
    return Phrase(f"{SAMPLES[look.dashes] if marker == DOTS else marker} {name}", look.ink)


def _draw_series(chart: Chart, series: list[Curve], screen: Screen) -> Line:
    """A cell that several want goes to the one that has been out of sight longest. A mark that loses steps aside."""
    if not series:
        return []
    area = chart.area
    layers = np.array([_layer(chart, curve, screen) for curve in series])
    wanted_by: dict[tuple[int, int], list[int]] = {}
    for column, row, number in np.argwhere(layers.T != SPACE).tolist():
        wanted_by.setdefault((column, row), []).append(number)

    last_seen = [-1] * len(series)
    for (column, row), numbers in list(wanted_by.items()):
        winner, *losers = sorted(numbers, key=lambda number: last_seen[number])
        places = {winner: column}
        for number in losers:
            free = [x for x in (column + 1, column - 1) if area.holds(x, row) and (x, row) not in wanted_by]
            if free and not series[number].joined:
                places[number] = free[0]
                wanted_by[free[0], row] = [number]
        for number, x in places.items():
            area.put(x, row, chr(layers[number, row, column]), series[number].look.ink)
            last_seen[number] = column
    return [_named(curve.name, curve.look, screen) for curve in series]


def _draw_labels(chart: Chart, plot: Plot) -> Line:
    in_view = [label for label in plot.labels if not (chart.across.side(label.x) or chart.up.side(label.y))]
    for label in in_view:
        chart.area.put(*chart.cell(label.x, label.y), label.text, label.ink)
    return list(dict.fromkeys(Phrase(f"{label.text} {label.name}", label.ink) for label in in_view))
