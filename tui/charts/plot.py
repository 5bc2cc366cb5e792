"""The one adapter to plotext. It draws each chart in colourless layers, which are cached and inked apart."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import plotext
from numpy.typing import NDArray

from perceptron_tui.model.analysis.geometry import Span, clip_path
from perceptron_tui.model.arrays import Floats
from perceptron_tui.tui.charts.description import DOTS, Axis
from perceptron_tui.tui.charts.raster import SPACE, Cells, Raster
from perceptron_tui.tui.colours import Ink
from perceptron_tui.tui.text import Line

Ticks = tuple[tuple[float, str], ...]
Stroke = tuple[bytes, bytes]
"""Points as shares of the axes, packed so that they can be a cache's key."""
LOW = 18
"""A chart of fewer rows leaves out the line of its lower axis."""

plotext.terminal.limit(False, False)


def _figure(width: int, height: int, x_ticks: Ticks = (), y_ticks: Ticks = ()) -> Any:
    """plotext's one figure, emptied. Its axes run from 0 to 1, since it handles huge and tiny limits badly."""
    figure = plotext.figure
    figure.clear.data()
    figure.plot_size(width, height)
    figure.axes(False)
    for axis, ticks in enumerate((x_ticks, y_ticks)):
        ruler = figure.ruler(axis)
        ruler.lim(0, 1)
        ruler.alignment(lim="edge")
        ruler.ticks([place for place, _ in ticks], [label for _, label in ticks])
        if ticks and (axis or height >= LOW):
            figure.axes(True, axis=axis, side=0)
    return figure


def _build(figure: Any, width: int, height: int) -> Cells:
    text = figure.build().string(colorless=True)
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).reshape(height, width + 1)[:, :width]


@lru_cache(maxsize=32)
def _frame(width: int, height: int, x_ticks: Ticks, y_ticks: Ticks) -> Cells:
    return _build(_figure(width, height, x_ticks, y_ticks), width, height)


@lru_cache(maxsize=64)
def _layer(width: int, height: int, strokes: tuple[Stroke, ...], marker: str, joined: bool) -> Cells:
    figure = _figure(width, height)
    for xs, ys in strokes:
        figure.draw(figure.signal(np.frombuffer(xs).tolist(), np.frombuffer(ys).tolist(), marker=marker).lines(joined))
    return _build(figure, width, height)


def _ticks(axis: Axis, most: int) -> dict[float, str]:
    if axis.ticks is not None:
        return {place: label for place, label in axis.ticks.items() if not axis.span.side(place)}
    if axis.counts and most < 4 and axis.span.low == 0:
        return {0.0: "0", axis.span.high: f"{axis.span.high:.0f}"}
    return axis.span.ticks(most, 1 if axis.counts else 0)


def _centred(span: Span, cells: int) -> Span:
    """With half a cell more at each end, so that the ends are in the middle of their cells, as their ticks are."""
    return span.scaled(cells / max(cells - 1, 1))


@dataclass(frozen=True)
class Chart:
    """The area inside a chart's axes."""

    area: Raster
    across: Span
    up: Span

    @staticmethod
    def rows_of_axis(height: int) -> int:
        return 2 if height >= LOW else 1

    @classmethod
    def framed(cls, raster: Raster, across: Axis, up: Axis) -> "Chart | None":
        """Draw the axes, if there is room for a chart at all."""
        x_ticks = _ticks(across, min(raster.width // 8, 11)) or {across.span.low: " "}
        x_ticks = {place: raster.stand_in(label) for place, label in x_ticks.items()}
        y_ticks = _ticks(up, min(raster.height // (2 if up.counts else 3), 9)) or {up.span.low: " "}
        margin = max(map(len, y_ticks.values())) + 1
        width, height = raster.width - margin, raster.height - cls.rows_of_axis(raster.height)
        if width < 4 or height < 2:
            return None
        chart = cls(
            raster.part(margin, 0, width, height),
            _centred(across.span, width) if across.counts else across.span,
            _centred(up.span, height) if up.counts else up.span,
        )
        shares = [
            tuple((min(max((place - span.low) / span.width, 0), 1), label) for place, label in ticks.items())
            for span, ticks in ((chart.across, x_ticks), (chart.up, y_ticks))
        ]
        raster.lay(_frame(raster.width, raster.height, *shares), Ink.FAINT)
        return chart

    def layer(self, xs: Floats, ys: Floats, marker: str = DOTS, joined: bool = False) -> Cells:
        """`marker` is DOTS, or a character. What is out of view is cut off."""
        if not joined:
            in_view = self.across.holds(xs) & self.up.holds(ys)
            xs, ys = xs[in_view], ys[in_view]
            if marker != DOTS:  # such marks change with every frame, and each simply fills its cell
                layer = self.scatter({})
                layer.flat[self.cells(xs, ys)] = ord(marker)
                return layer
        shares = np.column_stack([xs - self.across.low, ys - self.up.low]) / (self.across.width, self.up.width)
        pieces = clip_path(shares) if joined else [shares.clip(0, 1)]
        strokes = tuple((piece[:, 0].tobytes(), piece[:, 1].tobytes()) for piece in pieces if len(piece))
        return _layer(self.area.width, self.area.height, strokes, marker, joined) if strokes else self.scatter({})

    def scatter(self, cells_by_marker: Mapping[str, NDArray[np.intp]]) -> Cells:
        """Points that have been binned into `cells`. Each character is drawn at the middle of each of its cells."""
        width, height = self.area.width, self.area.height
        if not any(map(len, cells_by_marker.values())):
            return np.full((height, width), SPACE, np.uint32)
        figure = _figure(width, height)
        for marker, cells in cells_by_marker.items():
            xs, ys = (cells % width + 0.5) / width, 1 - (cells // width + 0.5) / height
            figure.draw(figure.signal(xs.tolist(), ys.tolist(), marker=marker))
        return _build(figure, width, height)

    def columns(self, xs: Floats, heights: Floats, ink: Ink) -> None:
        """Bars one cell wide. The lowest row shows any height above 0."""
        rows = np.ceil(heights / self.up.high * self.area.height).astype(int)
        ys = self.centres(0, self.area.height - 1 - np.concatenate([np.arange(count) for count in rows]))[1]
        self.area.lay(self.layer(np.repeat(xs, rows), ys, "█"), ink)

    def cells(self, xs: Floats, ys: Floats) -> NDArray[np.intp]:
        """The cell of each point, counted along the rows from the top left."""
        columns = _bins(xs, self.across, self.area.width)
        columns += (self.area.height - 1 - _bins(ys, self.up, self.area.height)) * self.area.width
        return columns

    def cell(self, x: float, y: float) -> tuple[int, int]:
        row, column = divmod(int(self.cells(np.array([x], float), np.array([y], float))[0]), self.area.width)
        return column, row

    def centres(self, columns: Any, rows: Any) -> tuple[Any, Any]:
        return (
            self.across.low + (columns + 0.5) / self.area.width * self.across.width,
            self.up.high - (rows + 0.5) / self.area.height * self.up.width,
        )


def _bins(values: Floats, span: Span, count: int) -> NDArray[np.intp]:
    shares = values - span.low
    shares *= count / span.width
    return shares.clip(0, count - 1, out=shares).astype(np.intp)


@dataclass
class Picture:
    lines: list[Line]
    heading: Line = field(default_factory=list)
    """For the top border."""
    legend: Line = field(default_factory=list)
    """For the bottom border, the most needed first."""
    chart: Chart | None = None
