"""The one adapter to plotext. It draws each chart in colourless layers, which are cached and inked apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import plotext
from numpy.typing import NDArray

from perceptron_tui.model.analysis.geometry import Span
from perceptron_tui.model.arrays import Floats
from perceptron_tui.tui.charts.raster import SPACE, Cells, Raster
from perceptron_tui.tui.text import Ink

Ticks = tuple[tuple[float, str], ...]
Numbers = Sequence[float] | Floats
DOTS = "braille"

plotext.terminal.limit(False, False)


class Stroke(NamedTuple):
    """Points as shares of the axes, packed so that they can be a cache's key."""

    xs: bytes
    ys: bytes
    marker: str
    joined: bool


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
        if ticks:
            figure.axes(True, axis=axis, side=0)
    return figure


def _build(figure: Any, width: int, height: int) -> Cells:
    text = figure.build().string(colorless=True)
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).reshape(height, width + 1)[:, :width]


@lru_cache(maxsize=32)
def _frame(width: int, height: int, x_ticks: Ticks, y_ticks: Ticks) -> Cells:
    return _build(_figure(width, height, x_ticks, y_ticks), width, height)


@lru_cache(maxsize=64)
def _layer(width: int, height: int, strokes: tuple[Stroke, ...]) -> Cells:
    figure = _figure(width, height)
    for xs, ys, marker, joined in strokes:
        markers = marker if marker == DOTS or len(marker) == 1 else list(map(_marker, marker))
        signal = figure.signal(np.frombuffer(xs).tolist(), np.frombuffer(ys).tolist(), marker=markers).lines(joined)
        signal._get_unique_pixels = list  # plotext would visit each point for its colour, and these have none
        figure.draw(signal)
    return _build(figure, width, height)


@lru_cache(maxsize=64)
def _marker(symbol: str) -> Any:
    return plotext.marker(symbol)


@dataclass(frozen=True)
class Chart:
    """The area inside a chart's axes."""

    area: Raster
    across: Span
    up: Span

    @classmethod
    def framed(
        cls, raster: Raster, across: Span, up: Span,
        x_ticks: dict[float, str] | None = None, y_ticks: dict[float, str] | None = None,
    ) -> "Chart | None":  # fmt: skip
        """Draw the axes, if there is room for a chart at all."""
        x_ticks = x_ticks or across.ticks(min(raster.width // 9, 11))
        y_ticks = y_ticks or up.ticks(min(raster.height // 3, 9))
        margin = max(map(len, y_ticks.values()), default=0) + 1
        if raster.width < margin + 4 or raster.height < 4 or not (x_ticks and y_ticks):
            return None
        shares = [
            tuple((min(max((place - span.low) / span.width, 0), 1), label) for place, label in ticks.items())
            for span, ticks in ((across, x_ticks), (up, y_ticks))
        ]
        raster.lay(_frame(raster.width, raster.height, *shares), Ink.FAINT)
        return cls(raster.part(margin, raster.height - 2), across, up)

    def layer(self, xs: Numbers, ys: Numbers, marker: str = DOTS, joined: bool = False) -> Cells:
        """`marker` is DOTS, one character for all points, or a character for each."""
        if not len(xs):
            return np.full(self.area.cells.shape, SPACE, np.uint32)
        return _layer(self.area.width, self.area.height, (self._stroke(xs, ys, marker, joined),))

    def _stroke(self, xs: Numbers, ys: Numbers, marker: str, joined: bool) -> Stroke:
        across = (np.asarray(xs, float) - self.across.low) / self.across.width
        up = (np.asarray(ys, float) - self.up.low) / self.up.width
        return Stroke(across.clip(0, 1).tobytes(), up.clip(0, 1).tobytes(), marker, joined)

    def draw_curves(self, curves: Sequence[tuple[Numbers, Numbers, Ink, str]]) -> None:
        """As one layer, which is quicker where all change together. Each has its own marker, and DOTS comes last."""
        curves = [curve for curve in curves if len(curve[0])]
        if not curves:
            return
        strokes = tuple(self._stroke(xs, ys, marker, joined=True) for xs, ys, _, marker in curves)
        layer = _layer(self.area.width, self.area.height, strokes)
        inks = np.full(layer.shape, curves[-1][2], np.uint32)
        for _, _, ink, marker in curves:
            if marker != DOTS:
                inks[layer == ord(marker)] = ink
        self.area.lay(layer, inks)

    def draw(self, xs: Numbers, ys: Numbers, ink: Ink, marker: str = DOTS, joined: bool = True) -> None:
        if len(xs):
            self.area.lay(self.layer(xs, ys, marker, joined), ink)

    def columns(self, xs: Floats, heights: Floats, ink: Ink) -> None:
        """Bars one cell wide. The lowest row shows any height above 0."""
        rows = np.ceil(heights / self.up.high * self.area.height).astype(int)
        ys = self.centres(0, self.area.height - 1 - np.concatenate([np.arange(count) for count in rows]))[1]
        self.draw(np.repeat(xs, rows), ys, ink, "█", joined=False)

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
